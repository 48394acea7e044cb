//! Which files a call may delete or replace, so that undo can keep them first.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::effect::{Effect, FileChange, Located, Run};
use super::flow::Analysis;
use super::glob::Glob;
use super::marks::{self, Marked, STAR};
use super::paths::{self, Place};
use super::rules::{self, Discard, RuleContext};
use crate::catalogue::{FileOperation, Purpose, Transform, programs};
use crate::policy::RuleId;
use crate::sys::git::Untracked;

#[derive(Debug, Default)]
pub struct AtRisk {
    pub targets: Vec<Target>,
    /// Part of the call goes on in the background.
    pub leaves_running: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub path: Glob,
    pub risk: Risk,
    /// The call may mean only some of what `path` matches.
    pub is_vague: bool,
    /// The rule that objects if it cannot be kept.
    pub rule: RuleId,
    pub(super) span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Risk {
    /// Nothing is lost, but the file may be a new one.
    Create,
    Edit,
    Replace,
    /// What `source` holds takes the place of its namesakes.
    CopyOver {
        source: Glob,
        moves: bool,
    },
    Delete {
        recursive: bool,
    },
    /// The directory is made the same as `source`.
    Mirror {
        source: Glob,
    },
    /// A program that the gate cannot see through works in the directory.
    Program,
    /// Git puts other files into the work tree that the directory is in.
    Checkout,
    /// Git throws away the changes in that work tree.
    Discard(Untracked),
    /// Git deletes a branch or the stash, given by its whole name.
    DropRef(String),
}

/// A target of which undo cannot keep a copy.
pub struct Unsaved {
    pub target: Target,
    /// Selects the words in the message `trigger-unsaved`.
    pub cause: &'static str,
}

impl AtRisk {
    pub fn may_destroy(&self) -> bool {
        self.targets.iter().any(|it| it.risk != Risk::Create)
    }

    /// Whether git puts other versions of files in place, or takes files away.
    pub fn changes_work_tree(&self) -> bool {
        let mut risks = self.targets.iter().map(|it| &it.risk);
        risks.any(|risk| matches!(risk, Risk::Checkout | Risk::Discard(_)))
    }
}

impl Unsaved {
    pub(super) fn into_effect(self) -> Located {
        let (place, cause, rule) = (self.target.path.0, self.cause, self.target.rule);
        Located {
            effect: Effect::Unsaved { place, cause, rule },
            span: self.target.span,
            script: None,
            directory: None,
        }
    }
}

struct Collector<'a> {
    analysis: &'a Analysis,
    context: &'a RuleContext<'a>,
    /// For each copy's target, its sources.
    sources: HashMap<&'a Place, Vec<&'a Place>>,
    /// What the call has moved so far, each with where to.
    moved: Vec<(&'a Place, &'a Place)>,
    span: Range<usize>,
    rule: RuleId,
    seen: HashSet<(Glob, Risk)>,
    targets: Vec<Target>,
}

pub fn of(analysis: &Analysis, context: &RuleContext) -> AtRisk {
    let mut collector = Collector {
        analysis,
        context,
        sources: HashMap::new(),
        moved: Vec::new(),
        span: 0..0,
        rule: RuleId::Unsaved,
        seen: HashSet::new(),
        targets: Vec::new(),
    };
    for (source, target) in &analysis.copies {
        collector.sources.entry(target).or_default().push(source);
    }
    for located in &analysis.effects {
        (collector.span, collector.rule) = (located.span.clone(), RuleId::Unsaved);
        collector.add_effect(located);
    }
    collector.add_failed_cd();
    for clone in &analysis.clones {
        collector.add(clone, Risk::Create);
    }
    AtRisk {
        targets: collector.targets,
        leaves_running: analysis.leaves_running,
    }
}

