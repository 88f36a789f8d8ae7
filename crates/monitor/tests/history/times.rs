//! A drill: jobs run at known moments, and people ask for them in phrases whose meaning is known. Each answer is
//! exactly the ledger's, or a refusal.

use fastrand::Rng;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use queen_monitor_core::model::times::{Range, Zone};
use queen_monitor_core::read::history;
use queen_monitor_core::store::history::first_id_at;
use serde_json::json;

use crate::fakes::{HOUR, Host, Job, MINUTE};
use crate::site::Site;

const SHIP: Job = Job { runtime_ms: 0, ..Job::of(r"App\Jobs\Ship") };

/// When questions are asked: around the changes of the clocks in Europe and America, and around New Year.
const MOMENTS: [&str; 6] = [
    "2026-03-09T09:00:20Z",
    "2026-03-29T11:07:30Z",
    "2026-10-25T13:40:00Z",
    "2026-11-02T03:15:59Z",
    "2027-01-01T11:07:00Z",
    "2027-01-13T22:59:10Z",
];
const ZONES: [&str; 4] = ["UTC", "Europe/Stockholm", "America/Denver", "Asia/Kolkata"];

crate::on_every_database! {
    each_answer_is_the_ledgers_or_a_refusal,
    an_attempt_that_ran_across_a_range_is_found_behind_thousands_of_later_ones,
}

struct Ran {
    id: String,
    first: i64,
    last: i64,
}

struct Phrase {
    since: String,
    until: String,
    meant: [Option<i64>; 2],
}

fn each_answer_is_the_ledgers_or_a_refusal(mut site: Site) {
    site.host = Host { settings: site.host.settings.clone(), ..Host::new() };
    (site.settings().success_days, site.settings().failure_days) = (36_500, 36_500);
    let (mut dice, mut ledger, mut asked, mut refused) = (Rng::with_seed(20), Vec::new(), 0, Vec::new());
    let mut history = site.history();
    for moment in MOMENTS.map(|moment| moment.parse::<Timestamp>().unwrap()) {
        work_until(&mut site, moment.as_second() as u64, &mut dice, &mut ledger);
        for name in ZONES {
            let now = moment.in_tz(name).unwrap();
            let zone = Zone { name: name.to_owned(), offset: now.offset().seconds() };
            let ran = dice.choice(&ledger[ledger.len() - 12..]).unwrap();
            for Phrase { since, until, meant } in phrases(&now, ran, &mut dice) {
                asked += 1;
                let Ok(range) = Range::typed(&since, &until, &zone, site.host.clock.now()) else {
                    refused.push(format!("{since} | {until} at {now}"));
                    continue;
                };
                let is_meant =
                    |ran: &&Ran| ran.last >= meant[0].unwrap_or(0) && ran.first <= meant[1].unwrap_or(i64::MAX);
                let expected: Vec<_> = ledger.iter().rev().filter(is_meant).map(|ran| ran.id.as_str()).collect();
                let query = json!({"since": range.since, "until": range.until, "limit": 1000});
                let page = history::read(&mut history, &serde_json::from_value(query).unwrap(), site.host.clock.now());
                let found: Vec<_> = page.unwrap().attempts.into_iter().map(|attempt| attempt.job_id).collect();
                assert_eq!(found, expected, "{since} | {until} at {now} was read as {}", range.words);
                assert_eq!([range.since, range.until].map(|end| end.map(|end| end as i64)), meant, "{since} | {until}");
            }
        }
    }
    assert!(refused.len() * 100 <= asked, "of {asked}: {refused:#?}");
}

/// Ever closer to that moment, two at a time of which one runs across the other. The ledger is in the order of ending.
fn work_until(site: &mut Site, moment: u64, dice: &mut Rng, ledger: &mut Vec<Ran>) {
    let (clock, mut workers) = (site.host.clock.clone(), [site.host.worker(), site.host.worker()]);
    while moment - clock.now() > 3 * MINUTE {
        let left = moment - clock.now();
        clock.pass(dice.u64(left / 8..left / 3));
        let mut open = Vec::new();
        for worker in &mut workers {
            let id = format!("job-{}", clock.now());
            worker.start(Job { id: &id, ..SHIP });
            open.push((worker, id, clock.now() as i64));
            clock.pass(dice.u64(1..(left / 10).min(2 * HOUR)));
        }
        for (worker, id, first) in open.into_iter().rev() {
            worker.end(SHIP);
            ledger.push(Ran { id, first, last: clock.now() as i64 });
            clock.pass(dice.u64(1..(left / 10).min(2 * HOUR)));
        }
        site.deliver().unwrap();
    }
    clock.pass(moment - clock.now());
}

