use queen_monitor_core::model::message::common_pattern;
use queen_monitor_core::model::settings::Profiling;
use serde_json::json;

use crate::fakes::{HOUR, Host, Job, Sampled};
use crate::{JOB, MEMORY, details, exhaust_memory, group, throw, time_out};

fn kill_at(host: &Host, job: Job, line: u32) {
    let mut sampled = Sampled::on(host);
    sampled.worker.start(job);
    sampled.spend(3_000_000, &[&format!("app/Gateway.php:{line} Gateway::call")]);
}

#[test]
fn timeouts_kills_and_exhausted_memory_are_counted_at_each_place() {
    type Ending = fn(&Host, Job, u32);
    let ways: [(_, Ending); 3] = [("timeout", time_out), ("out_of_memory", exhaust_memory), ("killed", kill_at)];
    for (cause, end) in ways {
        let mut host = Host::new();
        host.settings.profiling = Some(Profiling::default());
        host.clock.pass(1);
        for line in [8, 8, 8, 15] {
            end(&host, JOB, line);
            host.refresh();
        }

        let group = group(&mut host, "1h", cause);
        assert_eq!(json!([group["count"], group["place"], group["stack"]]), json!([4, null, []]), "{cause}");
        let said = [MEMORY, "3 x at app/Gateway.php:8", "1 x at app/Gateway.php:15"];
        assert_eq!(details(&group), said[usize::from(cause != "out_of_memory")..]);
    }
}

#[test]
fn places_are_counted_for_the_window_and_those_past_the_cap_go_to_none() {
    let mut host = Host::new();
    (0..9).for_each(|_| time_out(&host, JOB, 8));
    host.refresh();
    host.clock.pass(2 * HOUR);
    (0..4).for_each(|_| time_out(&host, JOB, 15));
    assert_eq!(details(&group(&mut host, "1h", "timeout")), ["at app/Gateway.php:15"]);

    (20..30).for_each(|line| time_out(&host, JOB, line));
    let said = details(&group(&mut host, "6h", "timeout"));
    assert_eq!(said[..2], ["9 x at app/Gateway.php:8", "4 x at app/Gateway.php:15"]);
    assert_eq!(said[8..], ["4 x with no place kept"]);
}

#[test]
fn each_status_that_one_line_throws_has_its_own_count() {
    let mut host = Host::new();
    [(503, 20), (401, 3), (302, 1)]
        .into_iter()
        .for_each(|(code, times)| throw(&host, &format!("answered {code}"), times));

    let group = group(&mut host, "1h", "exception");
    assert_eq!(group["message"], json!(null));
    assert_eq!(details(&group), ["20 x answered 503", "3 x answered 401", "1 x answered 302", "at app/Ship.php:7"]);
}

#[test]
fn only_what_varies_in_the_window_is_shown_as_varying() {
    let mut host = Host::new();
    (3..8).for_each(|tenant| throw(&host, &format!("Port 8443 of tenant {tenant} answered 410"), 1));
    assert_eq!(group(&mut host, "1h", "exception")["message"], "Port 8443 of tenant … answered 410");

    host.clock.pass(2 * HOUR);
    throw(&host, "Port 8443 of tenant 9 answered 410", 5);
    assert_eq!(group(&mut host, "1h", "exception")["message"], "Port 8443 of tenant 9 answered 410");
    assert_eq!(group(&mut host, "6h", "exception")["message"], "Port 8443 of tenant … answered 410");
}

#[test]
fn one_message_does_not_take_the_count_of_attempts_that_had_none() {
    let mut host = Host::new();
    throw(&host, "", 4);
    throw(&host, "No luck", 1);
    assert_eq!(details(&group(&mut host, "1h", "exception"))[..2], ["1 x No luck", "4 x with no message kept"]);
}

#[test]
fn a_pattern_keeps_all_that_its_messages_share() {
    let long = "word ".repeat(24);
    for (first, second, common) in [
        ("No order 7.", "No order 12.", "No order …."),
        ("No order ….", "No order 5.", "No order …."),
        ("Balance -5 for “é1”", "Balance 7 for “é2”", "Balance … for “…”"),
        ("Row 1 (of 9)", "Row 1 (of 9)!", "Row 1 (of 9)…"),
        (&format!("{long}a b c"), &format!("{long}a x y z"), &format!("{long}a …")),
    ] {
        assert_eq!([common_pattern(first, second), common_pattern(second, first)], [common; 2]);
    }
}
