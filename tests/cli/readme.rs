//! The READMEs' transcripts are what the snapshots hold.

use std::fs;
use std::path::Path;

use crate::home::project_file;

const LEFT_OUT: &str = "…";

/// Each command in the text, as its line and the lines that it printed.
fn commands(text: &str) -> Vec<Vec<&str>> {
    let mut commands = Vec::new();
    let mut in_command = false;
    for line in text.lines() {
        if line.starts_with("$ ") {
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
    for name in ["README.md", "README.ko.md"] {
        let readme = project_file(name);
        let transcripts = commands(&readme);
        assert!(!transcripts.is_empty(), "{name} has no transcript");
        for shown in transcripts {
            let found = recorded.iter().any(|whole| is_excerpt(&shown, whole));
            assert!(
                found,
                "no snapshot has this from {name}:\n{}",
                shown.join("\n")
            );
        }
    }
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
