//! serde's attributes around std's types: what comes back through JSON comes back from a file.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CString, OsString};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU8;
use std::ops::{Bound, Range};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};
use soonest::checkpoint::{load, save};
use soonest::{Agenda, Handle, Queue};

use crate::scratch;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Tick;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Field<T> {
    value: T,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Shape {
    Unit,
    Newtype(()),
    Tuple(u8, IpAddr),
    Struct { tick: Tick },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged<T> {
    Struct { value: T },
    Newtype(T),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind", content = "content")]
enum Adjacent<T> {
    Newtype(T),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Either<A, B> {
    First(A),
    Second(B),
}

#[derive(Debug, Serialize, Deserialize)]
struct Flattened<T> {
    id: u8,
    #[serde(flatten)]
    rest: T,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "UPPERCASE")]
struct Optional<T> {
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    values: Vec<T>,
}

thread_local! {
    /// The position in the list below of the type that a [`Standard`] is to be read as.
    static KIND: Cell<usize> = const { Cell::new(0) };
}

/// Makes one type that reads and writes as any of several, so that each wrapper is compiled only once.
macro_rules! standard {
    ($($Kind:ident($Type:ty) = $values:expr;)*) => {
        #[derive(Clone, Debug, Serialize)]
        #[serde(untagged)]
        enum Standard {
            $($Kind($Type),)*
        }

        impl<'de> Deserialize<'de> for Standard {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let readers = [$(|from: D| <$Type>::deserialize(from).map(Self::$Kind),)*];
                readers[KIND.get()](deserializer)
            }
        }

        /// The values of each type.
        fn standard_values() -> Vec<Vec<Standard>> {
            vec![$($values.map(Standard::$Kind).into(),)*]
        }
    };
}

standard! {
    Unit(()) = [()];
    UnitStruct(Tick) = [Tick];
    Phantom(PhantomData<u8>) = [PhantomData];
    Bool(bool) = [true];
    Unsigned(u64) = [0, u64::MAX];
    Signed(i64) = [1, i64::MIN];
    Wide(u128) = [1, u128::MAX];
    NonZero(NonZeroU8) = [NonZeroU8::MAX];
    Single(f32) = [0.1, 1.0, f32::INFINITY];
    Double(f64) = [0.1, -0.0, 1e300, f64::NAN];
    Char(char) = ['é'];
    Text(String) = [String::new(), "10.0.0.1".into(), "long".repeat(2_000)];
    Bytes(CString) = [c"".into(), c"text".into(), CString::new([200; 5_000]).unwrap()];
    Path(PathBuf) = ["a/b".into()];
    Os(OsString) = ["a".into()];
    Ip(IpAddr) = [[10, 0, 0, 1].into(), Ipv6Addr::LOCALHOST.into()];
    Socket(SocketAddr) = ["10.0.0.1:80", "[fe80::1%3]:80"].map(|text| text.parse().unwrap());
    Interval(Duration) = [Duration::MAX];
    Date(SystemTime) = [SystemTime::UNIX_EPOCH];
    Maybe(Option<u8>) = [None, Some(0)];
    Outcome(Result<(), String>) = [Ok(()), Err("no".into())];
    Span(Range<u8>) = [1..2, 0..0];
    Limit(Bound<u8>) = [Bound::Unbounded, Bound::Included(1)];
    Tuple((u8, ())) = [(1, ())];
    Array([u8; 0]) = [[]];
    List(Vec<u8>) = [vec![], vec![104, 105]];
    Set(BTreeSet<IpAddr>) = [[[10, 0, 0, 1].into()].into()];
    ByName(BTreeMap<String, ()>) = [[].into(), [("long".repeat(2_000), ())].into()];
    ByNumber(BTreeMap<u32, u8>) = [[(0, 1)].into()];
    ByAddress(BTreeMap<IpAddr, u8>) = [[([10, 0, 0, 1].into(), 1)].into()];
    Enum(Shape) = [
        Shape::Unit,
        Shape::Newtype(()),
        Shape::Tuple(1, [10, 0, 0, 1].into()),
        Shape::Struct { tick: Tick },
    ];
    Json(Value) = [json!(null), json!({ "a": [1, -1, 0.5, null, "b"] })];
    Named(Handle) = [Agenda::<()>::new().add(0, ())];
    Events(Box<Queue<()>>) = [Queue::from([(1, ())]).into()];
    Pending(Box<Agenda<(), f64>>) = [Agenda::from([(0.5, ())]).into()];
}

/// Whether the value comes back from a file, or `None` if it is refused. What is saved must load.
fn comes_back<T: Serialize + DeserializeOwned + Debug>(value: &T) -> Option<bool> {
    let (_folder, path) = scratch();
    save(&path, value).ok()?;
    Some(format!("{:?}", load::<T>(&path).unwrap()) == format!("{value:?}"))
}

/// Checks each value in the wrapper, and counts those that come back through JSON.
fn check<T: Serialize + DeserializeOwned + Debug>(wrap: fn(Standard) -> T) -> usize {
    let mut count = 0;
    for (kind, values) in standard_values().into_iter().enumerate() {
        KIND.set(kind);
        for value in values.into_iter().map(wrap) {
            let json =
                serde_json::to_string(&value).and_then(|json| serde_json::from_str::<T>(&json));
            let from_file = comes_back(&value);
            if json.is_ok_and(|json| format!("{json:?}") == format!("{value:?}")) {
                assert_eq!(from_file, Some(true), "{value:?}");
                count += 1;
            }
        }
    }
    count
}

#[test]
fn what_comes_back_through_json_under_an_attribute_comes_back_from_a_file() {
    let counts = [
        check(|value| value),
        check(|value| Optional { values: vec![value] }),
        check(|value| Tagged::Struct { value }),
        check(Tagged::Newtype),
        check(Adjacent::Newtype),
        check(|value| Flattened { id: 1, rest: Field { value } }),
        check(|rest| Flattened { id: 1, rest }),
        check(|value| Flattened { id: 1, rest: Queue::<_>::from([(1, Tagged::Struct { value })]) }),
    ];
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}

#[test]
fn an_untagged_enum_takes_the_variant_that_it_takes_from_json() {
    let counts = [
        check(Either::<_, Value>::First),
        check(Either::<(), _>::Second),
        check(Either::<String, _>::Second),
        check(Either::<Vec<u8>, _>::Second),
        check(Either::<f64, _>::Second),
        check(Either::<IpAddr, _>::Second),
        check(Either::<Field<u8>, _>::Second),
    ];
    assert!(counts.iter().all(|&count| count >= 40), "{counts:?}");
}

#[test]
fn a_map_with_numbers_as_keys_is_not_taken_for_a_struct() {
    let map = Either::<Field<u8>, _>::Second(BTreeMap::from([(0_u32, 1_u8)]));
    assert_eq!(comes_back(&map), Some(true));
}
