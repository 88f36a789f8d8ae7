//! Memory that is laid out like an engine's, for the stack reader to read.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use queen_monitor_core::record::sampler::{Layout, Memory, StackReader};

const START: u64 = 0x1000;
const BYTES: usize = 0x4_0000;
const LAYOUT: Layout = Layout {
    innermost: START,
    call_instruction: 0,
    call_function: 8,
    call_caller: 16,
    function_flags: 4,
    function_name: 8,
    function_class: 16,
    function_file: 24,
    function_first_line: 32,
    function_instruction_count: 36,
    function_instructions: 40,
    function_bytes: 48,
    native_function_bytes: 24,
    instruction_bytes: 8,
    instruction_line: 0,
    class_name: 0,
    text_type: 4,
    text_length: 8,
    text_bytes: 16,
};

/// Clones share the memory.
#[derive(Clone)]
pub(crate) struct Engine(pub(crate) Rc<RefCell<Vec<u8>>>);

impl Memory for Engine {
    fn read(&self, addresses: &[u64], into: &mut [u8]) -> io::Result<()> {
        let (memory, length) = (self.0.borrow(), into.len() / addresses.len().max(1));
        for (address, into) in addresses.iter().zip(into.chunks_mut(length.max(1))) {
            let at = address.checked_sub(START).filter(|at| at.saturating_add(length as u64) <= BYTES as u64);
            let held = memory.get(at.ok_or(io::ErrorKind::InvalidInput)? as usize..).unwrap_or_default();
            into.fill(0);
            into.iter_mut().zip(held).for_each(|(into, byte)| *into = *byte);
        }
        Ok(())
    }
}

impl Engine {
    /// With only the main script running.
    pub(crate) fn new() -> Self {
        let engine = Self(Rc::new(vec![0; 8].into()));
        engine.enter(&[]);
        engine
    }

    pub(crate) fn reader(&self) -> StackReader<Self> {
        StackReader::new(self.clone(), LAYOUT, "/srv/shop").unwrap()
    }

    /// Puts these calls on top of the main script, outermost first: `file:line function`, or a native function's name.
    pub(crate) fn enter(&self, calls: &[&str]) {
        let mut caller = self.0.borrow().get(8..).filter(|rest| !rest.is_empty()).map_or(0, |_| START + 8);
        if caller == 0 {
            caller = self.put(&[0, 0, 0]);
            let (function, instruction) = self.function("artisan:1 ");
            self.write(caller, &[instruction, function]);
        }
        for call in calls {
            let (function, instruction) = self.function(call);
            caller = self.put(&[instruction, function, caller]);
        }
        self.write(START, &[caller]);
    }

    /// Makes the innermost call one of whatever lies at `address`.
    pub(crate) fn call(&self, address: u64) {
        self.write(START, &[self.put(&[0, address, START + 8])]);
    }

    pub(crate) fn text(&self, text: &str, flags: u64) -> u64 {
        let address = self.put(&[1 | (6 | flags) << 32, text.len() as u64]);
        let mut memory = self.0.borrow_mut();
        memory.extend(text.bytes().chain([0]));
        let length = memory.len().next_multiple_of(8);
        memory.resize(length, 0);
        address
    }

    pub(crate) fn put(&self, words: &[u64]) -> u64 {
        let mut memory = self.0.borrow_mut();
        let address = START + memory.len() as u64;
        memory.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        address
    }

    fn write(&self, address: u64, words: &[u64]) {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.0.borrow_mut()[(address - START) as usize..][..bytes.len()].copy_from_slice(&bytes);
    }

    /// With its one instruction.
    fn function(&self, call: &str) -> (u64, u64) {
        let (place, name) = call.split_once(' ').unwrap_or(("", call));
        let (class, name) = name.split_once("::").unwrap_or(("", name));
        let class = if class.is_empty() { 0 } else { self.put(&[self.text(class, 0)]) };
        let name = if name.is_empty() { 0 } else { self.text(name, 64) };
        let Some((file, line)) = place.split_once(':') else { return (self.put(&[1, name, class]), 0) };
        let (file, instruction) = (self.text(&format!("/srv/shop/{file}"), 0), self.put(&[line.parse().unwrap()]));
        (self.put(&[2, name, class, file, 1 | 1 << 32, instruction]), instruction)
    }
}
