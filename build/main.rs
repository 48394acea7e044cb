//! Compiles the catalogue in `data/`, joins each language's messages, and gives the loader less to
//! do in a dynamic Linux build.

mod files;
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
    if let Err(error) = generate() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }

    let target = |key: &str| variable(&format!("CARGO_CFG_TARGET_{key}"));
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        // The gate starts before every tool call: no relocations to apply, and the unwinder built
        // in instead of loaded from libgcc_s.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    ExitCode::SUCCESS
}
