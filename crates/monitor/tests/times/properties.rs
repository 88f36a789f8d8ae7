//! What holds of every moment, in zones with odd offsets and odd changes of the clocks.

use fastrand::Rng;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use queen_monitor_core::model::times::{Range, duration};

use crate::{read, zone_of};

const ZONES: [&str; 9] = [
    "UTC",
    "Europe/Rome",
    "Europe/Dublin",
    "America/St_Johns",
    "America/Santiago",
    "America/Havana",
    "Asia/Kathmandu",
    "Australia/Lord_Howe",
    "Pacific/Kiritimati",
];
const DAY: i64 = 86_400;

fn for_each_seed(test: impl Fn(&mut Rng, &ZonedDateTime)) {
    for seed in 0..1500 {
        let mut dice = Rng::with_seed(seed);
        let zone = TimeZone::get(dice.choice(ZONES).unwrap()).unwrap();
        let any = Timestamp::from_second(dice.i64(1_700_000_000..1_900_000_000)).unwrap();
        // Half of them within two hours of a change of the clocks.
        let change = zone.following(any).next().filter(|_| dice.bool()).map(|change| change.timestamp());
        let moment = later(&change.unwrap_or(any).to_zoned_datetime(zone), dice.i64(-7200..7200));
        test(&mut dice, &moment);
    }
}

fn later(moment: &ZonedDateTime, seconds: i64) -> ZonedDateTime {
    let second = moment.timestamp().as_second() + seconds;
    Timestamp::from_second(second).unwrap().to_zoned_datetime(moment.time_zone().clone())
}

fn second(moment: &ZonedDateTime) -> Option<u64> {
    Some(moment.timestamp().as_second() as u64)
}

#[test]
fn the_words_of_a_range_are_read_back_as_that_range() {
    for_each_seed(|dice, since| {
        let until = later(since, dice.i64(0..3 * 3600));
        let now = later(&until, dice.i64(0..900 * DAY));
        let range = |since, until| Range::new(since, until, &zone_of(&now), second(&now).unwrap());
        for own in [range(second(since), second(&until)), range(second(since), None)] {
            assert_eq!(read(&own.words, "", &now), Ok(own));
        }
        let own = range(None, second(&until));
        assert_eq!(read("", &own.words, &now), Ok(own));
    });
}

#[test]
fn a_full_time_is_read_as_that_second_or_refused_in_a_repeated_hour() {
    for_each_seed(|dice, moment| {
        let now = later(moment, dice.i64(0..300 * DAY));
        let is_repeated = moment.time_zone().to_ambiguous_timestamp(moment.datetime()).is_ambiguous();
        for (format, has_zone) in [
            ("@%s", true),
            ("%FT%T%:z", true),
            ("%FT%T%:z[%Q]", true),
            ("%a %-d %b %Y, %T %Z", true),
            ("%T %Z %a %-d %b", true),
            ("%F %T", false),
            ("%a %-d %b, %T", false),
            ("%B %-d, %Y at %-I:%M:%S %p", false),
        ] {
            let typed = moment.strftime(format).to_string();
            let ends = read(&typed, &typed, &now).map(|range| [range.since, range.until]);
            match is_repeated && !has_zone {
                true => assert!(ends.unwrap_err().contains("came twice"), "{typed} at {now}"),
                false => assert_eq!(ends, Ok([second(moment); 2]), "{typed} at {now}"),
            }
        }
    });
}

#[test]
fn no_ago_lands_in_the_future_and_a_longer_one_lands_no_later() {
    for_each_seed(|dice, now| {
        let unit = dice.choice(["ms", "s", " min", "h", " days", "w", " months", " years"]).unwrap();
        let (count, ending) = (dice.u32(0..90), dice.choice(["", " ago"]).unwrap());
        let [near, far] = [count, count + 1].map(|count| read("", &format!("{count}{unit}{ending}"), now).unwrap());
        assert!(far.until <= near.until && near.until <= second(now), "{count}{unit} at {now}");
        assert!(far.until < second(now) || unit == "ms", "{count}{unit} at {now}");
    });
}

#[test]
fn no_heap_of_words_panics_or_makes_an_until_that_ends_after_the_coming_day() {
    let words: Vec<_> = "2|25|31|2026|9999|0000|14:00|2:30|23:59:59|9|am|p.m.|T|Z|+02:00|-0330|-|+|@|.|,|ago|last|h|\
                         month|today|yesterday|fri|Sunday|Dec|feb|29|noon|midnight|UTC|Asia/Tokyo|to|at|now|é|\
                         2026-10-25|9999-12-31|0000-01-01"
        .split('|')
        .collect();
    let answered = std::cell::Cell::new(0);
    for_each_seed(|dice, now| {
        let mut heap = || {
            let parts =
                (0..dice.usize(1..4)).map(|_| [dice.choice(&words).unwrap(), dice.choice(["", " ", " "]).unwrap()]);
            parts.flatten().collect::<String>()
        };
        for _ in 0..4 {
            let (since, until) = (heap(), heap());
            if let Ok(range) = read("", &until, now) {
                answered.set(answered.get() + 1);
                assert!(range.until <= second(&later(now, 25 * 3600)), "{until} at {now}");
            }
            assert!(read(&since, &until, now).ok().is_none_or(|range| range.since <= range.until));
            assert!(duration::seconds(&since, Some(1)).is_none_or(|seconds| seconds >= 0.0 && seconds.is_finite()));
        }
    });
    assert!(answered.get() > 300, "{}", answered.get());
}
