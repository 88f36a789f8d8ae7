//! From a function's address to its name, file and line. Only what looks like those in every way is taken, so that a
//! stale pointer cannot lead to a job's data.

use super::reader::{Layout, Memory, StackReader, half_word, word};
use crate::model::closures;
use crate::model::stack::Frame;
use crate::model::text::cut;
use crate::record::causes::{MAX_NAME_BYTES, name};

const NATIVE: u8 = 1;
const USERS: u8 = 2;
const EVALUATED: u8 = 4;
/// Stands in for `__call` for a moment, under a name that the caller chose.
const IS_TRAMPOLINE: u32 = 1 << 18;
const IS_TEXT: u32 = 6;
/// As the name of every native function is.
const IS_INTERNED: u32 = 1 << 6;
/// A queued closure's whole source is its file's name.
const MAX_TEXT_BYTES: u64 = 1 << 17;

/// Enough of a function to tell it from another that later takes its memory.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Function {
    is_native: bool,
    is_trampoline: bool,
    name: u64,
    class: u64,
    file: u64,
    first_line: u32,
    instructions: u64,
    instruction_count: u32,
}

impl Function {
    fn of(bytes: &[u8], layout: &Layout) -> Option<Self> {
        let common = Self {
            is_trampoline: half_word(bytes, layout.function_flags) & IS_TRAMPOLINE != 0,
            name: word(bytes, layout.function_name),
            class: word(bytes, layout.function_class),
            ..Self::default()
        };
        match bytes[0] {
            NATIVE => Some(Self { is_native: true, ..common }),
            USERS | EVALUATED if bytes.len() == layout.function_bytes => Some(Self {
                file: word(bytes, layout.function_file),
                first_line: half_word(bytes, layout.function_first_line),
                instructions: word(bytes, layout.function_instructions),
                instruction_count: half_word(bytes, layout.function_instruction_count),
                ..common
            }),
            _ => None,
        }
    }

    /// A fiber begins with a native function that has no name.
    pub(super) fn is_shown(&self) -> bool {
        !(self.is_trampoline || self.is_native && self.name == 0)
    }

    /// The engine notes the instruction only when it must, so a call may still hold an earlier call's.
    pub(super) fn own_instruction(&self, address: u64, layout: &Layout) -> Option<u64> {
        let (offset, size) = (address.checked_sub(self.instructions)?, layout.instruction_bytes as u64);
        (offset.is_multiple_of(size) && offset / size < self.instruction_count.into()).then_some(address)
    }
}

impl<R: Memory> StackReader<R> {
    pub(super) fn functions(&mut self, addresses: &[u64]) -> Option<Vec<Function>> {
        let Layout { function_bytes, native_function_bytes, .. } = self.layout;
        let length = addresses.len() * function_bytes;
        self.copies.resize(self.copies.len().max(length), 0);
        let bytes = &mut self.copies[..length];
        if self.memory.read(addresses, bytes).is_ok() {
            return bytes.chunks(function_bytes).map(|own| Function::of(own, &self.layout)).collect();
        }
        // A native function is shorter, and may lie at the very end of what is mapped.
        let alone =
            |address| self.bytes(address, function_bytes).or_else(|| self.bytes(address, native_function_bytes));
        addresses.iter().map(|address| Function::of(&alone(*address)?, &self.layout)).collect()
    }

    pub(super) fn name(&self, function: &Function, instruction: Option<u64>) -> Option<Frame> {
        let mut frame = Frame::default();
        if function.name != 0 {
            let own = self.text(function.name, if function.is_native { IS_INTERNED } else { 0 })?;
            // A closure's name holds its namespace, and from PHP 8.4 its file and line.
            let own = if own.contains("{closure") { "{closure}" } else { identifier(&own)? };
            frame.function = match function.class {
                0 => own.to_owned(),
                class => {
                    let class =
                        self.text(word(&self.bytes(class.checked_add(self.layout.class_name as u64)?, 8)?, 0), 0)?;
                    format!("{}::{own}", identifier(&class)?)
                }
            };
        }
        if !function.is_native {
            let is_file = |file: &String| file.starts_with(closures::SCHEME) || !file.contains(char::is_control);
            let file = self.text(function.file, 0).filter(is_file)?;
            frame.file = cut(file.strip_prefix(&self.root).unwrap_or(&file), MAX_NAME_BYTES).to_owned();
            frame.line = match instruction {
                Some(at) => half_word(&self.bytes(at.checked_add(self.layout.instruction_line as u64)?, 4)?, 0),
                None => function.first_line,
            };
        }
        Some(frame)
    }

    fn text(&self, address: u64, flags: u32) -> Option<String> {
        let Layout { text_type, text_length, text_bytes, .. } = self.layout;
        let head = self.bytes(address, text_bytes)?;
        let (kind, length) = (half_word(&head, text_type), word(&head, text_length));
        (kind & (0xf | flags) == IS_TEXT | flags && (1..=MAX_TEXT_BYTES).contains(&length)).then_some(())?;
        let bytes = self.bytes(address.checked_add(text_bytes as u64)?, length as usize + 1)?;
        Some(String::from_utf8_lossy(bytes.strip_suffix(&[0])?).into_owned())
    }
}

/// With what an anonymous class or a property's hook adds.
fn identifier(text: &str) -> Option<&str> {
    let is_allowed =
        |own: char| own.is_ascii_alphanumeric() || !own.is_ascii() && !own.is_control() || "_\\@$:".contains(own);
    Some(name(text)).filter(|name| !name.is_empty() && name.chars().all(is_allowed))
}
