//! Undo has room for its copies and, in a live test, gives a deleted file back.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use serde_json::json;

use super::examination::Examination;
use crate::error::{AtPath, Result};
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::{self, Host};
use crate::i18n::notice;
use crate::model::Call;
use crate::policy::in_force::InForce;
use crate::sys::fs;
use crate::text;
use crate::undo::{CallInfo, UndoStore};

pub const UNDO: Check = Check::new("undo", Repair::Manual);
pub const LIVE_UNDO: Check = Check::new("live-undo", Repair::Manual);

const FILE: &str = "notes.txt";
const TEXT: &str = "A live test deletes this file, and undo brings it back.\n";

pub fn check(examination: &Examination) -> Option<Finding> {
    let Examination { host, policy, .. } = examination;
    let room = || {
        let store = host::undo::of(host.installation(), policy)?.store;
        let path = &store.root;
        let nearest = path.ancestors().find(|it| it.exists()).unwrap_or(path);
        if store.room_on_disk() <= 0 {
            return Ok(UNDO.warn(notice!("undo-no-disk", path)));
        }
        Ok(match fs::require_writable(&nearest.join(".")).at(path) {
            Err(cause) => UNDO.warn(notice!("undo-unwritable", cause)),
            Ok(()) if store.is_full()? => {
                let size = ByteSize(store.limits.max_size);
                UNDO.warn(notice!("undo-store-full", path, size))
            }
            Ok(()) => UNDO.ok(),
        })
    };
    let is_on = policy.undo.enabled && host.store().receipt().exists();
    is_on.then(|| room().unwrap_or_else(|error| UNDO.unknown(error)))
}

/// Makes a file in the live test's directory, and returns the call that deletes it.
pub fn deleting_call(argument: &str, directory: &Path) -> Result<Call> {
    let file = directory.join(FILE);
    fs::write_private(&file, TEXT)?;
    let command = format!("rm {}", text::shell_path(&file));
    Ok(Call {
        id: "call_deleting",
        arguments: json!({argument: command}).to_string(),
    })
}

/// The hooks have kept their copies in one of the `tickets`.
pub fn judge(host: &dyn Host, directory: &Path, tickets: &[PathBuf]) -> Finding {
    let policy = InForce::of(host.store()).policy;
    if !policy.undo.enabled {
        return LIVE_UNDO.finding(Status::Skipped, notice!("live-undo-off"));
    }
    let file = directory.join(FILE);
    let brings_back = || {
        // The host's sandbox or its own rules may have spared it, after the gate had saved it.
        fs::remove(&file)?;
        for ticket in tickets {
            let mut undo = host::undo::of(host.installation(), &policy)?;
            undo.store = UndoStore::below(ticket, &policy.undo);
            for loss in undo.losses()? {
                let loss = loss?;
                // Nothing else is written, whatever has changed meanwhile.
                let only = [crate::undo::with_real_parent(&file)];
                if let Ok(mut plan) = undo.plan(loss, &only, &|_, _| false) {
                    undo.restore(&mut plan, CallInfo::default())?;
                }
            }
        }
        fs::holds(&file, TEXT.as_bytes())
    };
    match brings_back() {
        Ok(true) => LIVE_UNDO.ok(),
        Ok(false) => LIVE_UNDO.fail(notice!("live-undo-lost")),
        Err(error) => LIVE_UNDO.unknown(error),
    }
}
