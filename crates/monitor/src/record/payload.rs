//! The few facts that monitoring needs from a job's JSON payload, read without decoding it.

mod context;
mod origin;
mod scanner;

use std::borrow::Cow;

use scanner::{Scanner, number, string, unescape};

use crate::model::attempt::{MAX_CLASS_BYTES, UNKNOWN_CLASS};
use crate::model::text::{bounded, is_uuid};
pub(super) use context::MAX_TAGS_BYTES;
pub use origin::LastOrigin;

/// Laravel's jobs that only carry the user's class, which their `displayName` then is. Spelled as in JSON.
const WRAPPERS: [&[u8]; 5] = [
    br"Illuminate\\Events\\CallQueuedListener",
    br"Illuminate\\Mail\\SendQueuedMailable",
    br"Illuminate\\Notifications\\SendQueuedNotifications",
    br"Illuminate\\Broadcasting\\BroadcastEvent",
    br"Illuminate\\Broadcasting\\UniqueBroadcastEvent",
];
/// Laravel's own classes that hold none of the user's, and the word that each is counted under.
const NAMELESS: [(&[u8], &str); 6] = [
    (br"Illuminate\\Queue\\CallQueuedClosure", "Closure"),
    (br"Illuminate\\Events\\InvokeQueuedClosure", "Closure"),
    (br"Illuminate\\Bus\\ChainedBatch", "Chained batch"),
    (br"Illuminate\\Broadcasting\\AnonymousEvent", "Broadcast"),
    // Only where the dispatch did not stamp the notification's class.
    (br"Illuminate\\Notifications\\Events\\BroadcastNotificationCreated", "Broadcast"),
    (br"Illuminate\\Queue\\CallQueuedHandler", UNKNOWN_CLASS),
];
const BUS_HANDLER: &[u8] = br"Illuminate\\Queue\\CallQueuedHandler@call";
const ARTISAN_COMMAND: &[u8] = br"Illuminate\\Foundation\\Console\\QueuedCommand";

/// How far from the end to look for the members that follow `data`.
const TAIL_BYTES: usize = 8192;
const MAX_ID_BYTES: usize = 64;
const UUID_BYTES: usize = 36;
/// A closure's place, and those of its batch's callbacks.
const MAX_PLACE_BYTES: usize = 1024;

/// Members of a payload. Strings are still JSON-escaped.
#[derive(Debug, Default, PartialEq)]
pub struct Payload<'a> {
    uuid: Option<&'a [u8]>,
    display_name: Option<&'a [u8]>,
    job: Option<&'a [u8]>,
    command_name: Option<&'a [u8]>,
    /// Stamped at dispatch where only PHP can tell which class the job carries.
    wrapped_class: Option<&'a [u8]>,
    tags: Option<&'a [u8]>,
    /// These two are JSON. The first is from stancl/tenancy, or spatie/laravel-multitenancy before its version 4.
    tenant: Option<&'a [u8]>,
    context: Option<&'a [u8]>,
    /// The job's own, in seconds.
    pub timeout: Option<u64>,
    /// `Some(None)` is a null: no delay. Before Laravel 12.11 the member is missing and the delay unknown.
    delay: Option<Option<u64>>,
    due_at_ms: Option<u64>,
    /// Stamped in its place where the dispatch could not learn the delay.
    queued_at_ms: Option<u64>,
    pub retried_at_ms: Option<u64>,
    /// Laravel's own, in seconds, from 12.11.
    created_at: Option<u64>,
    /// Stamped at a dispatch from inside a job.
    parent_id: Option<&'a [u8]>,
    /// Stamped at any dispatch. The trace may also be another package's `traceparent`.
    origin: Option<&'a [u8]>,
    trace: Option<&'a [u8]>,
    /// Stamped at the dispatch of a closure: the `file:line` where it was written.
    closure_place: Option<&'a [u8]>,
    pub is_encrypted: bool,
    /// It has a `retryUntil`, which Laravel goes by in place of its tries.
    pub has_deadline: bool,
    /// Horizon's retry copies the payload, stamps and all, under a new id. This is the old one.
    retry_of: Option<&'a [u8]>,
    /// Laravel's own, from 12.51: any job's property of that name.
    batch_id: Option<&'a [u8]>,
    /// Stamped at dispatch: its batch, and how many of that batch's jobs it and the rest of its chain are.
    stamped_batch_id: Option<&'a [u8]>,
    pub batch_jobs: Option<u64>,
    /// Stamped at dispatch: how many links of its chain come after it.
    pub later_links: Option<u64>,
}

impl<'a> Payload<'a> {
    /// Whatever can be read of `body`; nothing, if it is not a JSON object.
    pub fn read(body: &'a [u8]) -> Self {
        Self::read_both_ends(body).or_else(|| Self::read_whole(body)).unwrap_or_default()
    }

