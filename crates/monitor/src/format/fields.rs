//! Records with numbered fields. The CBOR library's own derive drops the fields that it does not know.

use std::collections::BTreeMap;

use minicbor::encode::{self, Write};
use minicbor::{Decoder, Encoder, decode};

/// A later release's fields, still encoded, so that rewriting a record does not strip them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnknownFields(BTreeMap<u32, Vec<u8>>);

impl UnknownFields {
    /// Their meaning is unknown, so the later value of each stands.
    pub fn merge(&mut self, later: &Self) {
        self.0.extend(later.0.clone());
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn read(&mut self, number: u32, decoder: &mut Decoder) -> Result<(), decode::Error> {
        let start = decoder.position();
        decoder.skip()?;
        self.0.insert(number, decoder.input()[start..decoder.position()].to_vec());
        Ok(())
    }

    pub(crate) fn write<W: Write>(&self, encoder: &mut Encoder<W>) -> Result<(), encode::Error<W::Error>> {
        self.0.iter().try_for_each(|(number, value)| {
            encoder.u32(*number)?.writer_mut().write_all(value).map_err(encode::Error::write)
        })
    }
}

#[inline]
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Gives a struct its encoding: `numbered_fields!(Name { 0: first, 1: second; unknown })`.
///
/// A number is never used for another meaning. A missing field takes its default. Name an [`UnknownFields`] member
/// after the semicolon if any release may rewrite the record; without one, unknown fields are skipped. With `sparse`
/// before the name, a field that has its default is left out. One that is named after `without` is never stored.
macro_rules! numbered_fields {
    (sparse $name:ident { $($number:literal: $field:ident),+ $(,)? }) => {
        impl<C> minicbor::Encode<C> for $name {
            fn encode<W: minicbor::encode::Write>(
                &self,
                encoder: &mut minicbor::Encoder<W>,
                _: &mut C,
            ) -> std::result::Result<(), minicbor::encode::Error<W::Error>> {
                use $crate::format::is_default;
                let Self { $($field,)+ } = self;
                encoder.map(0 $(+ u64::from(!is_default($field)))+)?;
                $(if !is_default($field) { encoder.u32($number)?.encode($field)?; })+
                Ok(())
            }
        }
        numbered_fields!(@decode $name { $($number: $field),+ });
    };
    ($name:ident { $($number:literal: $field:ident),+ $(,)? $(; $unknown:ident)? } $(without $unstored:ident)?) => {
        impl<C> minicbor::Encode<C> for $name {
            fn encode<W: minicbor::encode::Write>(
                &self,
                encoder: &mut minicbor::Encoder<W>,
                _: &mut C,
            ) -> std::result::Result<(), minicbor::encode::Error<W::Error>> {
                let Self { $($field,)+ $($unknown,)? $($unstored: _)? } = self;
                encoder.map(([$($number),+].len() $(+ $unknown.count())?) as u64)?;
                $(encoder.u32($number)?.encode($field)?;)+
                $($unknown.write(encoder)?;)?
                Ok(())
            }
        }
        numbered_fields!(@decode $name { $($number: $field),+ $(; $unknown)? } $($unstored)?);
    };
    (@decode $name:ident { $($number:literal: $field:ident),+ $(; $unknown:ident)? } $($unstored:ident)?) => {
        impl<C> minicbor::Decode<'_, C> for $name {
            fn decode(
                decoder: &mut minicbor::Decoder,
                _: &mut C,
            ) -> std::result::Result<Self, minicbor::decode::Error> {
                let mut record = Self {
                    $($field: Default::default(),)+
                    $($unknown: Default::default(),)?
                    $($unstored: Default::default())?
                };
                for _ in 0..decoder.map()?.ok_or_else(|| minicbor::decode::Error::message("no length"))? {
                    match decoder.u32()? {
                        $($number => record.$field = decoder.decode()?,)+
                        _number => numbered_fields!(@other decoder $(, record.$unknown, _number)?),
                    }
                }
                Ok(record)
            }
        }
    };
    (@other $decoder:ident) => { $decoder.skip()? };
    (@other $decoder:ident, $unknown:expr, $number:ident) => { $unknown.read($number, $decoder)? };
}
pub(crate) use numbered_fields;
