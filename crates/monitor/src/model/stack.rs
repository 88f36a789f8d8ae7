//! Where a job is, or was: frames, whose they are, and what they are busy with.

mod activity;

pub use activity::Activity;

use crate::format::numbered_fields;

/// Of the names of our classes, the native one too.
pub(crate) const OUR_PREFIX: &str = "QueenMonitor";
/// The innermost frames are kept whoever's they are, and after them only the application's own.
const INNERMOST_FRAMES: usize = 4;
const MAX_FRAMES: usize = 16;
/// At the lowest rate, two samples can be two seconds apart.
const PRESENT_US: u64 = 3_000_000;

/// A place on the stack, and the function that it is in. It never holds an argument.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Frame {
    /// Empty for a function of PHP or of an extension.
    pub file: String,
    pub line: u32,
    /// Empty for a file's code outside any function.
    pub function: String,
}
numbered_fields!(Frame { 0: file, 1: line, 2: function });

impl Frame {
    /// Stands for the outer frames of a stack that was too deep.
    pub const CUT: &str = "(deeper than the limit)";

    pub fn named(function: &str) -> Self {
        Self { function: function.to_owned(), ..Self::default() }
    }

    /// From `file:line`.
    pub fn at(place: &str) -> Option<Self> {
        let numbered = place.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
        let (file, line) = numbered.unwrap_or((place, 0));
        (!file.is_empty()).then(|| Self { file: file.to_owned(), line, function: String::new() })
    }

    /// For a frame whose file is given from the application's root, unless it lies outside.
    pub fn is_own(&self) -> bool {
        let is_inside = !self.file.is_empty() && !self.file.starts_with('/');
        is_inside && is_own_file(&self.file) && !self.function.starts_with(OUR_PREFIX)
    }

    pub fn place(&self) -> String {
        if self.line == 0 { self.file.clone() } else { format!("{}:{}", self.file, self.line) }
    }

    pub fn label(&self) -> &str {
        if self.function.is_empty() { &self.file } else { &self.function }
    }

    /// Laravel's handlers of signals, its timeout's among them, run on top of the job.
    pub(crate) fn is_signal_handler(&self) -> bool {
        self.function.strip_prefix("Illuminate\\Queue\\Worker::").is_some_and(|name| name.contains("{closure"))
    }

    fn described(&self) -> String {
        format!("{} {}", self.place(), self.function).trim().to_owned()
    }
}

/// Judged below the application's root, which may itself lie in a folder called `vendor`.
pub fn is_own_file(path: &str) -> bool {
    let mut folders = path.as_bytes().split(|byte| *byte == b'/');
    path != "artisan" && !folders.any(|folder| matches!(folder, b"vendor" | b"Illuminate" | b"Symfony"))
}

/// Leaves what the job was doing when a signal came.
pub(crate) fn drop_signal_handler(frames: &mut Vec<Frame>) {
    if let Some(depth) = frames.iter().rposition(Frame::is_signal_handler) {
        frames.drain(..=depth);
    }
}

/// Those frames of a stack, innermost first, that are worth showing a person.
pub(crate) fn telling(frames: &[Frame], is_own: impl Fn(&Frame) -> bool) -> Vec<&Frame> {
    let kept = frames.iter().enumerate().filter(|(depth, frame)| *depth < INNERMOST_FRAMES || is_own(frame));
    kept.map(|(_, frame)| frame).take(MAX_FRAMES).collect()
}

/// Where the sampler last saw an attempt. Times are the machine's uptime.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LastSeen {
    /// When the attempt began, which tells it from its worker's others.
    pub started_us: u64,
    /// The telling ones, innermost first. Empty once its stack can no longer be read.
    pub frames: Vec<Frame>,
    /// Every sample from `since_us` to `at_us` found it in this call.
    pub since_us: u64,
    pub at_us: u64,
}
numbered_fields!(LastSeen { 0: started_us, 1: frames, 2: since_us, 3: at_us });

impl LastSeen {
    /// `file:line function`, innermost first.
    pub fn lines(&self) -> Vec<String> {
        self.frames.iter().map(Frame::described).collect()
    }

    /// The innermost of the application's own.
    pub fn own_frame(&self) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.is_own())
    }

    /// Two samples agree that it is in a function of PHP or of an extension, such as `curl_exec`.
    pub fn is_in_native_call(&self) -> bool {
        self.at_us > self.since_us && self.frames.first().is_some_and(|frame| frame.file.is_empty())
    }

    /// Whether it tells where the attempt was when it had run for this long.
    pub(crate) fn holds_after(&self, running_us: u64) -> bool {
        !self.frames.is_empty() && self.at_us.saturating_add(PRESENT_US) >= self.started_us.saturating_add(running_us)
    }
}
