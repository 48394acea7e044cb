//! Judging a call: by the policy alone, and then once more for each project's file. What one
//! finds is added to the rest, so nothing in a project's file can take a violation away.

use std::cmp::Reverse;

use super::act::Act;
use super::behaviour::Behaviour;
use super::call::Call;
use super::flow::{self, Analysis};
use super::marks::Marked;
use super::memory::{DIRECTORY_KEY, Memory, Note};
use super::projects::{self, Loader, Project};
use super::surroundings::Surroundings;
use super::violation::Violation;
use super::{dead_masks, rules, self_approval};
use crate::i18n::notice;
use crate::policy::{Gate, Mode};
use crate::shell::{self, Limit};

/// What is found in a call, before it is made.
#[derive(Debug, Default)]
pub struct Judgement {
    /// The weightiest first, each once. Too many end in one of `limit`.
    pub violations: Vec<Violation>,
    /// As in [`Behaviour`].
    pub prints_secret: bool,
    /// What later calls should know, by its key.
    pub notes: Vec<(String, Note)>,
    pub projects: Vec<Project>,
    /// The policy's, unless a project enforces.
    pub mode: Mode,
}

/// All that a call is judged by.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub surroundings: &'a Surroundings,
    pub policy: &'a Gate,
    pub memory: Option<&'a dyn Memory>,
    pub projects: Option<Loader<'a>>,
}

/// The weightiest rule of the policy that the call by itself breaks, if any.
pub fn judge(acts: &[Act], surroundings: &Surroundings, policy: &Gate) -> Option<Violation> {
    let judgement = Judge::new(surroundings, policy).evaluate(&Call::of(acts));
    judgement.violations.into_iter().next()
}

impl<'a> Judge<'a> {
    /// One that knows of no earlier call and no project.
    pub fn new(surroundings: &'a Surroundings, policy: &'a Gate) -> Judge<'a> {
        Judge {
            surroundings,
            policy,
            memory: None,
            projects: None,
        }
    }

    /// The one verdict on a tool call, for the hook, its probes and `check`.
    pub fn evaluate(self, call: &Call) -> Judgement {
        let by_arguments = [
            self_approval::violation(call, self.surroundings, self.policy),
            dead_masks::in_arguments(call, self.surroundings),
        ];
        let acts = call.acts;
        let (analysis, violations) = self.walk(acts, self.policy, None);
        let projects = self.projects_in(&analysis);
        let dead_mask = dead_masks::violation(acts, &analysis, self.surroundings, self.policy);
        let mut judgement = Judgement {
            violations,
            prints_secret: analysis.prints_secret,
            notes: analysis.notes,
            projects: Vec::new(),
            mode: self.policy.mode,
        };
        for project in projects {
            let (analysis, mut violations) =
                self.walk(acts, &project.policy(self.policy), Some(&project));
            let path = Marked::from_raw(&project.file.path.to_string_lossy());
            for violation in &mut violations {
                violation.project_file = Some(rules::safe_to_show(&path, self.surroundings));
            }
            judgement.add(analysis, violations);
            if project.is_entered && project.file.additions.enforces {
                judgement.mode = Mode::Enforce;
            }
            judgement.projects.push(project);
        }
        judgement
            .violations
            .splice(..0, by_arguments.into_iter().flatten().chain(dead_mask));
        // A call that may never run must make nothing forgotten.
        if !judgement.violations.is_empty() {
            let notes = &mut judgement.notes;
            notes.retain(|(key, _)| key != DIRECTORY_KEY);
            notes.iter_mut().for_each(|(_, note)| note.adds = true);
        }
        judgement
    }

    /// What a call does that is allowed, but that an audit or a guard wants to know.
    pub fn behaviour(self, acts: &[Act]) -> Behaviour {
        let analyse = |policy: &Gate| {
            flow::analyse(acts, self.surroundings, policy, None).unwrap_or_default()
        };
        let mut analysis = analyse(self.policy);
        for project in self.projects_in(&analysis) {
            if !project.file.additions.secret_paths.is_empty() {
                let further = analyse(&project.policy(self.policy));
                analysis.prints_secret |= further.prints_secret;
                analysis.effects.extend(further.effects);
            }
        }
        Behaviour {
            prints_secret: analysis.prints_secret,
            ..Behaviour::of(&analysis.effects, self.surroundings)
        }
    }

    fn projects_in(self, analysis: &Analysis) -> Vec<Project> {
        self.projects.map_or_else(Vec::new, |load| {
            projects::reached_by(analysis, self.surroundings, load)
        })
    }

    fn walk(
        self,
        acts: &[Act],
        policy: &Gate,
        project: Option<&Project>,
    ) -> (Analysis, Vec<Violation>) {
        match flow::analyse(acts, self.surroundings, policy, self.memory) {
            Ok(mut analysis) => {
                // A shell that earlier calls have moved is not where these effects say.
                if let Some(project) = project.filter(|_| analysis.last_directory.is_none()) {
                    let links = &self.surroundings.links;
                    analysis
                        .effects
                        .retain(|it| project.has_a_say_in(it, links));
                }
                let directory = analysis.last_directory.as_ref();
                let violations =
                    rules::apply(&analysis.effects, directory, self.surroundings, policy);
                (analysis, violations)
            }
            Err(limit) => (Analysis::default(), vec![past(limit)]),
        }
    }
}

impl Judgement {
    fn add(&mut self, analysis: Analysis, violations: Vec<Violation>) {
        for violation in violations {
            let mut known = self.violations.iter_mut();
            match known.find(|known| rules::is_same(known, &violation)) {
                Some(known) if known.action < violation.action => *known = violation,
                Some(_) => {}
                None => self.violations.push(violation),
            }
        }
        self.violations
            .sort_by_key(|violation| Reverse(violation.action));
        self.prints_secret |= analysis.prints_secret;
        for noted in analysis.notes {
            if noted.1.names_secret() && !self.notes.contains(&noted) {
                let (key, mut note) = noted;
                note.adds = true;
                self.notes.push((key, note));
            }
        }
    }
}

fn past(limit: Limit) -> Violation {
    Violation::unjudged(match limit {
        Limit::Size => notice!("limit-size", limit = shell::MAX_BYTES >> 20),
        Limit::Nesting => notice!("limit-nesting", limit = shell::MAX_NESTING),
        Limit::Commands => notice!("limit-commands", limit = shell::MAX_COMMANDS),
        Limit::Work => notice!("limit-work"),
    })
}
