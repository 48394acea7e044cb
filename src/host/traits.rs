//! What the rest of the program asks of a host. One with only a gate writes the methods that have
//! no body here.

use std::path::{Path, PathBuf};

use super::auditing::auditor::{Auditor, Conversations};
use super::auditing::inventory::Inventory;
use super::choosing::chooser::Chooser;
use super::choosing::options::HostOptions;
use super::config::registered::Registered;
use super::config::registrar::Registration;
use super::config::survey::{CONFIG, ENTRIES, Survey};
use super::config::wanted::{
    Addition, Edit, Footprint, InstallRun, Request, SharedFile, Wanted, WantedEntry, editing,
};
use super::env_files;
use super::installation::Installation;
use super::live_test::run::LiveTestHost;
use super::presence::{Presence, Version};
use super::shell_filter::Reach;
use super::spec::HostSpec;
use super::wire::codec::Wire;
use super::wire::event::Caller;
use crate::edit::{Document, dotenv};
use crate::error::Result;
use crate::finding::{Check, Finding};
use crate::i18n::notice;
use crate::policy::Policy;
use crate::receipt::{Receipt, Role};
use crate::sensitive::Detector;
use crate::site::{Site, Workspace};
use crate::store::Store;
use crate::sys::env::Environment;
use crate::sys::fs;

/// A row of the registry.
pub struct Adapter {
    pub spec: &'static HostSpec,
    /// The doctor's checks that only this host has.
    pub checks: &'static [&'static Check],
    /// The installations that the options can mean. The first is the one that `install` writes.
    pub locate: fn(&Environment, &HostOptions) -> Result<Vec<Target>>,
    /// The installation of a running hook, given its root and whether it is for all users.
    pub for_hook: fn(&Environment, PathBuf, bool) -> Box<dyn Host>,
}

pub struct Target {
    pub host: Box<dyn Host>,
    /// Empty for all.
    pub sites: Vec<Site>,
}

impl Target {
    pub fn new(host: impl Host + 'static, sites: Vec<Site>) -> Target {
        let host = Box::new(host);
        Target { host, sites }
    }

    /// For a host that has one installation for each user.
    pub fn only(host: impl Host + 'static) -> Vec<Target> {
        vec![Target::new(host, Vec::new())]
    }
}

pub trait Host: Wire {
    fn installation(&self) -> &Installation;
    fn config_path(&self, site: &Site) -> PathBuf;
    /// The hooks that a site should have.
    fn entries(&self, site: &Site, request: &Request) -> Vec<WantedEntry>;

    /// The sites that can be seen from here, the usual one first.
    fn sites(&self) -> Result<Vec<Site>> {
        Ok(vec![Site("user".into())])
    }

    /// All the hooks in a site's config.
    fn registrations(&self, site: &Site) -> Result<Vec<Registration>> {
        Ok(registered(self, site)?.entries)
    }

    /// The command that installs to a site.
    fn install_command(&self, _site: &Site) -> String {
        let installation = self.installation();
        installation.command_line(match installation.spec.takes("--accept-hooks") {
            true => "install --accept-hooks",
            false => "install",
        })
    }

    /// The sites that a person talks to, each of which needs hooks of its own.
    fn profiles_in_use(&self) -> Result<Vec<Site>> {
        Ok(Vec::new())
    }

    /// Whether a site that we installed to has been deleted for good.
    fn is_gone(&self, _site: &Site) -> bool {
        false
    }

    /// Whether a site's config is committed to a repository, and so shared with a team.
    fn is_committed(&self, _site: &Site) -> bool {
        false
    }

    /// The receipt for a plan to start from, with the sites under the names that they have now.
    fn receipt(&self, _policy: &Policy) -> Result<Receipt> {
        Receipt::load(&self.installation().store)
    }

    fn wanted(&self, request: &Request, _: InstallRun) -> Result<Wanted> {
        Ok(wanted_entries(self, request))
    }

    fn footprint(&self, request: &Request) -> Result<Footprint> {
        let sites = request.sites.iter();
        Ok(Footprint {
            shared: sites.map(|site| config_file(self, site)).collect(),
            ..Footprint::default()
        })
    }

    /// Looks at the sites of the request or, if it names none, at all.
    fn survey(&self, request: &Request) -> Result<Survey> {
        survey_each(self, request, |registered, survey| {
            let site = &registered.site;
            survey.add(site, [CONFIG.ok()]);
            survey.add(site, registered.check(&self.entries(site, request)));
            survey.sites.push(registered.view());
        })
    }

