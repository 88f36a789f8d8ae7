//! A queue, the queues that its workers serve first, and all who serve those: what a forecast is made from.

use std::collections::{BTreeMap, BTreeSet};
use std::ptr;

use super::flow::Flow;
use super::{Query, Usual};
use crate::inspect::backlog::forecast::{Forecast, Load, Pool};
use crate::inspect::queued::Part;
use crate::judge::facts::{Crew, Queue};
use crate::judge::workers::is_available;
use crate::judge::{Facts, Figures};
use crate::model::stop::StopReason;
use crate::model::words::line;
use crate::read::jobs::Class;
use crate::store::pace::{Pace, Tally};

/// What a worker spends between two jobs, until that has been measured.
const USUAL_GAP_SECONDS: f64 = 0.003;
/// Of the pending jobs, the share whose class must have run before.
const KNOWN_SHARE: f64 = 0.8;
/// The rest of a shorter job makes no estimate much too short.
const OCCUPIED_SECONDS: u64 = 5;

pub(super) struct System<'a> {
    facts: &'a Facts,
    figures: &'a Figures,
    /// The queue in question first.
    queues: Vec<(&'a Queue, Crew<'a>)>,
    pools: Vec<Pool>,
    /// A queue ahead that could not be measured.
    unmeasured: Option<&'a str>,
}

impl<'a> System<'a> {
    /// `None` while its workers cannot be seen.
    pub(super) fn around(queue: &'a Queue, facts: &'a Facts) -> Option<Self> {
        let figures = facts.workers_of(queue).and(facts.current_figures())?;
        let queues = vec![(queue, Crew::of(queue, figures))];
        let mut system = Self { facts, figures, queues, pools: Vec::new(), unmeasured: None };
        let (mut pools, mut next) = (BTreeSet::new(), 0);
        while let Some((own, crew)) = system.queues.get(next) {
            let (own, own_pools) = (*own, crew.pools());
            for (connection, names) in own_pools {
                pools.insert((connection, names));
                for name in names.iter().take_while(|name| !own.is_named(connection, name)) {
                    system.include(connection, name);
                }
            }
            next += 1;
        }
        let mut sizes = BTreeMap::<_, f64>::new();
        for options in figures.workers.iter().filter(|worker| is_available(worker)).map(|worker| &worker.options) {
            *sizes.entry((options.connection.as_str(), &options.queues[..])).or_default() += 1.0;
        }
        let pool = |(connection, names): (&'a str, &'a [String])| Pool {
            workers: sizes.get(&(connection, names)).copied().unwrap_or(0.0),
            queues: names.iter().filter_map(|name| system.place_of(connection, name)).collect(),
        };
        let pools = pools.into_iter().map(pool).collect();
        Some(Self { pools, ..system })
    }

    fn place_of(&self, connection: &str, name: &str) -> Option<usize> {
        self.queues.iter().position(|(queue, _)| queue.is_named(connection, name))
    }

    fn include(&mut self, connection: &str, name: &'a str) {
        match self.facts.queue_named(connection, name) {
            _ if self.place_of(connection, name).is_some() => {}
            // Workers pass it over.
            Some(queue) if queue.paused == Some(true) => {}
            Some(queue) if queue.pending.is_some() && self.facts.workers_of(queue).is_some() => {
                self.queues.push((queue, Crew::of(queue, self.figures)));
            }
            _ => self.unmeasured = Some(name),
        }
    }

