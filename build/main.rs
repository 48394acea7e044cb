//! Joins each language's messages, and gives the loader less to do in a dynamic Linux build.

use std::path::Path;
use std::{fs, io};

#[allow(clippy::disallowed_methods)]
fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// So that a new file of messages, such as a host's, is listed nowhere.
fn join_messages(language: &str) -> io::Result<()> {
    let entries = fs::read_dir(Path::new("locales").join(language))?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "ftl"));
    // Only `--help` reads it, so no hook has to parse it.
    paths.retain(|path| !path.ends_with("help.ftl"));
    paths.sort();
    let texts = paths
        .iter()
        .map(fs::read_to_string)
        .collect::<io::Result<Vec<_>>>()?;
    fs::write(
        Path::new(&variable("OUT_DIR")).join(format!("{language}.ftl")),
        texts.join("\n"),
    )
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=locales");
    join_messages("en")?;
    join_messages("ko")?;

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
    Ok(())
}
