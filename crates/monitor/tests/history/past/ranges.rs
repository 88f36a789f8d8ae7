//! The jobs and failures of any range.

use queen_monitor_core::judge::causes;
use queen_monitor_core::read::jobs;
use serde_json::{Value, json};

use super::world::{World, by_name, tally};
use crate::fakes::typed;
use crate::site::Site;

fn reports(site: &mut Site, query: &Value, has_history: bool) -> [Value; 2] {
    let (history, now) = (site.history(), site.host.clock.now());
    let mut open = |_| has_history.then(|| history.clone());
    let jobs = jobs::read_finely(&mut site.host.store, &mut open, &typed(query.clone()), &Default::default(), now);
    [json!(jobs.unwrap()), json!(causes::report(&mut site.host.store, &mut open, typed(query.clone()), now).unwrap())]
}

#[test]
fn any_range_has_just_the_attempts_that_ended_in_the_range_that_it_states() {
    let (mut world, mut random) = (World::run(Site::sqlite(), 3, 20), fastrand::Rng::with_seed(3));
    for age in [0, 8 * 3600, 2 * 86_400] {
        world.site.host.clock.pass(age);
        for has_history in [true, false].repeat(8) {
            let since = random.u64(world.times.clone());
            let asked = [since, random.u64(since..world.times.end)];
            let query = json!({"since": asked[0], "until": asked[1], "charts": true});
            let [jobs, failures] = reports(&mut world.site, &query, has_history);
            let taken = ["since", "until"].map(|end| jobs["range"][end].as_u64().unwrap_or(u64::MAX));

            assert_eq!((taken == asked, jobs["range_note"].is_null()), (has_history, has_history), "{query}");
            assert_eq!(failures["range"], jobs["range"]);
            assert_eq!(
                by_name(&jobs["classes"], "class", "attempts"),
                tally(world.ended_in(taken).map(|job| job.class))
            );
            let failed = world.ended_in(taken).filter(|job| job.fails);
            assert_eq!(by_name(&failures["groups"], "class", "count"), tally(failed.map(|job| job.class)));
            assert!(!has_history || jobs["charts"]["step_seconds"] == 60);
        }
    }
}

#[test]
fn the_last_hour_is_charted_by_the_minute_without_a_history() {
    let mut world = World::run(Site::sqlite(), 4, 10);
    let [jobs, _] = reports(&mut world.site, &json!({"charts": true}), false);

    assert_eq!(jobs["charts"]["step_seconds"], 60);
    for step in jobs["charts"]["timeline"].as_array().unwrap() {
        let at = step["at"].as_u64().unwrap();
        assert_eq!(step["processed"], world.ended_in([at, at + 59]).filter(|job| !job.fails).count());
    }
}

#[test]
fn minutes_that_an_earlier_release_left_empty_are_not_charted() {
    let mut world = World::run(Site::sqlite(), 5, 6);
    let store = &mut world.site.host.store;
    let minute = queen_monitor_store::Store::scan_all(store, "monitor/v2/minute/").unwrap().remove(0);
    queen_monitor_store::Store::commit(store, &[queen_monitor_store::Write::delete(minute.key)], &[]).unwrap();

    assert_eq!(reports(&mut world.site, &json!({"charts": true}), false)[0]["charts"]["step_seconds"], 300);
}
