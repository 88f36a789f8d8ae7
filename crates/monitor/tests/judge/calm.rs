//! New, known, spiking and returned causes, and the harm that no age excuses.

use queen_monitor_core::judge::{Severity, Verdict};
use queen_monitor_core::store::failures::Groups;
use queen_monitor_core::store::{keys, packed};
use serde_json::{Value, json};

use crate::fakes::{DAY, HOUR, Job, MINUTE, Worker, typed};
use crate::shop::{NOTHING, Shop, titles};

const CHARGE: Job = Job::of("Charge");
const DECLINED: Job = CHARGE.throwing(["CardDeclined", "/srv/shop/app/Charge.php:9", "The card was declined."]);
const BROKEN: Job = CHARGE.throwing(["TypeError", "/srv/shop/app/Charge.php:31", "total() must be of type int"]);

struct Till {
    shop: Shop,
    worker: Worker,
}

impl Till {
    /// It has declined one card in 200 for two hours, and that is known.
    fn new() -> Self {
        let shop = Shop::new();
        let mut till = Self { worker: shop.host.worker(), shop };
        till.minutes(1, DECLINED, 1);
        till.shop.after(DAY);
        (0..12).for_each(|_| {
            till.shop.after(9 * MINUTE);
            till.minutes(1, DECLINED, 1);
        });
        till
    }

    /// Each has 200 jobs, of which so many are `failing`, and then a check. Gives each mail with its minute.
    fn minutes(&mut self, minutes: u64, failing: Job, of_200: usize) -> Vec<(u64, String)> {
        let mut mails = Vec::new();
        for minute in 1..=minutes {
            for at in 0..200 {
                let fails = (at + 100) * of_200 / 200 != (at + 101) * of_200 / 200;
                self.worker.run(Job { runtime_ms: 300, ..if fails { failing } else { CHARGE } }, 1);
            }
            mails.extend(self.shop.mails().into_iter().map(|title| (minute, title)));
        }
        mails
    }

    fn status(&mut self, exception: &str) -> Value {
        self.shop.causes().into_iter().find(|own| own["exception"] == exception).unwrap()["status"].take()
    }

    fn verdict(&mut self) -> (Verdict, bool) {
        let judgement = self.shop.judge();
        (judgement.verdict, judgement.is_down)
    }
}

const HEALTHY: (Verdict, bool) = (Verdict::Healthy, false);

#[test]
fn a_known_cause_sends_nothing_and_a_new_one_sends_one_message_that_says_all() {
    let mut till = Till::new();
    assert_eq!((till.minutes(10, DECLINED, 1), till.verdict()), (vec![], HEALTHY));

    till.worker.run(BROKEN, 1);
    till.worker.run(CHARGE, 1);
    let mail = till.shop.check().into_iter().find(|own| own.route == "mail").unwrap();
    assert_eq!((mail.title.as_str(), mail.severity), ("New error in Charge: TypeError", Severity::Notice));
    assert!(
        mail.detail
            .starts_with("1 x Charge: TypeError (new)\n    total() must be of type int\n    at app/Charge.php:31")
    );
    assert_eq!(till.shop.causes()[0]["exception"], "TypeError", "it is listed before the commoner");

    till.shop.after(3 * HOUR).check();
    assert_eq!(
        (till.minutes(10, BROKEN, 1), till.verdict(), till.status("TypeError")),
        (vec![], HEALTHY, json!("new"))
    );
    till.shop.after(DAY);
    assert_eq!((till.minutes(1, BROKEN, 1), till.status("TypeError")), (vec![], json!("known")));
}

#[test]
fn what_an_earlier_release_stored_is_known() {
    let mut till = Till::new();
    till.worker.run(BROKEN, 1);
    till.shop.host.refresh();
    for entry in till.shop.host.store.entries(keys::FAILURES) {
        let mut unwatched = Groups::default();
        for mut group in packed::from_value::<Groups>(&entry.value).unwrap().into_groups() {
            group.first_watched_us = None;
            unwatched.add(group);
        }
        till.shop.host.store.put(&entry.key, &packed::to_value(&unwatched));
    }
    assert_eq!((till.minutes(2, BROKEN, 1), till.status("TypeError")), (vec![], json!("known")));
}

