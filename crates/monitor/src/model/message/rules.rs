//! What is looked for, in order. Each rule reads the [`Decoded`] text.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex_lite::{Captures, Regex};

use super::decoded::Decoded;
use super::named::{self, NAMES, is_credential, is_word};
use super::personal::{has_country_and_check_digits, is_address, is_card_number, is_iban};
use super::value::{Ending, Value};
use super::{HIDDEN, Source};
use crate::model::closures;

/// What every match needs. A pattern takes microseconds to fail, so it is tried only where its clue is found.
enum Clue {
    /// One of these is in the text, in any case and with a zero for every digit. `|` is between them.
    Words(&'static str),
    Shape(fn(&str) -> bool),
}

/// Which part of the text a match gives away, if any.
type Find = fn(&Captures, &Decoded, Source) -> Option<Range<usize>>;

pub(super) struct Rule {
    sources: &'static [Source],
    clue: Clue,
    pattern: String,
    /// Most processes need few of the patterns, or none.
    compiled: OnceLock<Regex>,
    find: Find,
    /// What takes the secret's place.
    pub(super) with: &'static str,
}

const ALL: &[Source] = &[Source::Any, Source::Setting, Source::Message];
const QUOTING: &[Source] = &[Source::Setting, Source::Message];
const SETTINGS: &[Source] = &[Source::Setting];
const MESSAGES: &[Source] = &[Source::Message];

/// Whole dumps of data come first, since the later rules would leave most of one.
pub(super) static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    use Clue::{Shape, Words};
    let rule = |sources, clue, pattern: &str, find: Find| Rule {
        sources,
        clue,
        pattern: pattern.to_owned(),
        compiled: OnceLock::new(),
        find,
        with: HIDDEN,
    };
    let dropped = |rule: Rule| Rule { with: "", ..rule };
    vec![
        // Data that a database, or Laravel, quotes.
        dropped(rule(
            MESSAGES,
            Words("(connection: |stack trace:"),
            r"(?s) \(Connection: .*SQL: .*|\s*Stack trace:\s*#0.*",
            group,
        )),
        Rule { with: closures::UNPLACED, ..rule(ALL, Words(closures::SCHEME), closures::SCHEME, closure_source) },
        dropped(rule(
            MESSAGES,
            Words("incomplete class: "),
            r#"(?s)incomplete class: \{"__PHP_Incomplete_Class_Name":"[^"]*(".*)"#,
            group,
        )),
        dropped(rule(
            MESSAGES,
            Words("incomplete class: "),
            r#"incomplete class: (\{"__PHP_Incomplete_Class_Name":")"#,
            group,
        )),
        rule(MESSAGES, Words("o:0|c:0|a:0"), r#"(?s)\b(?:[OC]:\d+:"|a:\d+:\{).*"#, group),
        rule(ALL, Words("-----begin"), r"(?s)-----BEGIN [A-Z ]+-----.*", group),
        rule(
            MESSAGES,
            Words("incomplete class: |failing row|line 0|parameter $|bindings: |(sql: "),
            r"(?s)incomplete class: (\{.*)|(?:Failing row contains |\bLINE \d+: |parameter \$\d+ = |Bindings: |\(SQL: )(.+)",
            group,
        ),
        rule(MESSAGES, Words(")=(|duplicate key value"), r"(?:Key \(.*?\)=\(|duplicate key value is \()(.+)\)", group),
        rule(
            MESSAGES,
            Words("duplicate entry| value: '"),
            r"(?s)(?:Duplicate entry|Incorrect \w+ value:) '(.*?)(?:' for |$)",
            group,
        ),
        rule(MESSAGES, Words("invalid input"), r#"(?s)invalid input (?:syntax|value) for [^:"]*: "(.+?)"?$"#, group),
        // Credentials in an address.
        rule(SETTINGS, Words("://"), r"^[\w+.-]+://(\S+)$", group),
        rule(ALL, Words("@"), r"://(?<user>[^/\s:@]*):", password_in_address),
        rule(ALL, Words("@"), r"://([\w.%-]{16,})@", group),
        rule(SETTINGS, Words("@"), r"://([^/\s:@]+)@", group),
        rule(
            ALL,
            Words("@"),
            r#"(?:^|[\s"'\[(/])(?<user>[\w.-]*):(?<password>[^\s"':\[][^\s"']*)@(?<host>[\w.-]*[\w\[])(?<port>:\d)?"#,
            password_before_host,
        ),
        rule(
            ALL,
            Words("hooks|webhook.office|api.telegram"),
            r#"(?:hooks\.slack\.com/\w+/|discord(?:app)?\.com/api/webhooks/|webhook\.office\.com/|hooks\.zapier\.com/hooks/|api\.telegram\.org/bot)([^\s"'`)\]\[]+)"#,
            group,
        ),
        rule(
            ALL,
            Words("hook|hc-ping"),
            r#"(?i)https?://[^\s"'`?]*?(?:hook|hc-ping)[^\s"'`/?]*/([^\s"'`)\]\[]+)"#,
            key_in_path,
        ),
        rule(SETTINGS, Words("://"), r#"://[^/\s"'?]+[/?](\d*[^\s\d"'`)\].,\[](?:[^\s"'`\]]*[^\s"'`)\].,:])?)"#, group),
        rule(MESSAGES, Words("="), r"(?i)[?&](?:key|code|k|t|hash|nonce|state|sid|appid)=", value),
        // Credentials in a header or on a command line.
        rule(
            QUOTING,
            Words("bearer|basic|digest|authorization"),
            r"(?i)\b(?<scheme>bearer|basic|digest|authorization:[\s+]*\w+)[\s+]+(?<value>[\w.~+/=|-]{4,})",
            credential,
        ),
        rule(ALL, Words("mysql|mariadb|0z"), r"\b(?:(?:mysql|mariadb)\w*|7za?)\b.*? (?<quote>')?-p", attached_argument),
        rule(
            ALL,
            Words("sshpass|login|mongo"),
            r"\b(?:sshpass|(?:docker|podman|az|helm|oc)'? .*?login|mongo(?:sh|dump|restore|export|import)?)\b.*? (?<quote>')?-p",
            argument,
        ),
        rule(ALL, Words("redis-cli|valkey-cli"), r"\b(?:redis|valkey)-cli\b.*? (?<quote>')?-a", argument),
        rule(
            ALL,
            Words("zip|sqlcmd|bcp|mosquitto_"),
            r"\b(?:zip|unzip|sqlcmd|bcp|mosquitto_[ps]ub)\b.*? (?<quote>')?-P",
            argument,
        ),
        rule(ALL, Words("ldap"), r"\bldap(?:search|add|modify|delete|whoami|passwd)\b.*? (?<quote>')?-w", argument),
        rule(
            ALL,
            Words("openssl|keytool"),
            r"\b(?:openssl|keytool)\b.*? (?<quote>')?-(?:k|pass(?:in|out|word)?|storepass|keypass)\b",
            argument,
        ),
        rule(
            ALL,
            Words("curl|lftp|smbclient"),
            r"\b(?:curl|lftp|smbclient)\b.*? '?(?:-[uU]|--(?:proxy-)?user)'?[ =]?(?<quote>')?[^\s:,%]*[:,%]",
            attached_argument,
        ),
        rule(MESSAGES, Words("--"), &format!(r"(?i)--[\w-]*(?:{NAMES})\b"), separate_argument),
        // A value under a telling name.
        rule(
            ALL,
            Words("<"),
            &format!(
                r"(?is)<[\w:-]*(?:{NAMES})\w*(?: [^<>]*[^<>/])?>(?:<!\[CDATA\[(.+?)(?:\]\]>|$)|([^<\s][^<]*)(?:</|$))"
            ),
            group,
        ),
        rule(ALL, Words(named::CLUES), &named::pattern(), named::secret),
        // Known shapes.
        rule(
            ALL,
            Words("eyj|$0|$argon|base00:|sg.|0:aa|akia|asia|aiza|ya00."),
            r"\beyJ[\w=-]{8,}(?:\.[\w=-]*){0,4}|\$(?:2[aby]|argon2i?d?)\$[\w$./+=,]{20,}|\bbase64:[\w+/=]{16,}|\bSG\.[\w-]{8,}\.[\w-]{8,}|\b\d{8,10}:AA[\w-]{20,}|\b(?:AKIA|ASIA)[A-Z0-9]{12,}|\bAIza[\w-]{20,}|\bya29\.[\w.-]{16,}",
            group,
        ),
        rule(
            ALL,
            Words("k_live_|k_test_|k_prod_|whsec_|xox|ghp_|gho_|ghu_|ghs_|ghr_|_pat_|glpat-|shp|dop_v|sq0|hvs."),
            r"\b(?:[srp]k_(?:live|test|prod)_|whsec_|xox[a-z]-|gh[pousr]_|github_pat_|glpat-|shp(?:at|ss|ca)_|dop_v1_|sq0[a-z]{3}-|hvs\.)([\w-]{6,})",
            group,
        ),
        // A host or a queue could be called so.
        rule(
            MESSAGES,
            Words("access_|xapp-|sk-|npm_|hf_|pypi-|key-|_secret_"),
            r"\b(?:access_(?:live|test|prod)_|xapp-)([\w-]{6,})|\b(?:sk-|npm_|hf_|pypi-|key-)([\w-]*\d[\w-]{15,})|_secret_([A-Za-z]*\d\w{8,})",
            group,
        ),
        // Personal data. An id or a figure could pass for all but the first.
        rule(
            ALL,
            Words("@"),
            r#"[^\s"'<>()\[\]{}:;,=/\\@&?`]+@(?:[^\s!-,./:-@\[-`{-~]+\.)+[A-Za-z]{2,}\b"#,
            |found, _, _| group_if(found, is_address),
        ),
        rule(
            MESSAGES,
            Shape(|text| text.bytes().filter(u8::is_ascii_digit).count() >= 13),
            r"(?:^|[^\w.-])([2-6]\d{3}(?:[ -]?\d){9,15})\b",
            |found, _, _| group_if(found, is_card_number),
        ),
        rule(
            MESSAGES,
            Shape(has_country_and_check_digits),
            r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b",
            |found, _, _| group_if(found, is_iban),
        ),
        rule(MESSAGES, Words("000-00-0000|+0"), r"(?:^|[^\w-])(\d{3}-\d\d-\d{4}|\+\d(?:[ ()-]{0,2}\d){9,14})\b", group),
    ]
});

/// A bit for each rule, set if one of its words is in the text. One pass finds all, since a page has thousands of texts.
pub(super) fn clues_in(text: &str) -> u64 {
    static WORDS: LazyLock<(AhoCorasick, Vec<u64>)> = LazyLock::new(|| {
        let words_of = |rule: &Rule| if let Clue::Words(words) = rule.clue { words } else { "" };
        let own =
            RULES.iter().zip(0..).flat_map(|(rule, at)| words_of(rule).split('|').map(move |word| (word, 1 << at)));
        let (words, bits): (Vec<_>, Vec<u64>) = own.filter(|(word, _)| !word.is_empty()).unzip();
        (AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(words).expect("tested"), bits)
    });
    let sketch: Vec<_> =
        text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte.to_ascii_lowercase() }).collect();
    let (words, bits) = &*WORDS;
    words.find_overlapping_iter(&sketch).fold(0, |all, found| all | bits[found.pattern().as_usize()])
}