    /// Skips the serialised job, which is nearly all of a payload, when the members are in Laravel's own order.
    /// They are not once Redis has re-encoded a released job.
    pub fn read_both_ends(body: &'a [u8]) -> Option<Self> {
        let mut payload = Self::default();
        let mut head = Scanner::new(body);
        head.expect(br#"{"uuid":"#)?;
        payload.uuid = string(head.value()?);
        head.expect(br#","displayName":"#)?;
        payload.display_name = string(head.value()?);
        head.expect(br#","job":"Illuminate\\Queue\\CallQueuedHandler@call""#)?;
        payload.job = Some(BUS_HANDLER);
        // Each is passed by one comparison where it is in its usual place. The loop below would read them as well.
        head.member(br#","maxTries":"#);
        head.member(br#","maxExceptions":"#);
        head.member(br#","failOnTimeout":"#);
        head.member(br#","backoff":"#);
        payload.note_next(&mut head, br#","timeout":"#);
        payload.note_next(&mut head, br#","retryUntil":"#);
        head.member(br#","deleteWhenMissingModels":"#);
        while head.expect(br#","data":{"commandName":"#).is_none() {
            head.expect(b",")?;
            let key = head.key()?;
            payload.note(key, head.value()?);
        }
        payload.command_name = string(head.value()?);

        // Bare quotes cannot be inside a string. A nested `createdAt` fails below: its object ends too early.
        let rest = head.rest();
        payload.is_encrypted = rest.strip_prefix(br#","command":"#).is_some_and(is_encrypted);
        let window = &rest[rest.len().saturating_sub(TAIL_BYTES)..];
        let start = memchr::memrchr_iter(b'}', window).find(|at| window[*at..].starts_with(br#"},"createdAt":"#))?;
        payload.batch_id = closing_batch_id(&window[..start]);
        let mut tail = Scanner::new(&window[start + 1..]);
        payload.note_next(&mut tail, br#","createdAt":"#);
        payload.note_next(&mut tail, br#","illuminate:log:context":"#);
        payload.note_next(&mut tail, br#","queenDueAt":"#);
        payload.note_next(&mut tail, br#","tags":"#);
        payload.note_next(&mut tail, br#","queenOrigin":"#);
        tail.member(br#","id":"#);
        tail.member(br#","attempts":"#);
        payload.note_next(&mut tail, br#","delay":"#);
        while tail.expect(b"}").is_none() {
            tail.expect(b",")?;
            let key = tail.key()?;
            payload.note(key, tail.value()?);
        }
        tail.is_done().then_some(payload)
    }

    pub fn read_whole(body: &'a [u8]) -> Option<Self> {
        let mut payload = Self::default();
        payload.read_members(body).map(|()| payload)
    }

    /// All that comes before any damage, and whether there was none.
    pub fn salvage(body: &'a [u8]) -> (Self, bool) {
        Self::read_both_ends(body).map(|payload| (payload, true)).unwrap_or_else(|| {
            let mut payload = Self::default();
            let is_sound = payload.read_members(body).is_some();
            (payload, is_sound)
        })
    }

    fn read_members(&mut self, body: &'a [u8]) -> Option<()> {
        let mut scanner = Scanner::new(body);
        scanner.object(|key, scanner| match key {
            b"data" if scanner.at_object() => scanner.object(|key, scanner| {
                let value = scanner.value()?;
                match key {
                    b"commandName" => self.command_name = string(value),
                    b"command" => self.is_encrypted = is_encrypted(value),
                    b"batchId" => self.batch_id = string(value).filter(|id| id.len() == UUID_BYTES),
                    _ => {}
                }
                Some(())
            }),
            _ => scanner.value().map(|value| self.note(key, value)),
        })?;
        scanner.is_done().then_some(())
    }

    #[inline(always)]
    fn note_next(&mut self, scanner: &mut Scanner<'a>, opening: &[u8]) {
        if let Some(value) = scanner.member(opening) {
            self.note(&opening[2..opening.len() - 2], value);
        }
    }

    #[inline(always)]
    fn note(&mut self, key: &[u8], value: &'a [u8]) {
        match key {
            b"uuid" => self.uuid = string(value),
            b"displayName" => self.display_name = string(value),
            b"job" => self.job = string(value),
            b"tags" => self.tags = Some(value),
            b"tenant_id" | b"tenantId" if value != b"null" => self.tenant = Some(value),
            b"illuminate:log:context" => self.context = Some(value),
            b"timeout" => self.timeout = number(value),
            b"delay" => self.delay = Some(number(value)),
            b"queenClass" => self.wrapped_class = string(value),
            b"queenDueAt" => self.due_at_ms = number(value),
            b"queenQueuedAt" => self.queued_at_ms = number(value),
            b"queenRetriedAt" => self.retried_at_ms = number(value),
            b"queenParent" => self.parent_id = string(value),
            b"queenOrigin" => self.origin = string(value),
            b"queenTrace" | b"traceparent" => self.trace = string(value).or(self.trace),
            b"queenClosure" => self.closure_place = string(value),
            b"createdAt" => self.created_at = number(value),
            b"retryUntil" => self.has_deadline = number(value).is_some_and(|at| at > 0),
            b"retry_of" => self.retry_of = string(value),
            b"queenBatch" => self.stamped_batch_id = string(value),
            b"queenBatchJobs" => self.batch_jobs = number(value),
            b"queenLinks" => self.later_links = number(value),
            _ => {}
        }
    }

    /// The class that attempts are counted under. Free text never names one, or each job could make a series.
    pub fn class<'b>(&self, buffer: &'b mut Vec<u8>) -> Cow<'b, str> {
        let before = |text: &'a [u8], stop| text.split(|byte| *byte == stop).next();
        let escaped = match (self.wrapped_class, self.command_name, self.job) {
            (Some(class), ..) => Some(class),
            (None, Some(ARTISAN_COMMAND), _) => self.display_name.and_then(|line| before(line, b' ')),
            (None, Some(command), _) if WRAPPERS.contains(&command) => self.display_name,
            (None, Some(command), _) => Some(command),
            (None, None, job) => job.and_then(|job| before(job, b'@')),
        };
        if let Some((_, word)) = NAMELESS.iter().find(|(class, _)| escaped == Some(class)) {
            return Cow::Borrowed(word);
        }
        match escaped.and_then(|escaped| unescape(escaped, buffer)) {
            Some(class) if !class.is_empty() => bounded(class, MAX_CLASS_BYTES),
            _ => Cow::Borrowed(UNKNOWN_CLASS),
        }
    }

    pub fn job_id(&self) -> Cow<'a, str> {
        bounded(self.uuid.unwrap_or_default(), MAX_ID_BYTES)
    }

    pub fn parent_id(&self) -> Option<Cow<'a, str>> {
        self.parent_id.map(|id| bounded(id, MAX_ID_BYTES))
    }

    /// Empty unless it is a closure whose place is known.
    pub fn closure_place(&self) -> String {
        let place = |escaped| Some(bounded(unescape(escaped, &mut Vec::new())?, MAX_PLACE_BYTES).into_owned());
        self.closure_place.and_then(place).unwrap_or_default()
    }

    pub fn retry_of(&self) -> Option<Cow<'a, str>> {
        self.retry_of.map(|id| bounded(id, MAX_ID_BYTES))
    }

    /// Only a UUID, since a job may keep an argument of its own under that name.
    pub fn batch_id(&self) -> Option<&'a str> {
        str::from_utf8(self.stamped_batch_id.or(self.batch_id)?)
            .ok()
            .filter(|id| self.batch_jobs != Some(0) && is_uuid(id))
    }

    /// Whether it says what a worker is to call, as each of Laravel's does.
    pub fn names_a_handler(&self) -> bool {
        self.job.is_some()
    }

    /// Whether it reaches its `handle()` through the command bus. A string job does not.
    pub fn uses_the_bus(&self) -> bool {
        self.job == Some(BUS_HANDLER)
    }

    /// Our stamp is the finer, but after a delay it is when the job became due.
    pub fn dispatched_ms(&self) -> Option<u64> {
        let created_ms = self.created_at.map(|seconds| seconds.saturating_mul(1000));
        let undelayed =
            self.due_at_ms.filter(|due| created_ms.is_none_or(|created| due.saturating_sub(created) < 1000));
        self.queued_at_ms.or(undelayed).or(created_ms)
    }

    /// The JSON of the tag list, or nothing.
    pub fn tags(&self) -> &'a [u8] {
        self.tags.unwrap_or_default()
    }

    /// `queue:retry` and Horizon's retry start the attempts from 1 again.
    pub fn was_retried_by_hand(&self) -> bool {
        self.retried_at_ms.is_some() || self.retry_of.is_some()
    }

    /// When the job became due for its first attempt. No payload says that of a later one.
    pub fn first_due_ms(&self) -> Option<u64> {
        let dispatched = || Some(self.queued_at_ms?.saturating_add(self.delay?.unwrap_or(0).saturating_mul(1000)));
        self.retried_at_ms.or(self.due_at_ms).or_else(dispatched).filter(|_| self.retry_of.is_none())
    }
}

/// Laravel ends `data` with it.
fn closing_batch_id(data: &[u8]) -> Option<&[u8]> {
    let (before, id) = data.strip_suffix(b"\"")?.split_last_chunk::<UUID_BYTES>()?;
    before.ends_with(br#","batchId":""#).then_some(id)
}

/// Laravel's encrypter gives the base64 of a JSON object.
fn is_encrypted(command: &[u8]) -> bool {
    command.starts_with(b"\"eyJ")
}
