//! Recognises a monitored tag among a job's own, in whichever form the job carries it.

use std::collections::HashMap;

use super::spelling::{folded_name, parts, spoken};
use super::{ALIAS, TagKeys, is_alias, without_namespace};

#[derive(Default)]
pub struct Monitored {
    /// As they are shown, which is also how their jobs are recorded.
    names: Vec<String>,
    /// By the place of the name.
    forms: HashMap<String, usize>,
    /// Other ways to read them: by key, what stands before it, folded, and the place of the name.
    spellings: HashMap<String, Vec<(String, usize)>>,
    keys: TagKeys,
}

impl Monitored {
    pub fn new(list: &[String], keys: &TagKeys) -> Self {
        let names: Vec<_> = list.iter().map(|tag| keys.hidden(tag).into_owned()).collect();
        let encrypted =
            |(at, name): (usize, &String)| keys.encrypted_forms(name).into_iter().map(move |form| (form, at));
        let forms = names.iter().enumerate().flat_map(encrypted).chain(names.iter().cloned().zip(0..)).collect();
        let mut spellings = HashMap::<_, Vec<_>>::new();
        for (at, name) in names.iter().enumerate() {
            for reading in [Some(name.clone()), spoken(name)].into_iter().flatten() {
                let (is_short, encrypted) = (without_namespace(&reading) == reading, keys.encrypted_forms(&reading));
                let encrypted = encrypted.iter().map(|form| if is_short { without_namespace(form) } else { form });
                for (before, key) in encrypted.chain([reading.as_str()]).map(parts) {
                    spellings.entry(key.to_owned()).or_default().push((folded_name(before), at));
                }
            }
        }
        Self { names, forms, spellings, keys: keys.clone() }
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
            let places = self.places_of(tag);
            for name in places.iter().map(|at| &self.names[*at]) {
                found.extend((!found.contains(name)).then(|| name.clone()));
            }
            places.is_empty()
        });
        found
    }

    /// The one that is this very tag.
    pub fn name_of(&self, tag: &str) -> Option<&String> {
        self.forms.get(self.keys.hidden(without_alias(tag)).as_ref()).map(|at| &self.names[*at])
    }

    /// Of two that differ only in the case of their names, the exact one wins.
    fn places_of(&self, tag: &str) -> Vec<usize> {
        let tag = self.keys.hidden(without_alias(tag));
        let (name, key) = parts(&tag);
        let Some(spellings) = self.spellings.get(key) else { return Vec::new() };
        let (whole, short) = (folded_name(name), folded_name(parts(without_namespace(&tag)).0));
        let exact = self.forms.get(tag.as_ref()).map(|at| &self.names[*at]);
        let fits = |(own, at): &&(String, usize)| {
            let is_twin = |exact: &String| *exact != self.names[*at] && exact.eq_ignore_ascii_case(&self.names[*at]);
            (*own == whole || *own == short) && !exact.is_some_and(is_twin)
        };
        let alike = spellings.iter().filter(fits).map(|(_, at)| *at);
        alike.chain(self.forms.get(tag.as_ref()).copied()).collect()
    }
}

fn without_alias(tag: &str) -> &str {
    if is_alias(tag) { &tag[ALIAS.len()..] } else { tag }
}
