//! Where an installation keeps its things.

mod buckets;
mod layout;
mod shared;

pub use buckets::*;
pub use layout::{LIVE_TEST_PREFIX, Store, USED_EXCEPTION_PREFIX};
pub use shared::{MEMBERS, SHARED_DIRECTORY, SHARED_LINK, Shared};
