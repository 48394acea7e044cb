//! A hook's side of a host: its payloads and tools in, its replies out.

pub mod codec;
pub mod event;
pub mod file_tools;
pub mod patch;
pub mod payload;
pub mod reply;
pub mod tools;
pub mod transcript;
pub mod turn;
pub mod unlisted;
