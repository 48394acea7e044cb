//! Where a call is made. A path is known as configured and with links resolved, and the latter is
//! worked out only when a rule asks: most calls neither write nor delete.

use std::cell::OnceCell;

use super::addresses::{self, Setting};
use super::layout::Layout;
use super::links::{Contents, Links};
use super::paths::{self, Pattern, Place};
use crate::gate::marks::Marked;
use crate::sensitive::Detector;
use crate::store::{MEMBERS, SHARED_DIRECTORY, UNDO_DIRECTORY};

/// Inside a directory that is protected whole, and often links of their own.
const OWN_FILES: &[&str] = &["iris/iris.toml", "iris/bin/iris-setup"];
/// Files in a project or the home that name a service's own server, each with those services.
const TOOLS_SETTINGS: &[(&str, &str)] = &[
    (".env", ""),
    (".npmrc", "NPM_GITHUB_GITLAB"),
    (".pypirc", "PYPI"),
    (".config/pip/pip.conf", "PYPI"),
    (".git/config", "GITHUB_GITLAB"),
];

#[rustfmt::skip]
const USUAL_NAMES: &[&str] = &[
    "Users", "Volumes", "Library", "System", "Applications", "Keychains", "Windows", "private",
    "etc", "usr", "var", "bin", "tmp", "dev", ".Trash", ".DS_Store",
];

pub struct Surroundings {
    pub cwd: String,
    /// Whether `cwd` is the shell's own directory, and not just the agent process's.
    pub cwd_is_exact: bool,
    /// The project's directory, where that is known apart from `cwd`.
    pub project: Option<String>,
    pub detector: Detector,
    /// The caller is the auditor, which may only look.
    pub read_only: bool,
    /// The commands that the person lets the auditor run besides.
    pub auditor_programs: Vec<String>,
    pub links: Links,
    /// The agent's tools work in a container or on another machine, whose files `links` cannot see.
    pub files_are_remote: bool,
    /// The shell's `HOME`, where the host gives it another than the user's.
    pub shell_home: Option<String>,
    /// A file that was made when the conversation began.
    pub start_marker: Option<String>,
    /// Projects' files that still count, though the agent has had git take them away.
    pub pinned_projects: Vec<String>,
    /// The tool that is called, as its host names it.
    pub tool: String,
    /// The variables of the agent's process.
    pub environment: Vec<(String, String)>,
    pub(super) home: Marked,
    pub(super) layouts: Vec<&'static Layout>,
    /// That of the host whose agent calls.
    pub(super) caller: Option<&'static Layout>,
    /// Variables whose value is known.
    pub(super) variables: Vec<(&'static str, Marked)>,
    /// Each directory in which a host keeps a user's files.
    roots: Vec<(&'static Layout, Marked)>,
    protected: OnceCell<Vec<Pattern>>,
    host_data: OnceCell<Vec<Pattern>>,
    credential_stores: OnceCell<Vec<Pattern>>,
    addresses: OnceCell<Vec<Setting>>,
}

impl Surroundings {
    /// An agent on one host must not switch off the hooks of another, so every host is given. The
    /// calling one comes with the root of its installation.
    pub fn new<'a>(
        home: &str,
        hosts: impl IntoIterator<Item = (&'static Layout, Option<&'a str>)>,
    ) -> Surroundings {
        let home = home.trim_end_matches('/');
        let mut surroundings = Surroundings {
            cwd: home.to_owned(),
            cwd_is_exact: false,
            project: None,
            detector: Detector::default(),
            read_only: false,
            auditor_programs: Vec::new(),
            links: Links::default(),
            files_are_remote: false,
            shell_home: None,
            start_marker: None,
            pinned_projects: Vec::new(),
            tool: String::new(),
            environment: Vec::new(),
            addresses: OnceCell::new(),
            home: Marked::from_raw(home),
            layouts: Vec::new(),
            caller: None,
            variables: Vec::new(),
            roots: Vec::new(),
            protected: OnceCell::new(),
            host_data: OnceCell::new(),
            credential_stores: OnceCell::new(),
        };
        for (layout, root) in hosts {
            surroundings.add_host(layout, root);
        }
        surroundings
    }

    fn add_host(&mut self, layout: &'static Layout, root: Option<&str>) {
        self.caller = self.caller.or(root.and(Some(layout)));
        let usual = Marked::new([&self.home, layout.directory].join("/"));
        let root = root.map_or_else(|| usual.clone(), Marked::from_raw);
        self.add_root(layout, &usual);
        self.add_root(layout, &root);
        if layout.below_variable.is_none() {
            self.variables.push((layout.home_variable, root));
        }
        self.layouts.push(layout);
    }

    /// Says that a host's home variable is set, to this absolute path.
    pub fn set_home_variable(&mut self, layout: &'static Layout, directory: &str) {
        let directory = Marked::from_raw(directory);
        self.add_root(layout, &layout.directory_at(&directory));
        if let Some(profiles) = layout.profiles_directory
            && let Some((parent, _)) = directory.rsplit_once('/')
            && let Some((root, name)) = parent.rsplit_once('/')
            && name == profiles
        {
            self.add_root(layout, root);
        }
        self.variables
            .retain(|(name, _)| *name != layout.home_variable);
        self.variables.push((layout.home_variable, directory));
    }

    fn add_root(&mut self, layout: &'static Layout, root: &str) {
        let is_known = self
            .roots
            .iter()
            .any(|(host, known)| host.directory == layout.directory && *known == *root);
        if !is_known {
            self.roots.push((layout, Marked::new(root)));
        }
    }

    /// The host that a program is.
    pub(super) fn host_run_by(&self, program: &str) -> Option<&'static Layout> {
        self.layouts
            .iter()
            .copied()
            .find(|layout| layout.program == program || layout.npm_package == Some(program))
    }

