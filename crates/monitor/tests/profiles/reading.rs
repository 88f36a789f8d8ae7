use queen_monitor_core::model::stack::{Activity, Frame};

use crate::fakes::Engine;

fn read(engine: &Engine, change: impl FnOnce()) -> Option<Vec<String>> {
    let mut reader = engine.reader();
    change();
    let frames = reader.frames(&reader.calls()?)?;
    Some(frames.iter().map(|frame| format!("{} {}", frame.place(), frame.function).trim().to_owned()).collect())
}

#[test]
fn a_stack_has_names_files_and_lines_that_are_the_same_in_every_process() {
    let engine = Engine::new();
    let calls =
        ["app/A.php:7 class@anonymous\0/srv/shop/app/A.php:3$0::run", "app/B.php:9 B::App\\{closure}", "PDO::query"];
    assert_eq!(
        read(&engine, || engine.enter(&calls)).unwrap(),
        ["PDO::query", "app/B.php:9 B::{closure}", "app/A.php:7 class@anonymous::run", "artisan:1"]
    );
}

#[test]
fn a_stack_past_the_limit_is_cut_and_marked() {
    let engine = Engine::new();
    let stack = read(&engine, || engine.enter(&["app/A.php:7 again"; 400])).unwrap();
    assert_eq!((stack.len(), &stack[256][..]), (257, Frame::CUT));
}

#[test]
fn a_stale_pointer_never_leads_to_a_jobs_data() {
    let engine = Engine::new();
    let (secret, sentence) = (engine.text("hunter2", 0), engine.text("my card is 4111", 0));
    let file = engine.text("/srv/shop/app/A.php", 0);
    for (what, words) in [
        ("a native function, whose name is not interned", vec![1, secret, 0]),
        ("a reference to a text", vec![2, secret, 6, 0, 0, 0]),
        ("a name that is no identifier", vec![2, sentence, 0, file, 1, 0]),
        ("no function", vec![7, secret, 0, file, 1, 0]),
    ] {
        engine.enter(&[]);
        assert_eq!(read(&engine, || engine.call(engine.put(&words))), None, "{what}");
    }
}

#[test]
fn any_memory_gives_a_bounded_stack_or_none() {
    let (mut random, mut whole) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let engine = Engine::new();
        let stack = read(&engine, || {
            engine.enter(&["app/A.php:7 A::run", "app/B.php:9 B::go", "usleep"]);
            let mut memory = engine.0.borrow_mut();
            for _ in 0..random.usize(1..4) {
                let [to, from] = [0; 2].map(|_| random.usize(..memory.len() / 8) * 8);
                memory.copy_within(from..from + 8, to);
                memory[to + random.usize(..8)] ^= if random.bool() { random.u8(..) } else { 0 };
            }
        });
        whole += usize::from(stack.is_some());
        assert!(stack.into_iter().flatten().all(|frame| frame.len() < 800 && !frame.contains(char::is_control)));
    }
    assert!((300..2700).contains(&whole), "{whole}");
}

#[test]
fn an_activity_is_told_by_the_call_and_by_who_waits() {
    let php = |file: &str, function: &str| Frame { file: file.to_owned(), line: 1, function: function.to_owned() };
    let (own, guzzle) = (php("app/A.php", "A::run"), php("vendor/g/S.php", "GuzzleHttp\\Handler\\StreamHandler::open"));
    for (stack, activity) in [
        (vec![own.clone()], Activity::Computing),
        (vec![php("app/B.php", "sleep_less")], Activity::Computing),
        (vec![Frame::named("preg_match"), guzzle.clone()], Activity::Computing),
        (vec![Frame::named("PDOStatement::execute")], Activity::Database),
        (vec![Frame::named("fopen"), guzzle.clone(), own.clone()], Activity::Http),
        (vec![Frame::named("usleep"), own.clone(), guzzle], Activity::Asleep),
        (vec![Frame::named("Redis::blPop"), own], Activity::Waiting),
    ] {
        assert_eq!(Activity::of(&stack), activity, "{stack:?}");
    }
}
