use queen_monitor_core::judge::{Check, Finding, Judgement, Message, Observation, Receipt, Session, causes};
use queen_monitor_store::Store;
use serde_json::{Value, json};

use super::Host;

/// The package's defaults, with mail set up and a pager that only rules use.
pub(crate) fn config() -> Value {
    json!({
        "waits": [{"connection": "*", "queue": "*", "seconds": 60}],
        "routes": [{"name": "mail", "is_default": true}, {"name": "pager", "is_default": false}],
        "counting": true,
        "throttle_seconds": 300,
        "recovery": true,
        "limits": {
            "store": 1, "failures": 1, "poison_crashes": 3, "no_workers_seconds": 60, "unreadable_seconds": 60,
            "long_running_factor": 5,
        },
    })
}

/// A queue of the `redis` connection with one worker.
pub(crate) fn queue(name: &str, pending: u64, wait: u64) -> Value {
    json!({
        "connection": "redis", "queue": name, "pending": pending, "delayed": 0, "running": 0,
        "oldest_wait_seconds": wait, "workers": 1, "paused": false,
    })
}

pub(crate) fn with(mut value: Value, changes: Value) -> Value {
    changes.as_object().unwrap().iter().for_each(|(name, change)| value[name] = change.clone());
    value
}

pub(crate) fn sent(message: &Message) -> Receipt {
    Receipt { was_sent: true, ..message.receipt.clone() }
}

/// One application that checks its queues, and whose routes all work.
pub(crate) struct Shop {
    pub(crate) host: Host,
    pub(crate) config: Value,
    pub(crate) facts: Value,
    pub(crate) copies: Vec<String>,
}

impl Shop {
    pub(crate) fn new() -> Self {
        let facts = json!({"queues": [queue("default", 0, 0)], "maintenance": false});
        Self { host: Host::new(), config: config(), facts, copies: Vec::new() }
    }

    pub(crate) fn queues(&mut self, queues: impl IntoIterator<Item = Value>) -> &mut Self {
        self.facts["queues"] = queues.into_iter().collect();
        self
    }

    pub(crate) fn rules(&mut self, rules: Value) -> &mut Self {
        let keyed = rules.as_array().unwrap().iter().enumerate().map(|(key, rule)| json!([key.to_string(), rule]));
        self.config["rules"] = keyed.collect();
        self
    }

    pub(crate) fn after(&mut self, seconds: u64) -> &mut Self {
        self.host.clock.pass(seconds);
        self
    }

    pub(crate) fn session(&mut self) -> Session<'_> {
        let store: &mut dyn Store = &mut self.host.store;
        Session::new(Ok(store), self.copies.clone(), &self.host.machine, None)
    }

    fn observe(&mut self) -> Observation {
        if !self.host.store.is_down {
            self.host.refresh();
        }
        let open = self.session().watched().open;
        serde_json::from_value(json!({"facts": self.facts, "config": self.config, "open_before": open})).unwrap()
    }

    pub(crate) fn judge(&mut self) -> Judgement {
        let observation = self.observe();
        self.session().judge(observation)
    }

    pub(crate) fn finding(&mut self, kind: &str) -> Option<Finding> {
        self.judge().findings.into_iter().find(|finding| finding.kind == kind)
    }

    /// Stops where a killed check would: nothing is sent.
    pub(crate) fn claim(&mut self) -> Check {
        let observation = self.observe();
        let check = self.session().check(observation);
        self.copies = vec![check.kept.copy.clone()];
        check
    }

    pub(crate) fn settle(&mut self, receipts: &[Receipt]) {
        self.copies = vec![self.session().settle(receipts).copy];
    }

    pub(crate) fn check(&mut self) -> Vec<Message> {
        let messages = self.claim().messages;
        self.settle(&messages.iter().map(sent).collect::<Vec<_>>());
        messages
    }

    /// Causes as a page has them: with their status.
    pub(crate) fn causes(&mut self) -> Vec<Value> {
        self.host.refresh();
        let report =
            causes::report(&mut self.host.store, &mut |_| None, Default::default(), self.host.clock.now()).unwrap();
        json!(report)["groups"].as_array().unwrap().clone()
    }

    /// Marks the cause with this exception.
    pub(crate) fn mark(&mut self, exception: &str, state: &str) {
        let id = self.causes().into_iter().find(|own| own["exception"] == exception).unwrap()["id"].take();
        let order = super::typed(json!({"group": id, "state": state, "note": "Because", "by": "the test"}));
        self.copies = vec![self.session().mark(&order).unwrap().kept.copy];
    }

    /// Checks, and gives the titles of the mails.
    pub(crate) fn mails(&mut self) -> Vec<String> {
        titles(&self.check(), "mail")
    }
}

pub(crate) fn titles(messages: &[Message], route: &str) -> Vec<String> {
    messages.iter().filter(|message| message.route == route).map(|message| message.title.clone()).collect()
}

pub(crate) const NOTHING: [&str; 0] = [];