#[test]
fn a_spike_is_told_within_two_checks_and_ends_within_ten_minutes_wherever_in_a_step_it_lies() {
    for offset in 0..5 {
        let mut till = Till::new();
        till.minutes(15 + offset, DECLINED, 1);
        let mails = till.minutes(40, DECLINED, 16);
        assert!(
            matches!(&mails[..], [(1..=3, title)] if title.starts_with("Spike in Charge: CardDeclined")),
            "{mails:?}"
        );
        assert_eq!((till.status("CardDeclined"), till.verdict()), (json!("spiking"), (Verdict::Attention, false)));

        let mails = till.minutes(20, DECLINED, 1);
        assert!(matches!(&mails[..], [(..10, title)] if title.starts_with("Recovered")), "{mails:?}");
        assert_eq!((till.status("CardDeclined"), till.verdict()), (json!("known"), HEALTHY));
    }
}

#[test]
fn a_new_error_in_a_fifth_of_a_class_is_one_critical_message_and_both_recover_together() {
    for offset in 0..5 {
        let mut till = Till::new();
        till.minutes(5 + offset, DECLINED, 1);
        let mails = till.minutes(30, BROKEN, 40);
        assert!(
            matches!(&mails[..], [(1..=2, title)] if title.ends_with("of Charge jobs fail, with a new error")),
            "{mails:?}"
        );
        let judgement = till.shop.judge();
        assert!(judgement.is_down && judgement.findings[0].message.contains("Charge: TypeError (new)"));
        assert_eq!(till.shop.session().list(9).unwrap().open.len(), 1);

        let recovered = (1..10).find(|_| !till.minutes(1, DECLINED, 1).is_empty());
        assert_eq!((recovered.is_some(), till.verdict()), (true, HEALTHY));
        assert_eq!(till.minutes(70, DECLINED, 1), []);
    }
}

#[test]
fn a_large_share_stays_critical_however_old_until_a_person_expects_it_and_can_then_still_spike() {
    let mut till = Till::new();
    till.minutes(5, DECLINED, 40);
    for _ in 0..9 {
        till.shop.after(DAY);
        till.minutes(5, DECLINED, 40);
        assert!(till.verdict().1);
    }
    till.shop.mark("CardDeclined", "expected");
    let mails = till.minutes(20, DECLINED, 40);
    assert!(matches!(&mails[..], [(1, title)] if title.starts_with("No longer checked")), "{mails:?}");
    assert_eq!(till.verdict(), HEALTHY);
    assert!(till.minutes(20, DECLINED, 170)[0].1.starts_with("Spike in Charge"));
}

#[test]
fn a_young_cause_that_is_expected_does_not_hide_that_its_class_has_stopped_succeeding() {
    let mut till = Till::new();
    till.minutes(1, BROKEN, 2);
    till.shop.mark("TypeError", "expected");
    assert_eq!(till.minutes(2, BROKEN, 2), []);
    let mails = till.minutes(80, BROKEN, 200);
    assert!(matches!(&mails[..], [(1, title)] if title.contains("of Charge jobs fail")), "{mails:?}");
    assert!(till.verdict().1);
    let mails = till.minutes(15, BROKEN, 2);
    assert!(matches!(&mails[..], [(_, title)] if title.starts_with("Recovered")), "{mails:?}");
}

#[test]
fn an_incident_that_has_ended_is_listed_as_it_was_at_its_worst() {
    let mut till = Till::new();
    let (_, told) = till.minutes(2, DECLINED, 190).remove(0);
    till.minutes(15, DECLINED, 1);
    let history = till.shop.session().list(9).unwrap().history;
    assert_eq!((&history[0].title, history[0].severity.as_str()), (&told, "critical"));
}