impl<'a> Collector<'a> {
    fn add_effect(&mut self, located: &'a Located) {
        match (&located.effect, &located.directory) {
            (Effect::Run(run), Some(directory)) if !run.is_elsewhere => {
                self.add_run(run, directory)
            }
            (Effect::Delete { place, recursive }, _) => {
                self.add_moved_to(place);
                let mut mirrors = self.analysis.mirrors.iter();
                let mirror = mirrors.find(|(_, contents)| contents == place);
                match mirror.and_then(|(source, _)| self.exact(source)) {
                    Some(source) => self.add(&place.join(".."), Risk::Mirror { source }),
                    None => self.add(
                        place,
                        Risk::Delete {
                            recursive: *recursive,
                        },
                    ),
                }
            }
            (Effect::Unpack { place, by_git }, _) => {
                let risk = if *by_git {
                    Risk::Checkout
                } else {
                    Risk::Program
                };
                self.add(place, risk)
            }
            (Effect::Change { place, change }, _) => self.add_change(place, change),
            _ => {}
        }
    }

    fn add_change(&mut self, place: &'a Place, change: &FileChange) {
        match change {
            FileChange::Append(_) => self.add(place, Risk::Create),
            FileChange::Edit { .. } | FileChange::Filter { .. } => {
                self.add_moved_to(place);
                self.add(place, Risk::Edit)
            }
            FileChange::Replace(_) => {
                self.add_moved_to(place);
                let sources = self.sources.get(place).into_iter().flatten();
                let copies = Vec::from_iter(sources.filter_map(|source| {
                    let moves = self.analysis.moves.contains(source);
                    let source = self.exact(source)?;
                    Some(Risk::CopyOver { source, moves })
                }));
                if copies.is_empty() {
                    self.add(place, Risk::Replace);
                }
                copies.into_iter().for_each(|risk| self.add(place, risk));
            }
            FileChange::Displace if self.analysis.moves.contains(place) => {
                let copies = self.analysis.copies.iter();
                let own = copies.filter(|(source, _)| source == place);
                self.moved.extend(own.map(|(from, to)| (from, to)));
            }
            FileChange::Displace => self.add(place, Risk::Delete { recursive: true }),
            FileChange::Mode { .. } => {}
        }
    }

    /// A move loses nothing by itself, but `mv a b; rm b` loses `a`.
    fn add_moved_to(&mut self, place: &Place) {
        let overlaps = |(_, target): &mut (&Place, &Place)| {
            let pairs = paths::steps(&target.path).zip(paths::steps(&place.path));
            pairs
                .take_while(|(one, other)| !marks::has_any(one) && !marks::has_any(other))
                .all(|(one, other)| one == other)
        };
        for (source, _) in Vec::from_iter(self.moved.extract_if(.., overlaps)) {
            self.add_glob(source, Risk::Delete { recursive: true }, true);
        }
    }

    fn add_run(&mut self, run: &Run, directory: &Place) {
        if &run.program == "git" {
            let Some((steps, discard)) = rules::git_discard(run) else {
                return;
            };
            let directory = steps
                .iter()
                .fold(directory.clone(), |it, step| it.join(step));
            self.rule = RuleId::Git;
            return match discard {
                Discard::Changes => self.add(&directory, Risk::Discard(Untracked::None)),
                Discard::Untracked(which, paths) => {
                    for path in paths {
                        self.add(&directory.join(path), Risk::Discard(which));
                    }
                }
                Discard::Refs(names) => {
                    for name in names.into_iter().filter(|name| !marks::has_any(name)) {
                        self.add(&directory, Risk::DropRef(name));
                    }
                }
                Discard::WorkTree(path) => {
                    self.add(&directory.join(path), Risk::Delete { recursive: true })
                }
            };
        }
        if let Some(file) = rules::emptied_database_file(run) {
            self.rule = RuleId::Database;
            self.add(&directory.join(file), Risk::Replace);
        }
        if !is_transparent(run) && !rules::only_looks(run, self.context) {
            for (_, target) in self.moved.clone() {
                self.add_moved_to(target);
            }
            self.add(directory, Risk::Program);
            for other in other_directories(run).map(|it| directory.join(it)) {
                if self.context.surroundings.links.is_directory(&other.path) {
                    self.add(&other, Risk::Program);
                }
            }
        }
    }

