//! Writes a value in CBOR, in the form that it has in JSON.
//!
//! For `tag`, `untagged` and `flatten`, serde reads a value into a buffer, which always says that it
//! is human-readable. So only that form loads from there, and this serializer asks for it.
//!
//! It also refuses two things that loading the file back might not notice. CBOR writes `None` and
//! `()` as null, and `Some(x)` as `x`, so `Some(None)` would load as `None`. And it trusts the length
//! that a collection announces, so with a wrong one the parts would load into their neighbours.

use std::io::Write;

use serde::ser::{self, Error, Serialize, Serializer};

use super::error::Cause;

pub(super) fn encode<T: Serialize + ?Sized>(value: &T, body: impl Write) -> Result<(), Cause> {
    Ok(ciborium::into_writer(&Checked::new(value), body)?)
}

/// A value, or the serializer that it is given.
struct Checked<T> {
    inner: T,
    is_in_some: bool,
}

impl<T> Checked<T> {
    fn new(inner: T) -> Self {
        Self { inner, is_in_some: false }
    }

    fn check_null<E: Error>(&self, name: &str) -> Result<(), E> {
        if self.is_in_some {
            return Err(E::custom(format_args!(
                "`Some({name})` would load as `None`; use an enum or a bool in its place"
            )));
        }
        Ok(())
    }
}

impl<T: Serialize> Serialize for Checked<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.inner.serialize(Checked { inner: serializer, is_in_some: self.is_in_some })
    }
}

/// Methods that write a value without parts.
macro_rules! scalars {
    ($($method:ident($($argument:ident: $Type:ty),*);)*) => {$(
        fn $method(self, $($argument: $Type),*) -> Result<S::Ok, S::Error> {
            self.inner.$method($($argument),*)
        }
    )*};
}

/// Methods that start a compound. The last argument of each is its length.
macro_rules! compounds {
    ($($method:ident($($argument:ident: $Type:ty,)* [$Len:ty]) -> $Compound:ident;)*) => {$(
        type $Compound = Compound<S::$Compound>;

        fn $method(self, $($argument: $Type,)* len: $Len) -> Result<Self::$Compound, S::Error> {
            let inner = self.inner.$method($($argument,)* len)?;
            Ok(Compound { inner, announced: len.into(), written: 0 })
        }
    )*};
}

type Name = &'static str;

impl<S: Serializer> Serializer for Checked<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    scalars! {
        serialize_u8(value: u8); serialize_u16(value: u16); serialize_u32(value: u32);
        serialize_i8(value: i8); serialize_i16(value: i16); serialize_i32(value: i32);
        serialize_u64(value: u64); serialize_u128(value: u128); serialize_f32(value: f32);
        serialize_i64(value: i64); serialize_i128(value: i128); serialize_f64(value: f64);
        serialize_bool(value: bool); serialize_char(value: char);
        serialize_str(value: &str); serialize_bytes(value: &[u8]);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    compounds! {
        serialize_seq([Option<usize>]) -> SerializeSeq;
        serialize_map([Option<usize>]) -> SerializeMap;
        serialize_tuple([usize]) -> SerializeTuple;
        serialize_struct(name: Name, [usize]) -> SerializeStruct;
        serialize_tuple_struct(name: Name, [usize]) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, [usize])
            -> SerializeTupleVariant;
        serialize_struct_variant(name: Name, index: u32, variant: Name, [usize])
            -> SerializeStructVariant;
    }

    fn serialize_none(self) -> Result<S::Ok, S::Error> {
        self.check_null("None")?;
        self.inner.serialize_none()
    }

    fn serialize_unit(self) -> Result<S::Ok, S::Error> {
        self.check_null("()")?;
        self.inner.serialize_unit()
    }

    fn serialize_unit_struct(self, name: Name) -> Result<S::Ok, S::Error> {
        self.check_null(name)?;
        self.inner.serialize_unit_struct(name)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.inner.serialize_some(&Checked { inner: value, is_in_some: true })
    }

    fn serialize_newtype_struct<T>(self, name: Name, value: &T) -> Result<S::Ok, S::Error>
    where
        T: Serialize + ?Sized,
    {
        let value = Checked { inner: value, is_in_some: self.is_in_some };
        self.inner.serialize_newtype_struct(name, &value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.inner.serialize_newtype_variant(name, index, variant, &Checked::new(value))
    }

    fn is_human_readable(&self) -> bool {
        true
    }
}

/// A sequence, a map, a tuple or a struct that is being written.
struct Compound<C> {
    inner: C,
    announced: Option<usize>,
    written: usize,
}

/// The traits by which a compound takes its parts. Each method adds a number to the count of those.
macro_rules! parts {
    ($($Trait:ident { $($method:ident($($key:ident)?) + $count:literal),* })*) => {$(
        impl<C: ser::$Trait> ser::$Trait for Compound<C> {
            type Ok = C::Ok;
            type Error = C::Error;

            $(fn $method<T>(&mut self, $($key: Name,)? part: &T) -> Result<(), C::Error>
            where
                T: Serialize + ?Sized,
            {
                self.written += $count;
                self.inner.$method($($key,)? &Checked::new(part))
            })*

            fn end(self) -> Result<C::Ok, C::Error> {
                match self.announced {
                    Some(announced) if announced != self.written => Err(Error::custom(format_args!(
                        "a value announces {announced} parts, and writes {}", self.written
                    ))),
                    _ => self.inner.end(),
                }
            }
        }
    )*};
}

parts! {
    SerializeSeq { serialize_element() + 1 }
    SerializeMap { serialize_key() + 1, serialize_value() + 0 }
    SerializeTuple { serialize_element() + 1 }
    SerializeStruct { serialize_field(key) + 1 }
    SerializeTupleStruct { serialize_field() + 1 }
    SerializeTupleVariant { serialize_field() + 1 }
    SerializeStructVariant { serialize_field(key) + 1 }
}
