//! All that a project can say. There is no field here that could loosen anything.

use std::collections::BTreeMap;

use crate::policy::gate::Gate;
use crate::policy::rules::{Action, DenyRule, RuleId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Additions {
    /// Its calls are stopped even for a person who only observes.
    pub enforces: bool,
    /// The least action for each.
    pub rules: BTreeMap<RuleId, Action>,
    pub deny: Vec<DenyRule>,
    pub secret_paths: Vec<String>,
    pub protected_paths: Vec<String>,
}

impl Additions {
    /// Those that make this policy stricter, by themselves.
    pub fn over(&self, policy: &Gate) -> Gate {
        let mut rules = self.rules.clone();
        rules.retain(|rule, action| *action > policy.action(*rule));
        Gate {
            rules,
            deny: self.deny.clone(),
            secret_paths: self.secret_paths.clone(),
            protected_paths: self.protected_paths.clone(),
            ..Gate::default()
        }
    }

    pub fn absorb(&mut self, other: Additions) {
        self.enforces |= other.enforces;
        for (rule, action) in other.rules {
            let known = self.rules.entry(rule).or_insert(action);
            *known = action.max(*known);
        }
        add_new(&mut self.deny, other.deny);
        add_new(&mut self.secret_paths, other.secret_paths);
        add_new(&mut self.protected_paths, other.protected_paths);
    }
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, mut more: Vec<T>) {
    more.retain(|item| !known.contains(item));
    known.extend(more);
}