#[test]
fn a_rule_with_a_name_that_is_nearly_one_in_use_is_pointed_out() {
    let mut till = Till::new();
    for (rule, meant) in [
        (json!({"class": "Charges"}), Some("There is Charge.")),
        (json!({"queue": "Default"}), Some("There is redis:default.")),
        (json!({"exception": "CardDecline"}), Some("There is CardDeclined.")),
        (json!({"class": "charge", "queue": "redis:default", "exception": "Card*"}), None),
        (json!({"class": "MonthlyPayout", "queue": "payouts", "exception": "QueryException"}), None),
    ] {
        let mut rule = rule;
        (rule["kind"], rule["severity"]) = ("failures".into(), "warning".into());
        till.shop.rules(json!([rule]));
        let found = till.shop.finding("unmatched_rule").map(|own| own.message);
        assert_eq!(found.as_deref().map(|own| &own[own.find("There").unwrap()..]), meant);
    }
}

#[test]
fn a_cause_that_is_back_is_not_held_behind_routine_notices() {
    let mut till = Till::new();
    till.shop.mark("CardDeclined", "fixed");
    let told = (0..5).flat_map(|n| till.minutes(1, CHARGE.throwing([&format!("Error{n}"), "app/Job.php:9", "No"]), 1));
    assert_eq!((told.count(), till.minutes(1, DECLINED, 1).len()), (4, 1));
}

#[test]
fn a_class_that_is_always_a_little_under_the_limit_stays_quiet() {
    let (mut till, mut dice) = (Till::new(), fastrand::Rng::with_seed(1));
    till.shop.rules(json!([{"kind": "spike", "threshold": "off"}, {"kind": "failing_class", "threshold": "off"}]));
    till.shop.after(DAY);
    for _ in 0..400 {
        (0..60).for_each(|_| {
            till.worker.run(Job { runtime_ms: 1000, ..if dice.u8(..100) < 5 { DECLINED } else { CHARGE } }, 1)
        });
        assert_eq!(till.shop.mails(), NOTHING);
    }
}

#[test]
fn a_cause_that_was_marked_as_fixed_is_told_once_when_it_is_back() {
    let mut till = Till::new();
    till.shop.mark("CardDeclined", "fixed");
    assert_eq!((till.minutes(2, DECLINED, 0), till.status("CardDeclined")), (vec![], json!("known")));
    assert_eq!(till.minutes(10, DECLINED, 1), [(1, "An error is back in Charge: CardDeclined".to_owned())]);
    assert_eq!((till.status("CardDeclined"), till.verdict()), (json!("returned"), HEALTHY));

    till.shop.after(DAY);
    assert_eq!((till.minutes(2, DECLINED, 1), till.status("CardDeclined")), (vec![], json!("known")));
    assert!(till.shop.session().list(0).unwrap().marks.is_empty());
}

#[test]
fn three_jobs_in_a_row_need_attention_until_one_succeeds() {
    let mut till = Till::new();
    till.worker.run(DECLINED, 2);
    assert_eq!(till.shop.mails(), NOTHING);
    till.worker.run(DECLINED, 1);
    assert_eq!(till.shop.mails(), ["Charge failed its last 3 runs"]);
    assert_eq!((till.shop.after(3 * DAY).mails(), till.verdict()), (vec![], (Verdict::Attention, false)));
    till.worker.run(CHARGE, 1);
    assert_eq!(till.shop.mails(), ["Recovered: Charge has succeeded again"]);
}

