//! A checkpoint in serde's data model: a struct of five fields, of which the first is the version.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Checkpoint, Checksum, Contents, Payloads, VERSION};

const NAME: &str = "Checkpoint";
const FIELDS: &[&str] = &["version", "time", "events", "handles", "checksum"];

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Version,
    Time,
    Events,
    Handles,
    Checksum,
    #[serde(other)]
    Other,
}

impl<T: Serialize> Serialize for Contents<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct(NAME, FIELDS.len())?;
        fields.serialize_field("version", &VERSION)?;
        fields.serialize_field("time", &self.time)?;
        fields.serialize_field("events", &self.events)?;
        fields.serialize_field("handles", &self.handles)?;
        let Checksum { frame, payloads, floats } = Checksum::of(self)
            .ok_or_else(|| ser::Error::custom("a payload failed to serialize for the checksum"))?;
        fields.serialize_field("checksum", &(frame, payloads, floats))?;
        fields.end()
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Checkpoint<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_text = deserializer.is_human_readable();
        let payloads = if is_text { Payloads::FloatsRounded } else { Payloads::Exact };
        let read = deserializer.deserialize_struct(NAME, FIELDS, Fields(PhantomData))?;
        Ok(Self { read, payloads })
    }
}

/// Reads the fields. It makes nothing of those after an unknown version, whose shape is unknown too.
struct Fields<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Fields<T> {
    type Value = Result<(Contents<T>, Checksum), u32>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a checkpoint")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let version = required(fields.next_element()?, "version")?;
        if version != VERSION {
            // Formats that can skip a value insist on it, and the others answer with an error.
            while let Ok(Some(IgnoredAny)) = fields.next_element() {}
            return Ok(Err(version));
        }
        let time = required(fields.next_element()?, "time")?;
        let events = required(fields.next_element()?, "events")?;
        let handles = required(fields.next_element()?, "handles")?;
        let (frame, payloads, floats) = required(fields.next_element()?, "checksum")?;
        Ok(Ok((Contents { time, events, handles }, Checksum { frame, payloads, floats })))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (mut version, mut time, mut events, mut checksum) = (None, None, None, None);
        let mut handles = None;
        while let Some(field) = fields.next_key()? {
            match field {
                _ if version.is_some_and(|version| version != VERSION) => {
                    fields.next_value::<IgnoredAny>()?;
                }
                Field::Version => version = Some(fields.next_value()?),
                Field::Time => time = Some(fields.next_value()?),
                Field::Events => events = Some(fields.next_value()?),
                Field::Handles => handles = fields.next_value()?,
                Field::Checksum => checksum = Some(fields.next_value()?),
                Field::Other => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        let version = required(version, "version")?;
        if version != VERSION {
            return Ok(Err(version));
        }
        let (time, events) = (required(time, "time")?, required(events, "events")?);
        let (frame, payloads, floats) = required(checksum, "checksum")?;
        Ok(Ok((Contents { time, events, handles }, Checksum { frame, payloads, floats })))
    }
}

fn required<T, E: de::Error>(field: Option<T>, name: &str) -> Result<T, E> {
    field.ok_or_else(|| E::custom(format_args!("the checkpoint is damaged: it has no {name}")))
}