/// Each is written from its meaning.
fn phrases(now: &ZonedDateTime, ran: &Ran, dice: &mut Rng) -> Vec<Phrase> {
    let (home, present, today) = (now.time_zone(), now.timestamp().as_second(), now.date());
    let second_in = |zone: &TimeZone, local: DateTime| zone.to_timestamp(local).unwrap().as_second();
    let at = |date: Date, hour: i8| second_in(home, date.at(hour, 0, 0, 0));
    let end_of = |zone: &TimeZone, date: Date| second_in(zone, date.tomorrow().unwrap().into()) - 1;
    let passed = |zone: &TimeZone, hour: i8| {
        let days = now.with_time_zone(zone.clone()).date().series(-1.day());
        days.map(|date| second_in(zone, date.at(hour, 0, 0, 0))).find(|second| *second <= present).unwrap()
    };
    let date_of = |second: i64| home.to_datetime(Timestamp::from_second(second).unwrap()).date();
    let started = Timestamp::from_second(ran.first).unwrap().to_zoned_datetime(home.clone());
    let shown = |format: &str| started.strftime(format).to_string();

    let (yesterday, minute, hours) = (today.yesterday().unwrap(), ran.first - ran.first % 60, dice.i64(1..72));
    let monday = today - i64::from(today.weekday().to_monday_zero_offset()).days();
    let (earlier, abroad) = (today - dice.i64(2..25).days(), dice.choice(&ZONES[1..]).unwrap());
    let (away, months_ago) = (TimeZone::get(abroad).unwrap(), |months: i32| (now - months.months()).timestamp());

    let mut phrases = Vec::new();
    let mut add =
        |since: &str, until: &str, meant| phrases.push(Phrase { since: since.into(), until: until.into(), meant });
    add(&format!("{hours}h"), "", [Some(present - hours * 3600), None]);
    add("", &format!("{hours}\u{a0}hours ago"), [None, Some(present - hours * 3600)]);
    add("last hour", "now", [Some(present - 3600), Some(present)]);
    add("", "1 month", [None, Some(months_ago(1).as_second())]);
    add("", "1 year", [None, Some(months_ago(12).as_second())]);
    add("yesterday", "'yesterday'", [Some(at(yesterday, 0)), Some(end_of(home, yesterday))]);
    add("", "yesterday 2 p.m.", [None, Some(at(yesterday, 14) + 59)]);
    add("14:00 yesterday", "", [Some(at(yesterday, 14)), None]);
    add("yesterday 14:00", "15:00", [Some(at(yesterday, 14)), Some(at(yesterday, 15) + 59)]);
    add("12:00", "13:00", [Some(passed(home, 12)), Some(at(date_of(passed(home, 12)), 13) + 59)]);
    add("9am", "5pm", [Some(passed(home, 9)), Some(at(date_of(passed(home, 9)), 17) + 59)]);
    add("monday", "friday", [Some(at(monday, 0)), Some(end_of(home, monday + 4.days()))]);
    add("", &earlier.strftime("%b %-d").to_string(), [None, Some(end_of(home, earlier))]);
    add(&earlier.to_string(), "", [Some(at(earlier, 0)), None]);
    add("", &format!("{earlier} {abroad}"), [None, Some(end_of(&away, earlier))]);
    add("", &format!("14:00 {abroad}"), [None, Some(passed(&away, 14) + 59)]);
    add(&shown("%F %H:%M"), &shown("%H:%M"), [Some(minute), Some(minute + 59)]);
    add(&shown("%T %a %-d %b"), "", [Some(ran.first), None]);
    add("", &shown("%F %T"), [None, Some(ran.first)]);
    add(&shown("%FT%T%:z").replace('+', " "), &format!("@{}", ran.first), [Some(ran.first); 2]);
    phrases
}

fn an_attempt_that_ran_across_a_range_is_found_behind_thousands_of_later_ones(mut site: Site) {
    let mut workers = [(); 3].map(|()| site.host.worker());
    workers[0].start(Job { id: "longest", tags: &["a"], ..SHIP });
    workers[1].start(Job { id: "long", ..SHIP });
    site.host.clock.pass(MINUTE);
    let moment = site.host.clock.now();
    site.run(&[Job { id: "within", runtime_ms: 999, ..SHIP }]);
    site.host.clock.pass_us(1000);
    workers[2].start(Job { id: "too late", tags: &["a"], ..SHIP });
    site.run_many(Job { runtime_ms: 10, ..SHIP }, 0..2100);
    for worker in workers.iter_mut().rev() {
        worker.end(Job { runtime_ms: 1000, ..SHIP });
    }

    for (mut query, ids) in [
        (json!({}), "longest long within"),
        (json!({"limit": 1}), "longest long within"),
        (json!({"class": "Ship"}), "longest long within"),
        (json!({"tag": "a"}), "longest"),
        (json!({"outcome": "failed,processed", "slower_than_ms": 5000}), "longest long"),
    ] {
        (query["since"], query["until"]) = (json!(moment), json!(moment));
        assert_eq!(site.found(query.clone()).join(" "), ids, "{query}");
    }

    // A stretch at a time, as in a large history.
    let end_us = (moment + 1) * 1_000_000;
    let (first, next) = site.history().begun_before(end_us, first_id_at(end_us)..=i64::MAX, 2102).unwrap();
    let (second, end) = site.history().begun_before(end_us, next.unwrap()..=i64::MAX, 2102).unwrap();
    assert_eq!((first.len(), second.len(), end), (1, 1, None));
}
