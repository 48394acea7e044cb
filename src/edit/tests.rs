//! Properties of the edits, over generated layouts.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::gate::tests::seeded;
use crate::text::BOM;

/// Top-level entries as people write them. `~` is one level of indentation, and `^` the
/// indentation of a dash.
const NEIGHBOURS: [&str; 12] = [
    "# a comment\n",
    "\n",
    "model:\n~default: x  # why\n~api_key: \"k: #1\"\n",
    "toolsets:\n^- web\n^- 'file'\n",
    "prompt: |\n~hooks:\n~# not a comment\n\n",
    "folded: >-\n~a\n~b\n",
    "이름: 소피 🙂\n",
    "base: &base {a: 1}\nderived:\n~<<: *base\n",
    "long: \"a\n~b\"\n",
    "empty:\n",
    "plain: one\n~two\n",
    "on: yes\n",
];
const HOOKS: [&str; 18] = [
    "",
    "hooks:\n",
    "hooks: {}  # none yet\n",
    "hooks: null\n",
    "hooks: ~~\n",
    "\"hooks\":\n~# later\n",
    "hooks:\n~gate:\n",
    "hooks:\n~gate: []\n",
    "hooks:\n~gate:\n~^- command: theirs # why\n~^  timeout: 5\n~# after\n~stop: []\n",
    "hooks:\n~stop:\n~^- command: >-\n~^    theirs\n~^    too\n\n",
    "hooks:\n~gate:\n~^-\n~^  command: theirs\n~^- {command: 둘}\n",
    "hooks:\n~gate: [{command: theirs}]\n",
    "hooks:\n~gate: [\n~~{command: theirs}, # why\n~]\n",
    "hooks: {stop: [{command: theirs}]}\n",
    "hooks: {gate: [], stop: }\n",
    "hooks: { gate: [ {command: theirs} , ] }\n",
    "hooks:\n~gate:\n~^- &one\n~^  command: theirs\n~stop: [*one]\n",
    "hooks:\n~{}\n",
];

fn layouts() -> impl Strategy<Value = String> {
    let neighbours = prop::sample::subsequence(NEIGHBOURS.to_vec(), 0..6).prop_shuffle();
    (
        neighbours,
        prop::sample::select(HOOKS.to_vec()),
        0..6_usize,
        1..5_usize,
        any::<[bool; 5]>(),
    )
        .prop_map(
            |(mut blocks, hooks, at, width, [level_dashes, crlf, bom, unterminated, marker])| {
                blocks.insert(at.min(blocks.len()), hooks);
                let indent = " ".repeat(width);
                let text = blocks
                    .concat()
                    .replace(": ~~", ": \0")
                    .replace('~', &indent)
                    .replace('^', if level_dashes { "" } else { &indent })
                    .replace('\0', "~");
                let marker = if marker { "---\n" } else { "" };
                let text = format!(
                    "{marker}{}",
                    if unterminated { text.trim_end() } else { &text }
                );
                let text = if crlf {
                    text.replace('\n', "\r\n")
                } else {
                    text
                };
                if bom { format!("{BOM}{text}") } else { text }
            },
        )
}

