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
    assert!(reason.starts_with("Iris 보안 게이트 차단 — 광범위한 삭제"));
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

#[test]
fn help_follows_the_flag_wherever_it_is_then_the_policy_then_the_locale() {
    let home = Home::installed();
    let speaks_korean = |arguments, locale| {
        let run = Run::of(home.iris_command(arguments).env("LANG", locale), b"");
        has_hangul(&run.exits(0).stdout)
    };
    for arguments in ["--lang ko -h", "log --help --lang ko", "--lang=ko help log"] {
        assert!(speaks_korean(arguments, "C"), "{arguments}");
    }
    assert!(speaks_korean("--help", "ko_KR.UTF-8") && !speaks_korean("--help", "C"));
    assert!(!speaks_korean("--help --lang en", "ko_KR.UTF-8"));
    assert!(!speaks_korean("check --help -- --lang ko", "C"));
    home.write("work/other.toml", "lang = 'ko'");
    assert!(speaks_korean("install --help --config other.toml", "C"));
    home.write(POLICY, "lang = 'ko'");
    assert!(speaks_korean("doctor --help", "C"));
    home.iris("").exits(2).says("사용법: iris-setup");
    home.iris("--version")
        .exits(0)
        .says(env!("CARGO_PKG_VERSION"));
    home.write(POLICY, "lang = ");
    assert!(speaks_korean("doctor --help", "ko_KR.UTF-8"));
}

#[test]
fn every_help_page_is_korean_throughout_and_fits_the_terminal() {
    let home = Home::with_hermes();
    let option = Regex::new(r"(?m)^ {2}(-\w, | {4})--[a-z-]+").unwrap();
    let options = |page: &str| -> Vec<String> {
        let found = option.find_iter(page);
        found.map(|name| name.as_str().to_owned()).collect()
    };
    let english = Regex::new(r"[a-z]{2,}:(\s*$| iris-setup)|\[[a-z ]+:|\b(the|of|a) ").unwrap();
    let overview = home.iris("--help").stdout;
    let command = Regex::new(r"(?m)^  ([a-z]+)  ").unwrap();
    let mut commands: Vec<_> = command
        .captures_iter(&overview)
        .map(|found| found.get(1).unwrap().as_str())
        .collect();
    assert!(commands.contains(&"install"));
    commands.retain(|name| *name != "help");
    commands.push("");
    home.iris("--lang ko help help")
        .exits(0)
        .never_says(" the ");
    for command in commands {
        for flag in ["-h", "--help"] {
            let mut asked = home.iris_command(&format!("{command} {flag} --lang ko"));
            let page = Run::of(asked.env("COLUMNS", "80"), b"").exits(0).stdout;
            for line in page.lines() {
                assert!(!english.is_match(line), "{command}: {line}");
                assert!(console::measure_text_width(line) <= 80, "{command}: {line}");
            }
            let original = home.iris(&format!("{command} {flag}")).stdout;
            assert_eq!(options(&page), options(&original));
        }
    }
}

#[test]
fn usage_errors_are_korean() {
    let home = Home::with_hermes();
    for (arguments, words) in [
        ("instal", "알 수 없는 명령입니다: instal\n비슷한 이름: "),
        ("log --folow", "인자입니다: --folow\n비슷한 이름: --follow"),
        ("log --event x", "없는 값입니다: x\n가능한 값: gate, tool"),
        ("log --since x", "시각이 아닙니다"),
        ("log -n x", "0 이상의 정수"),
        ("log --blocked=1", "--blocked에 쓸 수 없는 값입니다: 1"),
        ("log --rule", "--rule <RULE> 옵션에는 값이 필요합니다"),
        ("log --blocked --blocked", "한 번만"),
        ("allow --once", "빠졌습니다: <ID>\n사용법: iris-setup allow"),
        ("allow a --once --always", "없습니다: --once, --always"),
    ] {
        let run = home.iris(&format!("{arguments} --lang ko"));
        let run = run.exits(2).says(words);
        assert!(run.stderr.starts_with("오류: ") && run.stdout.is_empty());
    }
    let run = home.iris("log --folow --json --lang ko").exits(2);
    assert_eq!(run.ids("fail"), ["usage"]);
    assert!(has_hangul(&run.column("findings", "message").concat()));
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

const CHOSEN: usize = 2;
const REJECTED: usize = 3;

/// A column of the manual's table of terms.
fn terms(column: usize) -> Vec<String> {
    let manual = project_file("docs/contributing/architecture.md");
    let (_, table) = manual.split_once("| Not |\n|---|---|---|\n").unwrap();
    let rows = table.lines().take_while(|line| line.starts_with('|'));
    rows.flat_map(|row| row.split('|').nth(column).unwrap().split([',', ';']))
        .map(|term| term.trim().to_owned())
        .filter(|term| !term.is_empty())
        .collect()
}

#[test]
fn one_thing_has_one_term() {
    let mut rejected = terms(REJECTED);
    assert!(rejected.contains(&"감사자".to_owned()));
    assert_eq!(lines_with("ko", &rejected.join("|")), [""; 0]);
    let readme = ["README.ko.md", "docs/getting-started.ko.md"]
        .map(project_file)
        .concat();
    rejected.retain(|term| readme.contains(term));
    assert_eq!(rejected, [""; 0], "in the Korean docs");
}

#[test]
fn no_particle_depends_on_how_a_value_ends() {
    let after_a_value = r#"\$\w+ \}["`']?(은|는|이|가|을|를|와|과|로|으로|라고|여서)"#;
    let undecided = r"\((은|는|이|가|을|를|와|과|으)\)";
    let pattern = format!("{after_a_value}|{undecided}");
    assert_eq!(lines_with("ko", &pattern), [""; 0]);
}

/// Replacing one term by another tends to leave the old particle behind.
#[test]
fn a_particle_agrees_with_the_term_before_it() {
    let mistakes = terms(CHOSEN).into_iter().map(|term| {
        let syllable = u32::from(term.chars().last().unwrap()) - u32::from('가');
        let ends_in_a_vowel = syllable % 28 == 0;
        let wrong = if ends_in_a_vowel {
            "은|이|을|과|으로"
        } else {
            "는|가|를|와"
        };
        format!("{term}({wrong}) ")
    });
    let pattern = mistakes.collect::<Vec<_>>().join("|");
    assert!(Regex::new(&pattern).unwrap().is_match("검사이 거부"));
    assert_eq!(lines_with("ko", &pattern), [""; 0]);
}

#[test]
fn the_english_is_idiomatic() {
    let quaint = r"(?i)\b(mend(s|ed)?|ticks|goes on|rightly|unasked|without a word)\b";
    assert_eq!(lines_with("en", quaint), [""; 0]);
}
