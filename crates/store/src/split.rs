use crate::{Commit, Entry, Page, Result, Store, TAGS_PREFIX, Write};

/// Keeps tags on one broker and everything else on another.
///
/// A commit is atomic within each. Tags go first: their records have fixed keys, so sending them again when the
/// counts fail changes nothing.
pub(crate) struct SplitStore<S> {
    pub(crate) counts: S,
    pub(crate) tags: S,
}

fn split<T: Clone>(items: &[T], key: fn(&T) -> &str) -> (Vec<T>, Vec<T>) {
    items.iter().cloned().partition(|item| key(item).starts_with(TAGS_PREFIX))
}

impl<S: Store> Store for SplitStore<S> {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        let (tags, counts) = split(keys, |key| key);
        Ok([self.tags.get(&tags)?, self.counts.get(&counts)?].concat())
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        let store = if prefix.starts_with(TAGS_PREFIX) { &mut self.tags } else { &mut self.counts };
        store.scan(prefix, after, limit)
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        let (tag_writes, count_writes) = split(writes, |write| &write.key);
        let (tag_reads, count_reads) = split(reads, |key| key);
        let Commit::Applied { versions: tag_versions, read: tags_read } = self.tags.commit(&tag_writes, &tag_reads)?
        else {
            return Ok(Commit::Conflict);
        };
        let Commit::Applied { versions, read } = self.counts.commit(&count_writes, &count_reads)? else {
            return Ok(Commit::Conflict);
        };
        let (mut tag_versions, mut versions) = (tag_versions.into_iter(), versions.into_iter());
        let versions = writes
            .iter()
            .filter_map(|write| if write.key.starts_with(TAGS_PREFIX) { tag_versions.next() } else { versions.next() })
            .collect();
        Ok(Commit::Applied { versions, read: [tags_read, read].concat() })
    }

    fn use_address(&mut self, turn: u64) {
        self.counts.use_address(turn);
        self.tags.use_address(turn);
    }
}
