//! Seeing inside jobs: stacks, profiles, resources and leaks.

#[path = "../fakes/mod.rs"]
mod fakes;
mod leak_drill;
mod leaks;
mod long_runs;
mod php;
mod queries;
mod reading;
mod release_drill;
mod releases;
mod sampling;
mod stacks;

use queen_monitor_core::model::settings::Profiling;
use queen_monitor_core::read::profile;
use queen_monitor_core::store::profiles;
use serde_json::{Value, json};

use crate::fakes::Host;
use crate::fakes::shop::Shop;

fn host() -> Host {
    let mut host = Host::new();
    host.settings.profiling = Some(Profiling::default());
    host.clock.pass(1);
    host
}

fn shop() -> Shop {
    let mut shop = Shop { host: host(), ..Shop::new() };
    (shop.config["limits"]["slower_percent"], shop.config["limits"]["failures"]) = (json!(50), json!(0));
    shop
}

fn profile(host: &mut Host, query: Value) -> Value {
    host.refresh();
    profiles::fold::run(&mut host.store, &|| true).unwrap();
    json!(profile::read(&mut host.store, serde_json::from_value(query).unwrap(), host.clock.now()).unwrap())
}
