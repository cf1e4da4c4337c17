//! Reads a value from CBOR, and shows it to its type as serde_json would.
//!
//! A type that takes whatever comes, such as an untagged enum, decides by what it is shown. To come
//! back as it does from JSON, it must be shown the same. So [`Adapted`] stands between ciborium and
//! every part of the value, and passes on all but this:
//!
//! | In the file | ciborium shows | Here it is |
//! |---|---|---|
//! | null | `None`, which is no `()` | `()`, unless an option was asked for |
//! | bytes | bytes, which a string would accept | a sequence, unless bytes were asked for |
//! | a number as a map's key | a `u64`, which a struct takes for a field's index | a `u32`, if it fits |
//! | a long string | an error, if it was asked for as borrowed | the string |

use std::fmt;
use std::io::Read;
use std::marker::PhantomData;
use std::string::String;
use std::vec::Vec;

use serde::de::value::SeqDeserializer;
use serde::de::{
    Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess,
    SeqAccess, VariantAccess, Visitor,
};

use super::error::Cause;

/// Reads the body of a file of this version.
pub(super) fn decode<T: DeserializeOwned>(version: u32, body: impl Read) -> Result<T, Cause> {
    if version == 1 {
        Ok(ciborium::from_reader::<Whole<T, false>, _>(body)?.0)
    } else {
        Ok(ciborium::from_reader::<Whole<T, true>, _>(body)?.0)
    }
}

/// The whole value. ciborium gives its deserializer only to a type's `deserialize`.
struct Whole<T, const READABLE: bool>(T);

impl<'de, T: Deserialize<'de>, const READABLE: bool> Deserialize<'de> for Whole<T, READABLE> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let seed = Adapted { inner: PhantomData, is_readable: READABLE, role: Role::Value };
        seed.deserialize(deserializer).map(Self)
    }
}

/// A deserializer, a visitor, a seed, or the access to the parts of a compound.
struct Adapted<T> {
    inner: T,
    /// Whether the value was written in its human-readable form, as it is from version 2 on.
    is_readable: bool,
    role: Role,
}

/// What is known of the value that is being read.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Value,
    /// A struct, or the name of one of its fields.
    Struct,
    /// The key of any other map.
    Key,
    Option,
    Bytes,
}

impl<T> Adapted<T> {
    fn adapt<U>(&self, inner: U, role: Role) -> Adapted<U> {
        Adapted { inner, is_readable: self.is_readable, role }
    }

    fn shows_bytes_as_a_sequence(&self) -> bool {
        self.is_readable && self.role != Role::Bytes
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Adapted<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        let deserializer = self.adapt(deserializer, self.role);
        self.inner.deserialize(deserializer)
    }
}

type Name = &'static str;
type Names = &'static [&'static str];

/// Requests that are passed on as they are.
macro_rules! requests {
    ($($method:ident($($argument:ident: $Type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $($argument: $Type,)*
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            let visitor = self.adapt(visitor, self.role);
            self.inner.$method($($argument,)* visitor)
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Adapted<D> {
    type Error = D::Error;

    requests! {
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_f32() deserialize_f64() deserialize_bool() deserialize_char()
        deserialize_string() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_any() deserialize_ignored_any()
        deserialize_unit_struct(name: Name) deserialize_newtype_struct(name: Name)
        deserialize_tuple(len: usize) deserialize_tuple_struct(name: Name, len: usize)
        deserialize_enum(name: Name, variants: Names)
    }

    fn deserialize_struct<V>(
        self,
        name: Name,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, D::Error>
    where
        V: Visitor<'de>,
    {
        let visitor = self.adapt(visitor, Role::Struct);
        self.inner.deserialize_struct(name, fields, visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let visitor = self.adapt(visitor, Role::Option);
        self.inner.deserialize_option(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let visitor = self.adapt(visitor, Role::Bytes);
        self.inner.deserialize_byte_buf(visitor)
    }

    // ciborium answers these three only with what fits in its buffer.

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_string(visitor)
    }

    /// Only the keys of a flattened map can be long. For names, the direct way is a quarter faster.
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        if self.role == Role::Key {
            self.deserialize_any(visitor)
        } else {
            self.inner.deserialize_identifier(visitor)
        }
    }

    fn is_human_readable(&self) -> bool {
        self.is_readable
    }
}

/// Values without parts, which are passed on as they are.
macro_rules! scalars {
    ($($method:ident($Type:ty))*) => {$(
        fn $method<E: Error>(self, value: $Type) -> Result<V::Value, E> {
            self.inner.$method(value)
        }
    )*};
}

/// Values whose parts are read through the argument.
macro_rules! compounds {
    ($($method:ident($Trait:ident))*) => {$(
        fn $method<A: $Trait<'de>>(self, parts: A) -> Result<V::Value, A::Error> {
            let is_struct = self.role == Role::Struct;
            let parts = self.adapt(parts, if is_struct { Role::Struct } else { Role::Value });
            self.inner.$method(parts)
        }
    )*};
}

/// The methods that are left out default to these.
impl<'de, V: Visitor<'de>> Visitor<'de> for Adapted<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    scalars! {
        visit_u8(u8) visit_u128(u128) visit_i64(i64) visit_i128(i128) visit_f64(f64)
        visit_bool(bool) visit_char(char) visit_str(&str) visit_string(String)
    }

    compounds! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<V::Value, E> {
        match u32::try_from(value) {
            Ok(key) if self.is_readable && self.role == Role::Key => self.inner.visit_u32(key),
            _ => self.inner.visit_u64(value),
        }
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        if self.role == Role::Option { self.inner.visit_none() } else { self.inner.visit_unit() }
    }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.inner.visit_unit()
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<V::Value, E> {
        self.visit_byte_buf(bytes.into())
    }

    fn visit_byte_buf<E: Error>(self, bytes: Vec<u8>) -> Result<V::Value, E> {
        if self.shows_bytes_as_a_sequence() {
            SeqDeserializer::new(bytes.into_iter().map(u64::from)).deserialize_any(self.inner)
        } else {
            self.inner.visit_byte_buf(bytes)
        }
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Adapted<A> {
    type Error = A::Error;

    fn next_element_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        self.inner.next_element_seed(self.adapt(seed, Role::Value))
    }

    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint()
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Adapted<A> {
    type Error = A::Error;

    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        let role = if self.role == Role::Struct { Role::Struct } else { Role::Key };
        self.inner.next_key_seed(self.adapt(seed, role))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(self.adapt(seed, Role::Value))
    }

    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint()
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Adapted<A> {
    type Error = A::Error;
    type Variant = Adapted<A::Variant>;

    fn variant_seed<S>(self, seed: S) -> Result<(S::Value, Self::Variant), A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        let seed = self.adapt(seed, Role::Value);
        let (name, inner) = self.inner.variant_seed(seed)?;
        Ok((name, Adapted { inner, is_readable: self.is_readable, role: Role::Value }))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Adapted<A> {
    type Error = A::Error;

    requests! { tuple_variant(len: usize) struct_variant(fields: Names) }

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        let seed = self.adapt(seed, Role::Value);
        self.inner.newtype_variant_seed(seed)
    }
}
