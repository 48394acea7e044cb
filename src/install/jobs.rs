//! The plans that install, upgrade or repair on one or more hosts, for one transaction.

use super::converge::{self, keep_out_of_git};
use super::goal::{Goal, chosen_policy};
use super::one_policy::{self, Party};
use super::plan::{FileAction, FileKind, Phase, Plan, Step};
use super::sharing;
use crate::error::{Error, Result};
use crate::host::{Host, registry};
use crate::i18n::t;
use crate::policy::Policy;
use crate::policy::files::PolicyFiles;
use crate::policy::in_force::InForce;
use crate::store::{Shared, Store};
use crate::sys::fs::{self, Attributes};
use crate::sys::process;

pub struct Job<'a> {
    pub host: &'a dyn Host,
    /// `None` for a host that the command is not for. It changes only as far as what it shares does.
    pub goal: Option<Goal>,
}

/// The index of the job that cannot be done, and why.
pub type Failure = (usize, Error);

/// The user's other installations, which share with these hosts or are about to.
pub fn followers(hosts: &[&dyn Host]) -> Vec<Box<dyn Host>> {
    let sharer = hosts
        .iter()
        .find(|host| sharing::directory_for(**host).is_some());
    let mut others = sharer.map_or_else(Vec::new, |host| sharing::neighbours(*host));
    others.retain(|other| hosts.iter().all(|host| host.spec().id != other.spec().id));
    others
}

/// A plan for each job. One host alone keeps all in its own directory.
pub fn converge(jobs: &[Job]) -> Result<Vec<Plan>, Failure> {
    let directories = Vec::from_iter(jobs.iter().map(|job| sharing::directory_for(job.host)));
    let directory = directories.iter().flatten().next();
    let (mut sharers, mut alone): (Vec<_>, Vec<_>) = (0..jobs.len())
        .partition(|index| directory.is_some() && directories[*index].as_ref() == directory);
    let mut plans = Vec::from_iter(jobs.iter().map(|_| Plan::default()));
    match directory.filter(|directory| directory.exists() || sharers.len() > 1) {
        Some(directory) => share(jobs, &sharers, &Shared::at(directory.clone()), &mut plans)?,
        None => alone.append(&mut sharers),
    }
    for index in alone {
        if let Job {
            host,
            goal: Some(goal),
        } = &jobs[index]
        {
            plans[index] = plan_alone(*host, goal).map_err(|error| (index, error))?;
        }
    }
    Ok(plans)
}

pub fn plan_alone(host: &dyn Host, goal: &Goal) -> Result<Plan> {
    let store = host.store();
    let mut text = goal.policy_text(host)?;
    let mut plan = converge::plan(host, goal, &mut text, None)?;
    plan.write_policy(store, &PolicyFiles::of(store).all, &text)?;
    if Shared::of(store).is_none() {
        sharing::unlink(&mut plan, store);
    }
    Ok(plan)
}

fn share(
    jobs: &[Job],
    sharers: &[usize],
    shared: &Shared,
    plans: &mut [Plan],
) -> Result<(), Failure> {
    let of = |index: usize| move |error: Error| (index, error);
    let (lead, lead_store) = (sharers[0], jobs[sharers[0]].host.store());
    let is_replaced = jobs
        .iter()
        .flat_map(|job| &job.goal)
        .any(|it| it.is_replayed_for_all);
    let mut parties = Vec::new();
    for &index in sharers {
        let Job { host, goal } = &jobs[index];
        let is_given = is_replaced || goal.as_ref().is_some_and(|goal| goal.replayed.is_some());
        let stored = chosen_policy(host.store()).map(|(text, _)| text);
        parties.push(Party {
            spec: host.spec(),
            // A mistake does not matter in a file that is about to be replaced.
            stored: stored.or_else(|error| {
                if is_given {
                    Ok(None)
                } else {
                    Err((index, error))
                }
            })?,
            is_member: Shared::of(host.store()).is_some(),
            goal: goal.as_ref(),
        });
    }
    one_policy::add_absent_members(&mut parties, shared).or_else(|error| {
        if is_replaced {
            Ok(())
        } else {
            Err((lead, error))
        }
    })?;
    let mut text = one_policy::text(&parties);
    for &index in sharers {
        plans[index] = plan_member(&jobs[index], &mut text, shared).map_err(of(index))?;
    }
    plan_shared(&mut plans[lead], lead_store, shared, &text).map_err(of(lead))?;
    for (&index, party) in sharers.iter().zip(&parties) {
        let (plan, store) = (&mut plans[index], jobs[index].host.store());
        if !party.is_member {
            plan.write_policy(store, &[store.policy()], &text)
                .map_err(of(index))?;
        }
        sharing::links(store, shared)
            .into_iter()
            .for_each(|step| plan.add(Phase::Links, step));
        plan.create_directories(&[]);
    }
    if parties.iter().any(|party| !party.is_member) {
        plans[lead].notes.extend(notes_on_joining(shared, &text));
    }
    Ok(())
}

fn plan_member(job: &Job, text: &mut String, shared: &Shared) -> Result<Plan> {
    let (host, store) = (job.host, job.host.store());
    if let Some(goal) = &job.goal {
        return converge::plan(host, goal, text, Some(shared));
    }
    let mut goal = Goal::default();
    let policy = goal.policy_in(text, host)?;
    // The gate's keys decide nothing that is registered with a host.
    let changed = registry::differing_keys(host.spec(), &InForce::of(store).policy, &policy);
    if changed.iter().all(|key| key.starts_with("gate."))
        && sharing::is_linked(store, shared)
        && fs::holds(&shared.binary(), process::own_binary()?)?
    {
        return Ok(Plan::default());
    }
    let receipt = host.receipt(&policy)?;
    goal.sites.extend(
        receipt
            .protected()
            .filter(|site| !host.is_gone(site))
            .cloned(),
    );
    converge::plan(host, &goal, text, Some(shared))
}

/// Adds the shared directory's files, and the policy of those that are members already.
fn plan_shared(plan: &mut Plan, store: &Store, shared: &Shared, text: &str) -> Result<()> {
    keep_out_of_git(plan, shared)?;
    let (binary, before) = (process::own_binary()?, fs::read(&shared.binary())?);
    if before.as_deref() != Some(binary) {
        let action = FileAction::Write(binary.into(), Attributes::PROGRAM);
        plan.add(
            Phase::SharedBinary,
            Step::new(&shared.binary(), before, action, FileKind::Program),
        );
    }
    let members = shared.members();
    let paths = [&**shared].into_iter().chain(&members).map(Store::policy);
    plan.write_policy(store, &Vec::from_iter(paths), text)?;
    // A member's file that differs from this one is taken for an edit.
    let before = fs::read(&shared.last_good_policy())?;
    if before.is_none() || !plan.steps_in(Phase::Policy).is_empty() {
        let action = FileAction::Write(text.as_bytes().to_vec().into(), Attributes::PRIVATE);
        plan.add(
            Phase::Policy,
            Step::new(
                &shared.last_good_policy(),
                before,
                action,
                FileKind::Internal,
            ),
        );
    }
    plan.create_directories(&shared.shared_directories());
    Ok(())
}

fn notes_on_joining(shared: &Shared, text: &str) -> Vec<String> {
    let mut notes = vec![t!("note-shared", path = shared.installed)];
    let policy = Policy::parse(text, &shared.policy()).unwrap_or_default();
    if !policy.hosts.is_empty() {
        let tables = Vec::from_iter(policy.hosts.keys().map(|id| format!("[hosts.{id}]")));
        notes.push(t!("note-overrides", tables = tables.join(", ")));
    }
    notes
}
