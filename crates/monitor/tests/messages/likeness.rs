use queen_monitor_core::model::message::Likeness;

fn are_alike(first: &str, second: &str) -> bool {
    let [mut own, mut other] = [first, second].map(Likeness::of);
    let before = own.clone();
    own.learn_from(&other);
    other.learn_from(&before);
    assert_eq!(own.to_string().parse::<Likeness>().as_ref(), Ok(&own));
    assert!(own.covers(first) && other.covers(second));
    own == other
}

#[test]
fn messages_that_differ_only_in_ids_are_one() {
    for (first, second) in [
        ("No order 7", "No order 123456"),
        ("No order 404", "No order 17"),
        (r"No query results for model [App\Models\User] 12", r"No query results for model [App\Models\User] 9001"),
        ("Job 0d9c1f7e-5b1a-4c3e-9f70-2a6b8c4d1e55 is gone", "Job 7aa2b3c4-0000-4ddd-8eee-123456789abc is gone"),
        ("No such customer: 'cus_NffrFeUfNVbHib'", "No such customer: 'cus_Qa8rT2mZk1LpXw'"),
        ("Timed out after 30001 milliseconds", "Timed out after 30044 milliseconds"),
        ("Cannot open /tmp/export-2026-01-05.csv", "Cannot open /tmp/export-2026-02-17.csv"),
        ("HTTP 503 for invoice INV-1", "HTTP 503 for invoice INV-22"),
    ] {
        assert!(are_alike(first, second), "{first}");
    }
}

#[test]
fn messages_that_say_something_else_are_two() {
    for (first, second) in [
        ("HTTP request returned status code 503", "HTTP request returned status code 402"),
        ("The gateway answered 503 for order 1", "The gateway answered 402 for order 2"),
        ("cURL error 6: no luck", "cURL error 28: no luck"),
        ("SQLSTATE[23000]: failed", "SQLSTATE[40001]: failed"),
        ("Undefined array key \"price\"", "Undefined array key \"name\""),
        ("Card declined", "Card expired"),
    ] {
        assert!(!are_alike(first, second), "{first}");
    }
}
