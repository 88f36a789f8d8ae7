//! A seeded fleet fails jobs for three days, and keeps a ledger. What a filter is said to take is set against it.

use std::collections::BTreeSet;

use fastrand::Rng;
use jiff::Timestamp;
use jiff::tz::Offset;
use queen_monitor_core::inspect::failed::{self, FailedMatches, Failure, RecentFailures};
use queen_monitor_core::model::times::Zone;
use serde_json::{Value, json};

use crate::failed::Kept;
use crate::fakes::{DAY, HOUR, Host, Job};
use crate::{payload, typed};

const FILE: &str = "/srv/shop/app/Charge.php";
/// What each of two adjacent lines throws.
const LINES: [&str; 2] = ["Gateway answered 503", "Card declined for order 4503"];
const QUEUES: [&str; 3] = ["default", "mail", "mail-eu"];

/// What really happened.
struct Fact {
    at: i64,
    line: usize,
    queue: &'static str,
    is_recorded: bool,
    row: Value,
}

struct Fleet {
    host: Host,
    zone: Zone,
    ledger: Vec<Fact>,
    kept: Kept,
    groups: [String; 2],
    has_one_zone: bool,
}

impl Fleet {
    /// Its first worker is on the host that is asked, its second on another, and its third has no extension.
    fn new(dice: &mut Rng) -> Self {
        let (mut host, mut ledger) = (Host::new(), Vec::new());
        let offset = |dice: &mut Rng| dice.choice([0, 0, 3600, -8 * 3600, 19_800, 9 * 3600]).unwrap();
        let (own, has_one_zone) = (offset(dice), dice.bool());
        let elsewhere = if has_one_zone { own } else { offset(dice) };
        let mut on_this_host = Vec::new();
        for number in 0..90 {
            let (id, worker, line, queue) =
                (number.to_string(), dice.usize(..3), dice.usize(..2), QUEUES[dice.usize(..3)]);
            let dispatched_ms = host.clock.now_ms() - 1000 * dice.choice([0, 0, 30, HOUR, 10 * HOUR, DAY]).unwrap();
            // Halfway, a deploy adds a line above the two.
            let above = if number < 45 { "<?php\n" } else { "<?php\nuse Gateway;\n" };
            host.machine.install(FILE, &format!("{above}throw $busy;\nthrow $declined;\n"));
            let line_number = above.lines().count() + 1 + line;
            let place = format!("{FILE}:{line_number}");
            if worker < 2 {
                let job = Job { id: &id, queue, ..Job::of("Charge") };
                host.worker().run(job.throwing(["Oops", &place, LINES[line]]), 1);
            }
            let at = host.clock.now() as i64;
            let offset = Offset::from_seconds(if worker == 0 { own } else { elsewhere }).unwrap();
            let row = json!({
                "head": payload(&id, "Charge", "", dispatched_ms),
                "exception": format!("Oops: {} in {place}\nStack trace:\n#0 {{main}}", LINES[line]),
                "connection": "redis",
                "queue": queue,
                "failed_at": offset.to_datetime(Timestamp::from_second(at).unwrap()).strftime("%F %T").to_string(),
            });
            on_this_host.extend((worker == 0).then_some((id, at, line)));
            ledger.push(Fact { at, line, queue, is_recorded: worker < 2, row });
            host.clock.pass(dice.u64(..96 * 60));
        }
        host.refresh();
        let report = host.failures("30d");
        let groups = LINES.map(|message| {
            let group = report["groups"].as_array().unwrap().iter().find(|group| group["message"] == message);
            group.unwrap()["id"].as_str().unwrap().to_owned()
        });
        let history = on_this_host.into_iter().map(|(job_id, at, line)| Failure {
            job_id,
            retried_ms: None,
            at,
            group: u64::from_str_radix(&groups[line], 16).ok(),
        });
        let kept = Kept { history: history.collect(), recent: RecentFailures::read(&mut host.store).unwrap() };
        Self { host, zone: Zone { name: String::new(), offset: own }, ledger, kept, groups, has_one_zone }
    }

    fn ask(&mut self, mut query: Value, other_offsets: &[i32]) -> FailedMatches {
        query["rows"] = self.ledger.iter().map(|fact| fact.row.clone()).collect();
        query["other_offsets"] = other_offsets.into();
        failed::matching(&typed(query), &self.host.settings, &self.zone, &mut self.kept, self.host.clock.now()).unwrap()
    }
}

#[test]
fn a_filter_takes_only_what_it_means_and_says_so_of_all_that_it_may_have_missed() {
    let mut doubts = 0;
    for seed in 0..12 {
        let dice = &mut Rng::with_seed(seed);
        let mut fleet = Fleet::new(dice);
        let shown = fleet.ask(json!({"detail": "all"}), &[]);
        for line in shown.matches.iter().filter(|line| line.is_time_sure) {
            let at = line.failed_at.as_ref().unwrap().parse::<Timestamp>().unwrap();
            assert_eq!(at.as_second(), fleet.ledger[line.row].at, "seed {seed}: the time of job {}", line.job_id);
        }
        for _ in 0..15 {
            let now = fleet.host.clock.now() as i64;
            let until = dice.bool().then(|| now - dice.i64(0..2 * DAY as i64));
            let since = dice.bool().then(|| until.unwrap_or(now) - dice.i64(0..DAY as i64));
            let (group, by_message) = (dice.choice([None, None, Some(0), Some(1)]).unwrap(), dice.u8(..4) == 0);
            let queue = dice.choice([None, None, Some("*"), Some("mail"), Some("Redis:mail*")]).unwrap();
            let query = json!({
                "since": since,
                "until": until,
                "group": group.map(|line| &fleet.groups[line]),
                "message": by_message.then_some("503"),
                "queue": queue,
            });
            let is_meant = |fact: &Fact| {
                (since.unwrap_or(0)..=until.unwrap_or(now)).contains(&fact.at)
                    && group.is_none_or(|line| line == fact.line)
                    && (!by_message || fact.line == 0)
                    && match queue {
                        Some("mail") => fact.queue == "mail",
                        Some("Redis:mail*") => fact.queue != "default",
                        _ => true,
                    }
            };

            let (sure, in_doubt): (Vec<_>, Vec<_>) = fleet
                .ask(query.clone(), &shown.other_offsets)
                .matches
                .into_iter()
                .partition(|line| line.doubt.is_none());

            let [sure, in_doubt] =
                [sure, in_doubt].map(|lines| lines.iter().map(|line| line.row).collect::<BTreeSet<_>>());
            for (row, fact) in fleet.ledger.iter().enumerate() {
                let may_be_in_doubt = !fact.is_recorded && (group.is_some() || !fleet.has_one_zone);
                let is_right =
                    if in_doubt.contains(&row) { may_be_in_doubt } else { sure.contains(&row) == is_meant(fact) };
                assert!(is_right, "seed {seed}: {query} is wrong about {}", fact.row);
            }
            doubts += in_doubt.len();
        }
    }
    assert!(doubts > 0, "No seed had a job that cannot be placed.");
}