    /// Where the program may be, the likeliest place first. A hook's `PATH` may not lead to it.
    fn program_candidates(&self, recorded: Option<PathBuf>) -> Vec<PathBuf> {
        let Installation { spec, env, .. } = self.installation();
        env.which(spec.layout.program)
            .into_iter()
            .chain(recorded)
            .collect()
    }

    fn version(&self, program: &Path) -> Version {
        Version::ask_apart(self.installation(), program, "--version")
    }

    /// The workspace that a command is about when the person names none.
    fn current_workspace(&self) -> Result<Workspace> {
        let directory = self.installation().env.directory()?;
        Ok(Workspace(directory.display().to_string()))
    }

    /// The text of the `.env` that holds a workspace's secrets.
    fn dotenv(&self, workspace: &Workspace) -> Result<String> {
        let path = Path::new(&workspace.0).join(".env");
        // A directory of that name is a Python environment.
        if path.is_relative() || path.is_dir() {
            Ok(String::new())
        } else {
            dotenv::read(&path)
        }
    }

    /// At a session's start: sees to it that its shells get our filter, and says which do.
    /// `None` for a host that has no filter, or that says so by itself.
    fn attach_filter(&self, _caller: &Caller) -> Result<Option<Reach>> {
        Ok(None)
    }

    /// The notes that its model has kept from earlier sessions, and that it sends past every hook.
    fn memory_files(&self, _caller: &Caller) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Where masked values have to be kept, for a filter in its sandbox to reach them.
    fn sandbox_directory(&self) -> Option<PathBuf> {
        None
    }

    /// What its agent's shell may have for `HOME`, other than the person's own.
    fn shell_homes(&self) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    /// What the built-in audit looks at.
    fn inventory(&self, _workspace: &Workspace) -> Inventory {
        Inventory::default()
    }

    fn chooser(&self) -> Option<&dyn Chooser> {
        None
    }

    fn auditor(&self) -> Option<&dyn Auditor> {
        None
    }

    fn conversations(&self) -> Option<&dyn Conversations> {
        None
    }

    fn live_test_host(&self) -> Option<&dyn LiveTestHost> {
        None
    }
}

impl dyn Host + '_ {
    pub fn spec(&self) -> &'static HostSpec {
        self.installation().spec
    }

    pub fn root(&self) -> &Path {
        &self.installation().root
    }

    pub fn store(&self) -> &Store {
        &self.installation().store
    }

    pub fn program(&self, receipt: &Receipt) -> Option<PathBuf> {
        let candidates = self.program_candidates(receipt.host_program.clone());
        candidates
            .into_iter()
            .find(|program| fs::is_executable(program))
    }

    pub fn require_program(&self) -> Result<PathBuf> {
        let program = self.program(&Receipt::load(self.store())?);
        Ok(program
            .ok_or_else(|| notice!("audit-no-program", program = self.spec().layout.program))?)
    }

    pub fn presence(&self, receipt: &Receipt) -> Presence {
        let program = self.program(receipt);
        let version = program.as_ref().map(|program| self.version(program));
        let version = version.unwrap_or_default();
        Presence { program, version }
    }

    /// Those of a workspace's `.env`, and those of the environment.
    pub fn variables(&self, workspace: &Workspace) -> Result<Vec<(String, String)>> {
        let file = self.dotenv(workspace)?;
        let in_file =
            dotenv::entries(&file).map(|(name, value)| (name.to_owned(), value.to_owned()));
        Ok(in_file.chain(self.installation().env.variables()).collect())
    }

    /// Knows the secrets of a workspace.
    pub fn detector(&self, workspace: &Workspace) -> Result<Detector> {
        self.detector_in(workspace, &workspace.0)
    }

    /// And those of the project in which an agent's shell is.
    pub fn detector_in(&self, workspace: &Workspace, directory: &str) -> Result<Detector> {
        let in_project = env_files::variables(self.installation(), directory);
        Ok(Detector::knowing(
            self.variables(workspace)?.into_iter().chain(in_project),
        ))
    }

    /// Makes do without a `.env` that cannot be read, which hooks and the doctor report.
    pub fn best_detector(&self, workspace: &Workspace) -> Detector {
        self.detector(workspace)
            .unwrap_or_else(|_| self.installation().detector())
    }

    /// The sites with entries of ours, whoever put them there, but for the auditor's.
    pub fn protected_sites(&self, policy: &Policy) -> Result<Vec<Site>> {
        let mut sites = sites_with_hooks(self)?;
        sites.retain(|site| Some(site) != self.auditor_site(policy).as_ref());
        Ok(sites)
    }

    /// The programs that a site's entries for our hooks start.
    pub fn scripts_of(&self, site: &Site) -> Result<Vec<PathBuf>> {
        let entries = self.registrations(site)?.into_iter();
        let ours = entries.filter(|entry| entry.is_ours());
        Ok(ours.map(|entry| entry.script).collect())
    }

    pub fn auditor_site(&self, policy: &Policy) -> Option<Site> {
        let has_profiles = self.spec().abilities.has_profiles;
        has_profiles.then(|| Site(policy.setup.auditor.clone()))
    }

    /// The workspaces that these sites serve, as far as can be told from here.
    pub fn workspaces(&self, sites: &[Site]) -> Result<Vec<Workspace>> {
        if sites.is_empty() || !self.spec().abilities.has_profiles {
            return Ok(vec![self.current_workspace()?]);
        }
        Ok(sites.iter().map(|site| Workspace(site.0.clone())).collect())
    }
}

