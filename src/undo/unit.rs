//! One directory of the store. Its name says all that is needed to make room, so no file is read
//! for that.

use std::path::{Path, PathBuf};

use strum::{Display, EnumString};

use crate::sys::fs;

#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// It is being written or removed. One that is found so was left by a kill.
    Partial,
    /// What was saved for a call that has not been settled.
    Call,
    /// The latest look at a project.
    Project,
    /// What a call has changed, where that was an edit, a scratch file or something that git has.
    Minor,
    /// The same, with something in it that only we can give back.
    Loss,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    /// In nanoseconds: when its call began, or its project was last looked at.
    pub time: i64,
    pub kind: Kind,
    /// It holds no dot.
    pub key: String,
    /// No less than it takes on the disk.
    pub bytes: u64,
}

/// Calls are apart from the rest, so that a turn's end has few names to read.
pub const OPEN: &str = "open";
pub const KEPT: &str = "kept";
/// The file in a unit that lists what it holds.
pub const RECORD: &str = "record";

impl Unit {
    pub fn parse(path: &Path) -> Option<Unit> {
        let mut fields = fs::name_of(path).split('.');
        Some(Unit {
            time: fields.next()?.parse().ok()?,
            kind: fields.next()?.parse().ok()?,
            key: fields.next()?.to_owned(),
            bytes: fields.next()?.parse().ok()?,
        })
    }

    pub fn path_in(&self, store: &Path) -> PathBuf {
        let Unit {
            time,
            kind,
            key,
            bytes,
        } = self;
        let group = if *kind == Kind::Call { OPEN } else { KEPT };
        store
            .join(group)
            .join(format!("{time}.{kind}.{key}.{bytes}"))
    }

    pub fn is_restorable(&self) -> bool {
        matches!(self.kind, Kind::Minor | Kind::Loss)
    }
}
