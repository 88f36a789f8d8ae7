//! A later release adds a measure, a field, a cause and a family, in format 2. It is played here by hand, in CBOR.

use base64::prelude::{BASE64_STANDARD, Engine};
use minicbor::{Decoder, Encoder};
use queen_monitor_core::model::attempt::Series;
use queen_monitor_core::store::counts::{Histogram, Measure, Row, Shard};
use queen_monitor_core::store::fold::Item;
use queen_monitor_core::store::prune;
use queen_monitor_core::store::{keys, packed};
use queen_monitor_store::Entry;
use serde_json::json;

use crate::fakes::{Host, Job, sample, totals};

const FIELD: u32 = 900;
const FAMILY: &str = "monitor/v2/profile/inbox/1";

/// Four times the number, plus the kind.
const QUERIES: u32 = 200 * 4;
const MOST_ROWS: u32 = 200 * 4 + 1;
const LEAST_ROWS: u32 = 200 * 4 + 2;
const QUERY_TIME: u32 = 200 * 4 + 3;

fn body(value: &str) -> Vec<u8> {
    let bytes = BASE64_STANDARD.decode(value.trim_matches('"')).unwrap();
    bytes[3..bytes.len() - 4].to_vec()
}

fn wrapped(body: &[u8]) -> String {
    let mut bytes = [b"QM\x02", body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    format!("\"{}\"", BASE64_STANDARD.encode(bytes))
}

/// Copies one CBOR item. Every record in it gains a field, and the result is how many did. A record is a map whose
/// keys count up from 0, which those of a row never do.
fn extend(from: &mut Decoder, to: &mut Encoder<Vec<u8>>) -> usize {
    let start = from.position();
    if let Ok(Some(length)) = from.probe().array() {
        from.array().unwrap();
        to.array(length).unwrap();
        return (0..length).map(|_| extend(from, to)).sum();
    }
    if let Ok(Some(length)) = from.probe().map() {
        from.map().unwrap();
        let mut probe = from.probe();
        let is_record = length > 0 && (0..length).all(|at| probe.u64().ok() == Some(at) && probe.skip().is_ok());
        to.map(length + u64::from(is_record)).unwrap();
        let inner: usize = (0..2 * length).map(|_| extend(from, to)).sum();
        if is_record {
            to.u32(FIELD).unwrap().array(2).unwrap().str("of a later release").unwrap().f64(0.5).unwrap();
        }
        return inner + usize::from(is_record);
    }
    from.skip().unwrap();
    to.writer_mut().extend(&from.input()[start..from.position()]);
    0
}

fn extend_all(host: &mut Host) {
    for entry in host.store.entries("monitor/v2/").into_iter().filter(|entry| entry.value.starts_with('"')) {
        let mut extended = Encoder::new(Vec::new());
        extend(&mut Decoder::new(&body(&entry.value)), &mut extended);
        host.store.load(Entry { value: wrapped(extended.writer()), ..entry });
    }
}

fn later_fields(host: &Host, prefix: &str) -> usize {
    let bodies = host.store.entries(prefix).into_iter().map(|entry| body(&entry.value));
    bodies.map(|body| memchr::memmem::find_iter(&body, b"of a later release").count()).sum()
}

#[test]
fn new_fields_in_every_record_and_a_new_family_change_no_answer() {
    let [mut plain, mut extended] = [0, 1].map(|_| sample::history().0);
    extend_all(&mut extended);
    extended.store.put(FAMILY, r#""QkVZT05EIFVT""#);
    assert!(later_fields(&extended, "monitor/v2/host/") > 0);

    for host in [&mut plain, &mut extended] {
        host.fold().unwrap();
    }
    assert_eq!(sample::answers(&mut extended), sample::answers(&mut plain));
    assert_eq!(sample::scrape(&mut extended), sample::scrape(&mut plain));
    assert_eq!(extended.store.entry(FAMILY).unwrap().value, r#""QkVZT05EIFVT""#);
    assert_eq!(extended.store.entries(keys::DAMAGED), []);
}

#[test]
fn a_fold_and_a_prune_keep_the_fields_that_they_do_not_know() {
    let mut host = Host::new();
    host.settings.release = Some("a1".into());
    let failing = Job::of("Import").throwing(["Error", "Import.php:1", ""]);
    host.worker().run(failing, 1);
    host.publish().unwrap();
    extend_all(&mut host);
    host.fold().unwrap();
    // From the inbox: the group and its sample; the mark; the ledger, its releases and their one spell.
    let merged = [(keys::FAILURES, 2), (keys::RECENT_MARKS, 1), (keys::LEDGER, 3)];
    assert_eq!(merged.map(|(prefix, _)| (prefix, later_fields(&host, prefix))), merged);

    extend_all(&mut host);
    host.worker().run(Job { id: "job-2", ..failing }, 1);
    host.worker().run(Job { queue: "old", ..Job::of("Other") }, 1);
    host.refresh();
    prune::run(&mut host.store, &serde_json::from_value(json!({"queue": "old"})).unwrap(), false).unwrap();
    assert_eq!(merged.map(|(prefix, _)| (prefix, later_fields(&host, prefix))), merged);
    // The shard and its place.
    for prefix in keys::TIERS.map(|tier| tier.prefix).into_iter().chain([keys::TOTALS]) {
        assert_eq!(later_fields(&host, prefix), 2, "{prefix}");
    }
}

#[test]
fn measures_that_are_unknown_here_are_merged_by_their_kind() {
    let (mut host, series) = (Host::new(), Series::new("redis", "default", "Import"));
    let mut all_times = Histogram::default();
    for (seq, rows) in [7, 3, 5].into_iter().enumerate() {
        let (mut row, mut time) = (Row { counts: [1, 0, 0, 0, 0, 0], ..Row::default() }, Histogram::default());
        time.add(rows * 1000);
        all_times.merge(&time);
        row.unknown.0.extend([QUERIES, MOST_ROWS, LEAST_ROWS].map(|key| (key, Measure::Number(rows))));
        row.unknown.0.insert(QUERY_TIME, Measure::Histogram(time));
        let part = packed::to_value(&vec![Item::Row(series.clone(), row)]);
        host.store.put(&keys::inbox_part(host.clock.now(), "later", seq as u64, 0), &part);
        host.worker().run(Job::of("Import"), 1);
        host.refresh();
    }

    let numbers = [(QUERIES, 15), (MOST_ROWS, 7), (LEAST_ROWS, 3)].map(|(key, number)| (key, Measure::Number(number)));
    let expected = numbers.into_iter().chain([(QUERY_TIME, Measure::Histogram(all_times))]).collect();
    let total = totals(&mut host.store).remove(&series).unwrap();
    assert_eq!((total.attempts(), &total.unknown.0), (6, &expected));
    for tier in keys::TIERS {
        let shard: Shard = packed::from_value(&host.store.entries(tier.prefix)[0].value).unwrap();
        assert_eq!(shard.places[0].row, total);
    }
}

#[test]
fn a_thousand_series_keep_their_rows_with_five_more_histograms_each() {
    let (mut host, mut row, mut time) =
        (Host::new(), Row { counts: [9000; 6], ..Row::default() }, Histogram::default());
    (0..9000).for_each(|at| time.add(1000 + at * 100));
    (row.runtime, row.wait) = (time.clone(), time.clone());
    row.unknown.0.extend((0..5).map(|at| (QUERY_TIME + 4 * at, Measure::Histogram(time.clone()))));
    let series = |at| Series::new("redis", &format!("queue-{}", at % 5), &format!(r"App\Jobs\SendInvoice{}", at / 5));
    let items = (0..1000).map(|at| Item::Row(series(at), row.clone()));
    for (part, items) in packed::runs(items).iter().enumerate() {
        host.store.put(&keys::inbox_part(host.clock.now(), "later", 1, part), &packed::to_value(items));
    }
    host.fold().unwrap();

    assert_eq!(totals(&mut host.store).values().filter(|own| **own == row).count(), 1000);
    assert_eq!(host.jobs(json!({}))["capped"], json!({"without_queue": 0, "without_class": 0}));
}

#[test]
fn a_cause_that_is_unknown_here_is_shown_as_another_and_keeps_its_number() {
    use queen_monitor_core::model::attempt::CauseKind::OfALaterRelease;
    use queen_monitor_core::store::failures::Groups;

    let mut host = Host::new();
    host.worker().run(Job::of("Import").throwing(["Error", "Import.php:1", "Too late"]), 1);
    host.publish().unwrap();
    let part = host.store.entries(keys::INBOX).remove(0);
    let mut items: Vec<Item> = packed::from_value(&part.value).unwrap();
    for item in &mut items {
        match item {
            Item::Failures(group) => group.kind = OfALaterRelease(77),
            Item::Mark(mark) => mark.cause = mark.cause.map(|(_, group)| (OfALaterRelease(77), group)),
            _ => {}
        }
    }
    host.store.put(&part.key, &packed::to_value(&items));
    host.fold().unwrap();

    let group = host.failures("1h")["groups"][0].take();
    assert_eq!(json!([group["class"], group["cause"], group["message"]]), json!(["Import", "other", "Too late"]));
    let stored: Groups = packed::from_value(&host.store.entries(keys::FAILURES)[0].value).unwrap();
    assert_eq!(stored.into_groups().next().unwrap().kind, OfALaterRelease(77));
}
