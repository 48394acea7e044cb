//! The wizard's screen when it is done.

use insta::assert_snapshot;

use crate::hosts::Host;
use crate::transcript::{KOREAN, Transcript};

#[test]
fn hermes() {
    let mut screen = Transcript::with("hermes");
    screen.run_wizard(&[
        ("Let me choose", "\r"),
        ("Copy the model settings", "y"),
        ("Allow these hooks to run?", "y"),
        ("Apply these changes?", "y"),
    ]);
    assert_snapshot!(screen);
}

#[test]
fn hermes_in_korean() {
    let mut screen = Transcript::with("hermes");
    screen.locale = KOREAN;
    screen.run_wizard(&[
        ("직접 고르기", "\r"),
        ("복사할까요?", "y"),
        ("허용할까요?", "y"),
        ("적용할까요?", "y"),
    ]);
    assert_snapshot!(screen);
}

#[test]
fn claude_chosen_of_two() {
    let mut screen = Transcript::with("claude");
    Host::named("hermes").set_up(&screen.home);
    screen.run_wizard(&[
        ("Let me choose", "j\r"),
        ("Which agents", ""),
        ("Claude Code", " \r"),
        ("managed:", "\r"),
        ("Send a subagent back", "\r"),
        ("Apply these changes?", "y"),
    ]);
    assert_snapshot!(screen);
}
