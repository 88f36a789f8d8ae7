use serde::{Deserialize, Serialize};

use super::{Histogram, Row};
use crate::model::attempt::Series;
use crate::store::packed;

const MAX_ROW_BYTES: usize = 2 * Histogram::MAX_PACKED_BYTES + 7 * 6;

/// The rows under one key of a total or a step, in order of arrival. A series never leaves or moves.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub rows: Vec<(Series, Row)>,
}

impl Shard {
    /// A new series is let in only if the shard would still fit one value with every row at its largest.
    /// Otherwise it is counted under `(other)`, for which room is always kept.
    pub fn add(&mut self, series: &Series, row: &Row) {
        if let Some((_, own)) = self.rows.iter_mut().find(|(own, _)| own == series) {
            return own.merge(row);
        }
        let other = Series::other();
        let largest = |own: &Series| packed::size(own) + MAX_ROW_BYTES;
        let needed: usize = self.rows.iter().map(|(own, _)| own).chain([series, &other]).map(largest).sum();
        if series.is_other() || needed <= packed::VALUE_BUDGET {
            self.rows.push((series.clone(), row.clone()));
        } else {
            self.add(&other, row);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_shard_of_the_largest_rows_fits_one_value_and_loses_nothing() {
        let mut row = Row { counts: [1 << 20; 6], peak_memory: 1 << 36, ..Row::default() };
        (0..2800).for_each(|step| row.runtime.add(1.01_f64.powi(step) as u64));
        (0..14).for_each(|_| row.runtime.merge(&row.runtime.clone()));
        row.wait = row.runtime.clone();

        for name_bytes in [5, 255] {
            let mut shard = Shard::default();
            (0..100).for_each(|class| shard.add(&Series::new("c", "q", &format!("{class:0name_bytes$}")), &row));

            assert!(packed::to_value(&shard).len() <= queen_monitor_store::MAX_VALUE_BYTES);
            assert!(shard.rows.last().unwrap().0.is_other());
            assert_eq!(shard.rows.iter().map(|(_, row)| row.attempts()).sum::<u64>(), 100 * row.attempts());
        }
    }

    #[test]
    fn a_thousand_ordinary_series_all_find_room() {
        let mut shards: Vec<Shard> = (0..crate::store::keys::SERIES_SHARDS).map(|_| Shard::default()).collect();
        for n in 0..1000 {
            let series =
                Series::new("redis", &format!("queue-{}", n % 5), &format!(r"App\Jobs\Billing\SendInvoice{}", n / 5));
            shards[crate::store::keys::shard_of(&series) as usize].add(&series, &Row::default());
        }
        assert!(shards.iter().flat_map(|shard| &shard.rows).all(|(series, _)| !series.is_other()));
    }
}
