//! Finds the models that a job carries, in a time that does not depend on how many it carries.

use ext_php_rs::boxed::ZBox;
use ext_php_rs::types::{ZendStr, Zval};
use queen_monitor_core::model::tags::{MAX_BYTES, MAX_PER_JOB, clean, is_plain};
use smallvec::SmallVec;

use super::classes::{Kind, with_kind};
use super::key::Key;
use crate::engine::zend::{self, Object, Values};

/// Lists within lists. It also ends the walk of an array that contains itself.
const MAX_DEPTH: usize = 3;
const MAX_ITEMS_PER_DEPTH: usize = 1000;
/// More than a job has room for, because a model that is handed back may turn out to be a repeat or to have no key.
const MAX_FOUND: usize = 3 * MAX_PER_JOB;

pub(super) enum Found<'a> {
    Tag {
        tag: ZBox<ZendStr>,
        /// It is sure to hold no secret.
        is_plain: bool,
    },
    /// PHP must ask it for its key.
    Model(&'a Zval),
}

/// Most jobs carry few models, and a dispatch is too rare to find the allocator in the processor's cache.
pub(super) type Findings<'a> = SmallVec<[Found<'a>; 4]>;

/// The carrier is a model, a collection, an array, or any other object, whose properties are then looked at.
pub(super) fn find(carrier: &Zval) -> Findings<'_> {
    let carrier = carrier.dereference();
    let holder = Object::of(carrier).filter(|object| with_kind(object.class, |kind| matches!(kind, Kind::Other)));
    let mut walk = Walk { found: Findings::new(), tags: 0, lists: Vec::new() };
    match holder {
        Some(holder) => holder.properties().for_each(|value| walk.visit(value)),
        None => walk.visit(carrier),
    }
    for _ in 0..MAX_DEPTH {
        if !walk.lists.is_empty() {
            walk.visit_lists();
        }
    }
    walk.found
}

struct Walk<'a> {
    found: Findings<'a>,
    tags: usize,
    /// Met and not yet entered.
    lists: Vec<Values<'a>>,
}

impl<'a> Walk<'a> {
    fn is_full(&self) -> bool {
        self.tags >= MAX_PER_JOB || self.found.len() >= MAX_FOUND
    }

    /// One item of each list in turn, so that a long list cannot crowd out a short one.
    fn visit_lists(&mut self) {
        let mut lists = std::mem::take(&mut self.lists);
        let mut items_left = MAX_ITEMS_PER_DEPTH;
        while !lists.is_empty() {
            lists.retain_mut(|list| {
                let Some(item) = list.next().filter(|_| items_left > 0 && !self.is_full()) else { return false };
                items_left -= 1;
                self.visit(item);
                true
            });
        }
    }

    #[inline]
    fn visit(&mut self, value: &'a Zval) {
        match Object::of(value) {
            Some(object) => self.visit_object(object, value),
            None => self.note_list(value),
        }
    }

    fn visit_object(&mut self, object: Object<'a>, value: &'a Zval) {
        if self.is_full() || object.is_lazy() {
            return;
        }
        let (key, items) = with_kind(object.class, |kind| match kind {
            Kind::Model(reader) => (Some(reader.as_mut().and_then(|reader| reader.read(object))), None),
            Kind::Collection { items } => (None, object.get(*items)),
            Kind::Other => (None, None),
        });
        match key {
            Some(Some(key)) => self.add_tag(object, key),
            Some(None) => self.hand_back(object, value),
            None => items.into_iter().for_each(|items| self.note_list(items)),
        }
    }

    fn note_list(&mut self, value: &'a Zval) {
        if let Some(list) = zend::filled_array(value) {
            self.lists.push(zend::values(list));
        }
    }

    fn add_tag(&mut self, model: Object, key: Key) {
        let mut text = SmallVec::<[u8; MAX_BYTES]>::from_slice(zend::name(model.class));
        text.push(b':');
        match key {
            Key::Number(number) => text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
            Key::Text(b"") => return,
            Key::Text(key) => text.extend_from_slice(key),
        }
        // What is plain is clean too, unless it ends as a hidden tag does.
        let is_plain = text.len() <= MAX_BYTES && !text.ends_with(b"]") && is_plain(&text);
        let Ok(tag) = (if is_plain { Ok(&text[..]) } else { clean(&text).map(str::as_bytes) }) else { return };
        if !self.found.iter().any(|found| matches!(found, Found::Tag { tag: own, .. } if own.as_bytes() == tag)) {
            self.found.push(Found::Tag { tag: ZendStr::new(tag, false), is_plain });
            self.tags += 1;
        }
    }

    fn hand_back(&mut self, model: Object, value: &'a Zval) {
        if !self.found.iter().any(|found| matches!(found, Found::Model(own) if model.is(own))) {
            self.found.push(Found::Model(value));
        }
    }
}
