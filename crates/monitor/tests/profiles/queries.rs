use queen_monitor_core::record::{Probes, Quoting};
use serde_json::json;

use crate::fakes::Job;

#[test]
fn a_repeated_query_is_named_by_a_shape_that_holds_no_value() {
    use Quoting::{Mysql, Standard};
    for (quoting, sql, shape) in [
        (
            Standard,
            r#"select * from "users" where "users"."id" = ? limit 1"#,
            r#"select * from "users" where "users"."id" = ? limit ?"#,
        ),
        (Standard, r#"select 1 from a where "a"."x" = "b"."y""#, r#"select ? from a where "a"."x" = "b"."y""#),
        (Standard, "select  *\n from t2 where id in (1, 2,3, 0x1F, 4.5e3)", "select * from t2 where id in (?)"),
        (Standard, "insert into t values (?, ?), (?, ?), (?, ?)", "insert into t values (?)"),
        (Standard, r"where a = 'it''s secret' and b = 'c:\' and c = 'secret'", "where a = ? and b = ? and c = ?"),
        (Standard, r"where a = E'x\'secret' and b = $1 and c = $q$secret$q$", "where a = E? and b = ? and c = ?"),
        (Standard, r#"where a = "secret" or b in ("secret", "secret")"#, "where a = ? or b in (?)"),
        (Standard, "select a /* secret */ from b -- secret", "select a from b"),
        (Standard, "where é = 'never closed secret", "where é = ?"),
        (
            Mysql,
            r#"update `t 1` set `a` = 'x\'secret', b = concat("secret") # secret"#,
            "update `t 1` set `a` = ?, b = concat(?)",
        ),
    ] {
        let mut host = crate::host();
        let mut worker = host.probed_worker(Probes { heap_bytes: Some(Box::new(|| 0)), ..Probes::default() }, |_| {});
        for times in [9, 10, 30] {
            worker.start(Job::of("A"));
            (0..times).for_each(|_| worker.recorder.note_query(sql.as_bytes(), quoting, 1000));
            worker.end(Job::of("A"));
        }
        let profile = crate::profile(&mut host, json!({"class": "A"}));
        let repeated =
            json!([{"shape": shape, "attempts": 2, "average_times": 20, "most_times": 30, "average_ms": 20}]);
        assert_eq!((&profile["repeated_queries"], &profile["per_attempt"]["queries"]), (&repeated, &json!(16.33)));
    }
}

#[test]
fn repeated_queries_are_ranked_by_their_time() {
    let mut host = crate::host();
    let mut worker = host.probed_worker(Probes { heap_bytes: Some(Box::new(|| 0)), ..Probes::default() }, |_| {});
    worker.start(Job::of("A"));
    for (sql, times, took_us) in [("select cheap", 21, 100), ("select costly", 20, 50_000), ("select rare", 9, 900_000)]
    {
        (0..times).for_each(|_| worker.recorder.note_query(sql.as_bytes(), Quoting::Standard, took_us));
    }
    worker.end(Job::of("A"));
    let profile = crate::profile(&mut host, json!({"class": "A"}));
    let told = profile["repeated_queries"].as_array().unwrap().iter();
    let told: Vec<_> = told.map(|own| (own["shape"].as_str().unwrap(), own["average_ms"].as_f64().unwrap())).collect();
    assert_eq!(told, [("select costly", 1000.0), ("select cheap", 2.1)]);
}
