//! An application with several faults at once. Each claim is compared with its ledger, and with the other claims.

use std::collections::BTreeMap;

use fastrand::Rng;
use queen_monitor_core::model::attempt::Ending;
use serde_json::{Value, json};

use crate::fakes::shop::Shop;
use crate::fakes::{HOUR, Host, Job, MINUTE};
use crate::{EXHAUSTED, IN_FAILED, MEMORY, details, exhaust_memory, kill, throw_and_die, time_out};

const CLASSES: [&str; 2] = ["Bill", "Ship"];

/// One attempt that went wrong.
#[derive(Clone, Default)]
struct Truth {
    at: u64,
    job_id: String,
    class: &'static str,
    cause: &'static str,
    place: String,
    message: String,
    /// Words that only a true explanation of it has.
    behind: &'static str,
    is_last: bool,
}

impl Truth {
    fn is_alerted(&self) -> bool {
        self.is_last || self.cause != "exception"
    }

    /// A line under a count is true of this attempt. Lines that claim nothing are true of any.
    fn bears_out(&self, text: &str) -> bool {
        let claims_nothing = ["with no ", "with other ", "at other ", "after other ", "whose attempt", "not known"];
        claims_nothing.iter().any(|start| text.starts_with(start))
            || text.strip_prefix("at ") == Some(&self.place)
            || fits(&self.message, text)
            || !self.behind.is_empty() && text.contains(self.behind)
    }
}

fn fits(message: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return message == pattern };
    message.strip_prefix(start).is_some_and(|after| (0..=after.len()).any(|skipped| fits(&after[skipped..], rest)))
}

/// One job, until its tries run out or the application loses interest.
fn run_job(host: &Host, dice: &mut Rng, id: &str, ledger: &mut Vec<Truth>) {
    let (class, tries, mut behind) = (CLASSES[dice.usize(..2)], dice.u32(1..=3), "");
    let blank = Truth { job_id: id.to_owned(), class, ..Truth::default() };
    for attempt in 1..=tries {
        let (job, began) = (Job { id, attempt, ..Job::of(class) }, host.clock.now());
        let line = if dice.bool() { 8 } else { dice.u32(10..24) };
        let (place, is_last) = (format!("app/Gateway.php:{line}"), attempt == tries);
        let memory = Truth { cause: "out_of_memory", place: place.clone(), message: MEMORY.into(), ..blank.clone() };
        let truth = match dice.u8(..10) {
            0..2 => {
                time_out(host, job, line);
                behind = ": timeout";
                Truth { cause: "timeout", place, ..blank.clone() }
            }
            2 => {
                exhaust_memory(host, job, line);
                behind = ": out of memory";
                memory
            }
            3 => {
                kill(host, job);
                behind = ": the worker was killed";
                Truth { cause: "killed", ..blank.clone() }
            }
            4 if is_last => {
                throw_and_die(host, job, IN_FAILED);
                Truth { place: "app/Gateway.php:30".into(), behind: "died in failed()", is_last, ..memory }
            }
            _ => {
                let message = match dice.u8(..8) {
                    0 => format!("No {} in stock", dice.lowercase()),
                    1 => String::new(),
                    _ => format!("Tenant {} answered {}", dice.u8(1..4), [503, 503, 401, 302][dice.usize(..4)]),
                };
                let thrown = job.throwing(["Refused", "/srv/shop/app/Ship.php:7", &message]);
                host.worker().run(Job { ending: if is_last { thrown.ending } else { Ending::THREW }, ..thrown }, 1);
                Truth { cause: "exception", place: "app/Ship.php:7".into(), message, is_last, ..blank.clone() }
            }
        };
        ledger.push(Truth { at: if truth.cause == "killed" { began } else { host.clock.now() }, ..truth });
    }
    if !ledger.last().unwrap().is_last && dice.bool() {
        host.worker().run(Job { id, attempt: tries + 1, ending: EXHAUSTED, ..Job::of(class) }, 1);
        ledger.push(Truth { at: host.clock.now(), cause: "exhausted", behind, is_last: true, ..blank });
    }
}

fn split_count(line: &str) -> Option<(usize, &str)> {
    line.split_once(" x ").and_then(|(count, text)| Some((count.parse().ok()?, text)))
}

fn check_lines<'a>(lines: impl IntoIterator<Item = &'a str>, truths: &[&Truth]) {
    let mut counted = 0;
    for line in lines {
        let (count, text) = split_count(line).inspect(|(count, _)| counted += count).unwrap_or((truths.len(), line));
        let true_of = truths.iter().filter(|truth| truth.bears_out(text)).count();
        assert!(count <= true_of, "\"{line}\" is true of {true_of} of {}", truths.len());
    }
    assert_eq!(counted % truths.len(), 0, "the counts of each sort add up to the whole");
}

