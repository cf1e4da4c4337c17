//! Writes a checkpoint of the present version, straight from the collection to the serializer.

use core::cell::Cell;

use serde::ser::{SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::digest::Digest;
use super::layer::{Label, Layer};
use super::{VERSION, time_name};
use crate::Time;
use crate::backend::Entry;

/// Writes the checkpoint of `entries`, which are in removal order and have times of type `K`.
///
/// The entries and the labels come from closures, because a serializer may go over a value twice.
pub fn write<K, T, E, L, S>(
    entries: impl Fn() -> E,
    Layer { name, state, labels }: Layer<impl Fn() -> L>,
    serializer: S,
) -> Result<S::Ok, S::Error>
where
    K: Time,
    T: Serialize,
    E: ExactSizeIterator<Item = Entry<T>>,
    L: ExactSizeIterator<Item = Label>,
    S: Serializer,
{
    let time = time_name::of::<K>();
    if !K::IS_PORTABLE {
        return Err(serde::ser::Error::custom(format_args!(
            "times of the type {time} mean nothing in another process, so they cannot be saved; \
             use SystemTime, or a Duration since the start"
        )));
    }
    let mut fields = serializer.serialize_struct("Checkpoint", 5)?;
    fields.serialize_field("version", &VERSION)?;
    fields.serialize_field("time", time)?;

    let rows = || entries().map(|Entry { key, priority, payload }| (key, priority, payload));
    let events = Sequence::new(rows, Digest::start(time), Digest::event);
    fields.serialize_field("events", &events)?;

    let labels = Sequence::new(labels, events.after.get(), Digest::label);
    let layer = Layer { name, state, labels };
    fields.serialize_field("layer", &layer)?;

    let digest = layer.labels.after.get().totals(&layer.state, events.len.get());
    fields.serialize_field("digest", &digest.value())?;
    fields.end()
}

/// A sequence that counts and digests its items as it writes them.
struct Sequence<F, D> {
    items: F,
    take_in: D,
    before: Digest,
    after: Cell<Digest>,
    len: Cell<usize>,
}

impl<F, D> Sequence<F, D> {
    fn new(items: F, before: Digest, take_in: D) -> Self {
        Self { items, take_in, before, after: Cell::new(before), len: Cell::new(0) }
    }
}

impl<F, I, D> Serialize for Sequence<F, D>
where
    F: Fn() -> I,
    I: ExactSizeIterator<Item: Serialize>,
    D: Fn(Digest, &I::Item) -> Digest,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let items = (self.items)();
        self.len.set(items.len());
        let mut sequence = serializer.serialize_seq(Some(items.len()))?;
        let mut digest = self.before;
        for item in items {
            digest = (self.take_in)(digest, &item);
            sequence.serialize_element(&item)?;
        }
        self.after.set(digest);
        sequence.end()
    }
}