    /// As macOS does, which is known by where it keeps homes.
    pub(super) fn ignores_case(&self) -> bool {
        self.home.starts_with("/Users/")
    }

    /// Where case is ignored, the place with each name that the gate knows in its usual case.
    pub(super) fn respelt(&self, place: Place) -> Place {
        if !self.ignores_case() && !place.path.starts_with("/mnt/") {
            return place;
        }
        if !self.ignores_case() && !paths::is_on_windows_drive(&place.path) {
            return place;
        }
        let of_hosts = self.layouts.iter().flat_map(|layout| {
            let listed = [layout.protected, layout.data, layout.credential_stores];
            listed
                .into_iter()
                .flatten()
                .flat_map(|path| path.split('/'))
        });
        let known = self.home.split('/').chain(self.cwd.split('/'));
        let known = known.chain(USUAL_NAMES.iter().copied()).chain(of_hosts);
        let respell = |name: &str| match known
            .clone()
            .find(|known| known.eq_ignore_ascii_case(name))
        {
            Some(known) => known.to_owned(),
            None if name.starts_with('.') || name.starts_with("ID_") => name.to_ascii_lowercase(),
            None => name.to_owned(),
        };
        let path = place
            .path
            .strip_prefix("/System/Volumes/Data/")
            .map(|rest| format!("/{rest}"));
        let names: Vec<_> = path
            .as_deref()
            .unwrap_or(&place.path)
            .split('/')
            .map(respell)
            .collect();
        Place {
            path: Marked::new(names.join("/")),
            ..place
        }
    }

    /// By its text, whatever it is called. Personal data does not count.
    pub fn file_has_a_secret(&self, name: &str) -> bool {
        let path = Place::exact(&self.cwd).join(name).path;
        matches!(self.links.contents(&path), Contents::Text(text) if !self.detector.find(&text).is_empty())
    }

    pub(super) fn homes(&self) -> [Marked; 2] {
        [self.home.clone(), self.links.resolve(&self.home)]
    }

    pub(super) fn is_root(&self, directory: &str) -> bool {
        self.roots
            .iter()
            .any(|(_, root)| *root == *directory || self.links.resolve(root) == *directory)
    }

    pub(super) fn is_in_root(&self, real: &str) -> bool {
        let mut roots = self.roots.iter();
        roots.any(|(_, root)| paths::below(real, &self.links.resolve(root)).is_some())
    }

    pub(super) fn is_root_of(&self, layout: &Layout, directory: &str) -> bool {
        let real = self.links.resolve(directory);
        self.roots.iter().any(|(host, root)| {
            host.directory == layout.directory && self.links.resolve(root) == real
        })
    }

