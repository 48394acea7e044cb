//! Making something public, taking a package back, or handing a database to a stranger.

use super::context::RuleContext;
use super::offence::Offence;
use super::{destructive, requests};
use crate::gate::addresses;
use crate::gate::effect::Effect;
use crate::i18n::notice;
use crate::policy::{RuleId, Subject};

const TRIGGER: &str = "trigger-publish";

pub fn check(effect: &Effect, context: &RuleContext) -> Option<Offence> {
    match effect {
        Effect::Run(run) => destructive::is(RuleId::Publish, run, |_, _, _| false)
            .then(|| Offence::by(run, TRIGGER)),
        Effect::SendData { via, host, name } if !is_persons(host, context) => {
            let to = if host.is_empty() { via } else { host };
            let subject = Subject {
                path: name.to_string(),
                host: to.to_string(),
                ..Subject::default()
            };
            let trigger = notice!("trigger-send-data", name, host = to);
            Some(match name.starts_with(['/', '~']) {
                true => Offence::new(trigger, subject),
                false => Offence::inexact(trigger),
            })
        }
        _ => requests::check(RuleId::Publish, effect, TRIGGER),
    }
}

fn is_persons(host: &str, context: &RuleContext) -> bool {
    let configured = || context.surroundings.configured_hosts().iter();
    addresses::is_private(host)
        || addresses::is_unknown(host)
        || addresses::is_listed(host, &context.policy.trusted_hosts)
        || configured().any(|setting| setting.host == host)
}
