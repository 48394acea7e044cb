//! Where a call is made.

use super::layout::Layout;
use super::paths::Pattern;
use crate::gate::marks::Marked;
use crate::sensitive::Detector;

pub struct Surroundings {
    pub cwd: String,
    /// Whether `cwd` is the shell's own directory, and not just the agent process's.
    pub cwd_is_exact: bool,
    pub detector: Detector,
    /// The caller is the auditor, which may only look.
    pub read_only: bool,
    pub(super) home: Marked,
    pub(super) layouts: Vec<&'static Layout>,
    /// Variables whose value is known.
    pub(super) variables: Vec<(&'static str, Marked)>,
    /// Files that keep the hooks running.
    pub(super) protected: Vec<Pattern>,
    /// Directories that hold a host's conversations, memories and skills.
    pub(super) host_data: Vec<Pattern>,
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
            detector: Detector::default(),
            read_only: false,
            home: Marked::from_raw(home),
            layouts: Vec::new(),
            variables: Vec::new(),
            protected: Vec::new(),
            host_data: Vec::new(),
        };
        for (layout, root) in hosts {
            surroundings.add_host(layout, root);
        }
        surroundings
    }

    fn add_host(&mut self, layout: &'static Layout, root: Option<&str>) {
        let usual = Marked::new([&self.home, layout.directory].join("/"));
        let root = root.map_or_else(|| usual.clone(), Marked::from_raw);
        self.add_root(layout, &usual);
        if root != usual {
            self.add_root(layout, &root);
        }
        // A project may have a directory of the same name.
        self.protected
            .extend(patterns(layout.directory, layout.protected));
        for directory in layout.system_directories {
            self.protected.push(Pattern::under(directory, ""));
        }
        self.variables.push((layout.home_variable, root));
        self.layouts.push(layout);
    }

    fn add_root(&mut self, layout: &Layout, root: &str) {
        self.protected.extend(patterns(root, layout.protected));
        self.host_data.extend(patterns(root, layout.data));
        self.host_data.push(Pattern::under(root, ""));
    }

    /// The host that a program is.
    pub(super) fn host_run_by(&self, program: &str) -> Option<&'static Layout> {
        self.layouts
            .iter()
            .copied()
            .find(|layout| layout.program == program)
    }
}

fn patterns(directory: &str, below: &[&str]) -> impl Iterator<Item = Pattern> {
    below
        .iter()
        .map(move |pattern| Pattern::under(directory, pattern))
}
