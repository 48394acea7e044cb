//! One walk over a call that follows where data comes from and where it goes, and lists the call's effects.

mod builtins;
mod files;
mod find;
mod launch;
mod network;
mod print;
mod streams;
mod transform;
mod variables;
mod walk;
mod words;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use super::effect::{Effect, FileChange, Located, Run};
use super::paths::{self, Pattern, Place};
use super::programs::{Args, Catalogue, Opt, Row};
use super::secrets::SecretPaths;
use super::{Act, Surroundings, code, marks};
use crate::policy;
use crate::shell::{self, Limit};
pub(super) use network::is_credential_name;
use variables::Variables;
use walk::Function;

/// Commands walked, plus bytes handled in units of `BYTES_A_STEP`. Past it the call is refused.
const MAX_STEPS: usize = 400_000;
const BYTES_A_STEP: usize = 512;
/// Bytes that variables and files may yield in one call. Past it only short values are kept.
const EXPANSION_BYTES: usize = 24 << 20;
const SHORT_VALUE: usize = 1_024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// `store` for a whole file or environment, as opposed to one credential.
    Secret {
        name: String,
        store: bool,
    },
    Download {
        host: String,
    },
}

pub(super) struct Flow<'a> {
    surroundings: &'a Surroundings,
    secret_paths: SecretPaths<'a>,
    catalogue: Catalogue,
    effects: Vec<Located>,
    origins: Vec<Origin>,
    marks: HashMap<Origin, char>,
    variables: Variables,
    functions: HashMap<String, Rc<Function>>,
    /// The contents of files that the call has written.
    files: BTreeMap<String, String>,
    /// The commands of `>( )`, by the file name that leads to them.
    pipes: HashMap<String, Rc<shell::ast::List>>,
    cwd: Place,
    span: Range<usize>,
    /// Walking text that the call built, whose offsets mean nothing to the person.
    in_derived_text: bool,
    depth: usize,
    commands: usize,
    steps: usize,
    /// Steps left for repeating loop bodies and functions.
    fuel: usize,
    repeating: bool,
    expansion_bytes: usize,
    exceeded: Option<Limit>,
}

/// A program being run.
struct Launch<'a> {
    name: &'a str,
    row: &'static Row,
    args: Args<'a>,
    stdin: &'a str,
}

impl Launch<'_> {
    fn excludes(&self, path: &str) -> bool {
        let mut patterns = self.args.values(Opt::Exclude).take(64);
        patterns.any(|pattern| marks::matches(&marks::with_wildcards(pattern), paths::file_name(path)))
    }
}

pub fn analyse(acts: &[Act], surroundings: &Surroundings, policy: &policy::Gate) -> Result<Vec<Located>, Limit> {
    let mut flow = Flow::new(surroundings, policy);
    for act in acts {
        flow.act(act);
    }
    flow.exceeded.map_or(Ok(flow.effects), Err)
}

impl<'a> Flow<'a> {
    fn new(surroundings: &'a Surroundings, policy: &policy::Gate) -> Flow<'a> {
        let home = surroundings.home.as_str();
        let patterns = policy.secret_paths.iter().map(|pattern| Pattern::new(pattern, home)).collect();
        Flow {
            surroundings,
            secret_paths: SecretPaths { home, layouts: &surroundings.layouts, patterns },
            catalogue: Catalogue::default(),
            effects: Vec::new(),
            origins: Vec::new(),
            marks: HashMap::new(),
            variables: Variables::default(),
            functions: HashMap::new(),
            files: BTreeMap::new(),
            pipes: HashMap::new(),
            cwd: Place { guessed: !surroundings.cwd_is_exact, ..Place::exact(&surroundings.cwd) },
            span: 0..0,
            in_derived_text: false,
            depth: 0,
            commands: 0,
            steps: 0,
            fuel: walk::FIRST_FUEL,
            repeating: false,
            expansion_bytes: EXPANSION_BYTES,
            exceeded: None,
        }
    }

    fn act(&mut self, act: &Act) {
        match act {
            Act::Shell { command, workdir } => {
                if let Some(directory) = workdir {
                    self.cwd = self.tool_path(directory);
                }
                // A shell would take each carriage return as part of a word, but whoever wrote them did not.
                let command = if command.contains("\r\n") { &command.replace("\r\n", " \n") } else { command };
                self.walk_text(&marks::disarm(command), "");
            }
            Act::Python { source } => drop(self.run_code("python", &marks::disarm(source), "")),
            Act::Read { path } => drop(self.read_place(&self.tool_path(path), false)),
            Act::Write { path, content } => {
                let change = FileChange::Replace(marks::disarm(content).into_owned());
                self.record(Effect::Change { place: self.tool_path(path), change });
            }
            Act::Outbound { tool, text } => self.record(Effect::Outbound { tool: tool.clone(), text: text.clone() }),
        }
    }

    /// A path in a tool's arguments, where `~` is the home although no shell sees it.
    fn tool_path(&self, path: &str) -> Place {
        self.cwd.join(&self.expand_home(&marks::disarm(path)))
    }

    pub fn expand_home(&self, path: &str) -> String {
        let rest = ["~", "$HOME", "${HOME}"].into_iter().find_map(|home| path.strip_prefix(home));
        match rest.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => format!("{}{rest}", self.surroundings.home),
            None => path.to_owned(),
        }
    }

