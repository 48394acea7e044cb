//! Large payloads: beside half the size, to show that time grows no faster than input, and beside
//! jq reading the same payload.

use serde_json::json;

use super::timing::{Call, in_turns};
use super::{Home, INJECT, Table};

pub fn measure(home: &Home, table: &mut Table) {
    let heredoc = |bytes| home.gate(&format!("cat > notes.txt <<EOF\n{}EOF", text(bytes)));
    growth(table, "heredoc of 1 MB", [1_000_000, 500_000].map(heredoc));
    let copy = |n| format!("cp src/{n}.txt out/{n}.txt\n");
    let list = |count| home.gate(&String::from_iter((0..count).map(copy)));
    growth(table, "10,000 commands", [10_000, 5_000].map(list));

    let history = vec![json!({"role": "tool", "content": text(5_000)}); 2_000];
    let extra = json!({"user_message": "hi", "conversation_history": history});
    let turn = json!({"session_id": "s1", "extra": extra});
    let mut inject = home.call(home.at(INJECT), "", turn, "");
    beside_jq(home, table, "inject, 10 MB history", &mut inject, 0.5);
    let resident = inject.peak_memory();
    table.figure("inject, 10 MB history, resident", resident, "MB");
    let copies = resident * 1e6 / inject.input.len() as f64;
    table.ratio("inject, resident / payload", copies, ..2.0);

    let messages = json!([{"role": "user", "content": text(20_000_000)}]);
    let request = json!({"session_id": "s1", "extra": {"messages": messages}});
    let binary = home.at(".hermes/iris/bin/iris-setup");
    let mut scan = home.call(binary, "hook hermes request", request, "{}");
    beside_jq(home, table, "detector, 20 MB", &mut scan, 1.0);
}

fn text(bytes: usize) -> String {
    let line = "2026-03-14 09:26:53 INFO order 48213 of user=kim took 12.5 ms; \
        주문이 접수되었습니다 (key: a1f3)\n";
    line.repeat(bytes / line.len())
}

fn growth(table: &mut Table, what: &str, mut whole_and_half: [Call; 2]) {
    let [whole, half] = in_turns(30, whole_and_half.each_mut());
    table.figure(what, whole, "ms");
    table.ratio(&format!("{what} / half of it"), whole / half, ..2.5);
}

fn beside_jq(home: &Home, table: &mut Table, what: &str, call: &mut Call, bound: f64) {
    let mut jq = home.call("jq", "length", json!(null), "2");
    jq.input = call.input.clone();
    let [ours, theirs] = in_turns(10, [call, &mut jq]);
    table.figure(what, ours, "ms");
    table.ratio(&format!("{what} / jq"), ours / theirs, ..bound);
}