fn comments(text: &str) -> Vec<&str> {
    text.lines()
        .filter_map(|line| line.split_once("# "))
        .map(|(_, comment)| comment)
        .collect()
}

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn a_yaml_edit_adds_our_entry_and_disturbs_nothing(
        source in layouts(),
        command in "[ -~가-힣]{1,12}|yes|1:30",
    ) {
        let entry = json!({"command": command.replace("# ", ""), "timeout": 5});
        let mut document = Document::parse(Format::Yaml, &source).unwrap();
        let before = document.clone();
        // A newline after a block scalar that ends the file would change its value.
        prop_assume!(source.ends_with('\n') || !source.ends_with("not a comment"));
        prop_assert_eq!(document.append(&["hooks", "gate"], &entry), Ok(()));

        let text = document.text();
        let read = Document::parse(Format::Yaml, &text).unwrap();
        let expected = [before.items(&["hooks", "gate"]), &[entry]].concat();
        prop_assert_eq!(read.items(&["hooks", "gate"]), expected);
        for key in before.keys(&[]).iter().filter(|key| *key != "hooks") {
            prop_assert_eq!(read.get(&[key]), before.get(&[key]));
        }
        prop_assert_eq!(comments(&text), comments(&source));
        prop_assert_eq!(text.starts_with(BOM), source.starts_with(BOM));
        if source.contains("\r\n") {
            prop_assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
        }

        let index = before.items(&["hooks", "gate"]).len();
        prop_assert_eq!(document.remove(&["hooks", "gate", &index.to_string()]), Ok(()));
        if index > 0 {
            prop_assert_eq!(document.text(), source);
        } else {
            prop_assert_eq!(comments(&document.text()).len(), comments(&source).len());
        }
    }
}

fn appended(format: Format, source: &str) -> Result<String, Refusal> {
    let mut document = Document::parse(format, source)?;
    document.require_unique("hooks")?;
    document
        .append(&["hooks", "gate"], &json!({"command": "/x"}))
        .map(|()| document.text())
}

#[test]
fn new_lines_follow_the_files_own_style() {
    assert_eq!(
        appended(Format::Yaml, "a:\n    b:\n    - c\n").unwrap(),
        "a:\n    b:\n    - c\nhooks:\n    gate:\n    - command: /x\n"
    );
    assert_eq!(
        appended(Format::Yaml, "{a: 1}").unwrap(),
        "{a: 1, hooks: {gate: [{command: /x}]}}"
    );
    assert_eq!(
        appended(Format::Yaml, "a: 1\n...\n").unwrap(),
        "a: 1\nhooks:\n  gate:\n    - command: /x\n...\n"
    );
    let json = appended(Format::Json, "\u{feff}{\r\n\t\"a\": 1\r\n}").unwrap();
    assert!(
        json.starts_with("\u{feff}{\r\n\t\"a\": 1,\r\n\t\"hooks\": {\r\n\t\t\"gate\": ["),
        "{json}"
    );
}

#[test]
fn a_comment_in_json_is_named_as_the_cause() {
    let names_a_comment = |source| match appended(Format::Json, source) {
        Err(Refusal::Invalid { line: 2, cause }) => cause.contains("comment"),
        other => panic!("{source}: {other:?}"),
    };
    for source in [
        "{\n// why\n}",
        "{\r\n\t\"가\": 1, /* why */ \"b\": 2}",
        "{\"a\":\n  // why\n 1}",
        "{\"a\": [\n 1 // why\n]}",
        "{}\n// why",
    ] {
        assert!(names_a_comment(source), "{source}");
    }
    assert!(!names_a_comment("{\n\"url\": \"https://example.com\",}"));
}

#[test]
fn what_cannot_be_edited_is_refused_with_its_line() {
    let refusal = |format, source| appended(format, source).unwrap_err();
    assert!(matches!(
        refusal(Format::Yaml, "a: 1\nb: c: d\n"),
        Refusal::Invalid { line: 2, .. }
    ));
    assert!(matches!(
        refusal(Format::Yaml, "a: 1\n---\nb: 2\n"),
        Refusal::Invalid { line: 2, .. }
    ));
    assert!(matches!(
        refusal(Format::Yaml, "- a\n"),
        Refusal::Invalid { .. }
    ));
    assert_eq!(
        refusal(Format::Yaml, "hooks: {}\na: 1\nhooks:\n"),
        Refusal::Duplicate {
            key: "hooks".into(),
            line: 3
        }
    );
    assert_eq!(
        refusal(Format::Json, "{\"hooks\": {\"a\": [],\n\"a\": []}}"),
        Refusal::Duplicate {
            key: "a".into(),
            line: 2
        }
    );
    assert_eq!(
        refusal(Format::Yaml, "hooks:\n  gate: '[]'\n"),
        Refusal::Shape {
            key: "hooks.gate".into(),
            line: 2
        }
    );
    // An edit through an anchor would change what else refers to it.
    assert_eq!(
        refusal(Format::Yaml, "hooks:\n  gate: &all [a]\n  stop: *all\n"),
        Refusal::Unverified
    );
    assert_eq!(
        refusal(Format::Yaml, "base: &b {hooks: {stop: [a]}}\n<<: *b\n"),
        Refusal::Unverified
    );
}