impl Rule {
    pub(super) fn applies_to(&self, source: Source) -> bool {
        self.sources.contains(&source)
    }

    pub(super) fn has_clue(&self, has_word: bool, text: &str) -> bool {
        if let Clue::Shape(fits) = self.clue { fits(text) } else { has_word }
    }

    /// In order, and apart from each other.
    pub(super) fn secrets(&self, decoded: &Decoded, source: Source) -> Vec<Range<usize>> {
        let pattern = self.compiled.get_or_init(|| Regex::new(&self.pattern).expect("tested"));
        let (mut secrets, mut from) = (Vec::new(), 0);
        while let Some(found) = pattern.captures_at(&decoded.text, from) {
            let secret = (self.find)(&found, decoded, source).filter(|secret| !secret.is_empty());
            // What is found harmless is searched again, since it may be the name of what follows.
            let harmless_from = found.name("value").or(found.name("password")).map(|part| part.start());
            let end = secret.as_ref().map(|secret| secret.end).or(harmless_from);
            from = end.unwrap_or_else(|| found.get(0).map_or(decoded.text.len(), |whole| whole.end()));
            secrets.extend(secret.filter(|secret| !is_hidden(&decoded.text[secret.clone()])));
        }
        secrets
    }
}

/// Text passes more than one door, and a hidden tag keeps its hash.
fn is_hidden(text: &str) -> bool {
    text.strip_prefix("[hidden")
        .and_then(|rest| rest.strip_suffix(']'))
        .is_some_and(|hash| hash.bytes().all(|byte| byte == b':' || byte.is_ascii_hexdigit()))
}

