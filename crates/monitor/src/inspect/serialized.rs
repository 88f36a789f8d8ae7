//! Reads what PHP's `serialize()` wrote, as plain data. It keeps a bounded part of any input.

/// Members past this are read, and counted but not kept.
pub const MAX_MEMBERS: usize = 100;
pub const MAX_VALUES: usize = 5000;
const MAX_DEPTH: usize = 128;

#[derive(Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    /// As it was written.
    Number(&'a [u8]),
    Text(&'a [u8]),
    /// `Class:Case`
    Case(&'a [u8]),
    /// To a value that came earlier.
    Reference,
    /// An object that wrote itself in a format of its own.
    Opaque(&'a [u8]),
    /// An object, or without a class an array.
    Members {
        class: Option<&'a [u8]>,
        members: Vec<(&'a [u8], Value<'a>)>,
        left_out: usize,
    },
}

#[derive(Debug, PartialEq)]
pub enum Flaw {
    Damaged,
    TooDeep,
}

impl<'a> Value<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Flaw> {
        let mut parser = Parser { rest: bytes, room: MAX_VALUES };
        let value = parser.value(0, true)?;
        if parser.rest.is_empty() { Ok(value) } else { Err(Flaw::Damaged) }
    }

    pub fn member(&self, name: &str) -> Option<&Self> {
        let Self::Members { members, .. } = self else { return None };
        members.iter().find(|(own, _)| *own == name.as_bytes()).map(|(_, value)| value)
    }
}

struct Parser<'a> {
    rest: &'a [u8],
    /// How many more values may be kept.
    room: usize,
}

impl<'a> Parser<'a> {
    fn value(&mut self, depth: usize, is_kept: bool) -> Result<Value<'a>, Flaw> {
        Ok(match self.take(2)? {
            b"N;" => Value::Null,
            b"b:" => Value::Bool(self.until(b';')? == b"1"),
            b"i:" | b"d:" => Value::Number(self.until(b';')?),
            b"r:" | b"R:" => self.count(b';').map(|_| Value::Reference)?,
            b"s:" => Value::Text(self.sized(b"\"", b"\";")?),
            b"E:" => Value::Case(self.sized(b"\"", b"\";")?),
            b"C:" => {
                let class = self.sized(b"\"", b"\":")?;
                self.sized(b"{", b"}").map(|_| Value::Opaque(class))?
            }
            b"O:" => {
                let class = self.sized(b"\"", b"\":")?;
                self.members(Some(class), depth, is_kept)?
            }
            b"a:" => self.members(None, depth, is_kept)?,
            _ => return Err(Flaw::Damaged),
        })
    }

    fn members(&mut self, class: Option<&'a [u8]>, depth: usize, is_kept: bool) -> Result<Value<'a>, Flaw> {
        if depth >= MAX_DEPTH {
            return Err(Flaw::TooDeep);
        }
        let (count, mut members) = (self.count(b':')?, Vec::new());
        self.expect(b"{")?;
        for _ in 0..count {
            let (Value::Text(name) | Value::Number(name)) = self.value(depth + 1, false)? else {
                return Err(Flaw::Damaged);
            };
            // The outermost are kept whatever the others take, so that one large argument hides no other.
            let is_kept = is_kept && members.len() < MAX_MEMBERS && (self.room > 0 || depth == 0);
            self.room = self.room.saturating_sub(is_kept.into());
            let value = self.value(depth + 1, is_kept)?;
            if is_kept {
                // A private or protected property's name follows a mark between two NULs.
                let own = class.and_then(|_| name.rsplit(|byte| *byte == 0).next());
                members.push((own.unwrap_or(name), value));
            }
        }
        self.expect(b"}")?;
        Ok(Value::Members { class, left_out: count - members.len(), members })
    }

    /// `3:"abc";`
    fn sized(&mut self, opening: &[u8], closing: &[u8]) -> Result<&'a [u8], Flaw> {
        let length = self.count(b':')?;
        self.expect(opening)?;
        let bytes = self.take(length)?;
        self.expect(closing).map(|()| bytes)
    }

    fn count(&mut self, end: u8) -> Result<usize, Flaw> {
        str::from_utf8(self.until(end)?).ok().and_then(|digits| digits.parse().ok()).ok_or(Flaw::Damaged)
    }

    fn until(&mut self, end: u8) -> Result<&'a [u8], Flaw> {
        let bytes = self.take(memchr::memchr(end, self.rest).ok_or(Flaw::Damaged)?)?;
        self.take(1).map(|_| bytes)
    }

    fn expect(&mut self, literal: &[u8]) -> Result<(), Flaw> {
        if self.take(literal.len())? == literal { Ok(()) } else { Err(Flaw::Damaged) }
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], Flaw> {
        self.rest.split_off(..length).ok_or(Flaw::Damaged)
    }
}
