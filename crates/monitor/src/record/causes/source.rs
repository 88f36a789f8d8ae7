//! Knows a line of code again after a deploy has moved it: by its file, its function and its text.

use super::MAX_NAME_BYTES;
use crate::model::machine::Machine;
use crate::model::text::{cut, stable_hash};

#[derive(Clone, Default)]
pub(super) struct Site {
    /// `file:line`, from the application's root.
    pub(super) place: String,
    /// 0 if the file cannot be read. The text itself is never kept.
    pub(super) hash: u64,
}

impl Site {
    pub(super) fn unread(file: &str, line: u32, root: &str) -> Self {
        let file = cut(file.strip_prefix(root).unwrap_or(file), MAX_NAME_BYTES);
        Self { place: if line == 0 { file.to_owned() } else { format!("{file}:{line}") }, hash: 0 }
    }

    pub(super) fn find(file: &str, line: u32, root: &str, machine: &dyn Machine) -> Self {
        let source = machine.source(file).unwrap_or_default();
        let lines: Vec<_> = source.lines().take(line as usize).map(str::trim).collect();
        let Some((text, above)) = lines.split_last().filter(|_| lines.len() == line as usize) else {
            return Self::unread(file, line, root);
        };
        let (file, line) = match template_of(&source) {
            // Components and comments change the number of lines, and a wrong one would mislead.
            Some((compiled, template)) => {
                let lines_of_template = machine.source(template).map(|own| own.lines().count() as u32);
                let has_same_lines = lines_of_template == Some(line_in_template(compiled, u32::MAX));
                // Another release folder may have compiled it into storage that they share.
                let from_views = template.find("/resources/views/").filter(|_| !template.starts_with(root));
                let line = if has_same_lines { line_in_template(compiled, line) } else { 0 };
                (from_views.map_or(template, |at| &template[at + 1..]), line)
            }
            None => (file, line),
        };
        let start = above.iter().rposition(|line| function_begun_by(line).is_some());
        let function = start.and_then(|start| function_begun_by(above[start])).unwrap_or_default();
        let twins = above[start.unwrap_or(0)..].iter().filter(|line| *line == text).count();
        let text = template_of(text).map_or(*text, |(compiled, _)| compiled);
        let hash = stable_hash(&[file.strip_prefix(root).unwrap_or(file), function, text, &twins.to_string()]);
        Self { hash, ..Self::unread(file, line, root) }
    }
}

/// Blade ends a compiled view with the path of its template. Gives what is before that, and the path.
fn template_of(source: &str) -> Option<(&str, &str)> {
    let (compiled, path) = source.strip_suffix(" ENDPATH**/ ?>")?.rsplit_once("/**PATH ")?;
    Some((compiled.strip_suffix("<?php ").unwrap_or(compiled), path))
}

/// Blade doubles the line break after an echo, because PHP swallows one.
fn line_in_template(compiled: &str, line: u32) -> u32 {
    let ends_in_echo = |line: &str| {
        let code = line.rsplit_once("<?php ").filter(|_| line.ends_with("?>")).map_or("", |(_, code)| code);
        code.starts_with("echo ") && !code.starts_with("echo $__env->")
    };
    let pairs = compiled.lines().zip([""].into_iter().chain(compiled.lines())).take(line as usize);
    pairs.filter(|(own, before)| !(own.is_empty() && ends_in_echo(before))).count() as u32
}

fn function_begun_by(line: &str) -> Option<&str> {
    let name = line.split_once("function ")?.1.split_once('(')?.0.trim_start_matches('&');
    (!name.is_empty() && name.chars().all(|character| character.is_alphanumeric() || character == '_')).then_some(name)
}