#[test]
fn a_rare_class_that_failed_its_last_run_stays_open_until_someone_closes_it() {
    let mut till = Till::new();
    let nightly = Job { class: "Nightly", ..BROKEN };
    till.worker.run(nightly, 1);
    assert_eq!(till.shop.mails(), ["Nightly failed its last run, with a new error"]);
    assert_eq!(till.shop.after(20 * DAY).mails(), NOTHING);
    let finding = till.shop.finding("failing_class").unwrap();
    assert!(finding.closable && finding.message.contains("must be of type int"), "{}", finding.message);

    till.shop.copies = vec![till.shop.session().close(&finding.id, Some("the test")).unwrap().kept.copy];
    assert_eq!(till.shop.mails(), ["No longer checked: Nightly failed its last run"]);
    assert_eq!((till.shop.after(2 * HOUR).mails(), till.verdict()), (vec![], HEALTHY));
    till.worker.run(nightly, 1);
    assert_eq!(till.shop.mails().len(), 1);
}

#[test]
fn a_class_that_fails_again_soon_after_it_was_closed_is_told_again() {
    let mut till = Till::new();
    let nightly = Job { class: "Nightly", ..BROKEN };
    till.worker.run(nightly, 1);
    till.shop.check();
    let id = till.shop.finding("failing_class").unwrap().id;
    till.shop.copies = vec![till.shop.session().close(&id, None).unwrap().kept.copy];
    till.shop.after(6 * MINUTE).check();
    till.worker.run(nightly, 1);
    assert_eq!(till.shop.mails(), ["Nightly failed its last 2 runs, with a new error"]);
}

#[test]
fn a_rule_hears_of_every_failure_of_a_class_or_of_an_exception_and_a_wrong_one_is_named() {
    let mut till = Till::new();
    till.shop.rules(json!([
        {"kind": "long_wait", "exception": "X", "severity": "warning"},
        {"kind": "failures", "exception": "carddeclined", "threshold": 1, "route": "pager"},
    ]));
    let mut paged = Vec::new();
    for job in [DECLINED, BROKEN, DECLINED] {
        till.worker.run(job, 1);
        till.worker.run(CHARGE, 1);
        paged.push(titles(&till.shop.after(6 * MINUTE).check(), "pager").len());
    }
    assert_eq!(paged, [1, 0, 1]);
    assert!(
        till.shop
            .finding("configuration")
            .unwrap()
            .message
            .contains("[0] is ignored: `exception` cannot match long_wait")
    );
}

#[test]
fn a_wrong_mark_is_refused_by_name() {
    let mut till = Till::new();
    let id = till.shop.causes()[0]["id"].take();
    for (order, refusal) in [
        (json!({"group": id, "state": "solved"}), "The mark is \"solved\""),
        (json!({"group": "CardDeclined", "state": "fixed"}), "The cause is \"CardDeclined\""),
        (json!({"group": "00000000000000aa", "state": "fixed"}), "No cause has the id 00000000000000aa"),
        (json!({"group": id, "state": "none"}), "has no mark"),
    ] {
        let error = till.shop.session().mark(&typed(order)).err().unwrap().to_string();
        assert!(error.contains(refusal), "{error}");
    }
}

#[test]
fn a_flood_of_ten_thousand_distinct_errors_is_one_message_and_a_small_record() {
    for (classes, successes) in [(1, 0), (50, 20)] {
        let (mut till, mut mails) = (Till::new(), Vec::new());
        for minute in 0..5 {
            for n in minute * 2000..(minute + 1) * 2000 {
                let (class, exception) = (format!("Job{}", n % classes), format!("Error{n}"));
                let job = Job { runtime_ms: 0, ..Job::of(&class) };
                till.worker.run(job.throwing([&exception, "app/Job.php:9", "No"]), 1);
                till.worker.run(job, successes);
                if n % 190 == 0 {
                    till.shop.host.refresh();
                }
            }
            mails.extend(till.shop.after(MINUTE).check().into_iter().filter(|own| own.route == "mail"));
        }
        assert_eq!(mails.len(), 1, "{:?}", titles(&mails, "mail"));
        assert!(mails[0].detail.len() < 3000 && till.shop.copies[0].len() < 200_000);
    }
}
