//! The Laravel event of a kind of alert. `bin/generate-boundary` writes its PHP class, and the enum `Alerts\Kind`.

use serde_json::Value;

pub(super) trait Event: Sized {
    const CLASS: EventClass;

    /// Its fields in order, as they are stored and as PHP's constructor takes them. So a field is never moved.
    fn arguments(self) -> Value;

    fn from_arguments(arguments: &Value) -> Option<Self>;
}

/// What the PHP class is written from. Only tests compile the generator.
pub(super) struct EventClass(#[cfg(test)] pub(super) fn(&mut schemars::SchemaGenerator) -> schemars::Schema);

/// Each kind of alert by name, with its event.
#[cfg(test)]
pub(crate) fn event_schemas(types: &mut schemars::SchemaGenerator) -> Vec<(String, schemars::Schema)> {
    super::kinds::ALERTS.iter().map(|(kind, alert)| (kind.name(), alert.event.0(types))).collect()
}

/// Defines a struct that is an [`Event`]. Its comments become those of the PHP class.
macro_rules! event {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        pub(in crate::judge) struct $name {
            $($(#[$field_meta])* pub(in crate::judge) $field: $type,)*
        }

        impl Event for $name {
            const CLASS: EventClass = EventClass(#[cfg(test)] schemars::SchemaGenerator::root_schema_for::<Self>);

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
