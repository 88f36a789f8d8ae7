//! A flame graph as boxes. It is laid out here so that the page needs no script, and every view has an address.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::share;
use crate::model::profile::{Stacks, Weight, fold_framework};
use crate::model::stack::Frame;
use crate::model::text::stable_hash;
use crate::read::filled;
use crate::store::counts;

/// Of the graph's width. A narrower box could not be seen, and shows once its parent is zoomed into.
const LEAST_WIDTH: f64 = 0.002;
const MAX_BOXES: usize = 2000;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "FlameView"))]
#[serde(default)]
pub struct View {
    /// The framework's inner frames are shown too.
    unfolded: bool,
    /// The id of the box that fills the width.
    zoom: Option<String>,
    /// Boxes whose function or place holds this are marked, whatever the case.
    find: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Flame {
    /// Callers before what they call.
    boxes: Vec<FlameBox>,
    is_zoomed: bool,
    /// The share of all samples in which the search found something, folded frames included.
    found_share: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct FlameBox {
    /// The same for one path of calls in every window.
    id: String,
    function: String,
    file: Option<String>,
    is_own: bool,
    is_found: bool,
    depth: usize,
    /// Of the graph's width, from 0 to 1.
    left: f64,
    width: f64,
    /// Of all samples.
    share: f64,
    samples: u64,
}

struct Node<'a> {
    id: String,
    frame: &'a Frame,
    weight: Weight,
    children: BTreeMap<&'a str, usize>,
    parent: usize,
    /// One box stands for every line of its function.
    is_found: bool,
}

impl Flame {
    pub(super) fn of(stacks: &Stacks, view: &View) -> Self {
        let wanted = view.find.as_deref().map(|text| text.trim().to_lowercase()).filter(|text| !text.is_empty());
        let is_found = |frame: &Frame| {
            let holds =
                |wanted| [&frame.function, &frame.place()].iter().any(|text| text.to_lowercase().contains(wanted));
            wanted.as_ref().is_some_and(holds)
        };
        let (all, mark) = (Frame::named("all"), Frame::named(Stacks::FRAMEWORK));
        let nodes = tree(stacks, &all, (!view.unfolded).then_some(&mark), is_found);
        let zoomed = nodes.iter().position(|node| Some(&node.id) == view.zoom.as_ref()).unwrap_or(0);
        let (total_us, shown_us) = (nodes[0].weight.time_us, nodes[zoomed].weight.time_us.max(1) as f64);

        let boxes = placed(&nodes, zoomed).into_iter().map(|(at, depth, left_us)| {
            let Node { id, frame, weight, is_found, .. } = &nodes[at];
            FlameBox {
                id: id.clone(),
                function: frame.label().to_owned(),
                file: filled(&frame.file),
                is_own: frame.is_own(),
                is_found: *is_found,
                depth,
                left: left_us as f64 / shown_us,
                width: (weight.time_us as f64 / shown_us).min(1.0),
                share: share(weight.time_us, total_us),
                samples: weight.samples,
            }
        });
        let found = stacks.iter().filter(|(stack, _)| stack.iter().any(|frame| is_found(frame)));
        let found_share = share(counts::sum(found.map(|(_, weight)| weight.time_us)), total_us);
        Self { boxes: boxes.collect(), is_zoomed: zoomed != 0, found_share: wanted.map(|_| found_share) }
    }
}

/// The first node is the root. With a `mark`, the framework is folded.
fn tree<'a>(
    stacks: &'a Stacks,
    all: &'a Frame,
    mark: Option<&'a Frame>,
    is_found: impl Fn(&Frame) -> bool,
) -> Vec<Node<'a>> {
    let node = |id, frame, parent| Node {
        id,
        frame,
        weight: Weight::default(),
        children: BTreeMap::new(),
        parent,
        is_found: false,
    };
    let mut nodes = vec![node(String::new(), all, 0)];
    for (mut stack, weight) in stacks.iter() {
        if let Some(mark) = mark {
            stack = fold_framework(&stack, mark);
            stack.drain(..usize::from(stack.first() == Some(&mark) && stack.get(1).is_some_and(|own| own.is_own())));
        }
        let mut at = 0;
        nodes[0].weight += weight;
        for frame in stack {
            let (parent, next) = (at, nodes.len());
            at = *nodes[parent].children.entry(frame.label()).or_insert(next);
            if at == next {
                nodes.push(node(format!("{:016x}", stable_hash(&[&nodes[parent].id, frame.label()])), frame, parent));
            }
            nodes[at].weight += weight;
            nodes[at].is_found |= is_found(frame);
        }
    }
    nodes
}

/// The zoomed node's callers, then it and all below it, row by row: each with its depth and the time to its left.
fn placed(nodes: &[Node], zoomed: usize) -> Vec<(usize, usize, u64)> {
    let path: Vec<_> = std::iter::successors(Some(zoomed), |at| (*at != 0).then(|| nodes[*at].parent)).collect();
    let mut placed: Vec<_> = path.into_iter().rev().enumerate().map(|(depth, at)| (at, depth, 0)).collect();
    let (mut next, least_us) = (placed.len() - 1, nodes[zoomed].weight.time_us as f64 * LEAST_WIDTH);
    while let Some(&(at, depth, mut left_us)) = placed.get(next).filter(|_| placed.len() < MAX_BOXES) {
        for child in nodes[at].children.values() {
            let time_us = nodes[*child].weight.time_us;
            placed.extend((time_us as f64 >= least_us).then_some((*child, depth + 1, left_us)));
            counts::add(&mut left_us, time_us);
        }
        next += 1;
    }
    placed
}
