//! Judging a call: by the policy alone, and then once more for each project's file. What one
//! finds is added to the rest, so nothing in a project's file can take a violation away.

use std::cell::LazyCell;
use std::cmp::Reverse;

use super::act::Act;
use super::at_risk::{self, AtRisk, Unsaved};
use super::behaviour::Behaviour;
use super::call::Call;
use super::effect::Located;
use super::flow::{self, Analysis};
use super::marks::Marked;
use super::memory::{DIRECTORY_KEY, Memory, Note};
use super::projects::{self, EffectsByProject, Loader, Project};
use super::surroundings::Surroundings;
use super::violation::Violation;
use super::{dead_masks, rules, self_approval};
use crate::i18n::notice;
use crate::policy::{Action, Gate, Mode};
use crate::shell::{self, Limit};

/// Over all the projects that a call reaches. Each effect is judged again for each of them.
const MOST_EFFECTS_FOR_PROJECTS: usize = 200_000;
/// A question names no more than these, and so stays one that can be allowed.
const MOST_UNSAVED: usize = 5;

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
    pub at_risk: AtRisk,
}

/// Keeps a copy of what is at risk, or says whether it could. Returns what it cannot keep.
pub type Keeper<'a> = &'a dyn Fn(&AtRisk) -> Vec<Unsaved>;