fn check_group(group: &Value, ledger: &[&Truth]) {
    let is_own = |own: &&Truth| group["class"] == own.class && group["cause"] == own.cause;
    let truths: Vec<_> = ledger.iter().copied().filter(is_own).collect();
    let failed: Vec<_> = truths.iter().copied().filter(|own| own.is_last).collect();
    assert_eq!(json!([group["count"], group["failed"]]), json!([truths.len(), failed.len()]));
    check_lines(details(group).iter().map(String::as_str), &truths);

    let text = |own: &Value, key: &str| {
        own[key].as_str().map(|text| format!("{}{text}", if key == "place" { "at " } else { "" }))
    };
    for (list, key, others) in
        [("places", "place", "other_places"), ("messages", "message", "other_messages"), ("causes", "explanation", "")]
    {
        check_lines(text(group, key).as_deref(), &truths);
        let others = group[others].as_u64().unwrap_or(0);
        for part in group[list].as_array().unwrap() {
            let true_of =
                |truths: &[&Truth]| truths.iter().filter(|own| own.bears_out(&text(part, key).unwrap())).count();
            for (claimed, truth) in [(&part["count"], true_of(&truths)), (&part["failed"], true_of(&failed))] {
                let claimed = claimed.as_u64().unwrap();
                assert!((claimed..=claimed + others).contains(&(truth as u64)), "{part} against {truth}");
            }
        }
    }
    if group["cause"] == "exhausted" {
        let explained: u64 = group["causes"].as_array().unwrap().iter().map(|own| own["count"].as_u64().unwrap()).sum();
        assert_eq!(explained, truths.len() as u64, "nothing has washed their marks out");
    }
}

/// Gives the sum of its headings.
fn check_alert(body: &str, hour: &[&Truth]) -> usize {
    let (mut sum, mut lines) = (0, body.lines().peekable());
    while let Some(line) = lines.next() {
        let Some((count, heading)) = split_count(line) else { continue };
        sum += count;
        let Some((class, summary)) = heading.split(" (").next().unwrap().split_once(": ") else { continue };
        let cause = match summary {
            "Refused" => "exception",
            "the worker was killed" => "killed",
            "attempted too many times" => "exhausted",
            other => &other.replace(' ', "_"),
        };
        let is_own = |own: &&Truth| (own.class, own.cause) == (class, cause) && own.is_alerted();
        let truths: Vec<_> = hour.iter().copied().filter(is_own).collect();
        assert_eq!(count, truths.len(), "{line}");
        let below = std::iter::from_fn(|| lines.next_if(|own| own.starts_with(' '))).map(str::trim_start);
        check_lines(below.filter(|own| !own.starts_with("latest: ")), &truths);
    }
    sum
}

/// Whether there was a message to check too.
fn check_all(shop: &mut Shop, ledger: &[Truth]) -> bool {
    let (messages, now) = (shop.check(), shop.host.clock.now());
    let since = |step: u64, length: u64| ledger.iter().filter(move |own| own.at >= now / step * step + step - length);
    let hour: Vec<_> = since(300, HOUR).collect();
    for (window, truths) in [("1h", hour.clone()), ("24h", since(HOUR, 24 * HOUR).collect())] {
        let report = shop.host.failures(window);
        let groups = report["groups"].as_array().unwrap();
        groups.iter().for_each(|group| check_group(group, &truths));
        assert_eq!(groups.iter().map(|own| own["count"].as_u64().unwrap()).sum::<u64>(), truths.len() as u64);
        for job in report["repeat_crashers"].as_array().unwrap() {
            let mut ways = BTreeMap::<_, u64>::new();
            let crashes = ledger.iter().filter(|own| job["job_id"] == own.job_id && !own.is_last);
            crashes
                .filter(|own| ["killed", "out_of_memory"].contains(&own.cause))
                .for_each(|own| *ways.entry(own.cause).or_default() += 1);
            let causes = job["causes"].as_array().unwrap().iter();
            assert_eq!(
                ways,
                causes.map(|own| (own["cause"].as_str().unwrap(), own["count"].as_u64().unwrap())).collect()
            );
        }
    }

    let alerted = |class: &str| hour.iter().filter(|own| own.class == class && own.is_alerted()).count();
    let findings: Vec<_> = shop.judge().findings.into_iter().filter(|own| own.kind == "failures").collect();
    for finding in &findings {
        let count = alerted(&finding.subject);
        assert_eq!(check_alert(&finding.message, &hour), count);
        let line = shop.host.jobs(json!({"class": finding.subject}))["totals"].take();
        assert_eq!(
            ["failed", "timed_out", "crashed"].map(|key| line[key].as_u64().unwrap()).iter().sum::<u64>(),
            count as u64
        );
    }
    assert!(!findings.is_empty());
    // Only causes that are new are told.
    let Some(digest) = messages.iter().find(|own| own.kind == "failures" && own.route == "event") else { return false };
    let count: usize =
        CLASSES.into_iter().filter(|class| digest.detail.contains(&format!(" x {class}: "))).map(alerted).sum();
    assert!((1..=count).contains(&check_alert(&digest.detail, &hour)));
    true
}

#[test]
fn every_count_stands_beside_what_is_true_of_all_that_it_counts() {
    for seed in 0..8 {
        println!("seed {seed}");
        let (mut shop, mut dice, mut ledger) = (Shop::new(), Rng::with_seed(seed), Vec::new());
        for round in 0..5 {
            shop.after(dice.u64(6 * MINUTE..70 * MINUTE));
            for job in 0..dice.usize(4..30) {
                run_job(&shop.host, &mut dice, &format!("job-{round}-{job}"), &mut ledger);
                if dice.u8(..10) == 0 {
                    shop.after(dice.u64(..5 * MINUTE)).host.refresh();
                }
            }
            assert!(check_all(&mut shop, &ledger) || round > 0);
        }
    }
}
