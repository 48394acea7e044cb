//! Where an installation keeps its things.

mod buckets;
mod layout;
mod shared;

pub use buckets::Bucket;
pub use layout::{LIVE_TEST_PREFIX, ROTATED_LOGS, Store, USED_EXCEPTION_PREFIX};
pub use shared::{MEMBERS, SHARED_DIRECTORY, SHARED_LINK, Shared};
