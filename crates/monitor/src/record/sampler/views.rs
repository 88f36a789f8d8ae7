//! Blade runs a view from a compiled file that is named by a hash. People know it by its template.

use std::collections::HashMap;

use crate::model::machine::Machine;
use crate::model::stack::Frame;
use crate::record::causes;

const MAX_REMEMBERED_PLACES: usize = 512;

#[derive(Default)]
pub(super) struct Views(HashMap<(String, u32), Option<Frame>>);

impl Views {
    pub(super) fn place(&mut self, stack: &mut [Frame], root: &str, machine: &dyn Machine) {
        for frame in stack.iter_mut().filter(|frame| is_compiled(&frame.file)) {
            if self.0.len() >= MAX_REMEMBERED_PLACES {
                self.0.clear();
            }
            let template = self.0.entry((frame.file.clone(), frame.line)).or_insert_with_key(|(file, line)| {
                let path = if file.starts_with('/') { file.clone() } else { format!("{root}{file}") };
                Frame::at(&causes::place_in_source(&path, *line, root, machine))
            });
            if let Some(Frame { file, line, .. }) = template {
                (frame.file, frame.line) = (file.clone(), *line);
            }
        }
    }
}

fn is_compiled(path: &str) -> bool {
    let stem = path.as_bytes().strip_suffix(b".php").unwrap_or_default();
    let digits = stem.iter().rev().take_while(|byte| byte.is_ascii_hexdigit()).count();
    digits >= 32 && matches!(stem[..stem.len() - digits], [] | [.., b'/'])
}
