use queen_monitor_core::model::tags::{MAX_BYTES, Monitored, TagKeys, is_plain};

fn keys(keys: &[&str]) -> TagKeys {
    keys.iter().map(ToString::to_string).collect::<Vec<_>>().into()
}

#[test]
fn ids_take_the_quick_way_and_other_harmless_tags_stay_too() {
    let quick = [
        "4711",
        "billing",
        "plan:monthly",
        "tenant:5:order:7",
        r"App\Models\PasswordResetToken:42",
        r"App\Models\S3Upload:4242424242424242",
        r"App\Models\Session:0d9c1f7e-5b1a-4c3e-9f70-2a6b8c4d1e55",
        "subscription_item:01ARZ3NDEKTSV4RRFFQ69G5FAV",
        "Order:01arz3ndektsv4rrffq69g5fav",
    ];
    let others = [
        "customer:aB3x",
        "stripe:cus_NffrFeUfNVbHib",
        r"App\Models\Document:507f1f77bcf86cd799439011",
        r"App\Jobs\S3MultipartUploadCoordinator",
        r"App\Models\Invoice:INV-2026-000123",
        "OrderShippedNotification",
        "city:Zürich",
        "campaign:Black-Friday-2026_EU",
        "region:eu-west-1-Production",
        "day:2026-01-05",
    ];
    quick.iter().for_each(|tag| assert!(is_plain(tag.as_bytes()), "{tag}"));
    quick.iter().chain(&others).for_each(|tag| assert_eq!(keys(&["a"]).hidden(tag), *tag));
}

#[test]
fn a_secret_value_becomes_a_hash_that_depends_on_the_key() {
    let long = format!("App\\{}User:ada@example.com", "Deep\\".repeat(20));
    let cases = [
        (r"App\Models\User:ada@example.com", r"App\Models\User:"),
        ("ada@example.com", ""),
        ("ada@example.com:7", ""),
        ("sk_live_abcdef", ""),
        ("stripe:sk_live_abcdef", "stripe:"),
        ("reset:Zq52k8Jd-72hX_p0Lm", "reset:"),
        ("invite:Bb-wD7MnCjekp_vrVxPBGg", "invite:"),
        ("password:zebra", "password:"),
        (r"App\Models\ApiToken:zebra42", r"App\Models\ApiToken:"),
        (r"App\Models\Invite:Zk8qXw3Jv7Lp", r"App\Models\Invite:"),
        ("phone:+442079460958", "phone:"),
        (&long, "User:"),
    ];
    for (tag, name) in cases {
        let hidden = keys(&["a"]).hidden(tag);
        let hash = hidden.strip_prefix(&format!("{name}[hidden:")).unwrap_or_else(|| panic!("{hidden}"));
        assert!(hash.len() == 21 && hidden.len() <= MAX_BYTES, "{hidden}");
        assert_eq!(keys(&["b"]).hidden(&hidden), hidden);
        assert_ne!(keys(&["b"]).hidden(tag), hidden);
        assert!(keys(&[""]).hidden(tag).ends_with("[hidden]"));
    }
}

#[test]
fn every_random_token_that_laravel_makes_is_hidden() {
    let (dice, keys) = (&mut fastrand::Rng::with_seed(5), keys(&["a"]));
    for length in [20, 32, 40, 64] {
        for _ in 0..500 {
            let token: String = (0..length).map(|_| dice.alphanumeric()).collect();
            assert!(!keys.hidden(&format!(r"App\Models\Invite:{token}")).contains(&token), "{token}");
        }
    }
}

#[test]
fn a_monitored_tag_is_recognised_in_every_form_and_through_a_rotation() {
    let (before, after) = (keys(&["old"]), keys(&["new", "old"]));
    let tags = ["user:ada@example.com", r"App\Order:7"].map(String::from);
    let hidden = tags.clone().map(|tag| before.hidden(&tag).into_owned());
    for (list, keys) in [(&hidden, &before), (&hidden, &after), (&tags, &after)] {
        let monitored = Monitored::new(list, keys);
        for is_encrypted in [false, true] {
            let mut found = monitored.take_from(&mut keys.of_job(&tags, is_encrypted));
            found.sort_by(|a, b| b.cmp(a));
            assert_eq!(found, monitored.names());
            let others = ["user:bob@example.com", r"Other\Order:7"].map(String::from);
            assert_eq!(monitored.take_from(&mut keys.of_job(&others, is_encrypted)), [""; 0]);
        }
    }
}
