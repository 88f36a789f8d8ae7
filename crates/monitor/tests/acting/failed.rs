use queen_monitor_core::Result;
use queen_monitor_core::act::failed::{self, FailedLine, Records};
use queen_monitor_core::model::attempt::Attempt;
use queen_monitor_core::read::failures;
use serde_json::{Value, json};

use crate::fakes::{Host, Job};
use crate::{payload, typed};

impl Records for Host {
    fn failures_of(&mut self, _: &[&str]) -> Result<Vec<Attempt<'static>>> {
        Ok(Vec::new())
    }

    fn groups(&mut self) -> Result<failures::Report> {
        Ok(failures::read(&mut self.store, Default::default(), self.clock.now())?)
    }
}

fn matching(host: &mut Host, row: Value, mut query: Value) -> Option<FailedLine> {
    (query["rows"], query["shown"]) = (json!([row]), 1.into());
    failed::matching(&typed(query), &host.settings.clone(), host).unwrap().matches.pop()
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
fn without_the_history_its_group_is_the_one_whose_place_is_innermost_on_its_stack() {
    let mut host = Host::new();
    for place in ["app/Gateway.php:7", "app/Charge.php:20"] {
        host.worker().run(Job::of("Charge").throwing(["Oops", place, "a"]), 1);
    }
    host.refresh();
    let groups = host.failures("1h")["groups"].as_array().unwrap().clone();
    let id =
        |place: &str| groups.iter().find(|group| group["place"] == place).unwrap()["id"].as_str().map(String::from);
    let mut group = |at: &str, caller: &str| {
        let text = format!("Oops: a in /srv/{at}\nStack trace:\n#0 /srv/{caller}: f()\n#1 {{main}}");
        matching(&mut host, thrown(&text), json!({})).unwrap().group
    };
    assert_eq!(group("app/Gateway.php:7", "app/Charge.php(20)"), id("app/Gateway.php:7"));
    assert_eq!(group("vendor/http.php:1", "app/Charge.php(20)"), id("app/Charge.php:20"));
    assert_eq!(group("app/Gateway.php:70", "app/Charge.php(21)"), None);
}
