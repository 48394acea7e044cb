use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::gate::tests::seeded;
use crate::sensitive::{DataKind, Detector};

const TOKEN: &str = concat!("ghp_", "Zq7Lm2Xv9Rt4Kd8Wn3Hs6Yb1Pc5Fg0Ja7Ue2");

fn vault(parent: &Path, conversation: &str) -> Vault {
    Vault::open(Vaults::below(parent, "test"), conversation, Vec::new()).unwrap()
}

fn masked(parent: &Path, conversation: &str, text: &str) -> String {
    let detector = Detector::default().with_personal_data(true);
    let mut concealer = Concealer::new(Some(vault(parent, conversation)));
    let masked = concealer.text(&detector, text, &detector.find(text));
    concealer.finish().unwrap();
    masked.unwrap_or_else(|| text.to_owned())
}

fn restored(
    parent: &Path,
    conversation: &str,
    text: &str,
    language: Language,
) -> Result<String, Unrestorable> {
    Restorer::new(Some(&vault(parent, conversation))).text(text, language)
}

fn mask_of(parent: &Path, value: &str) -> String {
    let mut vault = vault(parent, "a");
    let kind = DataKind::Credential;
    let kept = vault
        .keep(Secret {
            kind,
            name: String::new(),
            value: value.into(),
        })
        .unwrap();
    vault.save().unwrap();
    mask::write(kind, &kept.id)
}

fn private_key(prefix: &str) -> String {
    let body = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtz";
    let edge = |word| format!("{prefix}-----{word} OPENSSH PRIVATE KEY-----\r\n");
    format!(
        "{}{prefix}{body}\r\n{prefix}{}\r\n{}",
        edge("BEGIN"),
        body.to_uppercase(),
        edge("END")
    )
}

#[test]
fn masking_then_restoring_gives_the_original_bytes() {
    let parent = tempfile::tempdir().unwrap();
    let key = private_key("  ");
    let pieces = vec![
        TOKEN,
        &key,
        "password",
        "API_KEY",
        "aB3dE6gH9jK2mN5pQ8sT1vW4",
        "010-2345-6789",
        "kim@corp.kr",
        "postgres://app:",
        "p$4'w0rd",
        "@db",
        "=",
        ": ",
        "\"",
        "\\",
        "\n",
        " ",
        "한",
        "[",
        "]",
    ];
    let piece = prop::sample::select(Vec::from_iter(pieces.into_iter().map(str::to_owned)));
    proptest!(seeded(200), |(pieces in prop::collection::vec(piece, 0..20))| {
        let text = pieces.concat();
        let masked = masked(parent.path(), "a", &text);
        prop_assert_eq!(masked.lines().count(), text.lines().count());
        prop_assert_eq!(restored(parent.path(), "a", &masked, Language::Plain), Ok(text));
    });
}

#[test]
fn a_value_has_one_mask_in_a_conversation_and_another_in_the_next() {
    let parent = tempfile::tempdir().unwrap();
    let first = masked(parent.path(), "a", TOKEN);
    assert_eq!(masked(parent.path(), "a", TOKEN), first);
    assert_ne!(masked(parent.path(), "b", TOKEN), first);
    assert_ne!(masked(parent.path(), "a", &TOKEN.replace('Z', "Y")), first);
    assert!(restored(parent.path(), "b", &first, Language::Plain).is_err());
}

#[test]
fn a_forged_mask_restores_nothing() {
    let parent = tempfile::tempdir().unwrap();
    let real = masked(parent.path(), "a", TOKEN);
    let digits = real.len() - 13..real.len() - 1;
    proptest!(seeded(200), |(at in digits, digit in "[0-9a-f]{0,2}")| {
        let forged = [&real[..at], &digit, &real[at + 1..]].concat();
        prop_assume!(forged != real);
        let outcome = restored(parent.path(), "a", &forged, Language::Plain);
        prop_assert_eq!(outcome, Err(Unrestorable::Unknown(forged)));
    });
}

#[test]
fn a_value_from_a_variable_is_not_stored() {
    let parent = tempfile::tempdir().unwrap();
    let variables = vec![("GH_TOKEN".to_owned(), TOKEN.to_owned())];
    let open =
        |variables| Vault::open(Vaults::below(parent.path(), "test"), "a", variables).unwrap();
    let detector = Detector::default();
    let mut concealer = Concealer::new(Some(open(variables.clone())));
    let mask = concealer
        .text(&detector, TOKEN, &detector.find(TOKEN))
        .unwrap();
    concealer.finish().unwrap();
    let restore = |vault| Restorer::new(Some(&vault)).text(&mask, Language::Plain);
    assert_eq!(restore(open(variables)), Ok(TOKEN.to_owned()));
    assert!(restore(open(Vec::new())).is_err());
}

