//! What only a conversation's transcript tells.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::host::config::layers::repository_of;
use crate::sys::fs;
use crate::sys::git::Repository;

const MOST_READ: u64 = 1 << 20;

/// A subagent's goal is the first user message of its transcript. The auditor is told if it is not
/// known.
pub fn goal_in(transcript: &str) -> Option<String> {
    let file = fs::open(transcript.as_ref()).ok()??;
    let lines = BufReader::new(file.take(MOST_READ)).lines();
    let mut records = lines
        .map_while(Result::ok)
        .flat_map(|line| line.parse::<Value>());
    let first = records.find(|record| record["type"] == "user")?;
    let content = &first["message"]["content"];
    Some(content.as_str().or(content[0]["text"].as_str())?.to_owned())
}

/// A tool's result, a refusal, or what Claude Code has added by itself, such as a changed file.
pub fn sent_to_model(record: &Value) -> Option<&Value> {
    match record["type"].as_str()? {
        "user" => Some(&record["message"]["content"]).filter(|content| content.is_array()),
        "attachment" => record.get("rendered"),
        _ => None,
    }
}

/// A project's memory is beside its transcripts, but a repository has one for all its directories
/// and work trees.
pub fn memory_of(transcript: &Path, project: &Path) -> Vec<PathBuf> {
    let Some(own) = transcript.parent().filter(|it| it.is_absolute()) else {
        return Vec::new();
    };
    let repository = repository_of(project).and_then(Repository::at);
    let shared = repository.and_then(|repository| {
        let top = repository.common.parent()?.to_str()?;
        Some(own.with_file_name(top.replace(|c: char| !c.is_ascii_alphanumeric(), "-")))
    });
    vec![shared.as_deref().unwrap_or(own).join("memory/MEMORY.md")]
}