    pub(super) fn backlogs_ahead(&self) -> impl Iterator<Item = &'a Queue> {
        self.queues[1..].iter().map(|(queue, _)| *queue).filter(|queue| queue.has_backlog())
    }

    pub(super) fn busy_ahead(&self, forecast: &Forecast) -> impl Iterator<Item = &'a Queue> {
        let loads = self.queues.iter().zip(&forecast.loads).skip(1);
        loads.filter(|(_, load)| load.arriving > 0.0).map(|((queue, _), _)| *queue)
    }

    /// Or else what is not known, as the end of a sentence. Arrivals that are unknown count as none only for the first.
    pub(super) fn forecast(&self, query: &Query, usual: &Usual) -> Result<Forecast, String> {
        if let Some(name) = self.unmeasured {
            return Err(format!("its workers first serve {}, which cannot be measured", line(name)));
        }
        let load = |(queue, crew): &(&Queue, Crew)| {
            let is_first = ptr::eq(*queue, self.queues[0].0);
            let whose = if is_first { "its jobs".to_owned() } else { format!("the jobs of {}", line(&queue.queue)) };
            let arriving = Flow::of(queue, query, self.facts).expected.or(is_first.then_some(0.0));
            let arriving = arriving.ok_or_else(|| format!("nothing shows how fast {whose} arrive"))?;
            let pending = queue.pending.unwrap_or(0) as f64;
            let seconds = match pending + arriving > 0.0 {
                true => self.seconds_a_job(queue, crew, query, usual, &whose)?,
                false => 0.0,
            };
            Ok(Load { waiting: pending * seconds, arriving: arriving * seconds })
        };
        let loads = self.queues.iter().map(load).collect::<Result<_, String>>()?;
        let forecast = Forecast { loads, pools: self.pools.clone() };
        match self.occupied_seconds().zip(forecast.drain_seconds()) {
            Some((occupied, drain)) if occupied >= drain.max(OCCUPIED_SECONDS) => {
                Err("each of its workers must first end a job that has run longer than those that wait would"
                    .to_owned())
            }
            _ => Ok(forecast),
        }
    }

    /// For how long none of its workers has been free.
    fn occupied_seconds(&self) -> Option<u64> {
        let workers = self.queues[0].1.workers.iter().filter(|worker| is_available(worker));
        workers.map(|worker| worker.job.as_ref().map_or(0, |job| job.running_seconds)).min()
    }

    /// Of a worker's time: all its attempts, and the time after each.
    fn seconds_a_job(
        &self,
        queue: &Queue,
        crew: &Crew,
        query: &Query,
        usual: &Usual,
        whose: &str,
    ) -> Result<f64, String> {
        let lately = crew.lately();
        if lately.is_mostly_put_back() {
            return Err(format!("most of the last attempts at {whose} put them back"));
        }
        let (running, attempts) = match lately.finished as f64 {
            0.0 => (by_class(queue, query, usual).ok_or_else(|| format!("too few of {whose} have run yet"))?, 1.0),
            finished => (lately.worked_us as f64 / 1e6 / finished, lately.attempts as f64 / finished),
        };
        let gap = self.gap_seconds(&lately).ok_or("it is too early to tell how long its workers take between jobs")?;
        Ok((running + gap * attempts).max(1e-6))
    }

    fn gap_seconds(&self, own: &Tally) -> Option<f64> {
        let crew = &self.queues[0].1;
        let is_measured = crew.workers.iter().all(|worker| worker.time.is_some());
        let is_replaced = crew.stops.iter().any(|stop| {
            let reason = StopReason::named(&stop.reason);
            stop.age_seconds <= 60 && (reason == StopReason::MaxJobs || reason.follows_a_job())
        });
        let measured = || own.gap_seconds().or(self.sum(Crew::lately).gap_seconds()).unwrap_or(USUAL_GAP_SECONDS);
        self.gap_by_difference().filter(|_| !is_measured || is_replaced).or(is_measured.then(measured))
    }

    /// No worker can measure the time that its successor takes to start. But while a backlog has stood none was idle,
    /// so all their time outside jobs was between them.
    fn gap_by_difference(&self) -> Option<f64> {
        let sum = self.sum(|crew| crew.sum(Pace::last_minute));
        let (span, workers) = (sum.span_us as f64 / 1e6, self.pools.iter().map(|pool| pool.workers).sum::<f64>());
        let has_stood = self.queues[0].0.oldest_wait_seconds.is_some_and(|wait| (wait + 1) as f64 >= span);
        (has_stood && workers > 0.0 && sum.attempts > 0 && self.pools.iter().all(|pool| pool.queues.contains(&0)))
            .then(|| (workers * span - sum.worked_us as f64 / 1e6).max(0.0) / sum.attempts as f64)
    }

    fn sum(&self, tally: impl Fn(&Crew<'a>) -> Tally) -> Tally {
        let mut sum = Tally::default();
        self.queues.iter().for_each(|(_, crew)| sum.add(&tally(crew)));
        sum
    }
}

/// The mean runtime of the classes that wait, or where those cannot be seen, of the ones that have run on the queue.
fn by_class(queue: &Queue, query: &Query, usual: &[Class]) -> Option<f64> {
    let waiting = query.sample_of(queue).map(|sample| sample.shares(Part::Pending, queue.pending.unwrap_or(0)));
    let jobs_of = |class: &Class| -> u64 {
        match &waiting {
            Some(shares) => shares.iter().filter(|share| share.class == class.class).map(|share| share.jobs).sum(),
            None => {
                class.queues.iter().filter(|on| queue.is_named(&on.connection, &on.queue)).map(|on| on.attempts).sum()
            }
        }
    };
    let timed = usual.iter().filter(|class| class.figures.timed > 0);
    let known = timed.filter_map(|class| Some((jobs_of(class) as f64, class.figures.avg_ms.as_f64()?)));
    let (jobs, total_ms) = known.fold((0.0, 0.0), |(jobs, total), (own, each)| (jobs + own, total + own * each));
    let least = if waiting.is_some() { KNOWN_SHARE * queue.pending? as f64 } else { 0.0 };
    (jobs > 0.0 && jobs >= least).then(|| total_ms / jobs / 1000.0)
}
