//! Reads a checkpoint of any version: a struct of five fields, of which the first is the version.
//!
//! ```text
//! version 1:  version  time  events  handles  checksum
//! version 2:  version  time  events  layer    digest
//! ```

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::digest::Digest;
use super::layer::{Label, Layer};
use super::{Checkpoint, QUEUE, Row, VERSION};

const FIELDS: &[&str] = &["version", "time", "events", "layer", "digest", "handles", "checksum"];

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Version,
    Time,
    Events,
    Layer,
    Digest,
    Handles,
    Checksum,
    #[serde(other)]
    Other,
}

/// A checkpoint of any known version, in the terms of the present one.
#[derive(Clone, Debug)]
pub(super) struct Contents<T> {
    pub(super) version: u32,
    pub(super) time: String,
    pub(super) events: Vec<Row<T>>,
    pub(super) layer: Layer,
    digest: u64,
    /// Version 1 has two sums over the payloads. They serve only as the end of its digest.
    payload_sums: Option<[u64; 2]>,
}

impl<T> Contents<T> {
    pub(super) fn matches_its_digest(&self) -> bool {
        let digest = self.events.iter().fold(Digest::start(&self.time), Digest::event);
        let digest = self.layer.labels.iter().fold(digest, Digest::label);
        let digest = digest.totals(&self.layer.state, self.events.len());
        self.payload_sums.into_iter().flatten().fold(digest, Digest::word).value() == self.digest
    }
}

/// The fields that have been read so far.
struct Fields<T> {
    version: Option<u32>,
    time: Option<String>,
    events: Option<Vec<Row<T>>>,
    layer: Option<Layer>,
    digest: Option<u64>,
    handles: Option<(u32, Vec<Label>)>,
    checksum: Option<(u64, u64, u64)>,
}

impl<T> Fields<T> {
    const NONE: Self = Self {
        version: None,
        time: None,
        events: None,
        layer: None,
        digest: None,
        handles: None,
        checksum: None,
    };

    /// What follows an unknown version has an unknown shape, and can only be skipped.
    fn version_is_unknown(&self) -> bool {
        self.version.is_some_and(|version| !(1..=VERSION).contains(&version))
    }

    fn finish<E: de::Error>(self) -> Result<Checkpoint<T>, E> {
        let version = required(self.version, "version")?;
        if self.version_is_unknown() {
            return Ok(Checkpoint { contents: Err(version) });
        }
        let (time, events) = (required(self.time, "time")?, required(self.events, "events")?);
        let (layer, digest, payload_sums) = if version == 1 {
            let (digest, payloads, floats) = required(self.checksum, "checksum")?;
            (layer_of_version_1(self.handles), digest, Some([payloads, floats]))
        } else {
            (required(self.layer, "layer")?, required(self.digest, "digest")?, None)
        };
        let contents = Contents { version, time, events, layer, digest, payload_sums };
        Ok(Checkpoint { contents: Ok(contents) })
    }
}

/// Version 1 does not name its layer. Only an agenda stored anything beside the events.
fn layer_of_version_1(handles: Option<(u32, Vec<Label>)>) -> Layer {
    match handles {
        Some((state, labels)) => Layer { name: "agenda".into(), state: vec![state.into()], labels },
        None => Layer { name: QUEUE.into(), state: Vec::new(), labels: Vec::new() },
    }
}

fn required<T, E: de::Error>(field: Option<T>, name: &str) -> Result<T, E> {
    field.ok_or_else(|| E::custom(format_args!("the checkpoint is damaged: it has no {name}")))
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Checkpoint<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Checkpoint", FIELDS, CheckpointVisitor(PhantomData))
    }
}

struct CheckpointVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for CheckpointVisitor<T> {
    type Value = Checkpoint<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a checkpoint")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut fields = Fields { version: seq.next_element()?, ..Fields::NONE };
        if fields.version_is_unknown() {
            // Formats that can skip a value insist on it, and the others answer with an error.
            while let Ok(Some(IgnoredAny)) = seq.next_element() {}
            return fields.finish();
        }
        (fields.time, fields.events) = (seq.next_element()?, seq.next_element()?);
        if fields.version == Some(1) {
            fields.handles = seq.next_element()?.flatten();
            fields.checksum = seq.next_element()?;
        } else {
            (fields.layer, fields.digest) = (seq.next_element()?, seq.next_element()?);
        }
        fields.finish()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Fields::NONE;
        while let Some(field) = map.next_key()? {
            match if fields.version_is_unknown() { Field::Other } else { field } {
                Field::Version => fields.version = Some(map.next_value()?),
                Field::Time => fields.time = Some(map.next_value()?),
                Field::Events => fields.events = Some(map.next_value()?),
                Field::Layer => fields.layer = Some(map.next_value()?),
                Field::Digest => fields.digest = Some(map.next_value()?),
                Field::Handles => fields.handles = map.next_value()?,
                Field::Checksum => fields.checksum = Some(map.next_value()?),
                Field::Other => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        fields.finish()
    }
}
