//! The transcripts in the READMEs and the manual are what the snapshots hold.

use std::fs;
use std::path::Path;

use crate::published::pages;
use crate::transcript::filtered;

const LEFT_OUT: &str = "…";

/// Each command in the text, as its line and the lines that it printed.
fn commands(text: &str) -> Vec<Vec<&str>> {
    let mut commands = Vec::new();
    let mut in_command = false;
    for line in text.lines() {
        if ["$ ", "agent$ ", "you> "]
            .iter()
            .any(|prompt| line.starts_with(prompt))
        {
            commands.push(Vec::new());
            in_command = true;
        } else if line.starts_with("[exit ") || line == "```" {
            in_command = false;
        }
        if in_command {
            commands.last_mut().unwrap().push(line);
        }
    }
    commands
}

fn is_excerpt(shown: &[&str], whole: &[&str]) -> bool {
    match (shown, whole) {
        ([], []) => true,
        ([LEFT_OUT, rest @ ..], _) => {
            (1..=whole.len()).any(|skip| is_excerpt(rest, &whole[skip..]))
        }
        ([line, shown @ ..], [same, whole @ ..]) => line == same && is_excerpt(shown, whole),
        _ => false,
    }
}

#[test]
fn every_transcript_is_in_a_snapshot() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/screens/snapshots");
    let mut snapshots = String::new();
    for entry in directory.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path
            .extension()
            .is_some_and(|extension| extension == "snap")
        {
            snapshots += &fs::read_to_string(path).unwrap();
        }
    }
    let recorded = commands(&snapshots);
    let mut count = 0;
    for (path, text) in pages() {
        for shown in commands(&filtered(text)) {
            let found = recorded.iter().any(|whole| is_excerpt(&shown, whole));
            assert!(
                found,
                "no snapshot has this from {}:\n{}",
                path.display(),
                shown.join("\n")
            );
            count += 1;
        }
    }
    assert!(count > 10);
}

#[test]
fn only_a_marked_gap_may_be_left_out() {
    let whole = ["a", "b", "c"];
    assert!(is_excerpt(&["a", LEFT_OUT, "c"], &whole) && is_excerpt(&["a", LEFT_OUT], &whole));
    for shown in [
        &["a", "c"][..],
        &["a", "b"],
        &["a", LEFT_OUT, "b", "c"],
        &["a", LEFT_OUT, "d"],
    ] {
        assert!(!is_excerpt(shown, &whole), "{shown:?}");
    }
}
