//! Undo: a copy of what a call is about to delete or replace, and bringing it back.
//!
//! `save` runs before a call, and `settle` after it keeps only what was lost.

mod blobs;
mod call;
mod changes;
mod comparison;
mod copies;
mod entry;
mod in_git;
mod loss;
mod named;
mod own_files;
mod project;
mod rebuildable;
mod record;
mod refs;
mod restore;
mod save;
mod settle;
mod sqlite;
mod store;
mod survey;
mod tree;
mod unit;

pub use call::{CallInfo, Undo};
pub use loss::{Loss, LostFile};
pub use named::with_real_parent;
pub use rebuildable::is_cache_name;
pub use restore::{Action, Step};
pub use store::UndoStore;
