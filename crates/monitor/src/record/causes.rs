//! From what PHP says of an exception or a fatal error to a cause that may be stored.

pub(super) mod failing;
mod source;
pub mod trace;

use std::borrow::Cow;
use std::collections::HashMap;

use self::source::Site;
use crate::model::attempt::{Cause, CauseKind};
use crate::model::machine::Machine;
use crate::model::message::{HIDDEN, without_secrets};
use crate::model::stack::{self, Frame};
use crate::model::text::{bounded, cut};
use crate::model::{Settings, closures};

pub(super) const MAX_NAME_BYTES: usize = 255;
pub(crate) const MAX_MESSAGE_BYTES: usize = 300;
/// Secrets are looked for in this much, so that one that begins in the part that is kept is seen whole.
pub(crate) const MAX_SEARCHED_BYTES: usize = 2048;
const MAX_THROWN_BYTES: usize = 4096;
const MAX_REMEMBERED_SITES: usize = 512;
/// Laravel goes on with the class and the key of a model that the job carried.
const MISSING_MODEL: &str = "No query results for model ";

#[derive(Clone, Default, PartialEq)]
pub struct Thrown {
    pub exception: String,
    pub message: String,
    /// Innermost first.
    pub frames: Vec<Frame>,
}

impl Thrown {
    /// From bytes of any kind and length.
    pub fn new(exception: &[u8], message: &[u8], frames: Vec<Frame>) -> Self {
        let [exception, message] = [exception, message].map(|text| bounded(text, MAX_THROWN_BYTES).into_owned());
        Self { exception, message, frames }
    }
}

/// What a job's payload says of the text that its failure may quote.
pub(super) struct Secrecy {
    /// Where it was written, if it is a closure.
    pub(super) closure_place: String,
    pub(super) is_encrypted: bool,
}

pub(super) struct Causes {
    /// With its last slash.
    root: String,
    keeps_messages: bool,
    sites: HashMap<(String, u32), Site>,
}

impl Causes {
    pub(super) fn new(settings: &Settings) -> Self {
        let root = format!("{}/", settings.base_path);
        Self { root, keeps_messages: settings.failure_messages, sites: HashMap::new() }
    }

    pub(super) fn of(&mut self, kind: CauseKind, mut thrown: Thrown, job: &Secrecy, machine: &dyn Machine) -> Cause {
        if kind == CauseKind::Timeout {
            stack::drop_signal_handler(&mut thrown.frames);
        }
        closures::place(&mut thrown.frames, &job.closure_place, &self.root);
        if job.is_encrypted && thrown.message.starts_with(MISSING_MODEL) {
            thrown.message = [MISSING_MODEL, HIDDEN].concat();
        }
        let Thrown { exception, message, frames } = &thrown;
        let is_inside = |frame: &&Frame| frame.file.starts_with(&self.root);
        let mut own = frames.iter().filter(|frame| self.is_own(frame));
        // The worker itself raises these two, so its line would tell nobody anything.
        let is_workers = matches!(kind, CauseKind::Exhausted | CauseKind::Timeout);
        let at = own.clone().find(is_inside).or(own.next()).or(frames.first().filter(|_| !is_workers));
        let site = at.map(|frame| self.site(frame, machine)).unwrap_or_default();

        let kept = if at.is_some() { stack::telling(frames, |frame| self.is_own(frame)) } else { Vec::new() };
        Cause {
            kind,
            exception: name(exception).to_owned(),
            place: site.place,
            message: cut(&self.masked(message), MAX_MESSAGE_BYTES).to_owned(),
            site: site.hash,
            frames: kept.into_iter().map(|frame| self.described(frame, machine)).collect(),
            is_past_deadline: false,
        }
    }

    pub(super) fn of_fatal(&mut self, thrown: &Thrown, job: &Secrecy, machine: &dyn Machine) -> Cause {
        let is_memory = ["Allowed memory size", "Out of memory"].iter().any(|start| thrown.message.starts_with(start));
        self.of(if is_memory { CauseKind::OutOfMemory } else { CauseKind::Fatal }, thrown.clone(), job, machine)
    }

    /// What may be kept of the application's own words.
    pub(super) fn masked(&self, message: &str) -> String {
        if self.keeps_messages {
            without_secrets(&self.relative(cut(message, MAX_SEARCHED_BYTES)))
        } else {
            String::new()
        }
    }

    fn is_own(&self, frame: &Frame) -> bool {
        stack::is_own_file(frame.file.strip_prefix(&self.root).unwrap_or(&frame.file))
    }

    /// The root differs from one release folder to the next.
    fn relative<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.root == "/" || !text.contains('/') { text.into() } else { text.replace(&self.root, "").into() }
    }

    fn site(&mut self, Frame { file, line, .. }: &Frame, machine: &dyn Machine) -> Site {
        if self.sites.len() >= MAX_REMEMBERED_SITES {
            self.sites.clear();
        }
        let find = || Site::find(file, *line, &self.root, machine);
        self.sites.entry((file.clone(), *line)).or_insert_with(find).clone()
    }

    fn described(&mut self, frame: &Frame, machine: &dyn Machine) -> String {
        let place = match self.is_own(frame) {
            true => self.site(frame, machine).place,
            false => Site::unread(&frame.file, frame.line, &self.root).place,
        };
        // PHP 8.4 adds the file and the line to a closure's name.
        let function = if frame.function.contains("{closure") { "{closure}" } else { name(&frame.function) };
        format!("{place} {function}").trim_end().to_owned()
    }
}

/// `file:line` from the application's root. For a compiled view, that is in its template.
pub(super) fn place_in_source(file: &str, line: u32, root: &str, machine: &dyn Machine) -> String {
    Site::find(file, line, root, machine).place
}

/// An anonymous class's name goes on, after a NUL, with its full path and a counter.
pub(super) fn name(name: &str) -> &str {
    cut(name.split('\0').next().unwrap_or_default(), MAX_NAME_BYTES)
}
