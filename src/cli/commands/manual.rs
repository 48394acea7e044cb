//! The manual page, made from the arguments' own declarations.

use crate::cli::usage;
use std::io::Write;

/// One page, with a section for each command.
pub fn page() -> u8 {
    let render = || {
        let cli = usage::offered();
        let stdout = &mut std::io::stdout();
        let page = clap_mangen::Man::new(cli.clone());
        page.render_title(stdout)?;
        page.render_name_section(stdout)?;
        page.render_synopsis_section(stdout)?;
        page.render_options_section(stdout)?;
        for command in cli
            .get_subcommands()
            .filter(|command| !command.is_hide_set())
        {
            let mut options = Vec::new();
            clap_mangen::Man::new(command.clone()).render_options_section(&mut options)?;
            let about = command
                .get_about()
                .map(ToString::to_string)
                .unwrap_or_default();
            let heading = format!(".SH \"iris-setup {}\"\n{about}.", command.get_name());
            stdout.write_all(
                String::from_utf8_lossy(&options)
                    .replace(".SH OPTIONS", &heading)
                    .as_bytes(),
            )?;
        }
        page.render_extra_section(stdout)
    };
    u8::from(render().is_err())
}