    /// After `cd missing; rm -r *` the shell is still where it was.
    fn add_failed_cd(&mut self) {
        let start = self.start();
        let links = &self.context.surroundings.links;
        let effects = self.analysis.effects.iter();
        let mut directories = effects.filter_map(|located| located.directory.as_ref());
        let is_missing = |place: &Place| {
            place.path != start.path && !links.is_directory(&self.analysis.resolved(place).path)
        };
        if self.targets.iter().any(|it| it.risk != Risk::Create) && directories.any(is_missing) {
            self.add(&start, Risk::Program);
        }
    }

    /// Where the shell is when the call begins.
    fn start(&self) -> Place {
        let remembered = self.analysis.last_directory.clone();
        remembered.unwrap_or_else(|| Place::exact(&self.context.cwd))
    }

    fn exact(&self, place: &Place) -> Option<Glob> {
        let place = self.analysis.resolved(place);
        (!marks::has_unknown(&place.path)).then_some(Glob(place))
    }

    fn add(&mut self, place: &Place, risk: Risk) {
        self.add_glob(place, risk, false);
    }

    /// Of a path that is partly unknown, `out-$N.csv` is taken for `out-*.csv`, and `data/$NAME`
    /// for anything that a program could do in `data`.
    fn add_glob(&mut self, place: &Place, mut risk: Risk, mut is_vague: bool) {
        let mut place = self.analysis.resolved(place);
        if marks::has_unknown(&place.path) {
            if risk == Risk::Create {
                return;
            }
            is_vague = true;
            let is_all_unknown = |name: &str| name.chars().all(marks::is_unknown);
            if !place.path.starts_with('/') {
                place = self.start();
                risk = Risk::Program;
            } else if paths::steps(&place.path).any(is_all_unknown) {
                risk = Risk::Program;
            }
            let star = STAR.to_string();
            place.path = Marked::new(place.path.replace(marks::is_unknown, &star));
        }
        let path = Glob(place);
        if self.seen.insert((path.clone(), risk.clone())) {
            self.targets.push(Target {
                path,
                risk,
                is_vague,
                rule: self.rule,
                span: self.span.clone(),
            });
        }
    }
}

/// Where it may be told to work, as by `make -C` or `yarn --cwd`.
fn other_directories(run: &Run) -> impl Iterator<Item = &str> {
    const OPTIONS: &[&str] = &["-C", "--directory", "--dir", "--cwd", "--prefix"];
    // To most programs a prefix is where to install.
    let is_meant =
        |option: &str| OPTIONS.contains(&option) && (option != "--prefix" || &run.program == "npm");
    let options = run.parse(OPTIONS).options.into_iter();
    options.filter_map(move |(option, value)| is_meant(option).then_some(value))
}

/// Whether the walk has found all that a program does to files.
fn is_transparent(run: &Run) -> bool {
    if programs::named(&run.program).is_some_and(|entry| entry.destroys_no_file) {
        return true;
    }
    let Some((usage, _)) = programs::usage(&run.program, &run.args) else {
        return false;
    };
    match usage.purpose {
        Purpose::Shell => run.parse(&[]).has_option(&["-c"]),
        // An editor's or a patch's files need not be among its arguments.
        Purpose::File(FileOperation::Overwrite) => false,
        Purpose::Interpreter | Purpose::Container | Purpose::WindowsShell => false,
        // A script of awk's can write files, and an encoder's second operand can be one.
        Purpose::Transform(Transform::Select { .. }) => !run.program.ends_with("awk"),
        Purpose::Transform(Transform::Encode | Transform::Concatenate) => {
            run.parse(&[]).operands.len() < 2
        }
        _ => true,
    }
}
