//! The one policy of hosts that share a directory, from the files that they have or are given.

use super::goal::Goal;
use crate::assets::DEFAULT_POLICY;
use crate::error::Result;
use crate::host::{HostSpec, registry};
use crate::policy::in_force::stored_policy;
use crate::policy::overrides::{self, INSTRUCTIONS_FILE, OfHost};
use crate::policy::{ALL_HOSTS, Policy, edit};
use crate::store::Shared;

/// A host that has a say in it.
pub struct Party<'a> {
    pub spec: &'static HostSpec,
    /// What it goes by now.
    pub stored: Option<String>,
    pub is_member: bool,
    /// If the command is for this host.
    pub goal: Option<&'a Goal>,
}

impl Party<'_> {
    fn replayed(&self) -> Option<&String> {
        self.goal?.replayed.as_ref()
    }
}

/// The members that are not among `parties`, such as one whose directory a variable has moved.
pub fn add_absent_members(parties: &mut Vec<Party>, shared: &Shared) -> Result<()> {
    for spec in registry::HOSTS.map(|host| host.spec) {
        if parties.iter().all(|party| party.spec.id != spec.id)
            && let Some(store) = shared.member(&shared.member_link(spec.id))
        {
            parties.push(Party {
                spec,
                stored: stored_policy(&store).or_else(|_| stored_policy(shared))?,
                is_member: true,
                goal: None,
            });
        }
    }
    // The shared policy has outlasted its hosts, as in dotfiles on a new machine.
    if parties.iter().all(|party| party.stored.is_none()) {
        let stored = stored_policy(shared)?;
        parties.iter_mut().for_each(|it| it.stored = stored.clone());
    }
    Ok(())
}

/// No host loses or loosens anything but by a goal. A goal's settings hold for all.
pub fn text(parties: &[Party]) -> String {
    let goals = || {
        parties
            .iter()
            .filter_map(|party| Some((party.spec.id, party.goal?)))
    };
    let for_all = goals().find(|(_, goal)| goal.is_replayed_for_all || parties.len() == 1);
    let mut text = match for_all.and_then(|(_, goal)| goal.replayed.as_ref()) {
        Some(given) => replaced(given, parties),
        None => combined(parties),
    };
    for (host, goal) in goals() {
        for setting in &goal.settings {
            text = match setting.0 {
                "setup.host" => continue,
                INSTRUCTIONS_FILE => edit::apply_for(&text, host, setting),
                _ => edit::apply(&text, std::slice::from_ref(setting)),
            };
        }
    }
    edit::apply(&text, &[("setup.host", Some(ALL_HOSTS.into()))])
}

/// A host that the file was not written for keeps its own choices, such as its profiles.
fn replaced(given: &str, parties: &[Party]) -> String {
    let written_for = Policy::parse(given, "".as_ref())
        .ok()
        .and_then(|it| it.setup.host);
    parties.iter().fold(given.to_owned(), |text, party| {
        let is_meant = written_for
            .as_ref()
            .is_none_or(|id| id == ALL_HOSTS || id == party.spec.id);
        match &party.stored {
            Some(stored) if !is_meant || party.replayed().is_none() => {
                edit::filled_from(&text, stored, party.spec.own_keys)
            }
            _ => text,
        }
    })
}

fn combined(parties: &[Party]) -> String {
    let hosts = Vec::from_iter(parties.iter().filter_map(|party| {
        Some(OfHost {
            host: party.spec.id,
            own_keys: party.spec.own_keys,
            source: party.replayed().or(party.stored.as_ref())?,
        })
    }));
    // Its comments and layout are kept.
    let with_file = parties.iter().filter(|party| party.stored.is_some());
    let leader = with_file.min_by_key(|party| !party.is_member);
    let leading = leader.and_then(|party| party.stored.as_deref());
    let Some(leading) = leading.or(hosts.first().map(|host| host.source)) else {
        return DEFAULT_POLICY.to_owned();
    };
    if leader.is_some_and(|party| party.is_member) && hosts.iter().all(|it| it.source == leading) {
        return leading.to_owned();
    }
    overrides::combine(leading, &hosts)
}

/// The shared policy, saying for one member what a file of that host's own once did.
pub fn with_restored(spec: &HostSpec, shared: &Shared, text: String) -> Result<String> {
    Policy::parse(&text, &shared.policy())?;
    let goal = Goal {
        replayed: Some(text),
        ..Goal::default()
    };
    let mut parties = Vec::new();
    add_absent_members(&mut parties, shared)?;
    for party in parties.iter_mut().filter(|party| party.spec.id == spec.id) {
        party.goal = Some(&goal);
    }
    Ok(combined(&parties))
}
