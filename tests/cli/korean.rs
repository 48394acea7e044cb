//! Choosing Korean, and its words. That every message has a translation is tested beside the catalogue.

use regex_lite::Regex;

use crate::home::*;

fn has_hangul(text: &str) -> bool {
    text.replace("소피", "")
        .contains(|c| ('가'..='힣').contains(&c))
}

#[test]
fn the_flag_beats_the_policy_which_beats_the_locale() {
    let home = Home::installed();
    let speaks_korean = |arguments, locale| {
        has_hangul(&Run::of(home.iris_command(arguments).env("LANG", locale), b"").stdout)
    };
    assert!(speaks_korean("doctor", "ko_KR.UTF-8") && !speaks_korean("doctor", "kok_IN.UTF-8"));
    assert!(speaks_korean("doctor --lang ko", "C"));
    home.write(POLICY, "lang = 'en'");
    assert!(!speaks_korean("doctor", "ko_KR.UTF-8") && speaks_korean("doctor --lang ko", "C"));
}

#[test]
fn hooks_speak_the_installed_language_and_ids_stay_as_they_are() {
    let home = Home::with_hermes();
    home.iris(&format!("{INSTALL} --lang ko")).exits(0);
    let reply = home.gate("rm -rf /").exits(2).json();
    let reason = reply["reason"].as_str().unwrap();
    assert!(reason.starts_with("Iris 보안 게이트 차단 — broad-delete"));
    home.write(".hermes/run/iris-pending/s1.md", "FINDING");
    assert!(has_hangul(home.turn("s1").unwrap().lines().next().unwrap()));
    assert!(has_hangul(
        &home.iris("install -y -p sofie").exits(2).stderr
    ));
    let [korean, english] =
        ["ko", "en"].map(|lang| home.iris(&format!("doctor --json --lang {lang}")));
    assert_eq!(korean.ids("ok"), english.ids("ok"));
    assert!(has_hangul(&korean.column("findings", "message").concat()));
}

#[test]
fn columns_line_up_with_hangul() {
    let home = Home::installed();
    for tool in ["mcp_검색", "mcp_search"] {
        home.tool(GATE, tool, serde_json::json!({}));
    }
    let widths: Vec<_> = home
        .iris("log")
        .stdout
        .lines()
        .map(console::measure_text_width)
        .collect();
    assert_eq!(widths, [widths[0]; 2]);
}

/// The lines of a language's messages in which `pattern` is found, each after its file's name.
fn lines_with(language: &str, pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let directory = format!("{}/locales/{language}", env!("CARGO_MANIFEST_DIR"));
    let mut found = Vec::new();
    for entry in std::fs::read_dir(directory).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        for line in project_file(&format!("locales/{language}/{name}")).lines() {
            let words = line.split_once(" = ").map_or(line, |(_, words)| words);
            if pattern.is_match(words) {
                found.push(format!("{name}: {line}"));
            }
        }
    }
    found
}

/// The last column of the manual's table of terms.
fn rejected_terms() -> Vec<String> {
    let manual = project_file("docs/architecture.md");
    let (_, table) = manual.split_once("| Not |\n|---|---|---|\n").unwrap();
    let rows = table.lines().take_while(|line| line.starts_with('|'));
    rows.flat_map(|row| row.split('|').nth(3).unwrap().split(','))
        .map(|term| term.trim().to_owned())
        .filter(|term| !term.is_empty())
        .collect()
}

#[test]
fn one_thing_has_one_term() {
    let mut rejected = rejected_terms();
    assert!(rejected.contains(&"감사자".to_owned()));
    assert_eq!(lines_with("ko", &rejected.join("|")), [""; 0]);
    let readme = project_file("README.ko.md");
    rejected.retain(|term| readme.contains(term));
    assert_eq!(rejected, [""; 0], "in README.ko.md");
}

#[test]
fn no_particle_depends_on_how_a_value_ends() {
    let after_a_value = r#"\$\w+ \}["`']?(은|는|이|가|을|를|와|과|로|으로|라고|여서)"#;
    let undecided = r"\((은|는|이|가|을|를|와|과|으)\)";
    let pattern = format!("{after_a_value}|{undecided}");
    assert_eq!(lines_with("ko", &pattern), [""; 0]);
}

#[test]
fn the_english_is_idiomatic() {
    let quaint = r"(?i)\b(mend(s|ed)?|ticks|goes on|rightly|unasked|without a word)\b";
    assert_eq!(lines_with("en", quaint), [""; 0]);
}
