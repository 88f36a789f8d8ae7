//! Reads a stack out of memory that keeps changing. Any pointer may be stale, so all is copied and nothing is trusted.

use std::io;

use rustc_hash::FxHashMap;

use super::names::Function;
use crate::model::stack::Frame;

const MAX_DEPTH: usize = 256;
/// No system has smaller pages, so a block of this size is readable whole or not at all.
const BLOCK_BYTES: u64 = 4096;
const MAX_REMEMBERED_FRAMES: usize = 2048;

/// The process's own memory, by a way that fails where a pointer would crash.
pub trait Memory {
    /// Fills `into` with `into.len() / addresses.len()` bytes from each address.
    fn read(&self, addresses: &[u64], into: &mut [u8]) -> io::Result<()>;
}

/// Where the engine keeps things. All but the first are offsets or sizes, and every pointer has 64 bits.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The address of the pointer to the innermost call.
    pub innermost: u64,
    pub call_instruction: usize,
    pub call_function: usize,
    pub call_caller: usize,
    pub function_flags: usize,
    pub function_name: usize,
    pub function_class: usize,
    pub function_file: usize,
    pub function_first_line: usize,
    pub function_instructions: usize,
    pub function_instruction_count: usize,
    /// Enough to hold the seven above.
    pub function_bytes: usize,
    /// What a native function has of those.
    pub native_function_bytes: usize,
    pub instruction_bytes: usize,
    pub instruction_line: usize,
    pub class_name: usize,
    pub text_type: usize,
    pub text_length: usize,
    pub text_bytes: usize,
}

/// A copy of the chain of calls, innermost first: the function and the instruction of each.
pub struct Calls {
    chain: Vec<(u64, u64)>,
    is_cut: bool,
    outermost: u64,
}

pub struct StackReader<R> {
    pub(super) memory: R,
    pub(super) layout: Layout,
    /// With its last slash.
    pub(super) root: String,
    /// The call at which every whole stack ends.
    outermost: Option<u64>,
    remembered: FxHashMap<(Function, Option<u64>), Frame>,
    /// Room for the functions of one stack.
    pub(super) copies: Vec<u8>,
}

impl<R: Memory> StackReader<R> {
    /// Call it on the thread that is to be read. It fails where the system refuses.
    pub fn new(memory: R, layout: Layout, base_path: &str) -> io::Result<Self> {
        memory.read(&[layout.innermost], &mut [0; 8])?;
        let mut reader = Self {
            memory,
            layout,
            root: format!("{base_path}/"),
            outermost: None,
            remembered: FxHashMap::default(),
            copies: Vec::new(),
        };
        reader.outermost = reader.calls().filter(|calls| !calls.is_cut).map(|calls| calls.outermost);
        Ok(reader)
    }

    /// The part that must be quick. `None` if the chain was torn.
    pub fn calls(&self) -> Option<Calls> {
        let Layout { innermost, call_instruction, call_function, call_caller, .. } = self.layout;
        let (mut blocks, mut chain, mut seen) = (Blocks::of(&self.memory), Vec::new(), Vec::new());
        let (mut call, mut outermost) = (word(&self.bytes(innermost, 8)?, 0), 0);
        while call != 0 && chain.len() < MAX_DEPTH {
            let mut field = |offset: usize| blocks.word(call.checked_add(offset as u64)?);
            chain.push((field(call_function)?, field(call_instruction)?));
            (outermost, call) = (call, field(call_caller)?);
            seen.push(outermost);
        }
        let is_whole = match call {
            0 => !chain.is_empty() && self.outermost.is_none_or(|known| known == outermost),
            // A torn chain can run in a circle.
            further => !seen.contains(&further),
        };
        // A generator that delegates has a call with no function.
        chain.retain(|(function, _)| *function != 0);
        is_whole.then_some(Calls { chain, is_cut: call != 0, outermost })
    }

    /// Innermost first. `None` if a call leads to something that is no function.
    pub fn frames(&mut self, calls: &Calls) -> Option<Vec<Frame>> {
        // The kernel looks up a page for each address, and a pipeline or a recursion repeats a few many times.
        let mut addresses: Vec<_> = calls.chain.iter().map(|(function, _)| *function).collect();
        addresses.sort_unstable();
        addresses.dedup();
        let (functions, mut frames) = (self.functions(&addresses)?, Vec::with_capacity(calls.chain.len() + 1));
        for (address, instruction) in &calls.chain {
            let function = functions[addresses.binary_search(address).ok()?];
            if function.is_shown() {
                frames.push(self.frame(function, *address, function.own_instruction(*instruction, &self.layout))?);
            }
        }
        frames.extend(calls.is_cut.then(|| Frame::named(Frame::CUT)));
        (!frames.is_empty()).then_some(frames)
    }

    fn frame(&mut self, function: Function, address: u64, instruction: Option<u64>) -> Option<Frame> {
        if let Some(frame) = self.remembered.get(&(function, instruction)) {
            return Some(frame.clone());
        }
        let frame = self.name(&function, instruction)?;
        // A function that is still there has held on to its texts, so they were not freed under the read.
        (self.functions(&[address])? == [function]).then_some(())?;
        if self.remembered.len() >= MAX_REMEMBERED_FRAMES {
            self.remembered.clear();
        }
        // The code of a file or an `eval` is freed when it has run, and other code soon takes its place.
        if !frame.function.is_empty() {
            self.remembered.insert((function, instruction), frame.clone());
        }
        Some(frame)
    }

    pub(super) fn bytes(&self, address: u64, length: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.memory.read(&[address], &mut bytes).ok().map(|()| bytes)
    }
}

/// Calls lie next to each other, so one read fetches many.
struct Blocks<'a, R> {
    memory: &'a R,
    address: Option<u64>,
    bytes: [u8; BLOCK_BYTES as usize],
}

impl<'a, R: Memory> Blocks<'a, R> {
    fn of(memory: &'a R) -> Self {
        Self { memory, address: None, bytes: [0; _] }
    }

    fn word(&mut self, address: u64) -> Option<u64> {
        let (block, offset) = (address - address % BLOCK_BYTES, (address % BLOCK_BYTES) as usize);
        if self.address.replace(block) != Some(block) {
            self.memory.read(&[block], &mut self.bytes).ok()?;
        }
        offset.is_multiple_of(8).then(|| word(&self.bytes, offset))
    }
}

pub(super) fn word(bytes: &[u8], at: usize) -> u64 {
    u64::from_ne_bytes(bytes[at..at + 8].try_into().expect("eight bytes"))
}

pub(super) fn half_word(bytes: &[u8], at: usize) -> u32 {
    u32::from_ne_bytes(bytes[at..at + 4].try_into().expect("four bytes"))
}
