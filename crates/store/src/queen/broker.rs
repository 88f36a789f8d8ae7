use std::collections::BTreeMap;
use std::time::Duration;

use jiff::fmt::rfc2822::DateTimeParser;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ureq::http::{HeaderName, HeaderValue, Request, Uri};
use ureq::tls::{Certificate, RootCerts};

use crate::error::{TIMED_OUT, quote};
use crate::{Result, StoreError, TlsConfig, now_ms};

/// A commit of 256 full values is echoed back whole.
const MAX_REPLY_BYTES: u64 = 32 << 20;

/// How to reach a broker. Not `Debug`: it holds tokens.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct BrokerConfig {
    /// Addresses of one broker's nodes.
    pub urls: Vec<String>,
    /// Bearer token.
    pub token: Option<String>,
    /// Used in place of `token` for requests that only read, until the broker says that it may not.
    pub read_token: Option<String>,
    /// Sent with every request.
    pub headers: BTreeMap<String, String>,
    /// Whom to trust for `https` addresses.
    pub tls: TlsConfig,
    /// Give up after one address, instead of trying each.
    pub single_attempt: bool,
}

impl BrokerConfig {
    pub(crate) fn for_sender(&self) -> Self {
        Self { read_token: None, single_attempt: true, ..self.clone() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

/// What the broker answered.
pub(super) struct Reply {
    pub(super) status: u16,
    body: Vec<u8>,
    /// The broker's clock, rounded down to a second.
    pub(super) now_ms: u64,
    access: Access,
}

/// The body of an answer other than 200.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Complaint {
    pub(super) error: String,
    pub(super) reason: String,
}

impl Reply {
    pub(super) fn complaint(&self) -> Complaint {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

/// HTTP to a broker, with its failures put into words.
pub(super) struct Broker {
    config: BrokerConfig,
    agent: ureq::Agent,
    /// Each address's host and port: all of it that is safe to show.
    names: Vec<String>,
    current: usize,
    read_token_is_too_weak: bool,
}

impl Broker {
    pub(super) fn new(config: &BrokerConfig, timeout: Duration) -> Result<Self> {
        let addresses: Vec<Uri> = config.urls.iter().filter_map(|url| url.parse().ok()).collect();
        let names: Vec<String> = addresses.iter().filter_map(name).collect();
        if names.is_empty() || names.len() < config.urls.len() {
            return Err(StoreError::refused(
                "The Queen broker's address is missing or malformed.",
                "Set QUEEN_URL or QUEEN_URLS to addresses like http://queen:6632.",
            ));
        }
        let secure = addresses.iter().any(|address| address.scheme_str() == Some("https"));
        let roots = if secure { config.tls.roots()? } else { Vec::new() };
        let roots = RootCerts::from(roots.iter().map(|der| Certificate::from_der(der).to_owned()));
        let agent = ureq::Agent::config_builder()
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            // A proxy or a redirect would take the token somewhere that nobody configured.
            .proxy(None)
            .max_redirects(0)
            .user_agent(concat!("queen-monitor/", env!("CARGO_PKG_VERSION")))
            .tls_config(ureq::tls::TlsConfig::builder().root_certs(roots).build())
            .build()
            .into();
        Ok(Self { config: config.clone(), agent, names, current: 0, read_token_is_too_weak: false })
    }

    pub(super) fn use_address(&mut self, turn: u64) {
        self.current = (turn % self.names.len() as u64) as usize;
    }

    /// A `POST` if there is a body, else a `GET`.
    pub(super) fn send(&mut self, path: &str, body: Option<&[u8]>, access: Access) -> Result<Reply> {
        let reply = self.send_to_any(path, body, access)?;
        // A broker lets a read-only token read its queues, but no keys.
        let has_both_tokens = self.config.token.is_some() && self.config.read_token.is_some();
        if reply.status == 403 && access == Access::Read && has_both_tokens && !self.read_token_is_too_weak {
            self.read_token_is_too_weak = true;
            return self.send_to_any(path, body, access);
        }
        Ok(reply)
    }

    fn send_to_any(&mut self, path: &str, body: Option<&[u8]>, access: Access) -> Result<Reply> {
        let spare_addresses = if self.config.single_attempt { 0 } else { self.names.len() - 1 };
        for _ in 0..spare_addresses {
            match self.attempt(path, body, access) {
                Ok(reply) if reply.status < 500 => return Ok(reply),
                _ => self.use_address(self.current as u64 + 1),
            }
        }
        self.attempt(path, body, access)
    }

    fn attempt(&self, path: &str, body: Option<&[u8]>, access: Access) -> Result<Reply> {
        let url = format!("{}{path}", self.config.urls[self.current].trim_end_matches('/'));
        let mut request = Request::builder().uri(url);
        let token = self.token(access).1;
        for (name, value) in &self.config.headers {
            if token.is_none() || !name.eq_ignore_ascii_case("authorization") {
                request = request.header(name, value);
            }
        }
        if let Some(token) = token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let response = match body {
            Some(body) => request
                .method("POST")
                .header("content-type", "application/json")
                .body(body)
                .map(|request| self.agent.run(request)),
            None => request.body(()).map(|request| self.agent.run(request)),
        };
        let mut response = response.map_err(|_| self.unsendable(access))?.map_err(|error| self.unreachable(&error))?;
        let date = response.headers().get("date").and_then(|date| DateTimeParser::new().parse_timestamp(date).ok());
        let body = response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec();
        Ok(Reply {
            status: response.status().as_u16(),
            body: body.map_err(|error| self.unreachable(&error))?,
            now_ms: date.map_or_else(now_ms, |date| date.as_millisecond() as u64),
            access,
        })
    }

    /// The body of a 200 answer.
    pub(super) fn parse<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T> {
        if reply.status == 200 {
            return serde_json::from_slice(&reply.body).map_err(|_| self.garbled());
        }
        let Complaint { error, reason } = reply.complaint();
        let said = format!("{} {}", reply.status, self.quote(&format!("{error} {reason}")));
        let said = said.trim();
        let (server, variable) = (self.server(), self.token_setting(reply.access));
        Err(match reply.status {
            400 if reason == "kv_bad_namespace" => StoreError::refused(
                format!("{server} refused the namespace ({said})."),
                "It takes up to 64 lower-case letters, digits, dots, dashes and underscores: check \
                 QUEEN_JOB_METRICS_NAMESPACE and the other QUEEN_*_NAMESPACE variables.",
            ),
            403 if error == "kv_quota_exceeded" => {
                StoreError::unavailable(format!("{server} is out of key/value quota ({said})."), "Raise the quota.")
            }
            // The broker always says why, so this answer is from something in front of it.
            401 | 403 | 407 if error.is_empty() => StoreError::refused(
                format!("A gateway before {server} refused the request ({said})."),
                format!(
                    "Give it the headers that it expects in QUEEN_MONITOR_HEADERS, or a token that it accepts in \
                     {variable}."
                ),
            ),
            401 => StoreError::refused(
                format!("{server} refused the token ({said})."),
                format!("Set a valid one in {variable}."),
            ),
            403 => StoreError::refused(
                format!("{server} refused the token ({said})."),
                format!(
                    "The key/value store takes a read-write token even for reading: set one in {}.",
                    self.token_setting(Access::Write)
                ),
            ),
            429 => StoreError::unavailable(
                format!("{server} is limiting requests ({said})."),
                "If this lasts, raise its QUEEN_KV_WRITE_RATE and QUEEN_KV_READ_RATE.",
            ),
            300..=399 | 404 | 405 => StoreError::refused(
                format!("{server} does not offer the Queen API at that address ({said})."),
                "Check QUEEN_URL or QUEEN_URLS.",
            ),
            _ => StoreError::Unavailable(format!("{server} could not serve the request ({said}).").into()),
        })
    }

    pub(super) fn garbled(&self) -> StoreError {
        StoreError::unavailable(
            format!("{} gave an answer that is not the Queen API's.", self.server()),
            "Check QUEEN_URL and any proxy in between.",
        )
    }

    fn unreachable(&self, error: &ureq::Error) -> StoreError {
        let server = self.server();
        let cause = match error {
            ureq::Error::Timeout(_) => TIMED_OUT.to_owned(),
            ureq::Error::Io(error) => self.quote(&error.to_string()),
            _ => self.quote(&error.to_string()),
        };
        self.config.tls.refusal(&server, &cause).unwrap_or_else(|| {
            StoreError::unreachable(
                format!("{server} cannot be reached ({cause})."),
                "Check that it is running, and QUEEN_URL or QUEEN_URLS.",
            )
        })
    }

    fn token(&self, access: Access) -> (&'static str, Option<&String>) {
        match &self.config.read_token {
            Some(token) if access == Access::Read && !self.read_token_is_too_weak => {
                ("QUEEN_SUPERVISOR_READ_BEARER_TOKEN", Some(token))
            }
            _ => ("QUEEN_BEARER_TOKEN", self.config.token.as_ref()),
        }
    }

    /// With no token, an `Authorization` header of the user's own is what the broker sees.
    fn token_setting(&self, access: Access) -> &'static str {
        let has_own = self.config.headers.keys().any(|name| name.eq_ignore_ascii_case("authorization"));
        match self.token(access) {
            (_, None) if has_own => "the Authorization header of QUEEN_MONITOR_HEADERS",
            (variable, _) => variable,
        }
    }

    fn unsendable(&self, access: Access) -> StoreError {
        let is_bad = |(name, value): (&String, &String)| {
            HeaderName::try_from(name).is_err() || HeaderValue::try_from(value).is_err()
        };
        let (what, setting) = match self.config.headers.iter().any(is_bad) {
            true => ("A header for the Queen broker", "QUEEN_MONITOR_HEADERS, or in the connection's headers"),
            false => ("The Queen token", self.token(access).0),
        };
        StoreError::refused(
            format!("{what} holds characters that HTTP does not allow."),
            format!("Correct it in {setting}."),
        )
    }

    fn server(&self) -> String {
        format!("Queen at {}", self.names[self.current])
    }

    fn quote(&self, text: &str) -> String {
        let BrokerConfig { token, read_token, headers, urls, .. } = &self.config;
        // Word by word, as a server may repeat a key without its "Bearer". A shorter word is no credential, and
        // hiding it would blot out parts of others.
        let keys = headers.values().flat_map(|value| value.split_whitespace()).filter(|word| word.len() > 6);
        quote(text, token.iter().chain(read_token).chain(urls).map(String::as_str).chain(keys))
    }
}

fn name(address: &Uri) -> Option<String> {
    let host = address.host().filter(|_| matches!(address.scheme_str(), Some("http" | "https")))?;
    Some(address.port().map_or(host.to_owned(), |port| format!("{host}:{port}")))
}
