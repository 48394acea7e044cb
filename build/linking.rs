//! Gives the loader and the kernel less to do on Linux, since a hook starts before every tool call.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::files::Result;
use crate::variable;

pub fn configure() -> Result<()> {
    let target = |key: &str| variable(&format!("CARGO_CFG_TARGET_{key}"));
    if target("OS") != "linux" || target("ENV") != "gnu" {
        return Ok(());
    }
    if !target("FEATURE").contains("crt-static") {
        // No relocations to apply, and the unwinder built in instead of loaded from libgcc_s.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    if variable("PROFILE") == "release" {
        let script = Path::new(&variable("OUT_DIR")).join("hooks-first.ld");
        std::fs::write(&script, hooks_first())?;
        let argument = format!("-T{}", script.display());
        if links_with(&argument)? {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
}

/// A linker script that puts the hooks' functions side by side. The kernel maps code in pieces of
/// 64 KiB, and scattered functions cost a page fault each.
fn hooks_first() -> String {
    let names = include_str!("hook-functions.txt").lines();
    let sections =
        String::from_iter(names.map(|name| format!("*(.text.{name} .text.unlikely.{name})\n")));
    format!("SECTIONS {{ .text.hooks : {{\n{sections}}} }} INSERT BEFORE .text;\n")
}

/// Whether an empty program links with it. Neither mold nor gold reads such a script.
fn links_with(argument: &str) -> Result<bool> {
    let source = Path::new(&variable("OUT_DIR")).join("empty.rs");
    std::fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(source).args(["--out-dir", &variable("OUT_DIR")]);
    rustc.args([
        "--target",
        &variable("TARGET"),
        &format!("-Clink-arg={argument}"),
    ]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    let linker = variable("RUSTC_LINKER");
    rustc.args((!linker.is_empty()).then(|| format!("-Clinker={linker}")));
    Ok(rustc.stderr(Stdio::null()).status()?.success())
}
