//! What the queue's job object says. Laravel's own Redis and database jobs are read from their properties, and any
//! other is asked through its methods. Nothing decodes the payload, which would cost more than all the rest.

mod slots;

use ext_php_rs::types::Zval;
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::record::Pickup;

use self::slots::Slots;
use crate::engine::ClassNotes;
use crate::engine::call::{self, Called};
use crate::engine::zend::{self, Object, Slot};

const SYNC_JOB: &str = r"Illuminate\Queue\Jobs\SyncJob";
const DATABASE_JOB: &str = r"Illuminate\Queue\Jobs\DatabaseJob";

#[derive(Clone, Copy)]
enum Way {
    /// It runs inside its dispatch, and is no attempt.
    Inline,
    /// Until its first job has shown that both ways give the same.
    Unproven(Slots),
    Slots(Slots),
    Methods,
}

thread_local! {
    static EVENTS: ClassNotes<Option<Slot>> = const { ClassNotes::new() };
    static JOBS: ClassNotes<Way> = const { ClassNotes::new() };
}

pub(super) fn forget_classes() {
    EVENTS.with(ClassNotes::forget);
    JOBS.with(ClassNotes::forget);
}

pub(super) struct Job {
    /// Keeps it alive, whatever the code that is called does to its event.
    value: Zval,
    way: Way,
}

impl Job {
    pub(super) fn of(event: Object) -> Option<Self> {
        let slot = EVENTS.with(|events| events.with(event.class, || zend::slot(event.class, "job"), |slot| *slot));
        let job = Object::of(slot.map_or_else(|| event.property("job"), |slot| event.get(slot))?)?;
        Some(Self::new(job))
    }

    pub(super) fn new(job: Object) -> Self {
        let learn = || match zend::ancestor(job.class, SYNC_JOB) {
            Some(_) => Way::Inline,
            None => Slots::of(job.class).map_or(Way::Methods, Way::Unproven),
        };
        Self { value: job.to_value(), way: JOBS.with(|jobs| jobs.with(job.class, learn, |way| *way)) }
    }

    pub(super) fn object(&self) -> Object<'_> {
        Object::of(&self.value).expect("it was made from one")
    }

    pub(super) fn handle(&self) -> i64 {
        self.object().handle()
    }

    pub(super) fn is_inline(&self) -> bool {
        matches!(self.way, Way::Inline)
    }

    pub(super) fn is_of_database(job: Object) -> bool {
        zend::ancestor(job.class, DATABASE_JOB).is_some()
    }

    /// `take` must run no PHP code.
    pub(super) fn pick_up<T>(&self, event: Object, take: impl FnOnce(&Pickup) -> T) -> Called<T> {
        let job = self.object();
        if let Way::Slots(slots) = self.way
            && let Some(pickup) = slots.pickup(job)
        {
            return Ok(take(&pickup));
        }
        let connection = match self.ask(b"getconnectionname")? {
            none if none.is_null() => event.property("connectionName").map(Zval::shallow_clone).unwrap_or(none),
            name => name,
        };
        let connection = call::to_string(connection)?;
        let (queue, payload) = (call::to_string(self.ask(b"getqueue")?)?, call::to_string(self.ask(b"getrawbody")?)?);
        let attempts = zend::integer(&self.ask(b"attempts")?).unwrap_or(0);
        let available_at = if Self::is_of_database(job) { self.ask_available_at()? } else { None };
        let texts = [&connection, &queue, &payload].map(|text| zend::bytes(text).unwrap_or_default());
        let pickup = pickup(job, texts, attempts, available_at);
        if let Way::Unproven(slots) = self.way {
            let flags = self.flags()?;
            // A job that has no JSON, say, proves nothing either way.
            if let Some(read) = slots.pickup(job) {
                let way =
                    if read == pickup && slots.flags(job) == Some(flags) { Way::Slots(slots) } else { Way::Methods };
                JOBS.with(|jobs| jobs.with(job.class, || way, |known| *known = way));
            }
        }
        Ok(take(&pickup))
    }

    /// Whether it is failed, released and deleted, as the bits of an [`Ending`].
    pub(super) fn flags(&self) -> Called<i64> {
        if let Way::Slots(slots) = self.way
            && let Some(bits) = slots.flags(self.object())
        {
            return Ok(bits);
        }
        let bit = |method: &[u8], bit| Ok(if zend::is_true(&self.ask(method)?) { bit } else { 0 });
        Ok(bit(b"hasfailed", Ending::FAILED)?
            | bit(b"isreleased", Ending::RELEASED)?
            | bit(b"isdeleted", Ending::DELETED)?)
    }

    fn ask_available_at(&self) -> Called<Option<i64>> {
        let record = self.ask(b"getjobrecord")?;
        let Some(record) = Object::of(&record) else { return Ok(None) };
        let mut column = Zval::new();
        column.set_binary(b"available_at".to_vec());
        Ok(zend::integer(&call::method(record, b"__get", &[column])?))
    }

    fn ask(&self, method: &[u8]) -> Called<Zval> {
        call::method(self.object(), method, &[])
    }
}

fn pickup<'a>(job: Object, texts: [&'a [u8]; 3], attempts: i64, available_at: Option<i64>) -> Pickup<'a> {
    let ([connection, queue, payload], attempt) = (texts, attempts.clamp(0, u32::MAX.into()) as u32);
    let available_at = available_at.filter(|at| *at > 0).map(|at| at as u64);
    Pickup { handle: job.handle(), connection, queue, payload, attempt, available_at }
}
