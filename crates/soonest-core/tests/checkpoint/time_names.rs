//! A checkpoint loads with its own type of time, under any name that the type has had.

use soonest_core::checkpoint::{Checkpoint, CheckpointError};
use soonest_core::{Event, Time};
use soonest_heap::HeapQueue;

use crate::through_postcard;

/// Defines a module with a type of time in it.
macro_rules! time {
    ($module:ident::$Name:ident $(called $kind:literal)?) => {
        mod $module {
            #[derive(Clone, Copy, Debug)]
            pub(super) struct $Name(u64);

            impl soonest_core::Time for $Name {
                const MAX: Self = Self(u64::MAX);

                fn to_key(self) -> Result<u64, soonest_core::TimeError> {
                    Ok(self.0)
                }

                fn from_key(key: u64) -> Self {
                    Self(key)
                }

                $(fn kind() -> &'static str {
                    $kind
                })?
            }
        }
    };
}

time!(ms::Time);
time!(ns::Time);
time!(own::Duration);
time!(renamed::Millis called "Time");
time!(moved::Time called "checkpoint::time_names::ms::Time");

fn saved<K: Time>() -> Checkpoint<char> {
    let events = [(20, 'c'), (20, 'b'), (30, 'a')];
    let events = events.map(|(key, name)| Event::new(K::from_key(key), name));
    through_postcard(&HeapQueue::from_iter(events)).unwrap()
}

fn load<K: Time>(checkpoint: &Checkpoint<char>) -> Result<String, CheckpointError> {
    let queue = checkpoint.clone().restore(HeapQueue::<char, K>::new())?;
    let show = |event: Event<char, K>| format!("{}{}", event.payload, event.time.to_key().unwrap());
    Ok(queue.into_iter().map(show).collect())
}

#[test]
fn types_of_one_name_in_different_modules_are_told_apart() {
    let error = CheckpointError::OtherTime {
        saved: "checkpoint::time_names::ms::Time".into(),
        wanted: "checkpoint::time_names::ns::Time",
    };
    assert_eq!(load::<ns::Time>(&saved::<ms::Time>()), Err(error));
    assert!(load::<own::Duration>(&saved::<std::time::Duration>()).is_err());
    assert!(load::<std::time::Duration>(&saved::<own::Duration>()).is_err());
}

#[test]
fn every_version_loads_with_its_type_also_once_that_is_renamed_or_moved() {
    for checkpoint in [
        serde_json::from_str(include_str!("version-1-custom-time.json")).unwrap(),
        postcard::from_bytes(include_bytes!("version-1-custom-time.postcard")).unwrap(),
        saved::<ms::Time>(),
    ] {
        for load in [load::<ms::Time>, load::<renamed::Millis>, load::<moved::Time>] {
            assert_eq!(load(&checkpoint).unwrap(), "c20b20a30");
        }
        assert!(matches!(load::<u64>(&checkpoint), Err(CheckpointError::OtherTime { .. })));
    }
}
