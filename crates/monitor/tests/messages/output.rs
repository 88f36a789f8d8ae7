//! The step that all text passes on its way out.

use queen_monitor_core::model::message::{Source, masked, masked_html, masked_json};

const SOURCES: [Source; 3] = [Source::Any, Source::Setting, Source::Message];

fn percent_encoded(text: &str) -> String {
    text.bytes()
        .map(|byte| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

fn html_escaped(text: &str) -> String {
    let entities = [('&', "&amp;"), ('"', "&quot;"), ('\'', "&#039;"), ('<', "&lt;"), ('>', "&gt;")];
    entities.iter().fold(text.to_owned(), |text, (own, entity)| text.replace(*own, entity))
}

fn json_encoded(text: &str) -> String {
    serde_json::to_string(text).unwrap().replace('/', r"\/")
}

#[test]
fn a_named_value_is_hidden_in_each_dump_under_each_encoding() {
    // Both halves of the value must go, whatever lies between them.
    let dumps = [
        "page=2&user%5Bpassword%5D=zebra%26+okapi&kept=1",
        "user%5Bapi_key%5D%5B0%5D=zebra%20okapi&kept=1",
        r#"{"X-Api-Key":["zebra","okapi"],"kept":1}"#,
        r#"{"Authorization":["Token zebra okapi"],"kept":1}"#,
        r#"{"password":"zebra\" okapi","kept":1}"#,
        r#"{"password":"zebra okapi\\","kept":1}"#,
        r#"{"credentials":{"user":"zebra]","word":"okapi"},"kept":1}"#,
        "array (\n  'password' => 'zebra\\' okapi',\n  'kept' => 1,\n)",
        "array (\n  'tokens' => \n  array (\n    0 => 'zebra',\n    1 => 'okapi',\n  ),\n  'kept' => 1,\n)",
        "Array\n(\n    [password] => zebra okapi\n    [kept] => 1\n)",
        "Login Object\n(\n    [secret:App\\Login:private] => zebra,okapi\n    [kept] => 1\n)",
        "Array\n(\n    [X-Api-Key] => Array\n        (\n            [0] => zebra okapi\n        )\n\n    [kept] => 1\n)",
        "array(2) {\n  [\"password\"]=>\n  string(12) \"zebra\" okapi\"\n  [\"kept\"]=>\n  int(1)\n}",
        "object(A)#1 (2) {\n  [\"token\":\"A\":private]=>\n  string(11) \"zebra okapi\"\n  [\"kept\":protected]=>\n}",
        "[\"apiKey\":protected]=>\n  array(1) {\n    [0]=>\n    string(11) \"zebra okapi\"\n  }\n  [\"kept\"]=>",
        r#"s:8:"password";s:12:"zebra" okapi";s:4:"kept";i:1;"#,
        "'sshpass' '-p' 'zebra okapi' 'ssh' 'kept'",
        "redis://:zebra/@%20okapi@kept:6379",
    ];
    let form_encoded = |text: &str| percent_encoded(text).replace("%20", "+");
    let encodings: [fn(&str) -> String; 5] = [str::to_owned, percent_encoded, form_encoded, html_escaped, json_encoded];
    let mut faults = Vec::new();
    for dump in dumps {
        for text in encodings.iter().flat_map(|outer| encodings.map(|inner| outer(&inner(dump)))) {
            for source in [Source::Any, Source::Message] {
                let found = masked(&text, source);
                let is_right = !found.contains("zebra") && !found.contains("okapi") && found.contains("kept");
                faults.extend((!is_right || masked(&found, source) != found).then(|| format!("{text} gives {found}")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_address_in_the_wrong_setting_is_hidden() {
    let cases = [
        ("https://ops.shop.test/zebra", "https://[hidden]"),
        (
            "Cache store [https://ops.test/a/zebra] is not defined.",
            "Cache store [https://ops.test/[hidden]] is not defined.",
        ),
        ("Log [redis://app:zebra@cache/0] is not defined.", "Log [redis://app:[hidden]@cache/0] is not defined."),
        ("refused [tcp://:zebra@cache:6379]", "refused [tcp://:[hidden]@cache:6379]"),
        ("Redis at app:zebra@cache is down", "Redis at app:[hidden]@cache is down"),
        ("hooks.slack.com/services/T0/B0/zebra", "hooks.slack.com/services/[hidden]"),
        ("Zk8qXw3Jv7Lp0Rt5Ym2Bn9Hc4Fd6Gs1A", "[hidden]"),
    ];
    for (text, expected) in cases {
        assert_eq!(masked(text, Source::Setting), expected);
        assert_eq!(masked(expected, Source::Setting), expected);
    }
}

#[test]
fn names_ids_paths_and_cures_stay_whole() {
    let texts = [
        r"3 x App\Jobs\ResetPassword: RuntimeException",
        r"App\Jobs\RefreshToken::handle (app/Auth/Session.php:31)",
        r"App\Models\PersonalAccessToken:4711 App\Jobs\Mailer@send class@anonymous",
        r"App\Models\Token:[hidden:0123456789abcdef0123]",
        "Release 9fceb02d0ae598e95dc970b74767f19372d61af8 is slower than shop@2.0.0-rc.one",
        "Job 0d9c1f7e-5b1a-4c3e-9f70-2a6b8c4d1e55, group 4242424242424242, before 4000056655665556",
        "/var/www/releases/9fceb02d0ae598e95dc970b74767f19372d61af8/storage/queen-monitor/Xk3v9QpL2mZr8TbW1c",
        "api-key-service-7d9f8b6c5d-x2x4z on auth:tokens, redis:session",
        "The Redis connection [session]: refused. The queue \"password\": 12 waiting",
        "Set QUEEN_METRICS_TOKEN=$(openssl rand -hex 32) and SESSION_DRIVER=file, then restart.",
        "php artisan queen:retry --class='App\\Jobs\\ResetPassword' --queue=auth --since=1h",
        "The database [mysql] cannot be written. Run mkdir -p storage/app",
        "The Queen broker at http://queen:6632 refused the token. Check QUEEN_BEARER_TOKEN.",
    ];
    for text in texts {
        assert_eq!([masked(text, Source::Any), masked(text, Source::Setting)], [text; 2]);
    }
    let link = "https://shop.test/queen/jobs/class?name=App%5CJobs%5CSendWebhook&incident=3fa9c1d2e4b5";
    assert_eq!(masked(link, Source::Any), link);
}

#[test]
fn a_closures_source_goes_wherever_php_quotes_it() {
    let file = "laravel-serializable-closure://function () {\n  send('zebra', $a ?1:2); // on line 1\n}";
    let cases = [
        ("{}", "(closure)"),
        ("{}:2", "(closure):2"),
        (r"{}:3 App\Shop::{closure}", r"(closure):3 App\Shop::{closure}"),
        (
            "{closure:{}:2}(): too few, called in {} on line 3",
            "{closure:(closure):2}(): too few, called in (closure) on line 3",
        ),
        (
            "in sleep, called from {closure} ({}:2), for 7 min",
            "in sleep, called from {closure} ((closure):2), for 7 min",
        ),
    ];
    for ((text, expected), source) in cases.into_iter().flat_map(|case| SOURCES.map(|source| (case, source))) {
        let file = if text == "{}" { file.replace("on line", "") } else { file.to_owned() };
        assert_eq!(masked(&text.replace("{}", &file), source), expected);
    }
}

#[test]
fn a_document_keeps_its_syntax() {
    let json = r#"{"a":1.0,"to":["ada@example.com","é\"\\"],"message":"{\"password\":\"zebra\"}"}"#;
    assert_eq!(masked_json(json), r#"{"a":1.0,"to":["[hidden]","é\"\\"],"message":"{\"password\":\"[hidden]\"}"}"#);

    let html = r#"<a href="?q=1" title="for ada@example.com">&lt;b&gt; &quot;token&quot;:&quot;zebra</a><p>next</p>"#;
    let expected = r#"<a href="?q=1" title="for [hidden]">&lt;b&gt; &quot;token&quot;:&quot;[hidden]</a><p>next</p>"#;
    assert_eq!(masked_html(html), expected);
}

#[test]
fn no_mix_of_syntax_makes_it_panic() {
    let dice = &mut fastrand::Rng::with_seed(4);
    let parts = [
        "password",
        "=>",
        "=",
        ":",
        "\"",
        "'",
        "\\",
        "é",
        "😀",
        "@",
        "a.bc",
        "://",
        " ",
        "[",
        "]",
        "(",
        "%22",
        "%",
        "%5C",
        "&quot;",
        "&#",
        ";",
        "s:2:",
        "string(1) ",
        "mysql '-p",
        "sshpass -p",
        "curl -u ",
        "\n",
        "http://hook/",
        "<",
        ">",
        "laravel-serializable-closure://",
        "--token",
    ];
    for _ in 0..3000 {
        let text: String = (0..dice.usize(..14)).map(|_| *dice.choice(&parts).unwrap()).collect();
        for found in SOURCES.map(|source| masked(&text, source)) {
            assert!(found.len() <= 10 * text.len(), "{text}");
        }
        let json = masked_json(&serde_json::to_string(&[&text]).unwrap());
        assert_eq!(serde_json::from_str::<[String; 1]>(&json).unwrap(), [masked(&text, Source::Any)]);
    }
}

#[test]
fn a_label_is_rewritten_on_every_line_that_has_it() {
    let page = "# HELP a \"x\"\na_bucket{q=\"x\",le=\"1\"} 1\na_bucket{q=\"x\",le=\"2\"} 2\na_bucket{q=\"y\",le=\"1\"} 3\n\
                a_sum{c=\"y,le=\",q=\"x\"} 4\n";
    let rewritten =
        queen_monitor_core::model::message::rewritten_labels(page, |label| (label == "x").then(|| "z".into()));
    assert_eq!(rewritten, page.replace("q=\"x\"", "q=\"z\""));
}
