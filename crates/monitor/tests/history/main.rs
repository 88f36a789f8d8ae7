//! The path from a payload to a search, on each of the three real databases.

#[path = "../fakes/mod.rs"]
mod fakes;

mod applications;
mod hidden_tags;
mod keeping;
mod past;
mod search;
mod site;
mod stories;
mod tag_drill;
mod times;

/// Makes a test of each function for each database.
macro_rules! on_every_database {
    ($($test:ident,)*) => {$(
        mod $test {
            use crate::site::Site;

            #[test]
            fn sqlite() {
                super::$test(Site::sqlite());
            }

            #[test]
            fn postgres() {
                super::$test(Site::postgres());
            }

            #[test]
            fn mariadb() {
                super::$test(Site::mariadb());
            }
        }
    )*};
}
use on_every_database;
