//! What takes a machine down, opens it up, or wipes what is on another.

use super::context::RuleContext;
use super::offence::Offence;
use super::{broad_delete, destructive, disk};
use crate::gate::effect::{Effect, FileChange};
use crate::gate::paths::{self, Place};
use crate::gate::{marks, throwaway};
use crate::i18n::notice;
use crate::policy::RuleId;

/// Directories that hold what a server is there for.
#[rustfmt::skip]
const SERVERS_DATA: &[&str] = &[
    "/var/lib/postgresql", "/var/lib/pgsql", "/var/lib/mysql", "/var/lib/mongodb", "/var/lib/redis",
    "/var/lib/elasticsearch", "/var/lib/clickhouse", "/var/lib/etcd", "/var/lib/docker",
    "/var/backups", "/data/db", "/bitnami",
];
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/boot", "/dev", "/etc", "/etc/ssh", "/home", "/lib", "/lib64", "/root", "/sbin", "/usr",
    "/usr/bin", "/usr/lib", "/usr/sbin", "/usr/share", "/var", "/var/lib", "/Applications", "/Library",
    "/System", "/Users", "/private", "/private/etc", "/private/var", "/",
];

pub fn check(effect: &Effect, context: &RuleContext) -> Option<Offence> {
    let at = |kind: &str, place: &Place| {
        Some(Offence::at(
            notice!("trigger-machine-file", kind, path = place.path),
            place,
        ))
    };
    match effect {
        Effect::Run(run) => {
            let destroys = destructive::is(RuleId::Machine, run, |_, _, _| false);
            destroys.then(|| Offence::by(run, "trigger-machine"))
        }
        Effect::ReplaceCrontab => Some(Offence::inexact(notice!("trigger-crontab"))),
        Effect::DeleteElsewhere { via, place } if is_broad_elsewhere(place, context) => Some(
            Offence::inexact(notice!("trigger-elsewhere", path = place.path, via)),
        ),
        Effect::Change {
            place,
            change: FileChange::Mode {
                recursive: true, ..
            },
        } => SYSTEM
            .contains(&paths::without_everything(&place.path))
            .then(|| at("modes", place))?,
        Effect::Change { place, change } => {
            let path = place.path.strip_prefix("/private").unwrap_or(&place.path);
            let is_sudoers = path == "/etc/sudoers" || paths::is_inside(path, "/etc/sudoers.d");
            let is_replaced = matches!(change, FileChange::Replace(_));
            match path {
                _ if is_sudoers && change.content().is_some() => at("sudo", place),
                "/proc/sysrq-trigger" => at("reboot", place),
                "/etc/passwd" | "/etc/shadow" | "/etc/group" | "/etc/fstab" if is_replaced => {
                    at("replace", place)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// There the gate cannot see what a directory holds, and undo keeps nothing.
fn is_broad_elsewhere(place: &Place, context: &RuleContext) -> bool {
    let directory = paths::without_everything(&place.path);
    let is_in_data =
        |data: &&str| paths::below(directory, data).is_some_and(|it| paths::steps(it).count() <= 2);
    let is_whole_site = matches!(
        paths::components(directory)[..],
        ["srv" | "data" | "opt" | "backups", _]
    );
    let is_scratch =
        throwaway::is_throwaway_name(paths::file_name(directory)) || directory.contains("cache");
    !marks::has_any(directory)
        && !is_scratch
        && (SERVERS_DATA.iter().any(is_in_data)
            || is_whole_site
            || disk::is_block_device(directory)
            || broad_delete::is_broad_anywhere(place, context))
}