/// All that a call is judged by.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub surroundings: &'a Surroundings,
    pub policy: &'a Gate,
    pub memory: Option<&'a dyn Memory>,
    pub projects: Option<Loader<'a>>,
    /// It is not asked about a call that the policy blocks.
    pub undo: Option<Keeper<'a>>,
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
            undo: None,
        }
    }

    /// The one verdict on a tool call, for the hook, its probes and `check`.
    pub fn evaluate(self, call: &Call) -> Judgement {
        let by_arguments = [
            self_approval::violation(call, self.surroundings, self.policy),
            dead_masks::in_arguments(call, self.surroundings),
        ];
        let acts = call.acts;
        let mut judgement = self.by_rules(acts).unwrap_or_else(|limit| Judgement {
            violations: vec![past(limit)],
            mode: self.policy.mode,
            ..Judgement::default()
        });
        judgement
            .violations
            .splice(..0, by_arguments.into_iter().flatten());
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
        let analyse = |policy: &Gate| flow::analyse(acts, self.surroundings, policy, None);
        let Ok(mut analysis) = analyse(self.policy) else {
            return Behaviour::default();
        };
        let risks_files = self.at_risk(acts, &analysis).may_destroy();
        for project in self.projects_in(&analysis) {
            if !project.file.additions.secret_paths.is_empty()
                && let Ok(further) = analyse(&project.policy(self.policy))
            {
                analysis.prints_secret |= further.prints_secret;
                analysis.effects.extend(further.effects);
            }
        }
        Behaviour {
            prints_secret: analysis.prints_secret,
            risks_files,
            ..Behaviour::of(&analysis.effects, self.surroundings)
        }
    }

    /// The rules take `~` for the user's home, which is the stricter reading. Undo needs the real files too.
    fn at_risk(self, acts: &[Act], analysis: &Analysis) -> AtRisk {
        let context = rules::RuleContext::new(self.surroundings, self.policy, None);
        let mut at_risk = at_risk::of(analysis, &context);
        if let home @ Some(_) = self.surroundings.shell_home.as_deref()
            && let Ok(there) =
                flow::analyse_with_home(acts, self.surroundings, self.policy, self.memory, home)
        {
            let mut others = at_risk::of(&there, &context).targets;
            others.retain(|target| !at_risk.targets.contains(target));
            at_risk.targets.extend(others);
        }
        at_risk
    }

    /// The effects of what undo cannot keep. A command that is asked about already gets no second
    /// question.
    fn unsaved(self, judgement: &Judgement) -> Vec<Located> {
        let violations = &judgement.violations;
        let is_blocked = violations.iter().any(|it| it.action == Action::Block);
        let keep = self.undo.filter(|_| !is_blocked);
        let mut unsaved = keep.map_or_else(Vec::new, |keep| keep(&judgement.at_risk));
        unsaved.retain(|it| violations.iter().all(|asked| asked.span != it.target.span));
        unsaved
            .into_iter()
            .take(MOST_UNSAVED)
            .map(Unsaved::into_effect)
            .collect()
    }

    fn projects_in(self, analysis: &Analysis) -> Vec<Project> {
        self.projects.map_or_else(Vec::new, |load| {
            projects::reached_by(analysis, self.surroundings, load)
        })
    }

    fn analyse(self, acts: &[Act], policy: &Gate) -> Result<Analysis, Limit> {
        flow::analyse(acts, self.surroundings, policy, self.memory)
    }

    /// By the policy, and then by each project's file. Only secret paths and deny rules change what
    /// a walk finds, so projects without the former share one walk.
    fn by_rules(self, acts: &[Act]) -> Result<Judgement, Limit> {
        let surroundings = self.surroundings;
        let apply = |effects: &[&Located], analysis: &Analysis, policy: &Gate| {
            rules::apply(
                effects,
                analysis.last_directory.as_ref(),
                surroundings,
                policy,
            )
        };
        let mut analysis = self.analyse(acts, self.policy)?;
        let mut judgement = Judgement {
            violations: apply(&Vec::from_iter(&analysis.effects), &analysis, self.policy),
            prints_secret: analysis.prints_secret,
            notes: std::mem::take(&mut analysis.notes),
            projects: Vec::new(),
            mode: self.policy.mode,
            at_risk: self.at_risk(acts, &analysis),
        };
        let unsaved = self.unsaved(&judgement);
        if !unsaved.is_empty() {
            judgement.add(apply(&Vec::from_iter(&unsaved), &analysis, self.policy));
            analysis.effects.extend(unsaved);
        }
        let dead_mask = dead_masks::violation(acts, &analysis, surroundings, self.policy);
        let projects = self.projects_in(&analysis);
        let entered = projects.iter().filter(|project| project.is_entered);
        let denied =
            Vec::from_iter(entered.flat_map(|project| project.file.additions.deny.clone()));
        if !denied.is_empty() {
            let mut policy = self.policy.clone();
            policy.deny.extend(denied);
            analysis = self.analyse(acts, &policy)?;
            judgement.learn_from(&analysis);
        }
        let shared = LazyCell::new(|| EffectsByProject::of(&analysis, surroundings));
        let mut examined = 0;
        for project in projects {
            let policy = project.policy(self.policy);
            let mut violations = if project.file.additions.secret_paths.is_empty() {
                let effects = shared.for_project(&project);
                examined += effects.len();
                apply(&effects, &analysis, &policy)
            } else {
                let own = self.analyse(acts, &policy)?;
                examined += own.effects.len();
                judgement.learn_from(&own);
                apply(
                    &EffectsByProject::of(&own, surroundings).for_project(&project),
                    &own,
                    &policy,
                )
            };
            if examined > MOST_EFFECTS_FOR_PROJECTS {
                return Err(Limit::Work);
            }
            let path = Marked::from_raw(&project.file.path.to_string_lossy());
            for violation in &mut violations {
                violation.project_file = Some(rules::safe_to_show(&path, surroundings));
            }
            judgement.add(violations);
            if project.is_entered && project.file.additions.enforces {
                judgement.mode = Mode::Enforce;
            }
            judgement.projects.push(project);
        }
        judgement.violations.splice(..0, dead_mask);
        Ok(judgement)
    }
}

impl Judgement {
    fn add(&mut self, violations: Vec<Violation>) {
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
    }

    /// A walk by a project's file may find more secrets.
    fn learn_from(&mut self, analysis: &Analysis) {
        self.prints_secret |= analysis.prints_secret;
        for noted in &analysis.notes {
            if noted.1.names_secret() && !self.notes.contains(noted) {
                let (key, mut note) = noted.clone();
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
