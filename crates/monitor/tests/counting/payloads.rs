use fastrand::Rng;
use queen_monitor_core::record::payload::Payload;
use serde_json::{Value, json};

const HANDLER: &str = r"Illuminate\Queue\CallQueuedHandler@call";

/// Text that looks like the structure that the scanner seeks.
fn text(dice: &mut Rng) -> String {
    const PIECES: [&str; 14] =
        ["a", "App", r"\", r"\\", "\"", "/", "é", "😀", "\n", "{", "]", ",", r#"},"createdAt":1}"#, r#""tags":["x"]"#];
    (0..dice.usize(1..6)).map(|_| PIECES[dice.usize(..PIECES.len())]).collect()
}

fn nested(dice: &mut Rng, depth: u8) -> Value {
    match dice.u8(..if depth == 0 { 3 } else { 6 }) {
        0 => text(dice).into(),
        1 => (dice.f64() * 1e6 - 1e3).into(),
        2 => [json!(null), json!(true), json!([]), json!({})][dice.usize(..4)].clone(),
        3 => (0..dice.u8(..3)).map(|_| nested(dice, depth - 1)).collect(),
        4 => json!({"a": {}, "createdAt": 1, "delay": 9, "queenQueuedAt": 9, "tags": nested(dice, depth - 1)}),
        _ => json!({"uuid": "inner", "data": {"commandName": "Inner"}, text(dice): nested(dice, depth - 1)}),
    }
}

fn object(members: &[(&str, String)], gap: &str) -> String {
    let members: Vec<_> = members.iter().map(|(key, value)| format!("{gap}\"{key}\"{gap}:{gap}{value}{gap}")).collect();
    format!("{{{}}}", members.join(","))
}

/// A payload in Laravel's order, or else shuffled and spaced as another encoder might leave it.
fn payload(dice: &mut Rng, in_order: bool) -> String {
    let gap = if in_order { "" } else { ["", " ", "\r\n\t"][dice.usize(..3)] };
    let command = text(dice).repeat(if dice.u8(..10) == 0 { 2000 } else { 1 });
    let mut data = vec![("commandName", json!(text(dice)).to_string()), ("command", json!(command).to_string())];
    if !in_order {
        dice.shuffle(&mut data);
    }
    let mut members = vec![
        ("uuid", json!(format!("{:x}", dice.u128(..))).to_string()),
        ("displayName", json!(text(dice)).to_string()),
        ("job", json!(HANDLER).to_string()),
        ("backoff", nested(dice, 2).to_string()),
        ("data", object(&data, gap)),
        ("createdAt", "1767225600".to_owned()),
    ];
    let mut optional = [
        ("tags", json!([text(dice), nested(dice, 1)])),
        ("delay", json!(dice.bool().then(|| dice.u32(..)))),
        ("queenQueuedAt", json!(dice.u64(..1 << 42))),
        ("illuminate:log:context", nested(dice, 3)),
    ];
    dice.shuffle(&mut optional);
    members.extend(optional.iter().filter(|_| dice.u8(..4) > 0).map(|(key, value)| (*key, value.to_string())));
    if !in_order {
        dice.shuffle(&mut members);
    }
    let body = object(&members, gap);
    // As PHP escapes by default.
    if dice.bool() { body.replace('/', r"\/").replace('é', r"\u00e9").replace('😀', r"\ud83d\ude00") } else { body }
}

#[test]
fn the_scanner_finds_what_a_json_parser_finds() {
    let (mut dice, mut shortcuts) = (Rng::with_seed(1), 0);
    for round in 0..4000 {
        let body = payload(&mut dice, round % 2 == 0);
        let (parsed, scanned) = (serde_json::from_str::<Value>(&body).unwrap(), Payload::read(body.as_bytes()));

        assert_eq!(parsed["data"]["commandName"], *scanned.class(&mut Vec::new()), "{body}");
        assert_eq!(parsed["uuid"], *scanned.job_id(), "{body}");
        assert_eq!(parsed.get("tags"), serde_json::from_slice(scanned.tags()).ok().as_ref(), "{body}");
        let due = parsed["queenQueuedAt"].as_u64().zip(parsed.get("delay"));
        assert_eq!(due.map(|(at, delay)| at + delay.as_u64().unwrap_or(0) * 1000), scanned.first_due_ms(), "{body}");

        if let Some(from_ends) = Payload::read_both_ends(body.as_bytes()) {
            assert_eq!(Some(from_ends), Payload::read_whole(body.as_bytes()), "{body}");
            shortcuts += 1;
        }
    }
    assert!(shortcuts > 1200, "only {shortcuts} of 2,000 payloads in Laravel's order took the short way");
}

#[test]
fn a_payload_cut_anywhere_is_of_an_unknown_class() {
    let mut dice = Rng::with_seed(2);
    for body in (0..40).map(|round| payload(&mut dice, round % 2 == 0)).filter(|body| body.len() < 2000) {
        for length in 0..body.len() {
            assert_eq!(Payload::read_whole(&body.as_bytes()[..length]), None, "{length} bytes of {body}");
        }
        assert_eq!(Payload::read(&body.as_bytes()[..body.len() / 4]).class(&mut Vec::new()), "(unknown)");
    }
}

#[test]
fn a_class_is_named_by_code_and_never_by_free_text() {
    let job =
        |command: &str, shown: &str| json!({"displayName": shown, "job": HANDLER, "data": {"commandName": command}});
    for (body, class) in [
        (job(r"App\Jobs\Import", "Import of order 17"), r"App\Jobs\Import"),
        (job(r"Illuminate\Events\CallQueuedListener", r"App\Listeners\Ship"), r"App\Listeners\Ship"),
        (job(r"Illuminate\Mail\SendQueuedMailable", r"App\Mail\Welcome"), r"App\Mail\Welcome"),
        (job(r"Illuminate\Notifications\SendQueuedNotifications", r"App\Paid"), r"App\Paid"),
        (job(r"Illuminate\Broadcasting\BroadcastEvent", r"App\Events\Moved"), r"App\Events\Moved"),
        (job(r"Illuminate\Broadcasting\UniqueBroadcastEvent", r"App\Events\Moved"), r"App\Events\Moved"),
        (job(r"Illuminate\Queue\CallQueuedClosure", "Closure (web.php:12)"), "Closure"),
        (job(r"Illuminate\Events\CallQueuedListener", r"Illuminate\Events\InvokeQueuedClosure"), "Closure"),
        (job(r"Illuminate\Bus\ChainedBatch", r"Illuminate\Bus\ChainedBatch"), "Chained batch"),
        (job(r"Illuminate\Broadcasting\BroadcastEvent", r"Illuminate\Broadcasting\AnonymousEvent"), "Broadcast"),
        (json!({"data": {"commandName": r"Illuminate\Mail\SendQueuedMailable"}}), "(unknown)"),
        (json!({"job": HANDLER, "data": []}), "(unknown)"),
        (job(r"Illuminate\Foundation\Console\QueuedCommand", "report:send 17 --now"), "report:send"),
        (json!({"queenClass": r"App\Mail\Welcome", "data": {"commandName": r"App\OwnWrapper"}}), r"App\Mail\Welcome"),
        (json!({"job": r"App\Legacy@fire", "data": ["commandName"]}), r"App\Legacy"),
        (job(&"é".repeat(200), ""), &"é".repeat(127)),
        (job("", ""), "(unknown)"),
        (json!({"job": 7, "data": {"commandName": null}}), "(unknown)"),
        (json!(["job"]), "(unknown)"),
    ] {
        assert_eq!(Payload::read(body.to_string().as_bytes()).class(&mut Vec::new()), class, "{body}");
    }
}

#[test]
fn bytes_that_are_not_text_still_name_a_class() {
    assert_eq!(Payload::read(b"{\"job\":\"Caf\xe9\"}").class(&mut Vec::new()), "Caf\u{fffd}");
    assert_eq!(Payload::read(br#"{"job":"\ud83d"}"#).class(&mut Vec::new()), "(unknown)");
}

#[test]
fn the_tenant_and_named_keys_of_the_context_become_tags() {
    let settings: queen_monitor_core::model::settings::Settings = crate::fakes::settings();
    let named: Vec<_> = crate::fakes::typed(
        serde_json::json!([{"kind": "region", "key": "region"}, {"kind": "tenant", "key": "team"}]),
    );
    let tags = |members: &str| {
        let body = format!(
            r#"{{"uuid":"a","displayName":"A","job":"Illuminate\\Queue\\CallQueuedHandler@call","data":{{"commandName":"A","command":"O:"}},"createdAt":1,{members}}}"#
        );
        assert_eq!(Payload::read_both_ends(body.as_bytes()), Payload::read_whole(body.as_bytes()));
        queen_monitor_core::model::tags::kept(&Payload::read(body.as_bytes()).stored_tags(&settings.tag_keys, &named))
    };
    let context =
        |data: &str| format!(r#""illuminate:log:context":{{"data":{data},"hidden":{{"tenantId":"i:666;"}}}}"#);

    assert_eq!(tags(r#""tags":["a:1"],"tenant_id":"acme""#), ["tenant:acme", "a:1"]);
    assert_eq!(tags(r#""tenantId":7,"tags":[]"#), ["tenant:7"]);
    assert_eq!(tags(&context(r#"{"tenantId":"i:7;","region":"s:4:\"s\u00fcd\";"}"#)), ["region:süd", "tenant:7"]);
    assert_eq!(tags(&context(r#"{"tenantId":"i:7;","team":"i:8;"}"#)), ["tenant:8"]);
    assert_eq!(tags(r#""tags":["Tenant:own"],"tenant_id":7"#), ["Tenant:own"]);
    for nothing in [
        context("[]"),
        context(r#"{"tenantId":"a:1:{i:0;i:1;}","region":"N;"}"#),
        r#""tenantId":null,"tenant_id":"""#.to_owned(),
    ] {
        assert_eq!(tags(&nothing), [""; 0], "{nothing}");
    }
    assert!(tags(r#""tenant_id":"ann@example.com""#)[0].starts_with("tenant:[hidden"));
}
