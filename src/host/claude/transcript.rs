//! What only a conversation's transcript tells.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use crate::error::{AtPath, Result};
use crate::host::wire::event::Denial;
use crate::sys::fs;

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

/// What Claude Code has lately told the model of calls that it had no permission for.
pub fn denials_in(transcript: &Path) -> Result<Vec<Denial>> {
    let Some(mut file) = fs::open(transcript)? else {
        return Ok(Vec::new());
    };
    let size = file.metadata().at(transcript)?.len();
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(size.saturating_sub(MOST_READ)))
        .and_then(|_| file.read_to_end(&mut end))
        .at(transcript)?;
    let end = String::from_utf8_lossy(&end);
    let is_denial = |line: &&str| line.contains("\"toolDenialKind\"");
    let denial = |line| {
        let record: Value = serde_json::from_str(line).ok()?;
        let result = &record["message"]["content"][0];
        Some(Denial {
            call_id: result["tool_use_id"].as_str()?.to_owned(),
            text: result["content"].as_str()?.to_owned(),
        })
    };
    Ok(end.lines().filter(is_denial).filter_map(denial).collect())
}
