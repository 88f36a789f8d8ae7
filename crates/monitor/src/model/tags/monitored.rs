//! Recognises a monitored tag among a job's own, in whichever form the job carries it.

use std::collections::HashMap;

use super::{ALIAS, TagKeys, is_alias};

#[derive(Default)]
pub struct Monitored {
    /// As they are shown, which is also how their jobs are recorded.
    names: Vec<String>,
    /// By the place of the name.
    forms: HashMap<String, usize>,
    keys: TagKeys,
}

impl Monitored {
    pub fn new(list: &[String], keys: &TagKeys) -> Self {
        let names: Vec<_> = list.iter().map(|tag| keys.hidden(tag).into_owned()).collect();
        let encrypted =
            |(at, name): (usize, &String)| keys.encrypted_forms(name).into_iter().map(move |form| (form, at));
        let forms = names.iter().enumerate().flat_map(encrypted).chain(names.iter().cloned().zip(0..)).collect();
        Self { names, forms, keys: keys.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Takes those that are monitored out of `tags`, and gives their names.
    pub fn take_from(&self, tags: &mut Vec<String>) -> Vec<String> {
        let mut found = Vec::new();
        tags.retain(|tag| {
            let name = self.name_of(tag);
            found.extend(name.filter(|name| !found.contains(*name)).cloned());
            name.is_none()
        });
        found
    }

    pub fn name_of(&self, tag: &str) -> Option<&String> {
        let tag = if is_alias(tag) { &tag[ALIAS.len()..] } else { tag };
        self.forms.get(self.keys.hidden(tag).as_ref()).map(|at| &self.names[*at])
    }
}
