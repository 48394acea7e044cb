//! `undo`.

use std::path::{Path, PathBuf};

use console::Style;
use serde_json::{Value, json};

use crate::cli::args::{Common, UndoOptions};
use crate::cli::output::{AllWell, Output};
use crate::cli::pick::pick;
use crate::cli::{prompt, targets};
use crate::error::{Error, Result};
use crate::host::{self, Host};
use crate::i18n::{notice, t};
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::policy::in_force::InForce;
use crate::site::Workspace;
use crate::sys::clock;
use crate::text;
use crate::undo::{Action, CallInfo, Loss, LostFile, Undo};

/// A loss that git cannot give back is listed however many come after it.
const LISTED: usize = 20;
const FILES_SHOWN: usize = 30;

pub fn run(common: &Common, options: &UndoOptions, output: &mut Output) -> AllWell {
    let present = targets::present(common)?;
    let host = &*present[0].host;
    let undo = host::undo::of(host.installation(), &InForce::of(host.store()).policy)?;
    let mut losses = Vec::new();
    for loss in undo.losses()? {
        losses.extend(loss.inspect_err(|error| output.warn(&error.notice)).ok());
    }
    if let Some(named) = targets::named_host(common)? {
        losses.retain(|loss| loss.call.host == named.spec.id);
    }
    let Some(id) = &options.id else {
        list(output, &undo, &losses);
        return Ok(true);
    };
    prompt::require_yes(common)?;
    if losses.is_empty() {
        return Err(Error::usage(notice!("undo-none")));
    }
    let loss = pick(losses, id, |loss| &loss.id, "undo")?;
    let mut hosts = present.iter().map(|target| &*target.host);
    let host = hosts
        .find(|it| it.spec().id == loss.call.host)
        .unwrap_or(host);
    let paths = options.paths.iter().map(|path| meant(&undo, &loss, path));
    let paths = paths.collect::<Result<Vec<_>>>()?;
    bring_back(common, output, host, &undo, loss, &paths)
}

/// A relative path is from here or, as the list shows it, from where the call was made.
fn meant(undo: &Undo, loss: &Loss, path: &Path) -> Result<PathBuf> {
    let path = undo.env.with_home(path)?;
    let from_here = undo.env.directory().map(|here| here.join(&path));
    let from_here = from_here.map(|it| crate::undo::with_real_parent(&it)).ok();
    let is_lost = |path: &PathBuf| loss.files.iter().any(|it| it.entry.path.starts_with(path));
    Ok(from_here
        .filter(is_lost)
        .unwrap_or_else(|| loss.call.directory.join(path)))
}

fn fields_of(file: &LostFile) -> Value {
    json!({
        "path": file.entry.path.to_string_lossy(),
        "change": file.fate.to_string(),
        "in_git": file.in_git,
        "kept": file.is_kept(),
    })
}

fn list(output: &mut Output, undo: &Undo, losses: &[Loss]) {
    output.extend("losses", []);
    let mut left_out = 0;
    for (place, loss) in losses.iter().rev().enumerate() {
        let CallInfo {
            host,
            tool,
            summary,
            directory,
            ..
        } = &loss.call;
        if output.json {
            let files = Vec::from_iter(loss.files.iter().map(fields_of));
            let directory = directory.to_string_lossy();
            let fields = json!({
                "id": loss.id, "time": loss.time(), "host": host, "directory": directory,
                "tool": tool, "summary": summary, "files": files,
            });
            output.extend("losses", [fields]);
        } else if place < LISTED || loss.real_losses().next().is_some() {
            show(output, undo, loss);
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        output.line(&t!("undo-left-out", count = left_out));
    }
    if losses.is_empty() {
        output.line(&t!("undo-none"));
    } else if losses
        .iter()
        .flat_map(|it| &it.files)
        .any(LostFile::is_kept)
    {
        output.line(&t!("undo-how", command = "iris-setup"));
    }
}

fn show(output: &Output, undo: &Undo, loss: &Loss) {
    let directory = match loss.call.directory.strip_prefix(&undo.home) {
        Ok(inside) => Path::new("~").join(inside),
        Err(_) => loss.call.directory.clone(),
    };
    let what = text::clip(&text::one_line(&loss.title()), 100);
    let (id, when) = (
        output.paint(Style::new().bold(), &loss.id),
        clock::ago(loss.time()),
    );
    let heading = t!("undo-heading", when, directory, what);
    output.raw(&format!("{id}  {}", output.safe(&heading)));
    for line in [loss.account(&undo.home)]
        .into_iter()
        .chain(loss.warnings(&undo.home))
    {
        output.paragraph("    ", &line);
    }
}

fn bring_back(
    common: &Common,
    output: &mut Output,
    host: &dyn Host,
    undo: &Undo,
    loss: Loss,
    paths: &[PathBuf],
) -> AllWell {
    show(output, undo, &loss);
    let directory = loss.call.directory.clone();
    let weakens = host::undo::weakening(host.installation(), &directory);
    let mut plan = undo.plan(loss, paths, &weakens)?;
    output.field("id", json!(plan.loss.id));
    output.field("dry_run", common.dry_run.into());
    let steps = plan
        .steps
        .iter()
        .filter(|step| step.action != Action::Nothing);
    let change = |step: &crate::undo::Step| json!({"action": step.action.to_string(), "path": step.file.entry.path.to_string_lossy()});
    output.extend("changes", steps.map(change));
    let most = if common.dry_run {
        usize::MAX
    } else {
        FILES_SHOWN
    };
    for line in plan.preview(&undo.home, most) {
        output.paragraph("  ", &line);
    }
    let is_whole = plan
        .steps
        .iter()
        .all(|it| it.action.writes() || it.action == Action::Nothing);
    output.changed = plan.steps.iter().any(|step| step.action.writes());
    if !output.changed {
        output.line(&t!("undo-nothing"));
    }
    if !output.changed || common.dry_run {
        return Ok(is_whole);
    }
    if prompt::is_possible(common) && !prompt::confirm(&t!("undo-ask"), Some(true))? {
        output.changed = false;
        return Err(prompt::cancelled());
    }
    let (id, call) = (plan.loss.id.clone(), plan.loss.call.clone());
    let by = CallInfo {
        summary: format!("iris-setup undo {id}"),
        tool: String::new(),
        ..call.clone()
    };
    let entry = LogEntry {
        id,
        summary: by.summary.clone(),
        ..LogEntry::new(
            Topic::Undo,
            Outcome::Restored,
            &Workspace(call.workspace),
            &call.conversation,
        )
    };
    let restored = undo.restore(&mut plan, by)?;
    journal::append(host.store(), &entry);
    restored
        .failures
        .iter()
        .for_each(|error| output.error(error));
    output.field("replaced", json!(restored.replaced));
    restored
        .lines("iris-setup")
        .iter()
        .for_each(|line| output.line(line));
    Ok(is_whole && restored.failures.is_empty())
}
