//! Whose numbers these are, where other applications may use the same store or history.

use super::{Figures, Finding, Level, Setup};
use crate::store::applications::{FIRST, Line};

pub(super) fn check(setup: &Setup, figures: &Figures) -> Option<Finding> {
    figures.applications.first()?;
    let others = figures.applications.iter().filter(|line| !line.is_own && !line.is_vacant);
    let title = format!("These are the numbers of {}", setup.application);
    let apart = match in_words(others.clone()) {
        Some(names) => format!("They are kept apart from those of {names}."),
        None => "No other application is known to use the same place.".to_owned(),
    };
    Some(match in_words(others.filter(|line| line.id == FIRST)) {
        None => Level::Ok.of("application", title).says(apart, ""),
        Some(first) => Level::Advice.of("application", title).says(
            format!("{apart} What was stored before they were told apart is with {first}."),
            "If that is this application's: php artisan queen:applications --take=first. If the two are one \
             application: php artisan queen:applications --join=first. Otherwise nothing needs doing.",
        ),
    })
}

/// The store and the history may each list the same application.
fn in_words<'a>(lines: impl Iterator<Item = &'a Line>) -> Option<String> {
    let mut names = Vec::new();
    for name in lines.map(|line| format!("{} ({}) at {}", line.name, line.environment, line.location)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    (!names.is_empty()).then(|| names.join(", "))
}
