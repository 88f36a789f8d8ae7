use queen_monitor_core::model::times::{Range, Zone};

use crate::read;

/// A Wednesday.
const JANUARY: &str = "2027-01-13T12:07:30[Europe/Rome]";

/// Each line is `since | until | what comes of them`: the range without its zone, or after `!` a part of the refusal.
fn check(now: &str, table: &str) {
    let now: jiff::ZonedDateTime = now.parse().unwrap();
    let zone = format!(" {}", now.time_zone().iana_name().unwrap());
    let is_wrong = |line: &str| {
        let [since, until, meant] = line.split('|').map(|cell| cell.trim_matches(' ')).collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        match (read(since, until, &now), meant.strip_prefix('!')) {
            (Ok(range), None) if range.words == meant.to_owned() + &zone => None,
            (Err(refusal), Some(part)) if refusal.contains(part) => None,
            (answer, _) => Some(format!("{line}\n        gave {answer:?}")),
        }
    };
    let wrong: Vec<_> = table.lines().filter_map(is_wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_duration_is_that_long_ago() {
    check(
        JANUARY,
        "2h | now | from 2027-01-13 10:07:30 to 2027-01-13 12:07:30
        90 min ago | -1h | from 2027-01-13 10:37:30 to 2027-01-13 11:07:30
        last hour | just now | from 2027-01-13 11:07:30 to 2027-01-13 12:07:30
        past 2 days | an hour ago | from 2027-01-11 12:07:30 to 2027-01-13 11:07:30
        | 1 month | until 2026-12-13 12:07:30
        | 1 year | until 2026-01-13 12:07:30
        99 years | | since 1970-01-01 01:00:00
        | last hour | !ends now
        | last month | !ends now
        | 1M | !must be a time",
    );
}

#[test]
fn a_named_second_minute_or_day_includes_its_end() {
    check(
        JANUARY,
        "12:05 | 12:05 | from 2027-01-13 12:05:00 to 2027-01-13 12:05:59
        12:05:44 | 12:05:44 | from 2027-01-13 12:05:44 to 2027-01-13 12:05:44
        yesterday | yesterday | from 2027-01-12 00:00:00 to 2027-01-12 23:59:59
        | today | until 2027-01-13 23:59:59
        friday | | since 2027-01-08 00:00:00
        wednesday | | since 2027-01-13 00:00:00
        last wednesday | last Fri | from 2027-01-06 00:00:00 to 2027-01-08 23:59:59
        23:00 | | since 2027-01-12 23:00:00
        | Dec 25 | until 2026-12-25 23:59:59
        | December 25th, 2026 | until 2026-12-25 23:59:59
        | yesterday 2 p.m. | until 2027-01-12 14:00:59
        14:00 yesterday | 12:00 today | from 2027-01-12 14:00:00 to 2027-01-13 12:00:59
        Yesterday at 12am | yesterday noon | from 2027-01-12 00:00:00 to 2027-01-12 12:00:59
        12:05:50 Thu 31 Dec | Fri Jan  1 07:35:34 UTC 2027 | from 2026-12-31 12:05:50 to 2027-01-01 08:35:34
        [2026-12-30 14:00:00] | 2026/12/31 | from 2026-12-30 14:00:00 to 2026-12-31 23:59:59
        “yesterday\u{a0}2:00\u{202f}PM\u{200e}” | 'now' | from 2027-01-12 14:00:00 to 2027-01-13 12:07:30
        @1767225600 | @1767225600 | from 2026-01-01 01:00:00 to 2026-01-01 01:00:00
        1767225600 | | since 2026-01-01 01:00:00",
    );
}

#[test]
fn a_zone_is_the_applications_unless_one_is_given() {
    check(
        JANUARY,
        "| 14:00 Europe/Stockholm | until 2027-01-12 14:00:59
        | 2026-12-30 America/Denver | until 2026-12-31 07:59:59
        | yesterday america/port-au-prince | until 2027-01-13 05:59:59
        2026-03-01T14:00:00Z | 2026-03-01T20:00:00.250+05:00 | from 2026-03-01 15:00:00 to 2026-03-01 16:00:00
        2026-03-01T14:00:00 05:00 | 2026-03-01 15:00:00 0530 | from 2026-03-01 10:00:00 to 2026-03-01 10:30:00
        2026-03-01T14:00 | 2026-03-01T14:00-05:00 | from 2026-03-01 14:00:00 to 2026-03-01 20:00:59
        Thu, 31 Dec 2026 12:05:50 -0800 | | since 2026-12-31 21:05:50
        9am | 10am UTC | from 2027-01-13 10:00:00 to 2027-01-13 11:00:59
        9am UTC+2 | 10am | from 2027-01-13 08:00:00 to 2027-01-13 09:00:59
        | 2026-07-01 14:00 CEST | until 2026-07-01 14:00:59
        | 2026-07-01 14:00 CET | !must be a time
        | yesterday 14:00 CST | !must be a time
        | yesterday 14:00 Europe/Atlantis | !must be a time
        | 2026-07-01T14:00+01:00[Europe/Rome] | !must be a time",
    );
}

#[test]
fn a_range_is_read_as_a_pair() {
    check(
        JANUARY,
        "12:00 | 13:00 | from 2027-01-13 12:00:00 to 2027-01-13 13:00:59
        9am | 5pm | from 2027-01-13 09:00:00 to 2027-01-13 17:00:59
        13:00 | 14:00 | from 2027-01-12 13:00:00 to 2027-01-12 14:00:59
        monday | friday | from 2027-01-11 00:00:00 to 2027-01-15 23:59:59
        monday | wednesday | from 2027-01-11 00:00:00 to 2027-01-13 23:59:59
        friday | monday | from 2027-01-08 00:00:00 to 2027-01-11 23:59:59
        yesterday 10:00 | 11:00 | from 2027-01-12 10:00:00 to 2027-01-12 11:00:59
        yesterday 18:00 | 08:00 | from 2027-01-12 18:00:00 to 2027-01-13 08:00:59
        10:00 | yesterday 11:00 | from 2027-01-12 10:00:00 to 2027-01-12 11:00:59
        10:00 | 2026-12-30 | from 2026-12-30 10:00:00 to 2026-12-30 23:59:59
        Dec 28 | Jan 3 | from 2026-12-28 00:00:00 to 2027-01-03 23:59:59
        2024-12-20 | Dec 25 | from 2024-12-20 00:00:00 to 2024-12-25 23:59:59
        2h | 11:00 | from 2027-01-13 10:07:30 to 2027-01-13 11:00:59
        12:00 to 12:05 | | from 2027-01-13 12:00:00 to 2027-01-13 12:05:59
        1h | 2h | !since is later than until
        11:00 | 10:00 | !Give both dates
        yesterday 11:00 | 10:00 | !Give both dates
        yesterday 2pm | 3:00 | !Give both dates
        tuesday | monday | !Give both dates
        Dec 25 | Dec 20 | !Give both dates
        3d | 11:00 | !more than once
        2026-12-01 | friday | !more than once",
    );
}

#[test]
fn the_future_is_refused_unless_it_ends_a_range_that_has_begun() {
    check(
        JANUARY,
        "| today 14:00 | !in the future: it is now 2027-01-13 12:07:30 CET
        | 2027-12-25 | !in the future
        | 2026123014 | !in the future
        2026-12-01 | 2027-12-25 | !in the future
        today 14:00 | | !in the future
        today 12:00 | today 14:00 | from 2027-01-13 12:00:00 to 2027-01-13 14:00:59
        | @1893456000 | until 2030-01-01 01:00:00",
    );
}

#[test]
fn what_could_mean_two_things_is_refused() {
    check(
        JANUARY,
        "| wednesday | !2027-01-13 or 2027-01-06
        | last monday | !2027-01-11 or 2027-01-04
        Jan 20 | | !Give the year
        Mon 31 Dec | | !2026-12-31 is a Thursday
        0026-12-30 | | !before 1970
        | 2026-03-29 02:30 | !the clocks skipped
        | 2026-10-25 02:30 | !\"2026-10-25 02:30:00 +02:00\" or \"2026-10-25 02:30:00 +01:00\"
        2026-10-25 02:30 CEST | 2026-10-25 02:30 +01:00 | from 2026-10-25 02:30:00 +02:00 to 2026-10-25 02:30:59 +01:00
        2026-10-25 | 2026-10-25 | from 2026-10-25 00:00:00 to 2026-10-25 23:59:59",
    );
    let now = JANUARY.parse().unwrap();
    let texts = "soon|2|h|day|''|@|@-1|@1767225600000|1400|2026|20261230|2026-12|2026-02-30|3/4/2026|30.12.2026|Dec|\
                 25 Dec 26|Feb 30|25:61|24:00|13pm|14.00|14h30|tomorrow|in 2h|+2h|next friday|yesterday midnight|\
                 yesterday night|yesterday 14|yesterday 2h|yesterday+14:00|09:00-10:00|2026-12-30 09:00 10:00|\
                 2026-12-30T|today yesterday|UTC|Europe/Rome|14:00 ../../UTC|since 2h|1h to 2h|\u{0}|\u{200b}";
    for typed in texts.split('|').chain([&*"9".repeat(5000)]) {
        let refusal = read("", typed, &now).expect_err(typed);
        assert!(refusal.starts_with("The filter until is") && refusal.contains("\"yesterday 14:00\""), "{refusal}");
    }
}

#[test]
fn a_day_whose_midnight_was_skipped_starts_an_hour_later() {
    check(
        "2026-09-07T12:00[America/Santiago]",
        "yesterday | yesterday | from 2026-09-06 01:00:00 to 2026-09-06 23:59:59",
    );
}

#[test]
fn rules_that_php_does_not_share_give_way_to_its_offset() {
    for name in ["Europe/Rome", "Mars/Olympus"] {
        let range = Range::typed("2026-01-01", "", &Zone { name: name.to_owned(), offset: -7200 }, 1_767_300_000);
        let words = "since 2026-01-01 00:00:00 -02:00".to_owned();
        assert_eq!(range.unwrap(), Range { since: Some(1_767_232_800), until: None, words });
    }
}
