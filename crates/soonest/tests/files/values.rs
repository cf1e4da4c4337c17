//! What is saved comes back exactly, and what would not is refused when it is saved.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize, Serializer};
use soonest::checkpoint::{FileError, FileErrorKind, load, save};
use soonest::{Agenda, Handle, Queue};

use crate::scratch;

/// Returns the error of saving. Loading what was saved must work, and give the same value.
fn round_trip<T: Serialize + DeserializeOwned + Debug>(value: T) -> Result<(), FileError> {
    let (_folder, path) = scratch();
    save(&path, &value)?;
    assert_eq!(format!("{:?}", load::<T>(&path).unwrap()), format!("{value:?}"));
    Ok(())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Nest {
    End,
    Newtype(Box<Nest>),
    Tuple(u8, Box<Nest>),
    Struct { inner: Vec<Nest> },
}

#[derive(Debug, Serialize, Deserialize)]
struct Tick;

#[derive(Debug, Serialize, Deserialize)]
struct Newtype<T>(T);

#[test]
fn awkward_values_come_back_exactly() {
    #[derive(Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Handle(Handle),
        Number(f64),
    }

    let handle = Agenda::<()>::new().add(0, ());
    round_trip([f64::NAN, f64::NEG_INFINITY, -0.0, 5e-324, 100.24899223431983]).unwrap();
    round_trip((u128::MAX, i128::MIN, 0.1_f32, 'é', Tick, None::<Tick>, Some([(); 1]))).unwrap();
    round_trip(BTreeMap::from([((1, handle), Some(Some(Nest::End)))])).unwrap();
    round_trip([Untagged::Handle(handle), Untagged::Number(0.1)]).unwrap();
}

#[test]
fn a_long_string_loads_into_a_type_that_only_borrows_it() {
    fn length<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
        struct Length;

        impl serde::de::Visitor<'_> for Length {
            type Value = usize;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E>(self, text: &str) -> Result<usize, E> {
                Ok(text.len())
            }
        }
        deserializer.deserialize_str(Length)
    }
    #[derive(Deserialize)]
    struct Parsed(#[serde(deserialize_with = "length")] usize);

    let (_folder, path) = scratch();
    save(&path, &"x".repeat(100_000)).unwrap();
    assert_eq!(load::<Parsed>(&path).unwrap().0, 100_000);
}

#[test]
fn an_option_that_would_load_as_none_is_not_saved() {
    for (saved, name) in [
        (round_trip(vec![Some(None::<u8>)]), "None"),
        (round_trip(BTreeMap::from([(0, Some(Newtype(())))])), "()"),
        (round_trip(Ok::<_, ()>(Some(Tick))), "Tick"),
    ] {
        let message = saved.unwrap_err().to_string();
        assert!(message.contains(&format!("`Some({name})` would load as `None`")), "{message}");
    }
}

#[test]
fn a_value_is_saved_only_as_deep_as_it_loads() {
    // An enum's variant without fields takes a level too.
    for (wrap, deepest) in [
        ((|nest| Nest::Newtype(Box::new(nest))) as fn(Nest) -> Nest, 255),
        (|nest| Nest::Tuple(0, Box::new(nest)), 127),
        (|nest| Nest::Struct { inner: vec![nest] }, 85),
    ] {
        let nest = (0..deepest).fold(Nest::End, |nest, _| wrap(nest));
        round_trip(nest.clone()).unwrap();
        let message = round_trip(wrap(nest)).unwrap_err().to_string();
        assert!(message.ends_with("would not load: it is nested over 255 deep"), "{message}");
    }
}

#[test]
fn a_sequence_that_announces_another_length_than_it_has_is_not_saved() {
    fn one_short<S: Serializer>(numbers: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        let mut sequence = serializer.serialize_seq(Some(numbers.len() - 1))?;
        numbers.iter().try_for_each(|number| sequence.serialize_element(number))?;
        sequence.end()
    }
    #[derive(Debug, Serialize, Deserialize)]
    struct Miscounted(#[serde(serialize_with = "one_short")] Vec<u8>);

    let message = round_trip(Miscounted(vec![1, 2, 3])).unwrap_err().to_string();
    assert!(message.ends_with("a value announces 2 parts, and writes 3"), "{message}");
}

#[test]
fn a_value_of_another_type_is_refused_with_the_cause() {
    let (_folder, path) = scratch();
    save(&path, &Queue::<u8, f64>::new()).unwrap();
    let error = load::<Queue<u8>>(&path).unwrap_err();
    assert!(error.to_string().ends_with(r#"has times of type "f64", not "u64""#), "{error}");

    save(&path, &(1, 2, 3)).unwrap();
    assert_eq!(load::<(u8, u8)>(&path).unwrap_err().kind(), FileErrorKind::Value);
}
