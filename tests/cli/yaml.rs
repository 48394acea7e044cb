//! Configs at the edges of what YAML allows.

use crate::home::*;

#[test]
fn integers_of_any_size_pass_and_come_back_byte_for_byte() {
    let home = Home::with_hermes();
    let numbers = "over: 18446744073709551616\nunder: -9223372036854775809\n\
        hex: [0xffffffffffffffffff]\n18446744073709551617: key\n";
    let numbers = format!("{numbers}huge: {}\n", "9".repeat(400));
    home.append(CONFIG, &numbers);
    let before = home.snapshot();
    home.iris(&format!("{INSTALL} --auditor-model-from sophie"))
        .exits(0)
        .says("Configured");
    assert!(home.read(CONFIG).contains(&numbers));
    home.iris("uninstall --yes --purge").exits(0);
    assert_eq!(home.snapshot(), before);
}

#[test]
#[cfg(target_os = "linux")]
fn aliases_that_stand_for_too_much_are_refused_in_one_gibibyte() {
    let long = "x".repeat(80_000);
    let repeated = |anchored: &str, alias: &str| {
        format!(
            "a: &a {anchored}\nb: [{}]\n",
            format!("{alias}, ").repeat(20_000)
        )
    };
    let doubling = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    let configs = [
        repeated(&long, "*a"),
        repeated(&long, "{*a : 1}"),
        repeated(&format!("{{k: {long}}}"), "{<<: *a}"),
        repeated(&format!("[{}]", "[], ".repeat(20_000)), "*a"),
        format!("a0: &a0 x\n{}", doubling.collect::<String>()),
    ];
    let home = Home::with_hermes();
    for config in configs {
        home.write(CONFIG, &config);
        let mut limited = home.command("sh");
        limited.args(["-c", "ulimit -v 1048576 && exec \"$@\"", "sh"]);
        limited
            .arg(env!("CARGO_BIN_EXE_iris-setup"))
            .args(INSTALL.split(' '));
        Run::of(&mut limited, b"")
            .exits(1)
            .says("too large to read")
            .says(CONFIG);
        assert!(home.read(CONFIG) == config && !home.has(BINARY));
    }
}
