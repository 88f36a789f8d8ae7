//! Every key here is drawn by seeded dice, or made up.

use queen_monitor_core::model::message::without_secrets;

const ALPHANUMERIC: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const HEX: &str = "0123456789abcdef";

/// `{}` is the secret.
const SURROUNDINGS: [&str; 9] = [
    "{}",
    "The gateway refused {} twice.",
    "Refused: \"{}\"",
    r#"got {\"a\":\"{}\",\"b\":1}"#,
    "GET https://api.shop.test/v1/things?page=2&x={}&y=1 gave 401",
    "<value>{}</value>",
    "line one\n{}\nline three",
    "Clé refusée («{}»)",
    "array('{}')",
];

fn drawn(dice: &mut fastrand::Rng, alphabet: &str, length: usize) -> String {
    (0..length).map(|_| char::from(*dice.choice(alphabet.as_bytes()).unwrap())).collect()
}

/// Whether any ten characters in a row of `secret` are left, or all of a shorter one.
fn shows(text: &str, secret: &str) -> bool {
    secret.as_bytes().windows(secret.len().min(10)).any(|part| text.contains(str::from_utf8(part).unwrap()))
}

fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_message_keeps_its_sense() {
    let cases = [
        ("UNIQUE failed (Connection: sqlite, SQL: insert into users values (a@b.c))", "UNIQUE failed"),
        ("cannot open redis://app:p@ss@cache:6379/0", "cannot open redis://app:[hidden]@cache:6379/0"),
        ("GET /v1?api_key=k123&page=2 failed", "GET /v1?api_key=[hidden]&page=2 failed"),
        (r#"bad body {"password": "hunter2"}"#, r#"bad body {"password": "[hidden]"}"#),
        (r#"{"password": "two words","a":1}"#, r#"{"password": "[hidden]","a":1}"#),
        (r#"got {\"password\":\"hunter2\"}"#, r#"got {\"password\":\"[hidden]\"}"#),
        ("'client_secret' => 'hunter 2', 'a'", "'client_secret' => '[hidden]', 'a'"),
        ("[password] => hunter2 [a] => b", "[password] => [hidden] [a] => b"),
        (r#"[{"name":"password","value":"Zq35pw"}]"#, r#"[{"name":"password","value":"[hidden]"}]"#),
        ("['name' => 'api_key', 'contents' => 'zebra']", "['name' => 'api_key', 'contents' => '[hidden]']"),
        ("[name] => password\n    [value] => a zebra\n)", "[name] => password\n    [value] => [hidden]\n)"),
        (r#"{"name":"email_sent","value":"yes"}"#, r#"{"name":"email_sent","value":"yes"}"#),
        ("X-Api-Key: k123 was refused", "X-Api-Key: [hidden] was refused"),
        ("SECRET_KEY = k123", "SECRET_KEY = [hidden]"),
        ("sent Bearer eyJhbGciOi.abc", "sent Bearer [hidden]"),
        (r#"cannot read O:8:"App\Card":1:{s:3:"pan";}"#, "cannot read [hidden]"),
        ("No mailbox for ada@example.com (550)", "No mailbox for [hidden] (550)"),
        ("Card 4242 4242 4242 4242 was declined", "Card [hidden] was declined"),
        ("Duplicate entry 'ada' for key 'users.name'", "Duplicate entry '[hidden]' for key 'users.name'"),
        ("DETAIL: Key (name)=(ada) already exists.", "DETAIL: Key (name)=([hidden]) already exists."),
        (
            r#"Job is incomplete class: {"__PHP_Incomplete_Class_Name":"Gone","pin":"1234"}"#,
            "Job is incomplete class: Gone",
        ),
    ];
    assert_none(
        cases
            .map(|(message, kept)| (without_secrets(message), kept))
            .into_iter()
            .filter_map(|(found, kept)| (found != kept).then(|| format!("{found} is not {kept}"))),
    );
}

#[test]
fn what_its_surroundings_give_away_is_hidden() {
    let messages = [
        "sent bearer {} and got 401",
        "Authorization: Token {}",
        "authorization=Bearer%20{}",
        r#"{"secretKey":"{}"}"#,
        r#"{"accessToken": "{}", "a": 1}"#,
        r#"{"user":{"password_confirmation":"{}"}}"#,
        "<Password>{}</Password>",
        "DB_PASSWORD={} is wrong",
        "host=db user=app password={} dbname=shop",
        "Server=db;Uid=app;Pwd={};",
        "The password {} is too short",
        "Wrong password: {}",
        "Invalid API key provided: {}",
        "Invalid API key '{}'",
        "Cookie: laravel_session={}; path=/",
        "https://maps.example.com/geo?key={}&q=Rome",
        "https://bucket.example.com/a.pdf?X-Amz-Signature={}",
        "https://hooks.slack.com/services/T01/B02/{} answered 404",
        r"https:\/\/hooks.slack.com\/services\/T01\/B02\/{}",
        "https://discord.com/api/webhooks/1/{}",
        "amqp://guest:{}@rabbit/vhost",
        "redis://:{}@cache",
        "The command \"mysqldump -uroot -p{} shop\" failed.",
        "The command \"'curl' '-u' 'app:{}' 'https://example.com'\" failed.",
        "The command \"deploy --token {}\" failed.",
        "null value in column \"a\" DETAIL:  Failing row contains (1, {}, null).",
        "invalid input syntax for type uuid: \"{}\"",
        "Incorrect integer value: '{}' for column 'age'",
        "-----BEGIN PRIVATE KEY-----\n{}",
        "sshpass -p {} ssh deploy@host",
        "'sshpass' '-p' 'two {}' 'ssh'",
        r"'mysqldump' '-pit'\''s {}' 'shop'",
        "docker login -u app -p {} registry.test",
        "openssl rsa -passin pass:{}",
        "getaddrinfo for :{}@cache failed",
        "cannot reach default:{}@cache",
        "https://ops.shop.test/hooks/queue/{} answered 500",
        "Http::withToken('{}')",
        r#"<input name="password" value="{}">"#,
        "<token type=\"a\"><![CDATA[{}]]></token>",
        "Content-Disposition: form-data; name=\"password\"\r\n\r\ntwo {}\r\n--x",
        r#"unserialize(): a:1:{s:1:"a";s:9:"{}";}"#,
    ];
    let secret = "hunter2x9";
    assert_none(
        messages
            .map(|message| without_secrets(&message.replace("{}", secret)))
            .into_iter()
            .filter(|found| found.contains(secret) || !found.contains("[hidden]")),
    );
}

#[test]
fn a_known_shape_is_hidden_whatever_surrounds_it() {
    let dice = &mut fastrand::Rng::with_seed(1);
    let mut secrets = Vec::new();
    for _ in 0..10 {
        for prefix in
            ["sk_live_", "rk_test_", "whsec_", "xoxb-", "ghp_", "github_pat_", "glpat-", "AIza", "base64:", "eyJ"]
        {
            secrets.push((prefix, drawn(dice, ALPHANUMERIC, 24)));
        }
        secrets.push(("AKIA", drawn(dice, &ALPHANUMERIC[26..], 16)));
        secrets.push(("$2y$12$", drawn(dice, ALPHANUMERIC, 53)));
        secrets.push(("eyJhbGciOiJIUzI1NiJ9.e30.", drawn(dice, ALPHANUMERIC, 43)));
        secrets.push(("key-", drawn(dice, HEX, 32)));
        secrets.push(("", drawn(dice, HEX, 40)));
    }
    let personal = [
        "4242424242424242",
        "4000-0566-5566-5556",
        "3782 822463 10005",
        "ada.lovelace+shop@mail.example.co.uk",
        "ada%40example.com",
        "DE89370400440532013000",
        "GB82 WEST 1234 5698 7654 32",
        "+44 20 7946 0958",
        "078-05-1120",
    ];
    secrets.extend(personal.map(|value| ("", value.to_owned())));
    assert_none(secrets.iter().flat_map(|(prefix, secret)| {
        let hidden = SURROUNDINGS.map(|message| without_secrets(&message.replace("{}", &format!("{prefix}{secret}"))));
        hidden.into_iter().filter(|found| shows(found, secret))
    }));
}

#[test]
fn nearly_every_key_of_no_known_shape_is_hidden_for_being_random() {
    let dice = &mut fastrand::Rng::with_seed(2);
    let alphabets = [
        ALPHANUMERIC.to_owned(),
        format!("{ALPHANUMERIC}+/"),
        format!("{ALPHANUMERIC}-_"),
        ALPHANUMERIC[26..].to_owned(),
        ALPHANUMERIC.replace(char::is_uppercase, ""),
    ];
    let mut faults = Vec::new();
    for (length, allowed) in [(20, 8), (24, 4), (32, 1), (40, 1), (64, 0)] {
        for alphabet in &alphabets {
            let is_shown = |round: &usize| {
                let key = drawn(dice, alphabet, length);
                let found = without_secrets(&SURROUNDINGS[round % SURROUNDINGS.len()].replace("{}", &key));
                found.contains(&key[length / 4..]) || found.contains(&key[..length * 3 / 4])
            };
            let shown = (0..100).filter(is_shown).count();
            faults.extend((shown > allowed).then(|| format!("{shown} of 100 keys of {length} from {alphabet}")));
        }
    }
    assert_none(faults);
}

#[test]
fn an_ordinary_message_stays_whole() {
    let messages = [
        "Basic authentication failed",
        "The bearer token is missing",
        "Bearer token has expired.",
        "Invalid token: expired",
        "The password field is required.",
        "Password must be at least 12 characters",
        "CSRF token mismatch.",
        "The secret is not set",
        "Invalid signature.",
        "Session store not set on request.",
        "Your card's security code is incorrect.",
        "The API key is invalid",
        "Authorization failed: 403",
        r"App\Token::find() failed",
        "Unexpected token: ) at http://api:8080/x",
        "syntax error, unexpected token \"else\"",
        "Undefined array key \"password\"",
        "Attempt to read property \"token\" on null",
        r"No query results for model [App\Models\PersonalAccessToken] 4711",
        r"Call to undefined method App\Services\S3MultipartUploadCoordinator::getOAuth2AccessToken()",
        r"Target class [App\Http\Controllers\Api\V2\XmlHttpRequestController] does not exist.",
        r"App\Jobs\SyncQuickBooksInvoices has been attempted too many times.",
        "Allowed memory size of 134217728 bytes exhausted (tried to allocate 20480 bytes)",
        "cURL error 28: Operation timed out after 30001 milliseconds (see https://curl.haxx.se/libcurl/c/libcurl-errors.html)",
        "SQLSTATE[HY000] [2002] php_network_getaddresses: getaddrinfo for db failed: Name or service not known",
        "SQLSTATE[23000]: Integrity constraint violation: 1452 order_items_product_variant_id_foreign",
        "SQLSTATE[HY000] [1045] Access denied for user 'app'@'10.0.0.7' (using password: YES)",
        "file_put_contents(storage/app/exports/2026-01-05/monthly_report_v2.xlsx): Failed to open stream",
        "Cannot read resources/images/logo@2x.png",
        "Order 0d9c1f7e-5b1a-4c3e-9f70-2a6b8c4d1e55 is gone",
        "Order 01ARZ3NDEKTSV4RRFFQ69G5FAV is gone",
        "Document 507f1f77bcf86cd799439011 is gone",
        "No such customer: 'cus_NffrFeUfNVbHib'",
        "Invoice INV-2026-000123 of 2026-01-05T14:00:00+01:00 is 1234.50 short",
        "Nothing since 1767225600000 or 20260105140000",
        "Connection to tcp://ip-10-0-12-34.eu-west-1.compute.internal:6379 was refused",
        "stream_socket_enable_crypto(): SSL operation failed: error:0A000086:SSL routines::certificate verify failed",
        "ERR_SSL_VERSION_OR_CIPHER_MISMATCH",
        "Die Zahlungsdienstleisterschnittstelle antwortet nicht",
        "支払いに失敗しました (注文 4711)",
    ];
    assert_none(
        messages
            .into_iter()
            .map(|message| (message, without_secrets(message)))
            .filter_map(|(message, found)| (found != message).then_some(found)),
    );
}

#[test]
fn no_text_makes_it_panic() {
    let dice = &mut fastrand::Rng::with_seed(3);
    let parts = [
        "password", "bearer ", "=", ":", "\"", "\\", "é", "😀", "@", "a.bc", "://", "4242", " ", "-", "٣", "DE89",
        "Zq9",
    ];
    for _ in 0..1000 {
        let text: String = (0..dice.usize(..30)).map(|_| *dice.choice(&parts).unwrap()).collect();
        assert!(without_secrets(&text).len() <= 10 * text.len(), "{text}");
    }
}
