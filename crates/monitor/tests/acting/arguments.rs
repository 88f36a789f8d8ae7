use queen_monitor_core::inspect::arguments::{self, MAX_LINES};
use queen_monitor_core::inspect::serialized::{Flaw, Value};

use crate::payload;

fn text(text: &str) -> String {
    format!("s:{}:\"{text}\";", text.len())
}

fn object(class: &str, members: &[(&str, String)]) -> String {
    let body: String = members.iter().map(|(name, value)| text(name) + value).collect();
    format!("O:{}:\"{class}\":{}:{{{body}}}", class.len(), members.len())
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len();
    format!("a:{count}:{{{}}}", items.enumerate().map(|(at, item)| format!("i:{at};{item}")).collect::<String>())
}

fn lines_of(payload: &str) -> Vec<String> {
    let read = arguments::of(payload);
    let lines = read.lines.iter().map(|line| format!("{}{}: {}", " ".repeat(line.depth), line.name, line.value));
    lines.chain(read.closed_because).collect()
}

fn lines(members: &[(&str, String)]) -> Vec<String> {
    lines_of(&payload("1", "Job", &object("Job", members), 0))
}

#[test]
fn every_kind_of_value_is_shown_and_laravels_empty_properties_are_not() {
    let model = [("class", text(r"App\Models\Order")), ("id", "i:4711;".into()), ("relations", "a:0:{}".into())];
    let members = [
        ("\0Job\0own", text("a \"quoted\"; é")),
        ("\0*\0order", object("ModelIdentifier", &model)),
        ("nothing", "N;".into()),
        ("flags", list(["b:1;", "d:-1.5E+25;", "r:2;"].map(String::from).into_iter())),
        ("state", "E:10:\"State:Paid\";".into()),
        ("legacy", "C:3:\"Bag\":5:{a;}\"b}".into()),
        ("queue", "N;".into()),
        ("chained", list([text(&object("Next", &[("step", "i:2;".into())]))].into_iter())),
    ];
    assert_eq!(
        lines(&members),
        [
            "own: \"a \"quoted\"; é\"",
            "order: ModelIdentifier",
            r#" class: "App\Models\Order""#,
            " id: 4711",
            "nothing: null",
            "flags: array of 3",
            " 0: true",
            " 1: -1.5E+25",
            " 2: the same as an earlier value",
            "state: State::Paid",
            "legacy: Bag, in a format of its own",
            "chained: array of 1",
            " 0: Next",
            "  step: 2",
        ]
    );
}

#[test]
fn a_secret_is_hidden_by_its_name_or_its_shape() {
    let named = "password newPassword passwordHash api_key APIKey stripeSecret accessToken tokens userPin cvv key \
        credentials X-Auth-Token cardNumber verificationCode privateKey Authorization";
    for name in named.split_whitespace() {
        for value in [text("word"), "i:1234;".into(), list([text("word")].into_iter())] {
            assert_eq!(lines(&[(name, value)]), [format!("{name}: [hidden]")]);
        }
    }
    for name in "author passenger shipping keyword design tokenizer secretary cacheKey compass".split(' ') {
        assert_eq!(lines(&[(name, text("word"))]), [format!("{name}: \"word\"")]);
    }
    let by_address = format!("a:1:{{{}i:4242424242424242;}}", text("ada@example.com"));
    assert_eq!(
        lines(&[("url", text("https://shop:hunter2@example.com/a")), ("cards", by_address)]),
        ["url: \"https://shop:[hidden]@example.com/a\"", "cards: array of 1", " [hidden]: [hidden]"]
    );
}

#[test]
fn a_job_that_was_pushed_as_a_string_shows_its_data() {
    let lines = lines_of(r#"{"job":"Importer@run","data":{"rows":[7,null],"token":"word"}}"#);
    assert_eq!(lines, ["data: array of 2", " rows: array of 2", "  0: 7", "  1: null", " token: [hidden]"]);
}

#[test]
fn a_large_argument_hides_no_other() {
    let rows = list((0..20_000).map(|_| list((0..20).map(|number| format!("i:{number};")))));
    let lines = lines(&[("rows", rows), ("body", text(&"word ".repeat(100_000))), ("last", "i:1;".into())]);
    assert!(lines.len() < MAX_LINES && lines.iter().all(|line| line.len() < 400), "{lines:?}");
    assert_eq!((lines[0].as_str(), lines.last().unwrap().as_str()), ("rows: array of 20,000", "last: 1"));
    assert!(lines.iter().any(|line| line.ends_with("(500,000 bytes)")));
}

#[test]
fn what_is_cut_or_lies_about_its_size_is_refused_at_once() {
    let whole = object("Job", &[("rows", list([text("é"), "N;".into()].into_iter()))]);
    assert!(Value::parse(whole.as_bytes()).is_ok());
    for length in 0..whole.len() {
        assert_eq!(Value::parse(&whole.as_bytes()[..length]), Err(Flaw::Damaged));
    }
    for lie in ["a:18446744073709551615:{}", "s:18446744073709551615:\"\";", "s:-1:\"\";", "a:1:{a:0:{}N;}", "N;N;"] {
        assert_eq!(Value::parse(lie.as_bytes()), Err(Flaw::Damaged), "{lie}");
    }
    assert_eq!(lines(&[("deep", "a:1:{i:0;".repeat(100_000))]), ["Its arguments are nested more than 128 deep."]);
    assert_eq!(lines_of("{"), ["Its payload is damaged."]);
}

#[test]
fn no_edit_of_a_payload_makes_it_panic_or_pass_its_bounds() {
    let mut dice = fastrand::Rng::with_seed(14);
    let inner = object("Next", &[("state", "E:3:\"A:B\";".into()), ("bag", "C:1:\"B\":1:{x}".into())]);
    let whole = object("Job", &[("rows", list([text(&inner), "d:1;".into(), inner.clone()].into_iter()))]);
    for _ in 0..3000 {
        let mut bytes = whole.clone().into_bytes();
        for _ in 0..dice.usize(1..4) {
            let at = dice.usize(..bytes.len());
            bytes.splice(at..at + dice.usize(0..2), dice.choice(b"0129:;\"{}aOsNiCE\0").copied());
        }
        assert!(lines_of(&payload("1", "Job", &String::from_utf8_lossy(&bytes), 0)).len() < 20);
    }
}
