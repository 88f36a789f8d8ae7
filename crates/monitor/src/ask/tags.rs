//! Requests about monitored tags. A tag may be typed in clear, or as it is shown.

use super::Reader;
use super::answers::{MonitoredTags, TaggedJobs};
use crate::model::tags::spelling::spoken;
use crate::model::tags::{Monitored, clean};
use crate::store::tags::{monitored, records};
use crate::{Error, Result};

impl Reader {
    pub(super) fn monitored_tags(&mut self, typed: Option<&str>) -> Result<MonitoredTags> {
        let list = monitored::read(self.store()?)?;
        // A page shows its list beside whatever was typed, even what cannot be a tag.
        let tag = typed.map(|typed| self.listed(typed, &list).unwrap_or_else(|_| typed.to_owned()));
        Ok(MonitoredTags { monitored: list, tag })
    }

    /// A tag that is listed in clear, or under a previous key, is listed anew under the present one.
    pub(super) fn monitor_tag(&mut self, typed: &str) -> Result<MonitoredTags> {
        if cleaned(typed)?.trim_matches('*') != cleaned(typed)? {
            return Err(Error::Invalid(
                "A tag is monitored whole, so a * would match nothing. Add each tag, as in tenant:7. The history has \
                 every tag, monitored or not."
                    .to_owned(),
            ));
        }
        let tag = self.settings.tag_keys.hidden(cleaned(typed)?).into_owned();
        let forms = self.stored_forms(cleaned(typed)?)?;
        let list = monitored::replace(self.store()?, &forms, &tag)?;
        Ok(self.adopted(list, tag))
    }

    pub(super) fn unmonitor_tag(&mut self, typed: &str) -> Result<MonitoredTags> {
        let (forms, mut list) = (self.stored_forms(cleaned(typed)?)?, Vec::new());
        for form in &forms {
            list = monitored::remove(self.store()?, form)?;
        }
        let tag = self.listed(typed, &[])?;
        Ok(self.adopted(list, tag))
    }

    pub(super) fn tagged_jobs(&mut self, typed: &str) -> Result<TaggedJobs> {
        let (list, mut jobs) = (monitored::read(self.store()?)?, Vec::new());
        let name = self.recorded_under(cleaned(typed)?, &list);
        for form in self.forms(cleaned(&name)?, &list) {
            jobs.extend(records::newest(self.store()?, &form)?);
        }
        jobs.sort_by(|a, b| b["at"].as_str().cmp(&a["at"].as_str()));
        jobs.truncate(records::MAX_PER_TAG);
        Ok(TaggedJobs { tag: self.listed(&name, &list)?, jobs, limit: records::MAX_PER_TAG })
    }

    /// `order#4711` records the jobs of `order:4711`, and `Order:4711` those of `App\Models\Order:4711`.
    fn recorded_under(&self, tag: &str, list: &[String]) -> String {
        let monitored = Monitored::new(list, &self.settings.tag_keys);
        let readings = [Some(tag.to_owned()), spoken(tag)].into_iter().flatten();
        let alike = monitored.take_from(&mut readings.collect()).into_iter().next();
        alike.filter(|_| monitored.name_of(tag).is_none()).unwrap_or_else(|| tag.to_owned())
    }

    /// Each form that the list and the records may hold it in.
    fn forms(&self, tag: &str, list: &[String]) -> Vec<String> {
        let keys = &self.settings.tag_keys;
        let mut forms = if keys.hidden(tag) == tag { vec![tag.to_owned()] } else { keys.open_forms(tag) };
        forms.extend(list.iter().filter(|own| *own != tag && keys.hidden(own) == tag).cloned());
        forms
    }

    fn stored_forms(&mut self, tag: &str) -> Result<Vec<String>> {
        let list = monitored::read(self.store()?)?;
        Ok(self.forms(tag, &list))
    }

    /// As the list shows it, or would.
    fn listed(&self, typed: &str, list: &[String]) -> Result<String> {
        let (tag, keys) = (cleaned(typed)?, &self.settings.tag_keys);
        let forms = keys.open_forms(tag);
        Ok(keys.hidden(list.iter().find(|own| forms.contains(own)).map_or(tag, String::as_str)).into_owned())
    }

    fn adopted(&mut self, list: Vec<String>, tag: String) -> MonitoredTags {
        // Only spares this host's workers the wait for their next send.
        let _ = self.with_outbox(|outbox| outbox.adopt_tag_list(&list));
        MonitoredTags { monitored: list, tag: Some(tag) }
    }
}

fn cleaned(tag: &str) -> Result<&str> {
    clean(tag.as_bytes()).map_err(|flaw| Error::Invalid(flaw.to_string()))
}