fn registered(host: &(impl Host + ?Sized), site: &Site) -> Result<Registered> {
    Registered::read(host.installation(), site, host.config_path(site))
}

/// A config that does not load has no hooks as far as the host can tell; the doctor names it.
fn sites_with_hooks(host: &(impl Host + ?Sized)) -> Result<Vec<Site>> {
    let mut sites = host.sites()?;
    let has_ours = |entries: Vec<Registration>| entries.iter().any(Registration::is_ours);
    sites.retain(|site| host.registrations(site).is_ok_and(has_ours));
    Ok(sites)
}

fn converging(host: &(impl Host + ?Sized), site: &Site, wanted: Vec<WantedEntry>) -> Edit {
    let Installation { spec, env, .. } = host.installation().clone();
    let converge = move |config: &mut Document| spec.registrar.converge(config, &env, &wanted);
    editing(&host.config_path(site), spec.registrar.format(), converge)
}

pub fn config_file(host: &(impl Host + ?Sized), site: &Site) -> SharedFile {
    let strip = converging(host, site, Vec::new());
    SharedFile::new(host.config_path(site), Some(site.clone()), strip)
}

/// Our entries in each site's config.
pub fn wanted_entries(host: &(impl Host + ?Sized), request: &Request) -> Wanted {
    let mut wanted = Wanted::default();
    for site in request.sites {
        let add = converging(host, site, host.entries(site, request));
        wanted.sites.insert(site.clone(), Role::Protected);
        wanted.additions.push(Addition {
            snippet: add("").ok(),
            file: config_file(host, site),
            add,
        });
    }
    wanted
}

/// Has `examine` look at each site that is meant to have our hooks and whose config loads.
pub fn survey_each(
    host: &(impl Host + ?Sized),
    request: &Request,
    examine: impl Fn(Registered, &mut Survey),
) -> Result<Survey> {
    let recorded = &request.receipt.sites;
    let mut sites = request.sites.to_vec();
    if sites.is_empty() {
        sites.extend(recorded.keys().filter(|site| !host.is_gone(site)).cloned());
        let found = sites_with_hooks(host)?.into_iter();
        sites.extend(found.filter(|site| !recorded.contains_key(site)));
    }
    if sites.is_empty() {
        sites.extend(host.sites()?.into_iter().take(1));
    }
    let mut survey = Survey::default();
    for site in &sites {
        match registered(host, site) {
            Err(error) => survey.add(site, [CONFIG.fail(error.notice)]),
            Ok(found) if recorded.contains_key(site) || found.has_ours() => {
                examine(found, &mut survey)
            }
            Ok(_) => survey.add(site, [not_installed(host, site)]),
        }
    }
    Ok(survey)
}

pub fn not_installed(host: &(impl Host + ?Sized), site: &Site) -> Finding {
    let (path, command) = (host.config_path(site), host.install_command(site));
    let notice = notice!("not-installed", path, command);
    ENTRIES.fail(notice).manual()
}
