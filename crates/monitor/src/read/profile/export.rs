//! A profile for other tools.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use prost::Message;
use serde::{Deserialize, Serialize};

use crate::model::profile::Stacks;
use crate::store::counts;

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ExportFormat"))]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// A line for each stack, as speedscope and the flame graph scripts read them.
    Folded,
    Pprof,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ProfileExport"))]
pub struct Export {
    samples: u64,
    base64: String,
}

impl Export {
    pub fn of(stacks: &Stacks, format: Format) -> Self {
        let bytes = match format {
            Format::Folded => folded(stacks).into_bytes(),
            Format::Pprof => pprof(stacks),
        };
        Self { samples: stacks.total().samples, base64: BASE64_STANDARD.encode(bytes) }
    }
}

fn folded(stacks: &Stacks) -> String {
    let mut lines = BTreeMap::<String, u64>::new();
    for (stack, weight) in stacks.iter() {
        let names: Vec<_> =
            stack.iter().map(|frame| frame.label().replace(|own| own == ';' || char::is_control(own), "_")).collect();
        counts::add(lines.entry(names.join(";")).or_default(), weight.samples);
    }
    lines.into_iter().map(|(stack, samples)| format!("{stack} {samples}\n")).collect()
}

fn pprof(stacks: &Stacks) -> Vec<u8> {
    let (mut texts, mut functions, mut locations) = (Numbering::default(), Numbering::default(), Numbering::default());
    texts.of("");
    let types = [["samples", "count"], ["wall", "microseconds"]];
    let types = types.map(|[kind, unit]| ValueType { kind: texts.of(kind), unit: texts.of(unit) }).to_vec();
    let samples = stacks.iter().map(|(stack, weight)| Sample {
        // Ids begin at 1.
        locations: stack.into_iter().rev().map(|frame| 1 + locations.of(frame)).collect(),
        values: vec![weight.samples, weight.time_us],
    });
    let samples = samples.collect();
    let locations = locations.all.into_iter().zip(1..).map(|(frame, id)| Location {
        id,
        lines: vec![Line { function: 1 + functions.of((frame.label(), &frame.file)), line: frame.line.into() }],
    });
    let locations = locations.collect();
    let functions = functions.all.into_iter().zip(1..);
    let functions =
        functions.map(|((name, file), id)| Function { id, name: texts.of(name), file: texts.of(file) }).collect();
    let texts = texts.all.into_iter().map(str::to_owned).collect();

    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    let written = packer.write_all(&Pprof { types, samples, locations, functions, texts }.encode_to_vec());
    written.and_then(|()| packer.finish()).expect("it writes to memory")
}

/// Gives each distinct item its position, from 0.
struct Numbering<T> {
    all: Vec<T>,
    positions: HashMap<T, u64>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { all: Vec::new(), positions: HashMap::new() }
    }
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    fn of(&mut self, item: T) -> u64 {
        *self.positions.entry(item).or_insert_with(|| {
            self.all.push(item);
            self.all.len() as u64 - 1
        })
    }
}

// The fields of pprof's format that are needed here. A name, a kind or a unit is a position in `texts`.

#[derive(Message)]
struct Pprof {
    #[prost(message, repeated, tag = "1")]
    types: Vec<ValueType>,
    #[prost(message, repeated, tag = "2")]
    samples: Vec<Sample>,
    #[prost(message, repeated, tag = "4")]
    locations: Vec<Location>,
    #[prost(message, repeated, tag = "5")]
    functions: Vec<Function>,
    #[prost(string, repeated, tag = "6")]
    texts: Vec<String>,
}

#[derive(Clone, Message)]
struct ValueType {
    #[prost(uint64, tag = "1")]
    kind: u64,
    #[prost(uint64, tag = "2")]
    unit: u64,
}

#[derive(Message)]
struct Sample {
    /// Innermost first.
    #[prost(uint64, repeated, tag = "1")]
    locations: Vec<u64>,
    #[prost(uint64, repeated, tag = "2")]
    values: Vec<u64>,
}

#[derive(Message)]
struct Location {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(message, repeated, tag = "4")]
    lines: Vec<Line>,
}

#[derive(Message)]
struct Line {
    #[prost(uint64, tag = "1")]
    function: u64,
    #[prost(uint64, tag = "2")]
    line: u64,
}

#[derive(Message)]
struct Function {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(uint64, tag = "2")]
    name: u64,
    #[prost(uint64, tag = "4")]
    file: u64,
}
