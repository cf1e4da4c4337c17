//! A 64-bit digest of any serializable value: the same on every platform and in every release.
//!
//! It is of the value, not of its bytes in some format. The items of a sequence or a map are summed,
//! because a hash set comes back in another order. Floats are tallied apart, because text formats
//! round them.

use core::fmt::{Error, Result as Done};

use serde::{Serialize, Serializer, ser};

type Digest = Result<u64, Error>;

/// Takes one more word into a digest, by SplitMix64's step. That is a bijection, so a change to any
/// single word always shows.
pub(super) fn absorb(state: u64, word: u64) -> u64 {
    let x = (state ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}

pub(super) fn digest_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().map(|&byte| byte.into()).fold(absorb(0, bytes.len() as u64), absorb)
}

pub(super) fn digest<T: Serialize + ?Sized>(value: &T, floats: &mut Floats) -> Digest {
    value.serialize(Digester { state: 0, floats })
}

/// The floats that a digest has met.
#[derive(Default)]
pub(super) struct Floats {
    pub(super) count: u64,
    /// The wrapping sum of their bits.
    pub(super) sum: u64,
}

struct Digester<'a> {
    state: u64,
    floats: &'a mut Floats,
}

impl Digester<'_> {
    /// Marks which variant this is, of an enum or of an `Option`.
    fn variant(self, index: u32) -> Self {
        Self { state: absorb(self.state, index.into()), ..self }
    }

    fn float(self, bits: u64, is_nan: bool) -> Digest {
        // Formats do not keep a NaN's bits.
        if !is_nan {
            self.floats.count += 1;
            self.floats.sum = self.floats.sum.wrapping_add(bits);
        }
        self.serialize_bool(is_nan)
    }
}

/// Integers of all widths digest alike, so a field can be widened.
macro_rules! integers {
    ($($method:ident $int:ty),*) => {$(
        fn $method(self, value: $int) -> Digest {
            self.serialize_u128(value as u128)
        }
    )*};
}

impl Serializer for Digester<'_> {
    type Ok = u64;
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers!(serialize_bool bool, serialize_char char, serialize_i128 i128);
    integers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    integers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);

    fn serialize_u128(self, value: u128) -> Digest {
        Ok(absorb(absorb(self.state, value as u64), (value >> 64) as u64))
    }
    fn serialize_f32(self, value: f32) -> Digest {
        self.float(value.to_bits().into(), value.is_nan())
    }
    fn serialize_f64(self, value: f64) -> Digest {
        self.float(value.to_bits(), value.is_nan())
    }
    fn serialize_str(self, value: &str) -> Digest {
        self.serialize_bytes(value.as_bytes())
    }
    fn serialize_bytes(self, value: &[u8]) -> Digest {
        Ok(absorb(self.state, digest_bytes(value)))
    }
    fn serialize_unit(self) -> Digest {
        Ok(self.state)
    }
    fn serialize_none(self) -> Digest {
        self.variant(0).serialize_unit()
    }
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Digest {
        value.serialize(self.variant(1))
    }
    fn serialize_unit_struct(self, _: &str) -> Digest {
        self.serialize_unit()
    }
    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Digest {
        self.variant(index).serialize_unit()
    }
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Digest {
        value.serialize(self)
    }
    fn serialize_newtype_variant<T>(self, _: &str, index: u32, _: &str, value: &T) -> Digest
    where
        T: Serialize + ?Sized,
    {
        value.serialize(self.variant(index))
    }
    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Error> {
        Ok(self)
    }
    fn serialize_map(self, _: Option<usize>) -> Result<Self, Error> {
        Ok(self)
    }
    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        Ok(self)
    }
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }
    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }
    fn serialize_tuple_variant(self, _: &str, at: u32, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self.variant(at))
    }
    fn serialize_struct_variant(self, _: &str, at: u32, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self.variant(at))
    }
    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The fields of tuples and structs go in turn, without their names.
macro_rules! fields {
    ($($Trait:ident::$method:ident($($name:ty)?)),*) => {$(
        impl ser::$Trait for Digester<'_> {
            type Ok = u64;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Done {
                self.state = absorb(self.state, digest(value, self.floats)?);
                Ok(())
            }
            fn end(self) -> Digest {
                Ok(self.state)
            }
        }
    )*};
}

fields!(SerializeTuple::serialize_element(), SerializeTupleStruct::serialize_field());
fields!(SerializeTupleVariant::serialize_field(), SerializeStruct::serialize_field(&str));
fields!(SerializeStructVariant::serialize_field(&str));

impl ser::SerializeSeq for Digester<'_> {
    type Ok = u64;
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.state = self.state.wrapping_add(absorb(0, digest(value, self.floats)?));
        Ok(())
    }
    fn end(self) -> Digest {
        Ok(self.state)
    }
}

/// A map is the sequence of its keys and of its values.
impl ser::SerializeMap for Digester<'_> {
    type Ok = u64;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        ser::SerializeSeq::serialize_element(self, &Some(key))
    }
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        ser::SerializeSeq::serialize_element(self, value)
    }
    fn end(self) -> Digest {
        Ok(self.state)
    }
}
