//! Who owns what is made, and that a private folder stays one.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::time::Duration;

use queen_monitor_store::permissions::{create_folder, is_private, open_file, private_name};
use queen_monitor_store::sql::{Database, DatabaseConfig, Schema};

const SCHEMA: Schema =
    Schema { name: "test", format: 1, tables: &[], migrations: &[], counters: &[], common_tables: &[] };

#[test]
fn an_open_sqlite_file_and_its_companions_belong_to_the_owner_of_the_folder_above() {
    let storage = tempfile::tempdir().unwrap();
    // Only root can give it away. Any other user stays its owner.
    let _ = chown(storage.path(), Some(33), None);
    let folder = storage.path().join("monitor");
    let config = DatabaseConfig::Sqlite { path: folder.join("history.sqlite") };
    let mut database = Database::new(&config, &SCHEMA, Duration::from_secs(20)).unwrap();
    database.run("CREATE TABLE made (id BIGINT)", &[]).unwrap();

    for name in [".", "history.sqlite", "history.sqlite-wal", "history.sqlite-shm"] {
        assert_eq!(fs::metadata(folder.join(name)).unwrap().uid(), fs::metadata(&storage).unwrap().uid(), "{name}");
    }
}

#[test]
fn nothing_is_made_under_a_private_name_that_is_open_a_link_or_another_users() {
    let temporary = tempfile::tempdir().unwrap();
    fs::set_permissions(&temporary, Permissions::from_mode(0o1777)).unwrap();
    let user = fs::metadata(&temporary).unwrap().uid();
    let [own, open, link, foreign] = [(user, "own"), (user, "open"), (user, "link"), (user + 1, "foreign")]
        .map(|(user, ending)| temporary.path().join(private_name(user, ending)));

    create_folder(&own.join("spool")).unwrap();
    assert!(is_private(&own));
    assert_eq!(open_file(&own.join("spool/state")).unwrap().metadata().unwrap().mode() & 0o007, 0);

    symlink(&own, &link).unwrap();
    for (folder, mode) in [(&open, 0o755), (&foreign, 0o700)] {
        fs::create_dir(folder).unwrap();
        fs::set_permissions(folder, Permissions::from_mode(mode)).unwrap();
    }
    for folder in [open, link, foreign] {
        assert!(create_folder(&folder.join("spool")).is_err() && open_file(&folder.join("file")).is_err());
        assert!(!folder.join("file").exists());
    }
}
