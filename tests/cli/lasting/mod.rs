//! What cannot be undone is asked about by default. No command here is run unless it is harmless.

mod answers;
mod cases;
mod incidents;
mod what_is_there;
mod what_runs;

use serde_json::{Value, json};

use crate::home::*;
use crate::undo::{Begun, Shop};

/// `pass`, or the outcome and the rule, as in `ask git`.
fn verdict_of(call: &Begun) -> String {
    let stopped = |outcome: &str, reason: &str| {
        let rule = reason.split(['—', ':']).nth(1).unwrap();
        format!("{outcome}{rule}")
    };
    match (call.answer["reason"].as_str(), call.question()) {
        (Some(reason), _) => stopped("block", reason),
        (_, Some(question)) => stopped("ask", question),
        _ => "pass".into(),
    }
}

/// Each line is a verdict, a `|` and a command.
#[track_caller]
fn expect(shop: &Shop, table: &str) {
    let rows = table.lines().filter_map(|line| line.split_once(" | "));
    let judged =
        rows.map(|(wanted, command)| (wanted.trim(), verdict_of(&shop.begin(command)), command));
    let wrong = Vec::from_iter(judged.filter(|(wanted, found, _)| wanted != found));
    assert_eq!(wrong, []);
}

fn tool_verdict(shop: &Shop, tool: &str, input: Value) -> String {
    verdict_of(&shop.begin_tool(tool, input))
}
