//! `export`: an installation in a directory of its own, for a plugin or an SDK program.

use super::install::starting_goal;
use crate::cli::args::Common;
use crate::cli::output::{AllWell, Output};
use crate::cli::{change, prompt};
use crate::host::{self, ExportOptions};
use crate::install::{self, Goal};

pub fn run(common: &Common, options: &ExportOptions, output: &mut Output) -> AllWell {
    prompt::require_yes(common)?;
    let (host, usage) = host::exported(&common.env, options)?;
    let goal = Goal {
        sites: host.sites()?,
        ..starting_goal(common)?.0
    };
    change::make(common, output, &*host, &|| {
        install::plan_alone(&*host, &goal)
    })?;
    output.line(&usage.message());
    Ok(true)
}
