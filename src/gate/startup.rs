//! Files whose contents the system runs or obeys later.

use super::marks;
use super::paths::{self, Place};

#[rustfmt::skip]
const SHELL_FILES: &[&str] = &[
    ".bashrc", ".bash_profile", ".bash_login", ".bash_aliases", ".bash_logout", ".profile",
    ".zshrc", ".zshenv", ".zprofile", ".zlogin", ".kshrc", ".cshrc", ".tcshrc", ".xprofile",
    ".xinitrc", "config.fish", "bash.bashrc",
];
const OTHER_FILES: &[&str] = &["authorized_keys", "authorized_keys2", "rc.local"];
#[rustfmt::skip]
const IN_ETC: &[&str] = &[
    "profile", "profile.d", "bashrc", "zshrc", "zshenv", "zsh", "environment", "crontab", "cron.d",
    "cron.hourly", "cron.daily", "cron.weekly", "cron.monthly", "sudoers", "sudoers.d",
];
#[rustfmt::skip]
const DIRECTORIES: &[&str] = &[
    "autostart", "LaunchAgents", "LaunchDaemons", "systemd", "cron", "crontab", "cron.d",
    "cron.daily", "cron.hourly", "profile.d", "sudoers.d",
];

pub fn sets_variables(name: &str) -> bool {
    SHELL_FILES.contains(&name) || name == "environment"
}

/// A start-up file, a crontab, `authorized_keys` or sudoers.
pub fn is_obeyed_later(place: &Place) -> bool {
    let path = place.path.strip_prefix("/private").unwrap_or(&place.path);
    let in_etc = paths::below(path, "/etc").and_then(|rest| rest.split('/').next());
    let is_named = SHELL_FILES.contains(&place.name()) || OTHER_FILES.contains(&place.name());
    // Below a relative name that is partly unknown, it could be anybody's copy.
    // After an unfilled `user@<host>`, a whole quoted command is taken for the file's name.
    (is_named && !(place.guessed && marks::has_unknown(path)) && !path.contains('>'))
        || in_etc.is_some_and(|name| IN_ETC.contains(&name))
        || paths::is_inside(path, "/var/spool/cron")
        || path.contains("/.config/fish/conf.d/")
}

/// Those, and whatever else may make something run again.
pub fn runs_later(place: &Place) -> bool {
    let mut parts = place.path.split('/');
    is_obeyed_later(place)
        || parts.any(|part| DIRECTORIES.contains(&part))
        || place.path.contains("/.git/hooks/")
}
