//! The state of the walk. The other files add the steps.

use std::cell::OnceCell;
use std::ops::Range;

use super::budget::Budget;
use super::knowledge::{Knowledge, Origin};
use super::shell_state::ShellState;
use crate::catalogue::{Opt, Usage};
use crate::gate::args::Args;
use crate::gate::effect::{Effect, FileChange, Form, Located, Secret};
use crate::gate::marks::{self, Marked};
use crate::gate::memory::Memory;
use crate::gate::paths::{self, Place};
use crate::gate::project_paths::ProjectPatterns;
use crate::gate::secrets::SecretPaths;
use crate::gate::surroundings::Surroundings;
use crate::policy;
use crate::shell::{self, Limit};

pub struct Flow<'a> {
    pub(super) surroundings: &'a Surroundings,
    pub(super) policy: &'a policy::Gate,
    pub(super) secret_paths: SecretPaths<'a>,
    pub(super) memory: &'a dyn Memory,
    /// Where earlier calls left the shell. It is cached because every relative path needs it.
    pub(super) remembered_directory: OnceCell<Option<Place>>,
    pub(super) shell: ShellState,
    pub(super) known: Knowledge,
    pub budget: Budget,
    pub(super) effects: Vec<Located>,
    /// The command being walked, in the call's own text.
    pub(super) span: Range<usize>,
    /// Walking text that the call built, whose offsets mean nothing to the person.
    pub(super) in_derived_text: bool,
    /// The script files being walked, the innermost last. `span` is then in that one.
    pub(super) running_scripts: Vec<Marked>,
    /// The innermost of those is not the conversation's own, so that its branches are followed
    /// only as its arguments choose them.
    pub(super) in_given_script: bool,
    /// Walking what runs in a container or on another machine.
    pub(super) is_elsewhere: bool,
}

impl<'a> Flow<'a> {
    pub(super) fn new(
        surroundings: &'a Surroundings,
        policy: &'a policy::Gate,
        memory: &'a dyn Memory,
    ) -> Flow<'a> {
        let start = Marked::from_raw(&surroundings.cwd);
        let cwd = Place {
            guessed: !surroundings.cwd_is_exact,
            ..Place::exact(&start)
        };
        let project = surroundings.project.as_ref().unwrap_or(&surroundings.cwd);
        let known = Knowledge {
            start,
            projects: vec![Marked::from_raw(project)],
            ..Knowledge::default()
        };
        let listed = policy.project.as_ref();
        let secret_paths = SecretPaths {
            surroundings,
            patterns: surroundings.patterns_of(&policy.secret_paths),
            project: listed.map(|it| ProjectPatterns::new(&it.root, &it.secret, surroundings)),
        };
        Flow {
            surroundings,
            policy,
            secret_paths,
            memory,
            remembered_directory: OnceCell::new(),
            running_scripts: Vec::new(),
            in_given_script: false,
            is_elsewhere: false,
            shell: ShellState::starting_in(cwd),
            known,
            budget: Budget::FULL,
            effects: Vec::new(),
            span: 0..0,
            in_derived_text: false,
        }
    }

    pub(super) fn record(&mut self, effect: Effect) {
        self.effects.push(Located {
            directory: matches!(effect, Effect::Run(_)).then(|| self.shell.cwd.clone()),
            effect,
            span: self.span.clone(),
            script: None,
        });
    }

    pub(super) fn record_change(&mut self, place: Place, change: FileChange) {
        self.record(Effect::Change { place, change });
    }

    /// Walks `inner` one level of nesting down, if the limit allows.
    pub(super) fn deeper(&mut self, inner: impl FnOnce(&mut Self) -> Marked) -> Marked {
        if self.budget.depth >= shell::MAX_NESTING {
            self.budget.exceed(Limit::Nesting);
            return Marked::default();
        }
        self.budget.depth += 1;
        let output = inner(self);
        self.budget.depth -= 1;
        output
    }

    pub fn in_subshell(&mut self, inner: impl FnOnce(&mut Self) -> Marked) -> Marked {
        let checkpoint = self.shell.variables.checkpoint();
        let cwd = self.shell.cwd.clone();
        let output = inner(self);
        self.shell.variables.roll_back(checkpoint);
        self.shell.cwd = cwd;
        output
    }

    /// Unknown text from this origin.
    pub(super) fn text_from(&mut self, origin: Origin) -> Marked {
        let Some(mark) = self.known.origins.mark(origin) else {
            self.budget.exceed(Limit::Work);
            return Marked::default();
        };
        Marked::new(mark)
    }

    pub fn secret(&mut self, name: &str, form: Form) -> Marked {
        self.text_from(Origin::Secret(Secret {
            name: Marked::new(name),
            form,
            issuer: None,
        }))
    }

    pub fn environment(&mut self) -> Marked {
        self.secret("env", Form::Store)
    }

    /// Notes text that goes to the call's output.
    pub(super) fn print(&mut self, text: &str) {
        let is_secret = |origin: &Origin| matches!(origin, Origin::Secret(_));
        self.known.prints_secret |= self.known.origins.in_text(text).any(is_secret);
    }
}

/// A program being run.
pub struct Launch<'a> {
    pub name: &'a str,
    pub usage: &'static Usage,
    pub args: Args<'a>,
    pub stdin: &'a Marked,
}

impl<'a> Launch<'a> {
    pub fn first_operand(&self) -> Option<&'a str> {
        self.args.operands.first().copied()
    }

    pub fn excludes(&self, path: &str) -> bool {
        let mut patterns = self.args.values(Opt::Exclude).take(64);
        patterns
            .any(|pattern| marks::matches(&marks::with_wildcards(pattern), paths::file_name(path)))
    }
}
