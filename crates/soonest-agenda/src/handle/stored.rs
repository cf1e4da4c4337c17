//! A handle in serde: its three parts, as a tuple or, in text formats, as a string.
//!
//! A string can be the key of a JSON map. Version 1 of the checkpoint format wrote the tuple in
//! text formats too, so there both are read.

use core::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Handle;

impl Serialize for Handle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parts @ (origin, serial, slot) = self.to_parts();
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{origin}-{serial}-{slot}"))
        } else {
            parts.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Handle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(HandleVisitor)
        } else {
            deserializer.deserialize_tuple(3, HandleVisitor)
        }
    }
}

struct HandleVisitor;

impl<'de> Visitor<'de> for HandleVisitor {
    type Value = Handle;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a handle")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Handle, E> {
        parse(text).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<Handle, A::Error> {
        let parts = Deserialize::deserialize(SeqAccessDeserializer::new(parts))?;
        Handle::from_parts(parts).ok_or_else(|| de::Error::custom("the handle is damaged"))
    }
}

fn parse(text: &str) -> Option<Handle> {
    let (origin, rest) = text.split_once('-')?;
    let (serial, slot) = rest.split_once('-')?;
    Handle::from_parts((origin.parse().ok()?, serial.parse().ok()?, slot.parse().ok()?))
}
