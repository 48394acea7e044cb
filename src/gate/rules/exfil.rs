//! A secret's contents reach the network.

use super::Context;
use crate::gate::effect::Effect;
use crate::i18n::t;
use crate::sensitive::Kind;

pub fn check(effect: &Effect, context: &Context) -> Option<String> {
    let first_kind = |text: &str, counts: fn(Kind) -> bool| {
        context.surroundings.detector.find(text).into_iter().map(|hit| hit.kind).find(|kind| counts(*kind))
    };
    let (secret, via) = match effect {
        Effect::Send { via, secret: Some(name), .. } if name == "env" => (t!("secret-environment"), via),
        Effect::Send { via, secret: Some(name), .. } => (name.clone(), via),
        // A token typed into a request is most often that service's own, unless it is one of the profile's.
        Effect::Send { via, text, .. } => (first_kind(text, |kind| kind <= Kind::PrivateKey)?.label(), via),
        Effect::Outbound { tool, text } => (first_kind(text, Kind::is_certain_secret)?.label(), tool),
        _ => return None,
    };
    Some(t!("trigger-exfil", secret = secret, via = via))
}