/// The group that took part in the match, or without one all of it.
fn group(found: &Captures, _: &Decoded, _: Source) -> Option<Range<usize>> {
    group_if(found, |_| true)
}

fn group_if(found: &Captures, is_secret: fn(&str) -> bool) -> Option<Range<usize>> {
    found.iter().flatten().last().filter(|part| is_secret(part.as_str())).map(|part| part.range())
}

fn closure_source(found: &Captures, decoded: &Decoded, _: Source) -> Option<Range<usize>> {
    let start = found.get(0)?.start();
    Some(start..start + closures::source_length(&decoded.text[start..]))
}

/// Up to the address's last `@`, since people leave a password unescaped. In `https://host:8080/@me` is only a port.
fn password_in_address(found: &Captures, decoded: &Decoded, _: Source) -> Option<Range<usize>> {
    let (text, start) = (&*decoded.text, found.get(0)?.end());
    let depth = decoded.escapes(start - 1).by_percent;
    let is_end = |at: &usize| text.as_bytes()[*at].is_ascii_whitespace() && decoded.escapes(*at).by_percent <= depth;
    let rest = &text[start..(start..text.len()).find(is_end).unwrap_or(text.len())];
    let password = &rest[..rest.rfind('@')?];
    let after_digits = password.trim_start_matches(|own: char| own.is_ascii_digit());
    let is_port = after_digits.len() < password.len() && after_digits.starts_with(['/', '"']);
    (found["user"].is_empty() || !is_port).then_some(start..start + password.len())
}

