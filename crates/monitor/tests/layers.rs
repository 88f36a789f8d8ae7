//! Imports run one way.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may import only itself and those before it.
const LAYERS: [&str; 12] =
    ["format", "model", "record", "store", "import", "publish", "read", "inspect", "actions", "judge", "doctor", "ask"];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn no_layer_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = regex_lite::Regex::new(r"crate::(\w+|\{[^}]*)").unwrap();
    for file in files_under(&root).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let layer = file.strip_prefix(&root).unwrap().with_extension("").iter().next().unwrap().to_owned();
        let rank = LAYERS.iter().position(|own| layer == **own).unwrap_or_else(|| panic!("{layer:?} is no layer"));
        for path in paths.find_iter(&fs::read_to_string(&file).unwrap()) {
            let mut names = path.as_str().split(|character: char| !character.is_alphanumeric() && character != '_');
            assert_eq!(names.find(|name| LAYERS[rank + 1..].contains(name)), None, "{}", file.display());
        }
    }
}
