//! Refuses to save what CBOR would not give back, while the earlier file is still there.
//!
//! CBOR writes `None` and `()` as null, and `Some(x)` as `x`, so `Some(None)` would load as `None`.
//! And its decoder stops at a depth that its encoder passes without a word. [`Exact`] wraps a
//! value, its serializer and all the parts in between, and passes on everything but these two
//! cases.

use serde::ser::{self, Error, Serialize, Serializer};

/// The decoder allows 256 levels, and takes one more for an enum's variant without fields.
const MAX_DEPTH: u32 = 255;

/// A value, a serializer or a compound, and where it is in the whole value.
pub(super) struct Exact<T> {
    inner: T,
    place: Place,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// The number of CBOR arrays and maps around it.
    depth: u32,
    is_in_some: bool,
}

impl<T> Exact<T> {
    pub(super) fn new(value: T) -> Self {
        Place::default().wrap(value)
    }
}

impl Place {
    fn wrap<T>(self, inner: T) -> Exact<T> {
        Exact { inner, place: self }
    }

    fn deeper<E: Error>(self, levels: u32) -> Result<Self, E> {
        let depth = self.depth + levels;
        if depth > MAX_DEPTH {
            return Err(E::custom(format_args!("the value is nested over {MAX_DEPTH} deep")));
        }
        Ok(Self { depth, is_in_some: false })
    }

    fn check_null<E: Error>(self, name: &str) -> Result<(), E> {
        if self.is_in_some {
            return Err(E::custom(format_args!(
                "`Some({name})` would load as `None`; use an enum or a bool in its place"
            )));
        }
        Ok(())
    }
}

impl<T: Serialize> Serialize for Exact<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.inner.serialize(self.place.wrap(serializer))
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

/// Methods that start a compound, whose parts lie `$levels` deeper.
macro_rules! compounds {
    ($($method:ident($($argument:ident: $Type:ty),*) -> $Compound:ident, $levels:literal;)*) => {$(
        type $Compound = Exact<S::$Compound>;

        fn $method(self, $($argument: $Type),*) -> Result<Self::$Compound, S::Error> {
            Ok(self.place.deeper($levels)?.wrap(self.inner.$method($($argument),*)?))
        }
    )*};
}

type Name = &'static str;

impl<S: Serializer> Serializer for Exact<S> {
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
        serialize_seq(len: Option<usize>) -> SerializeSeq, 1;
        serialize_map(len: Option<usize>) -> SerializeMap, 1;
        serialize_tuple(len: usize) -> SerializeTuple, 1;
        serialize_struct(name: Name, len: usize) -> SerializeStruct, 1;
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct, 1;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize)
            -> SerializeTupleVariant, 2;
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize)
            -> SerializeStructVariant, 2;
    }

    fn serialize_none(self) -> Result<S::Ok, S::Error> {
        self.place.check_null("None")?;
        self.inner.serialize_none()
    }

    fn serialize_unit(self) -> Result<S::Ok, S::Error> {
        self.place.check_null("()")?;
        self.inner.serialize_unit()
    }

    fn serialize_unit_struct(self, name: Name) -> Result<S::Ok, S::Error> {
        self.place.check_null(name)?;
        self.inner.serialize_unit_struct(name)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.inner.serialize_some(&Place { is_in_some: true, ..self.place }.wrap(value))
    }

    fn serialize_newtype_struct<T>(self, name: Name, value: &T) -> Result<S::Ok, S::Error>
    where
        T: Serialize + ?Sized,
    {
        self.inner.serialize_newtype_struct(name, &self.place.wrap(value))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        let value = self.place.deeper(1)?.wrap(value);
        self.inner.serialize_newtype_variant(name, index, variant, &value)
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

/// The traits by which a compound takes its parts.
macro_rules! parts {
    ($($Compound:ident { $($method:ident($($key:ident)?)),* })*) => {$(
        impl<C: ser::$Compound> ser::$Compound for Exact<C> {
            type Ok = C::Ok;
            type Error = C::Error;

            $(fn $method<T>(&mut self, $($key: Name,)? part: &T) -> Result<(), C::Error>
            where
                T: Serialize + ?Sized,
            {
                self.inner.$method($($key,)? &self.place.wrap(part))
            })*

            fn end(self) -> Result<C::Ok, C::Error> {
                self.inner.end()
            }
        }
    )*};
}

parts! {
    SerializeSeq { serialize_element() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeTuple { serialize_element() }
    SerializeStruct { serialize_field(key) }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeStructVariant { serialize_field(key) }
}
