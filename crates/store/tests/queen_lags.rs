//! The lists of a 2.x broker, which is played here as its source reads: they cover all queues, and are cut at a limit.

mod support;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use queen_monitor_store::queen::BacklogProbe;
use serde_json::{Value, json};

fn lag(queue: &str, seconds: u64) -> Value {
    json!({"consumer_group": "laravel", "queue_name": queue, "partition_name": "p", "time_lag_seconds": seconds})
}

/// Every queue has a job for our group, and one from long ago that only another group has left. Gives what is asked.
fn broker_with(rows_ahead: usize) -> (BacklogProbe, Receiver<String>) {
    let (listener, (tell, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap().to_owned();
            let limit =
                path.split_once("limit=").map_or(1000, |(_, limit)| limit.parse::<usize>().unwrap().min(10_000));
            let body = if path.contains("/lagging") {
                (0..rows_ahead).map(|_| lag("other", 900)).chain([lag("a", 7), lag("b", 5)]).take(limit).collect()
            } else if path.contains("/depth") {
                json!({"pending": 1, "processing": 0, "partitions": [{"partition": "p", "pending": 1}]})
            } else {
                json!({"partitions": [{"name": "p", "oldestMessage": "2020-01-01T00:00:00Z"}]})
            };
            tell.send(path).unwrap();
            stream.write_all(format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}").as_bytes()).unwrap();
        }
    });
    (BacklogProbe::new(&support::broker(&url)).unwrap(), asked)
}

#[test]
fn the_lags_are_fetched_once_for_all_queues_and_a_row_that_was_cut_off_is_unknown() {
    for (rows_ahead, waits) in [(2000, [Some(7), Some(5)]), (9999, [Some(7), None])] {
        let (mut probe, asked) = broker_with(rows_ahead);
        assert_eq!(["a", "b"].map(|queue| probe.measure(queue, "laravel").unwrap().oldest_wait_seconds), waits);
        assert_eq!(asked.try_iter().filter(|path| path.contains("/lagging")).count(), 1);
    }
}
