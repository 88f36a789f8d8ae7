//! When each release of the application ran.

use crate::format::{UnknownFields, numbered_fields};

const MAX_SPELLS: usize = 100;
/// Workers come and go. A release has gone and come back only if another ran for this long in its absence.
const ABSENCE_SECONDS: u64 = 60;

/// A time in which workers of one release were alive, in seconds since 1970.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spell {
    pub release: String,
    pub from: u64,
    pub to: u64,
    pub unknown: UnknownFields,
}
numbered_fields!(Spell { 0: release, 1: from, 2: to; unknown });

/// By their beginnings. In a rolling deploy two overlap; a rollback gives a release a second one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Releases {
    pub spells: Vec<Spell>,
    unknown: UnknownFields,
}
numbered_fields!(Releases { 0: spells; unknown });

impl Releases {
    /// A worker that started at `from` was still alive at `to`.
    pub fn note(&mut self, release: &str, from: u64, to: u64) -> Option<&mut Spell> {
        if release.is_empty() {
            return None;
        }
        let joined = self.spells.iter().rposition(|own| own.release == release && !self.is_apart(own, from, to));
        let mut spell = match joined {
            Some(at) => self.spells.remove(at),
            None => Spell { release: release.to_owned(), from, to, ..Spell::default() },
        };
        (spell.from, spell.to) = (spell.from.min(from), spell.to.max(to));
        self.spells.drain(..(self.spells.len() + 1).saturating_sub(MAX_SPELLS));
        let at = self.spells.partition_point(|own| own.from <= spell.from);
        self.spells.insert(at, spell);
        self.spells.get_mut(at)
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for Spell { release, from, to, unknown } in &other.spells {
            self.note(release, *from, *to).into_iter().for_each(|spell| spell.unknown.merge(unknown));
        }
        self.unknown.merge(&other.unknown);
    }

    pub(super) fn bring_back_to(&mut self, latest: u64) {
        self.spells
            .iter_mut()
            .for_each(|spell| (spell.from, spell.to) = (spell.from.min(latest), spell.to.min(latest)));
    }

    /// When the release last came into use.
    pub fn began(&self, release: &str) -> Option<u64> {
        self.spells.iter().rfind(|spell| spell.release == release).map(|spell| spell.from)
    }

    fn is_apart(&self, own: &Spell, from: u64, to: u64) -> bool {
        let (gap_from, gap_to) = (own.to.min(to), own.from.max(from));
        self.spells.iter().filter(|other| other.release != own.release).any(|other| {
            let came_and_went = gap_from < other.from && other.from < gap_to;
            came_and_went || other.to.min(gap_to).saturating_sub(other.from.max(gap_from)) >= ABSENCE_SECONDS
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Releases;

    fn changes(workers: &[(&str, u64, u64)]) -> String {
        let mut releases = Releases::default();
        for (release, from, to) in workers {
            releases.note(release, *from, *to);
        }
        releases.spells.iter().map(|spell| format!("{}@{} ", spell.release, spell.from)).collect()
    }

    #[test]
    fn a_change_is_marked_once_however_its_workers_come_and_go() {
        for (what, workers, marks) in [
            ("restarts", &[("a", 0, 50), ("a", 9000, 9050)][..], "a@0 "),
            ("a rolling deploy", &[("a", 0, 110), ("b", 100, 120), ("a", 115, 130), ("b", 135, 900)], "a@0 b@100 "),
            ("a straggler", &[("a", 0, 90), ("b", 100, 5000), ("a", 10, 5000)], "a@0 b@100 "),
            ("a rollback", &[("a", 0, 110), ("b", 100, 400), ("a", 405, 900)], "a@0 b@100 a@405 "),
            ("a quick one", &[("a", 0, 90), ("b", 100, 100), ("a", 110, 120)], "a@0 b@100 a@110 "),
            ("no release", &[("", 0, 90)], ""),
        ] {
            assert_eq!(changes(workers), marks, "{what}");
        }
    }
}