#[test]
fn a_mappings_own_keys_beat_merged_ones_and_earlier_sources_beat_later_ones() {
    let source = "a: &a {x: 1, y: 1}\nb: &b {<<: *a, y: 2, z: 2}\nc: {<<: [{z: 3}, *b], x: 3}\n";
    let document = Document::parse(Format::Yaml, source).unwrap();
    assert_eq!(document.get(&["c"]), &json!({"x": 3, "y": 2, "z": 3}));
}

#[test]
fn env_files_read_the_same_however_they_are_saved() {
    let text = "\u{feff}A=1\r\n# B=2\r\nexport B = 'x # y' # why\r\nA=docker # last";
    assert_eq!(
        (dotenv::get(text, "A"), dotenv::get(text, "B")),
        (Some((4, "docker")), Some((3, "x # y")))
    );
    assert_eq!(
        dotenv::replace(text, "A", "local"),
        text.replace("A=1", "A=local").replace("docker", "local")
    );
    assert_eq!(dotenv::get("A=1\rB=2\r", "B"), Some((2, "2")));
}

#[test]
fn a_copied_value_keeps_all_its_lines() {
    let source = "\u{feff}KEY=\"one\ntwo\" # ours\r\nB=2";
    let copied = dotenv::copy("A=1", "KEY", source);
    assert_eq!(copied, "A=1\nKEY=\"one\ntwo\" # ours\n");
}

/// The expected values are python-dotenv's.
#[test]
fn env_files_follow_python_dotenv() {
    let text = "A=1\t# tab\nB=x#y\nC=\"two\nD=lines\"\nE='x' junk\nF=\"open\nexport\t'G' = 7\nH\n";
    assert_eq!(
        Vec::from_iter(dotenv::entries(text)),
        [("A", "1"), ("B", "x#y"), ("C", "two\nD=lines"), ("G", "7")]
    );
}

#[test]
fn a_block_comes_out_as_it_went_in() {
    for text in ["", "# Mine\r\n", "no final newline"] {
        let with_block = block::put(text, Some("<!-- iris-setup: end -->\nours")).unwrap();
        assert_eq!(
            block::put(&block::put(&with_block, Some("newer")).unwrap(), None).unwrap(),
            text
        );
    }
}

#[test]
fn a_toml_setting_comes_and_goes_without_a_trace_in_any_layout() {
    let layouts = [
        "",
        "# mine\nmodel = 'x' # why\n\n[tui]\n  theme = 1\n",
        "hooks.other = true\n",
        "hooks = { other = true }\n",
        "[hooks.state.'a.b']\nhash = \"1\"\n\n[[list]]\nwhen = 1979-05-27\n",
    ];
    let path = ["hooks", "state", "/소피's \"home\"/x:0:0", "hash"];
    for layout in layouts {
        for source in [
            layout.to_owned(),
            BOM.to_owned() + &layout.replace('\n', "\r\n"),
        ] {
            let mut document = Document::parse(Format::Toml, &source).unwrap();
            document.set(&path, &json!("ours")).unwrap();
            let line = document
                .text()
                .lines()
                .nth(document.line(&path) - 1)
                .map(str::to_owned);
            assert!(line.unwrap().contains("ours"));
            document.remove(&path).unwrap();
            assert_eq!(document.text(), source);
        }
    }
}
