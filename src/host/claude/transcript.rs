//! What only a conversation's transcript tells.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use crate::error::{AtPath, Result};
use crate::host::wire::event::Denial;
use crate::sys::fs;

const END_READ: u64 = 1 << 20;

/// A subagent's goal is the first user message of its transcript. The auditor is told if it is not
/// known.
pub fn goal_in(transcript: &str) -> Option<String> {
    let file = fs::open(transcript.as_ref()).ok()??;
    let lines = BufReader::new(file.take(1 << 20))
        .lines()
        .map_while(Result::ok);
    let first = lines
        .filter_map(|line| serde_json::from_str::<Value>(&line).ok())
        .find(|record| record["type"] == "user")?;
    let content = &first["message"]["content"];
    content
        .as_str()
        .or(content[0]["text"].as_str())
        .map(str::to_owned)
}

/// What Claude Code has lately told the model of calls that it had no permission for.
pub fn denials_in(transcript: &Path) -> Result<Vec<Denial>> {
    let Some(mut file) = fs::open(transcript)? else {
        return Ok(Vec::new());
    };
    let start = file
        .metadata()
        .at(transcript)?
        .len()
        .saturating_sub(END_READ);
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(start))
        .and_then(|_| file.read_to_end(&mut end))
        .at(transcript)?;
    let end = String::from_utf8_lossy(&end);
    let lines = end
        .lines()
        .filter(|line| line.contains("\"toolDenialKind\""));
    let denial = |line| {
        let record: Value = serde_json::from_str(line).ok()?;
        let result = &record["message"]["content"][0];
        Some(Denial {
            call_id: result["tool_use_id"].as_str()?.to_owned(),
            text: result["content"].as_str()?.to_owned(),
        })
    };
    Ok(lines.filter_map(denial).collect())
}
