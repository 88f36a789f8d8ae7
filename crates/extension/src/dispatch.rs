//! The stamp and the tags of a dispatch. Nothing here calls PHP: a key that only PHP can work out is handed back with its model.

mod classes;
mod key;
mod stamp;
mod walk;

use std::borrow::Cow;
use std::collections::BTreeSet;

use ext_php_rs::boxed::ZBox;
use ext_php_rs::prelude::*;
use ext_php_rs::types::{ZendHashTable, ZendStr, Zval};
use queen_monitor_core::model::tags::{MAX_PER_JOB, TagKeys, clean, is_plain};

pub(crate) use self::classes::forget_classes;
use self::walk::Found;
use crate::boundary::guarded;
use crate::engine::zend;

pub(crate) fn register(module: ModuleBuilder) -> ModuleBuilder {
    module
        .function(wrap_function!(queen_monitor_stamp))
        .function(wrap_function!(queen_monitor_find_tags))
        .function(wrap_function!(queen_monitor_clean_tags))
        .function(wrap_function!(queen_monitor_tags_are_plain))
        .function(wrap_function!(queen_monitor_hide_tags))
}

#[php_function]
fn queen_monitor_stamp(payload: &ZendHashTable, kinds: &ZendHashTable) -> ZBox<ZendHashTable> {
    stamp::members(payload, kinds)
}

#[php_function]
fn queen_monitor_find_tags(carrier: &Zval) -> ZBox<ZendHashTable> {
    tags_or_models(guarded(|| walk::find(carrier)))
}

fn tags_or_models(found: walk::Findings) -> ZBox<ZendHashTable> {
    list(found.into_iter().map(|found| match found {
        Found::Tag { tag, .. } => string(tag),
        Found::Model(model) => model.shallow_clone(),
    }))
}

#[php_function]
fn queen_monitor_clean_tags(tags: &ZendHashTable, kept: &ZendHashTable) -> ZBox<ZendHashTable> {
    let (kept, added) = guarded(|| merge(tags, kept));
    list(kept.into_iter().map(Zval::shallow_clone).chain(added.into_iter().map(|tag| string(ZendStr::new(tag, false)))))
}

#[php_function]
fn queen_monitor_tags_are_plain(tags: &ZendHashTable) -> bool {
    guarded(|| zend::values(tags).all(|tag| zend::bytes(tag).is_some_and(is_plain)))
}

#[php_function]
fn queen_monitor_hide_tags(tags: &ZendHashTable, is_encrypted: bool, keys: &ZendHashTable) -> Vec<String> {
    let texts = |list| -> Vec<String> {
        zend::values(list).filter_map(zend::bytes).map(|text| String::from_utf8_lossy(text).into_owned()).collect()
    };
    guarded(|| TagKeys::from(texts(keys)).of_job(&texts(tags), is_encrypted))
}

/// Another package's entries stay as they are, even those that we would refuse: it may depend on them.
fn merge<'a>(tags: &ZendHashTable, theirs: &'a ZendHashTable) -> (Vec<&'a Zval>, Vec<String>) {
    let mut seen = BTreeSet::new();
    let kept: Vec<_> = zend::values(theirs).filter(|tag| text(tag).is_none_or(|text| seen.insert(text))).collect();
    let added = zend::values(tags)
        .filter_map(|tag| clean(&text(tag)?).ok().map(str::to_owned))
        .filter(|tag| seen.insert(tag.clone().into_bytes().into()))
        .take(MAX_PER_JOB.saturating_sub(kept.len()))
        .collect();
    (kept, added)
}

fn text(value: &Zval) -> Option<Cow<'_, [u8]>> {
    zend::bytes(value).map(Cow::Borrowed).or_else(|| Some(value.long()?.to_string().into_bytes().into()))
}

fn string(text: ZBox<ZendStr>) -> Zval {
    let mut value = Zval::new();
    value.set_zend_string(text);
    value
}

fn list(values: impl Iterator<Item = Zval>) -> ZBox<ZendHashTable> {
    let mut list = ZendHashTable::new();
    for value in values {
        // It fails only in converting to a zval, which this is already.
        let _ = list.push(value);
    }
    list
}
