//! The Laravel event of a kind of alert. `bin/generate-boundary` writes its PHP class, and the enum `Alerts\Kind`.

#[cfg(test)]
mod php;

use serde_json::Value;

pub(super) trait Event: Sized {
    const CLASS: Class;

    /// Its fields in order, as they are stored and as PHP's constructor takes them. So a field is never moved.
    fn arguments(self) -> Value;

    fn from_arguments(arguments: &Value) -> Option<Self>;
}

#[cfg_attr(not(test), expect(dead_code, reason = "only the generator of the PHP classes reads it"))]
pub(super) struct Class {
    pub(super) name: &'static str,
    pub(super) comment: &'static [&'static str],
    /// The name, Rust type and comment of each.
    pub(super) fields: &'static [(&'static str, &'static str, &'static [&'static str])],
}

/// Defines a struct that is an [`Event`]. Its comments become those of the PHP class.
macro_rules! event {
    ($(#[doc = $comment:literal])* struct $name:ident { $($(#[doc = $note:literal])* $field:ident: $type:ty,)* }) => {
        pub(in crate::judge) struct $name {
            $(pub(in crate::judge) $field: $type,)*
        }

        impl Event for $name {
            const CLASS: crate::judge::event::Class = crate::judge::event::Class {
                name: stringify!($name),
                comment: &[$($comment),*],
                fields: &[$((stringify!($field), stringify!($type), &[$($note),*])),*],
            };

            fn arguments(self) -> serde_json::Value {
                serde_json::json!([$(self.$field),*])
            }

            fn from_arguments(arguments: &serde_json::Value) -> Option<Self> {
                let mut arguments = arguments.as_array()?.iter();
                Some(Self { $($field: serde::Deserialize::deserialize(arguments.next()?).ok()?,)* })
            }
        }
    };
}

pub(super) use event;
