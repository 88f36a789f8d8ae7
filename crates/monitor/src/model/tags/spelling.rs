//! The ways that people write one tag. Its name may be in any case and lack its namespace; its key is as it stands.

/// Its name and its key. One without a colon is all key.
pub fn parts(tag: &str) -> (&str, &str) {
    tag.split_once(':').unwrap_or(("", tag))
}

/// What `order 4711`, `order#4711` and `order: 4711` stand for. `None` if it can only be meant as it is.
pub fn spoken(typed: &str) -> Option<String> {
    let (name, key) = typed.split_once(':').or_else(|| typed.rsplit_once([' ', '#', '=']))?;
    let name = name.replace(|character: char| character.is_whitespace() || character == '#', "");
    let key = key.trim().trim_start_matches('#');
    Some(format!("{name}:{key}")).filter(|tag| !name.is_empty() && !key.is_empty() && tag != typed)
}

/// The same in any case, as a path, and as pasted from JSON.
pub fn folded_name(name: &str) -> String {
    name.replace('/', "\\").replace("\\\\", "\\").trim_start_matches('\\').to_lowercase()
}
