//! `restore`.

use serde_json::json;

use crate::cli::args::Common;
use crate::cli::output::{AllWell, Output};
use crate::cli::pick::pick;
use crate::cli::{change, prompt, targets};
use crate::i18n::t;
use crate::install::backup;

pub fn run(common: &Common, id: Option<&str>, output: &mut Output) -> AllWell {
    let targets = targets::present(common)?;
    let mut backups = Vec::new();
    for target in &targets {
        for backup in backup::list(target.host.store())? {
            backups.push((&*target.host, backup));
        }
    }
    backups.sort_by_key(|(_, backup)| backup.time);
    if let Some(id) = id {
        prompt::require_yes(common)?;
        let ids = Vec::from_iter(backups.iter().map(|(_, backup)| backup.id.clone()));
        let id = pick(ids, id, String::as_str, "restore")?;
        backups.retain(|(_, backup)| backup.id == id);
        let mut outcomes = Vec::new();
        for (host, backup) in &backups {
            if backups.len() > 1 {
                output.heading(host.spec().title);
            }
            let outcome = change::make(common, output, *host, &|| backup::restore(*host, backup));
            outcomes.push(change::unless_cancelled(outcome)?);
        }
        let changed = change::settle(output, outcomes)?.contains(&true);
        output.line(&t!(if changed {
            "restored"
        } else {
            "nothing-to-change"
        }));
        return Ok(true);
    }
    let mut rows = Vec::new();
    output.extend("backups", []);
    for (host, backup) in &backups {
        let paths: Vec<_> = backup.files.iter().map(|file| &file.path).collect();
        let names: Vec<_> = paths
            .iter()
            .map(|path| {
                path.strip_prefix(host.root())
                    .unwrap_or(path)
                    .display()
                    .to_string()
            })
            .collect();
        let id = host.spec().id;
        rows.push(vec![backup.id.clone(), id.into(), names.join(", ")]);
        let fields = json!({"id": backup.id, "time": backup.time, "host": id, "files": paths});
        output.extend("backups", [fields]);
    }
    if rows.is_empty() {
        output.line(&t!("no-backups"));
    }
    output.table(rows.into_iter());
    Ok(true)
}
