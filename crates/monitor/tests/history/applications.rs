use queen_monitor_core::model::application::Identity;
use queen_monitor_core::store::applications::{Change, FIRST};
use serde_json::json;

use crate::fakes::{Job, MemorySpool};
use crate::site::Site;

const SHIP: Job = Job::of(r"App\Jobs\Ship");

crate::on_every_database! {
    each_application_has_its_own_attempts_and_none_is_in_two_histories,
}

/// `None` is a release that kept nobody apart.
fn act_as(site: &mut Site, name: Option<&str>) {
    site.settings().identity = name.map(|name| Identity { name: name.into(), ..Identity::default() });
}

fn each_application_has_its_own_attempts_and_none_is_in_two_histories(mut site: Site) {
    site.run_many(SHIP, 0..1);
    site.host.refresh();
    let in_flight = site.host.spool.snapshot();
    site.deliver().unwrap();

    act_as(&mut site, Some("onlooker"));
    site.host.spool = MemorySpool::default();
    let mut history = site.history();
    history.find_tables().unwrap();
    assert_eq!(history.as_mut().integer("SELECT COUNT(*) FROM @attempts", &[]), Ok(Some(1)));
    drop(history);
    act_as(&mut site, Some("shop"));
    site.run_many(SHIP, 1..2);
    assert_eq!(site.found(json!({})), ["job-1", "job-0"]);

    act_as(&mut site, Some("blog"));
    site.host.spool = MemorySpool::holding(in_flight);
    site.run_many(SHIP, 2..3);
    assert_eq!(site.found(json!({})), ["job-2"]);
    act_as(&mut site, None);
    assert_eq!(site.found(json!({})), ["job-1", "job-0"]);

    act_as(&mut site, Some("blog"));
    assert_eq!(site.history().change_space(&Change::Take(FIRST.into())), Ok(true));
    assert_eq!(site.found(json!({})), ["job-1", "job-0"]);
    for name in ["shop", "onlooker"] {
        act_as(&mut site, Some(name));
        assert_eq!(site.found(json!({})), [""; 0]);
    }
}
