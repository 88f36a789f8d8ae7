//! Which folder holds the spools and the SQLite files: the configured one, or a private one where that is shut.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use queen_monitor_store::permissions::{create_folder, is_private, open_file, private_name, private_user};
use rustix::fs::{Access, access};
use rustix::io::Errno;

use super::disk::{children, open_journals};
use super::{DiskSpool, ownership};
use crate::model::Settings;
use crate::model::settings::Temporary;
use crate::model::text::stable_hash;

/// Starts the name of an empty file that a worker leaves in a private folder. The application's token follows.
const WORKED: &str = "worked-";
/// Anyone can take a name in the temporary folder, so there are further ones to try.
const NAMES: u32 = 10_000;

/// The settings to work with. The first worker to use a private folder also gets a line to log.
pub fn for_worker(settings: &Settings) -> (Settings, Option<String>) {
    let Some((private, temporary)) = choose(settings, true).zip(settings.temporary.as_ref()) else {
        return (settings.clone(), None);
    };
    let mark = private.join(format!("{WORKED}{}", temporary.token));
    let is_first = !mark.exists() && open_file(&mark).is_ok();
    let moved = settings.moved_to(private);
    let notice = moved.moved_notice().filter(|_| is_first).map(|notice| notice.to_string());
    (moved, notice)
}

/// The settings with which a command or a page finds what this host's workers wrote.
pub fn for_reader(settings: &Settings) -> Settings {
    choose(settings, false).map_or_else(|| settings.clone(), |private| settings.moved_to(private))
}

/// `None` for the configured folder.
fn choose(settings: &Settings, is_worker: bool) -> Option<PathBuf> {
    ownership::mend(&settings.folder);
    let user = rustix::process::geteuid().as_raw();
    let application = format!("{:016x}", stable_hash(&[&settings.application, &settings.folder.to_string_lossy()]));
    let private = PrivateFolders { temporary: settings.temporary.as_ref()?, application, user };
    let spool = DiskSpool::new(settings);
    let refusal = refusal(spool.path());
    let existing = if refusal.is_some() || user == 0 || private.may_exist() { private.existing() } else { Vec::new() };

    // Once the configured folder opens, a host stays where it is until its last worker there has stopped.
    let is_in_use = |folder: &&PathBuf| {
        private.is_worked(folder)
            && (refusal.is_some()
                || open_journals(folder).next().is_some()
                || private_user(folder) != Some(user) && !owner_may_write(folder, spool.path()))
    };
    if let Some(folder) = existing.iter().find(is_in_use) {
        return Some(folder.clone());
    }
    // An empty folder of its own would show this reader zeros, where an error is the truth.
    if refusal? != Errno::ROFS && !is_worker && is_worked_by_another(&settings.folder, &spool, user) {
        return None;
    }
    existing.into_iter().find(|folder| private_user(folder) == Some(user)).or_else(|| private.create())
}

/// Why this user may not make `path`, or write in it. Any other fault is named where it is met.
fn refusal(path: &Path) -> Option<Errno> {
    let mut answers = path.ancestors().map(|folder| access(folder, Access::WRITE_OK));
    let nearest = answers.find(|answer| *answer != Err(Errno::NOENT))?;
    nearest.err().filter(|cause| [Errno::ACCESS, Errno::PERM, Errno::ROFS].contains(cause))
}

/// For root, to whom every folder is open: whether the owner of `private` could write in `path`.
fn owner_may_write(private: &Path, path: &Path) -> bool {
    let nearest = path.ancestors().find_map(|folder| fs::metadata(folder).ok());
    fs::metadata(private).ok().zip(nearest).is_some_and(|(owner, folder)| {
        let bit = match (folder.uid() == owner.uid(), folder.gid() == owner.gid()) {
            (true, _) => 0o200,
            (false, true) => 0o020,
            (false, false) => 0o002,
        };
        folder.mode() & bit != 0
    })
}

/// A folder of root's is often only what building the image left.
fn is_worked_by_another(folder: &Path, spool: &DiskSpool, user: u32) -> bool {
    let Some(owner) = folder.ancestors().find_map(|own| fs::metadata(own).ok()).map(|own| own.uid()) else {
        return false;
    };
    let may_have_spool = fs::metadata(spool.path()).err().is_none_or(|cause| cause.kind() != ErrorKind::NotFound);
    owner != user && (owner != 0 && may_have_spool || open_journals(folder).next().is_some())
}

/// One application's private folders, as one user sees them.
struct PrivateFolders<'a> {
    temporary: &'a Temporary,
    application: String,
    user: u32,
}

impl PrivateFolders<'_> {
    fn path(&self, parent: &Path, number: u32) -> PathBuf {
        parent.join(private_name(self.user, &format!("{}-{number}", self.application)))
    }

    /// Spares the usual host a listing of its temporary folder.
    fn may_exist(&self) -> bool {
        self.temporary.folders.iter().any(|parent| self.path(parent, 0).symlink_metadata().is_ok())
    }

    /// This user's, or for root everyone's, in an order that all agree on.
    fn existing(&self) -> Vec<PathBuf> {
        let is_wanted = |folder: &PathBuf| {
            private_user(folder).is_some_and(|owner| owner == self.user || self.user == 0)
                && folder.file_name().is_some_and(|name| name.to_string_lossy().contains(&self.application))
                && is_private(folder)
        };
        // The first name is also tried directly, since a temporary folder may forbid listing.
        let within = |parent: &PathBuf| children(parent).chain([self.path(parent, 0)]);
        let mut found: Vec<_> = self.temporary.folders.iter().flat_map(within).filter(is_wanted).collect();
        found.sort();
        found.dedup();
        found
    }

    /// Root takes another user's folder for the application's only on the token, which needs its key.
    fn is_worked(&self, folder: &Path) -> bool {
        let token = &self.temporary.token;
        match private_user(folder) == Some(self.user) {
            true => children(folder)
                .any(|file| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(WORKED))),
            false => !token.is_empty() && folder.join(format!("{WORKED}{token}")).symlink_metadata().is_ok(),
        }
    }

    fn create(&self) -> Option<PathBuf> {
        self.temporary.folders.iter().filter(|parent| parent.is_dir()).find_map(|parent| {
            let mut names = (0..NAMES).map(|number| self.path(parent, number));
            let free = names.find(|folder| folder.symlink_metadata().is_err() || is_private(folder))?;
            create_folder(&free).is_ok().then_some(free)
        })
    }
}
