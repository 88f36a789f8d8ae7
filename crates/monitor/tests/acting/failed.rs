use queen_monitor_core::Result;
use queen_monitor_core::inspect::failed::{self, FailedLine, Failure, RecentFailures, Records};
use queen_monitor_core::model::times::Zone;
use serde_json::{Value, json};

use crate::fakes::{EPOCH, Host};
use crate::{payload, typed};

/// One host's history, and what the store has of the fleet.
#[derive(Default)]
pub(crate) struct Kept {
    pub(crate) history: Vec<Failure>,
    pub(crate) recent: RecentFailures,
}

impl Records for Kept {
    fn in_history(&mut self, job_ids: &[&str]) -> Result<Vec<Failure>> {
        Ok(self.history.iter().filter(|failure| job_ids.contains(&failure.job_id.as_str())).cloned().collect())
    }

    fn succeeded_in_history(&mut self, _: &[&str]) -> Result<Vec<failed::Round>> {
        Ok(Vec::new())
    }

    fn recent(&mut self) -> Result<&RecentFailures> {
        Ok(&self.recent)
    }
}

fn matching(host: &mut Host, row: Value, mut query: Value) -> Option<FailedLine> {
    (query["rows"], query["detail"]) = (json!([row]), "all".into());
    let found = failed::matching(&typed(query), &host.settings, &Zone::default(), &mut Kept::default(), EPOCH);
    found.unwrap().matches.pop()
}

fn thrown(exception: &str) -> Value {
    json!({"head": payload("1", "Charge", "", 0), "exception": exception})
}

#[test]
fn the_class_is_found_wherever_a_long_payload_is_cut_and_in_any_order_of_members() {
    let command = "\"a\\\"é\0".repeat(40);
    let reordered = json!({"data": {"command": command, "commandName": r"App\Charge"}, "job": "x", "uuid": "1"});
    for body in [payload("1", r"App\Charge", &command, 0), reordered.to_string()] {
        let from = body.find("\"command\":").unwrap() + 20;
        for (head, tail) in (from..from + 20).flat_map(|head| (from + 100..from + 120).map(move |tail| (head, tail))) {
            let (head, tail) = (&body[..body.floor_char_boundary(head)], &body[body.floor_char_boundary(tail)..]);
            let line = matching(&mut Host::new(), json!({"head": head, "tail": tail}), json!({})).unwrap();
            assert_eq!((line.class.as_str(), line.job_id.as_str(), line.is_damaged), (r"App\Charge", "1", false));
        }
    }
}

#[test]
fn the_exception_is_the_last_of_its_chain_whatever_its_message_holds() {
    let trace = "\nStack trace:\n#0 /app/a.php(1): f()\n#1 {main}";
    for (text, class, message) in [
        (format!("Oops in /app/a.php:3{trace}"), "Oops", None),
        (format!("A\\Oops: Not in stock: 4 in all in /app/a.php:3{trace}"), "A\\Oops", Some("Not in stock: 4 in all")),
        (format!("First: a in /a.php:1{trace}\n\nNext Last: b\nc in /a.php:2{trace}"), "Last", Some("b\nc")),
        (format!("Oops@anonymous\0/app/a.php:3$0: a in /app/a.php:3{trace}"), "Oops@anonymous", Some("a")),
        ("Oops: cut short".to_owned(), "Oops", Some("cut short")),
    ] {
        let line = matching(&mut Host::new(), thrown(&text), json!({})).unwrap();
        assert_eq!((line.exception.as_deref(), line.message.as_deref()), (Some(class), message), "{text}");
    }
}

#[test]
fn messages_are_not_shown_where_they_are_not_kept() {
    let mut host = Host::new();
    host.settings.failure_messages = false;
    assert_eq!(matching(&mut host, thrown("Oops: words"), json!({})).unwrap().message, None);
}

#[test]
fn a_star_in_a_class_and_a_part_of_a_groups_id_are_refused() {
    for (mut query, words) in [(json!({"class": "Char*"}), "matched whole"), (json!({"group": "9f3c"}), "16 digits")] {
        query["rows"] = json!([thrown("Oops")]);
        let found =
            failed::matching(&typed(query), &Host::new().settings, &Zone::default(), &mut Kept::default(), EPOCH);
        assert!(found.err().unwrap().to_string().contains(words));
    }
}

#[test]
fn a_number_matches_only_as_a_whole_word() {
    for (typed, message, is_match) in [
        ("503", "The gateway answered 503", true),
        ("503", "HTTP/1.1 503: busy (503).", true),
        ("503", "Card declined for order 4503", false),
        ("503", "Card declined for order 5031", false),
        ("503", "Took 1.503 s, then 503.5, for e503f", false),
        ("order 45", "Card declined for order 4503", false),
        ("order 45", "Order 4503 came before order 45.", true),
        ("declin", "Card declined", true),
        ("answered 503 for order …", "Gateway answered 503 for order 4711", true),
        ("answered 503 for order …", "Gateway answered 502 for order 4711", false),
        ("answered 503 for order ...", "Gateway answered 503 for order 4711", true),
        ("wait...", "Please wait... failed", true),
        ("declined for order #…", "Card declined for order #503", true),
    ] {
        let found = matching(&mut Host::new(), thrown(&format!("Oops: {message}")), json!({"message": typed}));
        assert_eq!(found.is_some(), is_match, "{typed} in {message}");
    }
}

#[test]
fn in_the_hour_that_a_change_of_clocks_repeats_only_a_record_tells_the_time() {
    // 02:30 in Rome was at 00:30 and at 01:30 UTC.
    let (first, zone) = (1_761_438_600, Zone { name: "Europe/Rome".to_owned(), offset: 3600 });
    let row = json!({"head": payload("1", "Charge", "", 0), "failed_at": "2025-10-26 02:30:00"});
    let query = typed(json!({"rows": [row], "until": first + 60}));
    let found = |at: Option<i64>| {
        let history = at.map(|at| Failure { job_id: "1".to_owned(), retried_ms: None, at, group: None });
        let mut kept = Kept { history: history.into_iter().collect(), ..Kept::default() };
        let found = failed::matching(&query, &Host::new().settings, &zone, &mut kept, EPOCH).unwrap();
        found.matches.first().map(|line| line.doubt.is_none())
    };
    assert_eq!([None, Some(first), Some(first + 3600)].map(found), [Some(false), Some(true), None]);
}
