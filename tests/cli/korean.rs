//! Choosing Korean. That every message has a translation is tested beside the catalogue.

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
