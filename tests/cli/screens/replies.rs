//! The hooks' replies to a conversation recorded from each real host, and what they log of it.

use insta::assert_snapshot;

use crate::hosts::Host;
use crate::transcript::Transcript;

/// A stop waits for its audit, so the next call finds the report.
const OPTIONS: &str = "--enable hard-gate --disable model-audit";

pub fn ready_to_replay(host: &Host, options: &str) -> Transcript {
    let transcript = Transcript::with(&host.name);
    transcript
        .home
        .iris(&format!("{} {OPTIONS} {options}", host.install()))
        .exits(0);
    transcript
}

fn replies(host: &str, version: &str, options: &str) -> Transcript {
    let host = Host::named(host);
    let mut replies = ready_to_replay(&host, options);
    for (index, call) in host.calls(version, &replies.home).iter().enumerate() {
        let run = host.replay(&replies.home, call);
        replies.record(&format!("line {}: {}", index + 1, call.hook), &run);
    }
    replies.show(&format!("{}/iris/log/events.jsonl", host.root));
    replies
}

#[test]
fn hermes_0_19() {
    assert_snapshot!(replies("hermes", "0.19.0", ""));
}

#[test]
fn hermes_0_19_in_korean() {
    assert_snapshot!(replies("hermes", "0.19.0", "--lang ko"));
}

#[test]
fn claude_2_1() {
    assert_snapshot!(replies("claude", "2.1.358", ""));
}

#[test]
fn claude_2_1_in_korean_with_send_back() {
    assert_snapshot!(replies("claude", "2.1.358", "--lang ko --enable send-back"));
}
