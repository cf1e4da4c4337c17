//! How a checkpoint names its type of time, so that it is never loaded as another.

use core::any::type_name;

use super::CheckpointError;
use crate::Time;
use crate::time::without_module;

/// The type's full path, unless it is one of Rust's own or [`Time::kind`] gives it another name.
pub(super) fn of<K: Time>() -> &'static str {
    let path = type_name::<K>();
    let is_rusts_own = path.starts_with("core::") || path.starts_with("std::");
    if is_renamed::<K>() || is_rusts_own { K::kind() } else { path }
}

/// Checks that the name in a checkpoint of this version stands for `K`.
pub(super) fn check<K: Time>(saved: &str, version: u32) -> Result<(), CheckpointError> {
    let wanted = of::<K>();
    let same = saved == wanted
        // Version 1 did not store the module.
        || version == 1 && saved == without_module(wanted)
        // A type may give its former name without the module.
        || is_renamed::<K>() && without_module(saved) == wanted;
    if same && K::IS_PORTABLE {
        Ok(())
    } else {
        Err(CheckpointError::OtherTime { saved: saved.into(), wanted })
    }
}

fn is_renamed<K: Time>() -> bool {
    K::kind() != without_module(type_name::<K>())
}
