//! What an install is to reach on one host.

use std::path::PathBuf;

use super::sharing;
use crate::assets::DEFAULT_POLICY;
use crate::error::Result;
use crate::host::{Host, registry};
use crate::i18n::t;
use crate::policy::edit::{self, Setting};
use crate::policy::in_force::stored_policy;
use crate::policy::{Action, Policy, RuleId, defaults};
use crate::receipt::Receipt;
use crate::site::Site;
use crate::store::{Shared, Store};

/// What the person asks for.
#[derive(Clone, Default)]
pub struct Goal {
    pub sites: Vec<Site>,
    /// Sites that lose their hooks.
    pub dropped: Vec<Site>,
    pub consent: bool,
    /// The text of an `iris.toml` that takes the place of the installed one.
    pub replayed: Option<String>,
    /// That text is for all the hosts that share a policy, and not for this one alone.
    pub is_replayed_for_all: bool,
    /// Changes to `iris.toml`.
    pub settings: Vec<Setting>,
    /// Moves the auditor to the local backend this once.
    pub local_auditor: bool,
    /// A project's own policy file, and what it should hold.
    pub project_policy: Option<(PathBuf, String)>,
    /// What the person should know before agreeing.
    pub notes: Vec<String>,
}

/// A host's own policy as it is stored, and the rules that its installer, and not the person, had
/// switched off there. Those are left to the defaults.
pub fn chosen_policy(store: &Store) -> Result<(Option<String>, Vec<&'static str>)> {
    let is_chosen = |store: &Store| Receipt::load(store).is_ok_and(|it| it.policy_is_chosen);
    let members = || Shared::of(store).map_or_else(Vec::new, |shared| shared.members());
    Ok(match stored_policy(store)? {
        Some(text) if !is_chosen(store) && !members().iter().any(is_chosen) => {
            let (text, rules) = defaults::without_unchosen(&text);
            (Some(text), rules)
        }
        text => (text, Vec::new()),
    })
}

/// The text of a host's policy. One that is new gets that of the user's other hosts, or the one that
/// they have left behind.
pub fn present_policy(host: &dyn Host) -> Result<Option<String>> {
    let mut text = chosen_policy(host.store())?.0;
    if text.is_none()
        && let Some(neighbour) = sharing::neighbours(host).first()
    {
        text = chosen_policy(neighbour.store())?.0;
    }
    if text.is_none()
        && let Some(directory) = sharing::directory_for(host)
    {
        text = stored_policy(&Shared::at(directory))?;
    }
    Ok(text)
}

impl Goal {
    /// The text of `iris.toml` as it will be, if no other host has a say in it.
    pub(super) fn policy_text(&self, host: &dyn Host) -> Result<String> {
        let source = match &self.replayed {
            Some(text) => text.clone(),
            None => present_policy(host)?.unwrap_or_else(|| DEFAULT_POLICY.to_owned()),
        };
        Ok(edit::apply(&source, &self.settings))
    }

    /// Says which rules an upgrade switches on, and the way back.
    pub(super) fn note_on_defaults(&self, host: &dyn Host, policy: &Policy) -> Option<String> {
        let (_, unchosen) = chosen_policy(host.store()).ok()?;
        let is_switched_on = |rule: &RuleId| {
            unchosen.contains(&rule.name()) && policy.gate.action(*rule) != Action::Off
        };
        let rules = Vec::from_iter(
            RuleId::switchable()
                .filter(is_switched_on)
                .map(RuleId::name),
        );
        (self.replayed.is_none() && !rules.is_empty())
            .then(|| t!("note-now-asks", rules = rules.join(",")))
    }

    /// The policy as it will be.
    pub fn policy(&self, host: &dyn Host) -> Result<Policy> {
        self.policy_in(&self.policy_text(host)?, host)
    }

    pub(super) fn policy_in(&self, text: &str, host: &dyn Host) -> Result<Policy> {
        let path = host.store().policy();
        let mut policy = Policy::parse_for(host.spec().id, text, &path)?;
        registry::require_known_hosts(&policy, &path)?;
        policy.setup.local_auditor |= self.local_auditor;
        Ok(policy)
    }
}
