use serde_json::json;

use crate::fakes::shop::Shop;
use crate::fakes::{Job, MINUTE};
use crate::{JOB, exhaust_memory, kill, throw, time_out};

fn mail(shop: &mut Shop) -> String {
    shop.host.worker().run(JOB, 1);
    let mail = shop.check().into_iter().find(|own| own.route == "mail" && own.kind == "failures").unwrap();
    format!("{}\n{}", mail.title, mail.detail)
}

#[test]
fn a_digest_and_the_finding_give_the_same_figures_and_say_which_are_new() {
    let mut shop = Shop::new();
    shop.rules(
        json!([{"kind": "failures", "class": "Ship", "threshold": 1}, {"kind": "failure_rate", "threshold": "off"}]),
    );
    time_out(&shop.host, JOB, 8);
    (0..20).for_each(|tenant| throw(&shop.host, &format!("Tenant {tenant} answered 503"), 1));
    assert!(
        mail(&mut shop)
            .starts_with("2 new errors in Ship\n20 x Ship: RuntimeException (new)\n    Tenant … answered 503\n")
    );

    throw(&shop.after(15 * MINUTE).host, "Tenant 7 answered 401", 6);
    let details = "    20 x Tenant … answered 503\n    6 x Tenant 7 answered 401\n    at app/Ship.php:7\n";
    let said = mail(&mut shop);
    let start =
        "6 more failures of Ship, 27 in the last hour\n26 x Ship: RuntimeException (new, 6 since the last message)\n";
    assert!(said.starts_with(&format!("{start}{details}")) && said.contains("\n1 x 1 other cause (1 new)\n"), "{said}");
    let finding = shop.finding("failures").unwrap();
    assert!(finding.message.starts_with(&format!("26 x Ship: RuntimeException (new)\n{details}")));
}

#[test]
fn poison_jobs_are_all_counted_with_their_own_causes() {
    let mut shop = Shop::new();
    for n in 0..60 {
        let job = Job { id: &format!("job-{n:02}"), ..JOB };
        (1..=2).for_each(|attempt| exhaust_memory(&shop.host, Job { attempt, ..job }, 8));
        kill(&shop.host, Job { attempt: 3, ..job });
    }
    shop.facts["queues"][0]["pending"] = 60.into();

    let message = shop.finding("poison_job").unwrap().message;
    let lines: Vec<_> = message.lines().collect();
    assert_eq!(lines[0], "3 workers have died under job job-00: 2 x out of memory, 1 x the worker was killed.");
    assert_eq!(lines[5], "165 workers have died under 55 more jobs: 110 x out of memory, 55 x the worker was killed.");
}