#[test]
fn a_value_stays_one_piece_of_text_in_a_shell() {
    let parent = tempfile::tempdir().unwrap();
    let commands = [
        "printf %s MASK",
        "printf %s 'MASK'",
        r#"printf %s "MASK""#,
        "printf %s $'MASK'",
        r#"v=MASK; printf %s "$(printf %s "$v")""#,
        r#"printf %s "$(printf %s 'MASK')""#,
        "cat <<EOF\nMASK\nEOF",
        "cat <<'EOF'\nMASK\nEOF",
        r#"sh -c "printf %s 'MASK'""#,
        "bash <<EOF\nprintf %s MASK\nEOF",
        "printf 'MASK'",
        "echo old | sed 's/old/MASK/'",
        r#"echo old | sed "s|old|MASK|""#,
    ];
    // No letter: whatever goes wrong, these name no program.
    proptest!(seeded(25), |(value in r#"1[1 '"$`\\/&|*!(){};#%]{1,8}1"#)| {
        let mask = mask_of(parent.path(), &value);
        for command in commands {
            let script = restored(parent.path(), "a", &command.replace("MASK", &mask), Language::Shell).unwrap();
            let mut shell = Command::new("/bin/bash");
            shell.env_clear().current_dir(parent.path()).args(["-c", &script]);
            let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
            prop_assert_eq!(printed.trim_end_matches('\n'), &value, "{}", script);
        }
    });
}

#[test]
fn a_value_is_refused_where_its_quoting_cannot_be_told() {
    let parent = tempfile::tempdir().unwrap();
    let mask = mask_of(parent.path(), "a $b");
    for command in [
        "echo $(( MASK ))",
        "sed 's/MASK/new/' a",
        r#"awk '{gsub(/a/, "MASK")}' a"#,
    ] {
        let outcome = restored(
            parent.path(),
            "a",
            &command.replace("MASK", &mask),
            Language::Shell,
        );
        assert_eq!(outcome, Err(Unrestorable::Unquotable(mask.clone())));
    }
}

#[test]
fn a_value_is_quoted_for_the_programs_that_read_it_as_code_and_no_others() {
    let parent = tempfile::tempdir().unwrap();
    let mask = mask_of(parent.path(), r"a$b\c");
    for (command, quoted) in [
        ("perl -pi -e 's/^K=.*/K=MASK/' a", r"a\$b\\c"),
        ("bash setup.sh -c 'MASK'", r"a$b\c"),
        ("python3 manage.py <<< 'MASK'", r"a$b\c"),
    ] {
        let outcome = restored(
            parent.path(),
            "a",
            &command.replace("MASK", &mask),
            Language::Shell,
        );
        assert_eq!(outcome, Ok(command.replace("MASK", quoted)));
    }
}

#[test]
fn a_python_literal_gets_its_escapes() {
    let parent = tempfile::tempdir().unwrap();
    let source = format!("key = '{}'", mask_of(parent.path(), r"a'b\n"));
    let outcome = restored(parent.path(), "a", &source, Language::Python);
    assert_eq!(outcome.unwrap(), r"key = 'a\'b\\n'");
}

#[test]
fn a_secret_is_not_put_into_a_sentence_about_its_mask() {
    let parent = tempfile::tempdir().unwrap();
    let mask = mask_of(parent.path(), TOKEN);
    let restored = |text: &str, language| restored(parent.path(), "a", text, language).unwrap();
    let commit = format!("git commit -m 'Remove the token (masked as {mask}) from the config'");
    assert_eq!(restored(&commit, Language::Shell), commit);
    for sign in [" =", ":"] {
        let setting = format!("token{sign} {mask} # this is masked in logs");
        assert!(restored(&setting, Language::Plain).contains(TOKEN));
    }
}

#[test]
fn prose_about_masks_is_no_value() {
    for (text, language) in [
        ("A mask looks like [IRIS-MASKED:kind:id].", Language::Plain),
        (
            "Keys turn into `[IRIS-MASKED:api-token]` in the log.",
            Language::Plain,
        ),
        (
            "The key was masked as [IRIS-MASKED:api-token:0123456789ab]",
            Language::Plain,
        ),
        (
            "로그에는 키가 [IRIS-MASKED:api-token]으로 표시됩니다",
            Language::Plain,
        ),
        ("grep -F '[IRIS-MASKED:' app.log", Language::Shell),
        (
            "cd logs && grep -rF '[IRIS-MASKED:api-token]' .",
            Language::Shell,
        ),
        (
            "git commit -m 'Say what [IRIS-MASKED:api-token] means'",
            Language::Shell,
        ),
    ] {
        assert_eq!(
            Restorer::new(None).text(text, language).as_deref(),
            Ok(text)
        );
    }
    for (text, language) in [
        ("KEY=[IRIS-MASKED:api-token]", Language::Plain),
        ("the new api key: [IRIS-MASKED:api-token]", Language::Plain),
        (
            "Please call me at [IRIS-MASKED:phone-number] today",
            Language::Plain,
        ),
        (
            "hermes config set token [IRIS-MASKED:api-token]",
            Language::Shell,
        ),
        (
            "gh secret set key --body '[IRIS-MASKED:api-token]'",
            Language::Shell,
        ),
        (
            "tool --name 'a' set the key [IRIS-MASKED:api-token] --at 'b'",
            Language::Shell,
        ),
    ] {
        assert!(Restorer::new(None).text(text, language).is_err(), "{text}");
    }
}

#[test]
fn a_token_as_a_name_and_long_text_under_data_are_masked() {
    let long = format!("{}:{TOKEN}", "word,".repeat(1_000));
    let mut value = json!({TOKEN: 1, "data": long, "image": {"data": "QUJD".repeat(2_000)}});
    let image = value["image"].clone();
    let detector = Detector::default();
    assert!(Concealer::new(None).json(&detector, |_, text| detector.find(text), &mut value));
    assert!(!value.to_string().contains(TOKEN) && value["image"] == image);
}