/// Clients quote an address without its scheme. With neither a port nor an empty user it could be `connection:queue`.
fn password_before_host(found: &Captures, _: &Decoded, source: Source) -> Option<Range<usize>> {
    let (password, host, has_port) = (found.name("password")?, found.name("host")?, found.name("port").is_some());
    let is_sure = source != Source::Any || has_port || found["user"].is_empty();
    let is_other = password.as_str().starts_with("//") || password.as_str().contains('\\');
    // `customer:ada@example.com` is an e-mail address, which goes whole.
    let is_mailbox = !has_port && !found["user"].is_empty() && host.as_str().contains('.');
    (is_sure && !is_other).then(|| password.start()..if is_mailbox { host.end() } else { password.end() })
}

/// Of a webhook's path, all from the first part that is neither a word nor a short number.
fn key_in_path(found: &Captures, _: &Decoded, _: Source) -> Option<Range<usize>> {
    let path = found.get(1)?;
    let is_plain = |part: &&str| {
        let bare = part.trim_end_matches(['/', '.', ',', ':']);
        is_word(bare) || bare.trim_start_matches('v').parse::<u16>().is_ok()
    };
    let plain: usize = path.as_str().split_inclusive('/').take_while(is_plain).map(str::len).sum();
    Some(path.start() + plain..path.end())
}

fn credential(found: &Captures, _: &Decoded, _: Source) -> Option<Range<usize>> {
    found.name("value").filter(|value| is_credential(&found["scheme"], value.as_str())).map(|value| value.range())
}

fn value(found: &Captures, decoded: &Decoded, _: Source) -> Option<Range<usize>> {
    Some(Value::at(decoded, found.get(0)?.end(), Ending::Punctuation)?.place)
}

/// As in `-pvalue`.
fn attached_argument(found: &Captures, decoded: &Decoded, _: Source) -> Option<Range<usize>> {
    let start = found.get(0)?.end();
    match found.name("quote") {
        Some(quote) => Some(start..Value::at(decoded, quote.start(), Ending::Space)?.place.end),
        None => Some(Value::at(decoded, start, Ending::Space)?.place),
    }
}

/// As in `-p value`, or `'-p' 'value'`.
fn separate_argument(found: &Captures, decoded: &Decoded, _: Source) -> Option<Range<usize>> {
    let rest = &decoded.text[found.get(0)?.end()..];
    let value = rest.strip_prefix('\'').unwrap_or(rest).strip_prefix(' ').filter(|value| !value.starts_with('-'))?;
    Some(Value::at(decoded, decoded.text.len() - value.len(), Ending::Space)?.place)
}

fn argument(found: &Captures, decoded: &Decoded, source: Source) -> Option<Range<usize>> {
    separate_argument(found, decoded, source).or_else(|| attached_argument(found, decoded, source))
}