    /// Files that keep the hooks running.
    pub(super) fn protected(&self) -> &[Pattern] {
        self.protected.get_or_init(|| {
            let mut protected = self.below_roots(|layout| layout.protected);
            protected.extend(self.below_roots(|_| OWN_FILES));
            protected.extend(self.spellings(&self.home, SHARED_DIRECTORY));
            protected.extend(self.spellings(&self.home, UNDO_DIRECTORY));
            // A member's directory need not be where its host usually is.
            protected
                .extend(self.spellings(&self.home, &format!("{SHARED_DIRECTORY}/{MEMBERS}/*")));
            for layout in &self.layouts {
                for directory in layout.system_directories {
                    protected.extend(self.spellings(directory, ""));
                }
                protected.extend(
                    layout
                        .protected_in_project
                        .iter()
                        .map(|it| Pattern::under("", it)),
                );
                // A project may have such a directory too.
                for pattern in layout.protected {
                    protected.push(Pattern::under(layout.directory_in_project(), pattern));
                    protected.extend(self.linked_from_project(layout, pattern));
                }
            }
            protected
        })
    }

    /// Directories that hold a host's conversations, memories and skills.
    pub(super) fn host_data(&self) -> &[Pattern] {
        self.host_data.get_or_init(|| {
            let mut data = self.below_roots(|layout| layout.data);
            data.extend(self.below_roots(|_| &[""]));
            data
        })
    }

    pub(super) fn credential_stores(&self) -> &[Pattern] {
        self.credential_stores
            .get_or_init(|| self.below_roots(|layout| layout.credential_stores))
    }

    /// The hosts that the person's settings name: the agent's, the project's and their tools'.
    pub(super) fn configured_hosts(&self) -> &[Setting] {
        self.addresses.get_or_init(|| {
            let variables = self.environment.iter();
            let mut hosts: Vec<_> = variables
                .filter_map(|(name, value)| addresses::setting(name, value))
                .collect();
            let mut files = Vec::from_iter(self.files_of_settings().into_iter().map(|it| (it, "")));
            let project = self.project.as_ref().unwrap_or(&self.cwd);
            for (name, services) in TOOLS_SETTINGS {
                let in_both = [project.as_str(), &self.home]
                    .map(|it| Marked::from_raw(&format!("{it}/{name}")));
                files.extend(in_both.map(|path| (path, *services)));
            }
            for (path, services) in files {
                if let Contents::Text(text) = self.links.contents(&path) {
                    hosts.extend(addresses::settings_in(&path, &text, services));
                }
            }
            hosts
        })
    }

    pub fn env_files_of_hosts(&self) -> Vec<std::path::PathBuf> {
        let files = self.files_of_settings().into_iter();
        let env_files = files.filter(|path| paths::file_name(path) == ".env");
        env_files.map(|path| path.as_str().into()).collect()
    }

    fn files_of_settings(&self) -> Vec<Marked> {
        let mut paths = Vec::new();
        for (layout, root) in &self.roots {
            for pattern in layout.protected {
                let name = paths::file_name(pattern);
                if layout.settings_files.contains(&name) || name == ".env" {
                    paths.extend(self.links.resolve_all(root, pattern));
                }
            }
        }
        paths
    }

    /// A list of paths in the policy, under each of their spellings.
    pub(super) fn patterns_of(&self, listed: &[String]) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        for text in listed {
            let pattern = Pattern::new(text, &self.home);
            if pattern.is_absolute() {
                patterns.push(Pattern::of(self.links.resolve(pattern.text())));
            }
            patterns.push(pattern);
        }
        patterns
    }

    fn below_roots(&self, listed: fn(&Layout) -> &'static [&'static str]) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        for (layout, root) in &self.roots {
            for pattern in listed(layout) {
                patterns.extend(self.spellings(root, pattern));
            }
        }
        patterns
    }

    /// As configured, and wherever that leads.
    fn spellings(&self, directory: &str, pattern: &str) -> Vec<Pattern> {
        let configured = Pattern::under(directory, pattern);
        let mut spellings = Vec::new();
        for real in self.links.resolve_all(directory, pattern) {
            let is_configured = real.as_str() == configured.text()
                || configured.is_reached_by(&paths::components(&real), false);
            if !is_configured {
                spellings.push(Pattern::of(real));
            }
        }
        spellings.push(configured);
        spellings
    }

    /// Where a project's file really is, if that is outside the host's directory there.
    fn linked_from_project(&self, layout: &Layout, pattern: &str) -> Vec<Pattern> {
        let project = Marked::from_raw(self.project.as_ref().unwrap_or(&self.cwd));
        let directory = [&self.links.resolve(&project), layout.directory_in_project()].join("/");
        let mut found = self.links.resolve_all(&directory, pattern);
        found.retain(|real| paths::below(real, &directory).is_none());
        found.into_iter().map(Pattern::of).collect()
    }
}
