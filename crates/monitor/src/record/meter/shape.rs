//! A query without its values. Bindings never get here, but raw SQL can hold values too.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::model::text::{bounded, cut};

const MAX_SHAPE_BYTES: usize = 300;
const MAX_READ_BYTES: usize = 8192;
const MAX_REMEMBERED: usize = 512;

/// How a database tells a text from a name.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    /// Double quotes hold a name, and a backslash is a character like any other.
    Standard,
    /// Double quotes hold a text too, and a backslash escapes.
    Mysql,
}

impl Quoting {
    pub fn of_driver(name: &[u8]) -> Self {
        if matches!(name, b"mysql" | b"mariadb" | b"singlestore") { Self::Mysql } else { Self::Standard }
    }
}

pub(in crate::record) struct Shape {
    pub(super) id: u64,
    pub(super) text: Rc<str>,
}

impl Shape {
    pub(in crate::record) fn text(&self) -> &str {
        &self.text
    }
}

/// By a hash of the query. A worker runs the same few again and again.
#[derive(Default)]
pub(in crate::record) struct Shapes(FxHashMap<u64, Shape>);

impl Shapes {
    pub(in crate::record) fn of(&mut self, sql: &[u8], quoting: Quoting) -> &Shape {
        if self.0.len() > MAX_REMEMBERED {
            self.0.clear();
        }
        let key = xxh3_64_with_seed(&sql[..sql.len().min(MAX_READ_BYTES)], quoting as u64);
        self.0.entry(key).or_insert_with(|| {
            let text = without_values(sql, quoting);
            Shape { id: xxh3_64(text.as_bytes()), text: text.into() }
        })
    }
}

fn without_values(sql: &[u8], quoting: Quoting) -> String {
    let mut shape = String::with_capacity(sql.len().min(MAX_SHAPE_BYTES));
    let sql = bounded(sql, MAX_READ_BYTES);
    let mut rest = sql.trim();
    while !rest.is_empty() && shape.len() <= MAX_SHAPE_BYTES {
        let (token, length) = next_token(rest, quoting, &shape);
        match token {
            Token::Value if shape.ends_with("?, ") => shape.truncate(shape.len() - 2),
            Token::Value if shape.ends_with("?,") => shape.truncate(shape.len() - 1),
            Token::Value => shape.push('?'),
            Token::Space if shape.is_empty() || shape.ends_with(' ') => {}
            Token::Space => shape.push(' '),
            Token::Kept => shape.push_str(&rest[..length]),
        }
        if shape.ends_with("(?), (?)") {
            shape.truncate(shape.len() - ", (?)".len());
        }
        rest = &rest[length..];
    }
    shape.truncate(cut(&shape, MAX_SHAPE_BYTES).trim_end().len());
    shape
}

enum Token {
    Value,
    /// Or a comment.
    Space,
    Kept,
}

/// With its length. What is never closed runs to the end.
fn next_token(sql: &str, quoting: Quoting, before: &str) -> (Token, usize) {
    let through = |from: usize, end: &str| sql[from..].find(end).map_or(sql.len(), |at| from + at + end.len());
    let word = |from: usize, also: &[char]| {
        let ends = |character: char| !character.is_alphanumeric() && !also.contains(&character);
        sql[from..].find(ends).map_or(sql.len(), |at| from + at)
    };
    let is_mysql = quoting == Quoting::Mysql;
    match sql.as_bytes() {
        [b'\'', ..] => (Token::Value, quoted(sql, is_mysql || before.ends_with(['e', 'E']))),
        [b'"', ..] => {
            let length = quoted(sql, is_mysql);
            let is_name = !is_mysql && (sql[length..].starts_with('.') || !expects_value(before));
            (if is_name && word(1, &['_']) + 1 == length { Token::Kept } else { Token::Value }, length)
        }
        [b'`', ..] => (Token::Kept, through(1, "`")),
        [b'-', b'-', ..] => (Token::Space, through(2, "\n")),
        [b'#', ..] if is_mysql => (Token::Space, through(1, "\n")),
        [b'/', b'*', ..] => (Token::Space, through(2, "*/")),
        [b'$', ..] => match word(1, &['_']) {
            tag if sql[tag..].starts_with('$') => (Token::Value, through(tag + 1, &sql[..=tag])),
            tag => (Token::Value, tag),
        },
        [b'?', ..] => (Token::Value, 1),
        [b'0'..=b'9', ..] => (Token::Value, word(0, &['.'])),
        [space, ..] if space.is_ascii_whitespace() || space.is_ascii_control() => (Token::Space, 1),
        _ => (Token::Kept, word(0, &['_']).max(sql.ceil_char_boundary(1))),
    }
}

/// The length of the text that `sql` begins with. A doubled quote stands for itself.
fn quoted(sql: &str, has_escapes: bool) -> usize {
    let (bytes, mut at) = (sql.as_bytes(), 1);
    while let Some(byte) = bytes.get(at) {
        let is_pair = *byte == b'\\' && has_escapes || *byte == bytes[0] && bytes.get(at + 1) == Some(byte);
        if !is_pair && *byte == bytes[0] {
            return at + 1;
        }
        at += 1 + usize::from(is_pair);
    }
    sql.len()
}

/// SQLite takes a name that it does not know for a text.
fn expects_value(before: &str) -> bool {
    let before = before.trim_end().trim_end_matches('(').trim_end();
    let last_word = before.rsplit(' ').next().unwrap_or_default();
    before.ends_with(['=', '<', '>'])
        || before.ends_with("?,")
        || ["like", "in", "values", "then", "else"].iter().any(|word| word.eq_ignore_ascii_case(last_word))
}
