use super::{Row, add_each};
use crate::format::{UnknownFields, numbered_fields};
use crate::model::attempt::Series;

/// About 90 series.
const MAX_RETIRED_BYTES: usize = 8 * 1024;

/// The rows under one key of a total or a step, in order of arrival.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shard {
    pub places: Vec<Place>,
    /// How many series have ever been given a place here.
    pub arrivals: u64,
    /// Oldest first. Only totals have any.
    pub retired: Vec<Retired>,
    pub unknown: UnknownFields,
}
numbered_fields!(Shard { 0: places, 1: arrivals, 2: retired; unknown });

/// One series' row in a shard.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub series: Series,
    pub row: Row,
    /// Counted from 1, so that a scrape can tell which series it has not shown yet. 0 is never new.
    pub arrival: u64,
    /// When it was last added to, in seconds since 1970 by the store's clock. Only totals know.
    pub used_at: u64,
    pub unknown: UnknownFields,
}
numbered_fields!(Place { 0: series, 1: row, 2: arrival, 3: used_at; unknown });

/// The counts of a series that gave up its place, so that no sum over a class or a queue falls. A name that has been
/// forgotten too is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Retired {
    pub series: Series,
    pub counts: [u64; 6],
    pub unknown: UnknownFields,
}
numbered_fields!(Retired { 0: series, 1: counts; unknown });

impl Shard {
    pub fn into_rows(self) -> impl Iterator<Item = (Series, Row)> {
        self.places.into_iter().map(|place| (place.series, place.row))
    }

    pub(crate) fn has(&self, series: &Series) -> bool {
        self.places.iter().any(|place| place.series == *series)
    }

    /// Its place, which is made if it has none.
    pub(crate) fn place(&mut self, series: &Series) -> &mut Place {
        match self.places.iter().position(|place| place.series == *series) {
            Some(at) => &mut self.places[at],
            None => self.admit(series.clone()),
        }
    }

    fn admit(&mut self, series: Series) -> &mut Place {
        self.arrivals = self.arrivals.saturating_add(1);
        self.places.push(Place { series, arrival: self.arrivals, ..Place::default() });
        self.places.last_mut().expect("just added")
    }

    /// Past their cap, the retired lose their names: the queue before the class, and last of all a queue that is
    /// still in use.
    pub(crate) fn retire(&mut self, series: Series, counts: [u64; 6]) {
        self.add_retired(series, counts);
        while minicbor::to_vec(&self.retired).map_or(0, |bytes| bytes.len()) > MAX_RETIRED_BYTES {
            let rank = |Retired { series, .. }: &Retired| match () {
                () if series.queue.is_empty() => 2 + u8::from(series.class.is_empty()),
                () => self.places.iter().any(|place| place.series.queue == series.queue).into(),
            };
            let least = (0..self.retired.len()).min_by_key(|at| rank(&self.retired[*at])).expect("it is not empty");
            let Retired { series, counts, .. } = self.retired.remove(least);
            self.add_retired(Series::new("", "", if series.queue.is_empty() { "" } else { &series.class }), counts);
        }
    }

    fn add_retired(&mut self, series: Series, counts: [u64; 6]) {
        match self.retired.iter_mut().find(|retired| retired.series == series) {
            Some(retired) => add_each(&mut retired.counts, &counts),
            None => self.retired.push(Retired { series, counts, ..Retired::default() }),
        }
    }
}