    fn record(&mut self, effect: Effect) {
        self.effects.push(Located { effect, span: self.span.clone() });
    }

    /// Counts work, and says whether the walk may go on.
    pub fn spend(&mut self, steps: usize, bytes: usize) -> bool {
        self.steps += steps + bytes / BYTES_A_STEP;
        self.fuel = self.fuel.saturating_sub(steps + bytes / BYTES_A_STEP);
        if self.steps > MAX_STEPS {
            self.exceeded.get_or_insert(Limit::Work);
        }
        self.exceeded.is_none()
    }

    /// A value if the budget has room for it. Otherwise only where it came from is kept.
    pub fn afford(&mut self, value: String) -> String {
        self.spend(0, value.len());
        if value.len() > SHORT_VALUE && value.len() > self.expansion_bytes.min(shell::MAX_BYTES) {
            return format!("{}{}", marks::DROPPED, marks::derived_from(&value));
        }
        self.expansion_bytes = self.expansion_bytes.saturating_sub(value.len());
        value
    }

    fn deeper(&mut self, inner: impl FnOnce(&mut Self) -> String) -> String {
        if self.depth >= shell::MAX_NESTING {
            self.exceeded.get_or_insert(Limit::Nesting);
            return String::new();
        }
        self.depth += 1;
        let output = inner(self);
        self.depth -= 1;
        output
    }

    /// Unknown text from this origin.
    fn text_from(&mut self, origin: Origin) -> String {
        if let Some(mark) = self.marks.get(&origin) {
            return mark.to_string();
        }
        let Some(mark) = marks::for_origin(self.origins.len()) else {
            self.exceeded.get_or_insert(Limit::Work);
            return String::new();
        };
        self.origins.push(origin.clone());
        self.marks.insert(origin, mark);
        mark.to_string()
    }

    pub fn secret(&mut self, name: &str, store: bool) -> String {
        self.text_from(Origin::Secret { name: name.to_owned(), store })
    }

    pub fn environment(&mut self) -> String {
        self.secret("env", true)
    }

    fn origins_in(&self, text: &str) -> impl Iterator<Item = &Origin> {
        marks::all_in(text).filter_map(marks::origin_index).filter_map(|index| self.origins.get(index))
    }

    /// Notes that `code` is run, if any of it was downloaded.
    pub fn run_if_downloaded(&mut self, via: &str, code: &str) {
        let hosts = self.origins_in(code).filter_map(|origin| match origin {
            Origin::Download { host } => Some(host.clone()),
            Origin::Secret { .. } => None,
        });
        for host in hosts.collect::<Vec<_>>() {
            self.record(Effect::RunDownload { via: via.to_owned(), host });
        }
    }

    /// Notes that a program's text is run. A download inside a line of it is data, unless parsing shows otherwise.
    fn check_program_text(&mut self, via: &str, code: &str) {
        if code.contains(marks::DROPPED) {
            self.exceeded.get_or_insert(Limit::Work);
        }
        for line in code.lines().map(str::trim_start).filter(|line| line.starts_with(marks::is_unknown)) {
            self.run_if_downloaded(via, line.split(|c| !marks::is_unknown(c)).next().unwrap_or_default());
        }
    }

    /// Runs shell text in the current shell.
    fn run_text(&mut self, via: &str, text: &str, stdin: &str) -> String {
        self.check_program_text(via, text);
        let outer = std::mem::replace(&mut self.in_derived_text, true);
        let output = self.deeper(|flow| flow.walk_text(text, stdin));
        self.in_derived_text = outer;
        output
    }

    /// Runs shell text in a new shell.
    pub fn run_shell(&mut self, via: &str, text: &str, stdin: &str) -> String {
        self.in_subshell(|flow| flow.run_text(via, text, stdin))
    }

    /// Runs a program in Python or a language like it.
    pub fn run_code(&mut self, via: &str, source: &str, stdin: &str) -> String {
        if source.len() > shell::MAX_BYTES {
            self.exceeded.get_or_insert(Limit::Size);
        }
        self.check_program_text(via, source);
        self.record(Effect::Run(Run { program: via.to_owned(), ..Run::default() }));
        if !self.spend(1, source.len()) {
            return String::new();
        }
        self.deeper(|flow| flow.in_subshell(|flow| code::follow(flow, via, source, stdin)))
    }
}
