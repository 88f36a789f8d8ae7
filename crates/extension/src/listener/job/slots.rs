//! Where Laravel's own jobs keep what their getters give. Each read is `None` if a value is not as expected.

use ext_php_rs::zend::ClassEntry;
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::record::Pickup;

use super::{DATABASE_JOB, pickup};
use crate::engine::zend::{self, Object, Slot};

const REDIS_JOB: &str = r"Illuminate\Queue\Jobs\RedisJob";
const DATABASE_RECORD: &str = r"Illuminate\Queue\Jobs\DatabaseJobRecord";

#[derive(Clone, Copy)]
pub(super) struct Slots {
    connection: Slot,
    queue: Slot,
    /// On Redis the payload, and on a database the record of its row.
    job: Slot,
    /// Only on Redis: the payload as Laravel has decoded it.
    decoded: Option<Slot>,
    flags: [Slot; 3],
}

impl Slots {
    /// Only for exactly these classes, since a subclass may override any getter.
    pub(super) fn of(class: &ClassEntry) -> Option<Self> {
        let slot = |property| zend::slot(class, property);
        let decoded = match str::from_utf8(zend::name(class)).ok()? {
            REDIS_JOB => Some(slot("decoded")?),
            DATABASE_JOB => None,
            _ => return None,
        };
        let flags = [slot("failed")?, slot("released")?, slot("deleted")?];
        Some(Self { connection: slot("connectionName")?, queue: slot("queue")?, job: slot("job")?, decoded, flags })
    }

    pub(super) fn pickup<'a>(&self, job: Object<'a>) -> Option<Pickup<'a>> {
        let (payload, attempts, available_at) = match self.decoded {
            Some(decoded) => {
                let before = zend::find(zend::filled_array(job.get(decoded)?)?, b"attempts");
                (job.get(self.job)?, before.map_or(Some(0), zend::integer)?.checked_add(1)?, None)
            }
            None => {
                let record = Object::of(job.get(self.job)?)?;
                (zend::name(record.class) == DATABASE_RECORD.as_bytes()).then_some(())?;
                let row = Object::of(record.property("record")?)?;
                let integer = |column| zend::integer(row.property(column)?);
                (row.property("payload")?, integer("attempts")?, Some(integer("available_at")?))
            }
        };
        let texts =
            [zend::bytes(job.get(self.connection)?)?, zend::bytes(job.get(self.queue)?)?, zend::bytes(payload)?];
        Some(pickup(job, texts, attempts, available_at))
    }

    pub(super) fn flags(&self, job: Object) -> Option<i64> {
        let bit = |at: usize, bit: i64| Some(bit * i64::from(zend::boolean(job.get(self.flags[at])?)?));
        Some(bit(0, Ending::FAILED)? | bit(1, Ending::RELEASED)? | bit(2, Ending::DELETED)?)
    }
}
