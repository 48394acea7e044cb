//! Branches. Every side is walked, and afterwards a variable may hold the value of any.

use super::shell_state::Changes;
use super::state::Flow;
use crate::gate::marks::Marked;
use crate::shell::ast::{List, Part, Pipeline, Word};

impl Flow<'_> {
    /// Pipelines joined by `&&` and `||`, of which only the first is sure to run.
    pub(super) fn chain(&mut self, chain: &[Pipeline], stdin: &Marked) -> Marked {
        let Some((first, rest)) = chain.split_first() else {
            return Marked::default();
        };
        let holds = self.truth_of(first);
        let mut output = self.pipeline(first, stdin);
        // As in `[ "$1" = reset ] && dropdb shop`.
        let rest = &rest[rest
            .iter()
            .take_while(|it| holds == Some(it.fallback))
            .count()..];
        let checkpoint = self.shell.variables.checkpoint();
        for pipeline in rest {
            if pipeline.fallback {
                // In `cd build || cd ..` the first is the likelier place to end up.
                let cwd = self.shell.cwd.clone();
                let (printed, changes) = self.side(|flow| flow.pipeline(pipeline, stdin));
                self.shell.variables.join(&[changes, Changes::new()]);
                self.shell.cwd = cwd;
                output += &printed;
            } else {
                output += &self.pipeline(pipeline, stdin);
            }
        }
        let changes = self.shell.variables.take_changes(checkpoint);
        self.shell.variables.join(&[changes, Changes::new()]);
        output
    }

    pub(super) fn one_of(&mut self, arms: &[&List], stdin: &Marked) -> Marked {
        let start = self.shell.cwd.clone();
        let mut end = None;
        let mut output = Marked::default();
        let mut sides = Vec::new();
        for arm in arms {
            let (printed, changes) = self.side(|flow| flow.list(arm, stdin));
            output += &printed;
            sides.push(changes);
            let cwd = std::mem::replace(&mut self.shell.cwd, start.clone());
            if cwd != start {
                end.get_or_insert(cwd);
            }
        }
        self.shell.variables.join(&sides);
        self.shell.cwd = end.unwrap_or(start);
        output
    }

    fn side(&mut self, walk: impl FnOnce(&mut Self) -> Marked) -> (Marked, Changes) {
        let checkpoint = self.shell.variables.checkpoint();
        let outer = std::mem::replace(&mut self.shell.is_in_arm, true);
        let output = walk(self);
        self.shell.is_in_arm = outer;
        (output, self.shell.variables.take_changes(checkpoint))
    }

    /// Walks a command once for each value that the variables in it may have.
    pub(super) fn with_each_value(&mut self, walk: impl Fn(&mut Self) -> Marked) -> Marked {
        if self.shell.variables.choice.is_some() {
            return walk(self);
        }
        let checkpoint = self.shell.variables.checkpoint();
        let start = self.shell.cwd.clone();
        self.shell.variables.choices_met.set(1);
        self.shell.variables.choice = Some(0);
        let mut output = walk(self);
        let choices = self.shell.variables.choices_met.get();
        if choices > 1 {
            let mut sides = vec![self.shell.variables.take_changes(checkpoint)];
            let end = self.shell.cwd.clone();
            let was_repeating = std::mem::replace(&mut self.budget.repeating, true);
            for choice in 1..choices {
                self.shell.variables.choice = Some(choice);
                self.shell.cwd = start.clone();
                let (printed, changes) = self.side(&walk);
                output += &printed;
                sides.push(changes);
            }
            self.budget.repeating = was_repeating;
            self.shell.variables.join(&sides);
            self.shell.cwd = end;
        }
        self.shell.variables.choice = None;
        output
    }

    /// A variable that is tested, as in `[ -n "$D" ]`, is taken not to be empty afterwards.
    pub(super) fn note_tested(&mut self, words: &[Word]) {
        for part in words.iter().flatten() {
            if let Part::Parameter { name, .. } = part {
                self.rule_out_empty(name);
            }
        }
    }

    pub(super) fn rule_out_empty(&mut self, name: &str) {
        if name == "#" {
            self.shell.hides_variables = true;
        }
        let mut values = self.shell.variables.all_of(name).to_vec();
        if values.is_empty() {
            values.extend(self.known_variable(name));
        }
        if values.is_empty() || values.iter().any(|value| self.may_be_empty(value)) {
            self.known.tested.insert(Marked::new(name));
            values.retain(|value| !value.is_empty());
            if values.is_empty() {
                values.push(self.inherited(name));
            }
            for value in &values {
                self.known.tested.extend(self.inherited_name(value));
            }
            self.shell.variables.set_all(name, values);
        }
    }

    fn may_be_empty(&self, value: &str) -> bool {
        value.is_empty() || self.inherited_name(value).is_some()
    }
}
