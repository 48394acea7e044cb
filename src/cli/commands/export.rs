//! `export`: an installation in a directory of its own, for a plugin or an SDK program.

use std::path::Path;

use crate::cli::args::Common;
use crate::cli::output::Output;
use crate::cli::{AllWell, change, prompt};
use crate::host::{Claude, Export, Host};
use crate::i18n::t;
use crate::install::{self, Goal};
use crate::text;

pub fn run(common: &Common, format: Export, directory: &Path, output: &mut Output) -> AllWell {
    prompt::require_mandate(common)?;
    let claude = Claude::exported(directory, format)?;
    let goal = Goal { sites: claude.own_sites(), ..super::install::starting_goal(common)?.0 };
    change::make(common, output, &claude, &|| install::converge(&claude, &goal))?;
    output.line(&match format {
        Export::Plugin => t!("exported-plugin", path = text::shell_path(claude.root())),
        Export::Settings => t!("exported-settings", path = text::shell_path(&claude.root().join("settings.json"))),
    });
    Ok(true)
}
