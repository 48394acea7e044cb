//! Compiles the catalogue in `data/`, joins each language's messages, and sets how the binary is
//! linked.

mod files;
mod linking;
mod programs;
mod services;

use std::path::Path;
use std::process::ExitCode;

use files::Result;

#[allow(clippy::disallowed_methods)]
fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// So that a new file of messages, such as a host's, need not be listed.
fn messages(language: &str) -> Result<String> {
    let mut texts = files::read_all(&Path::new("locales").join(language), "ftl")?;
    // `i18n::KOREAN_HELP` has it.
    texts.retain(|(path, _)| !path.ends_with("help.ftl"));
    Ok(Vec::from_iter(texts.into_iter().map(|(_, text)| text)).join("\n"))
}

fn generate() -> Result<()> {
    for (name, text) in [
        ("en.ftl", messages("en")?),
        ("ko.ftl", messages("ko")?),
        ("programs.rs", programs::tables()?),
        ("services.rs", services::tables()?),
    ] {
        std::fs::write(Path::new(&variable("OUT_DIR")).join(name), text)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    for directory in ["build", "data", "locales"] {
        println!("cargo::rerun-if-changed={directory}");
    }
    if let Err(error) = generate().and_then(|()| linking::configure()) {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
