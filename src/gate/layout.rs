//! All that the gate needs to know of a host.

use std::ops::Range;

use super::args::Args;
use crate::catalogue::CommandPattern;

/// What a host itself has left in the place of a secret.
pub struct HostMask {
    pub span: Range<usize>,
    pub form: MaskForm,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MaskForm {
    /// Only the host writes it.
    Own,
    /// People write the same by hand, as `KEY=***` in a README.
    Lookalike,
    /// So often that it counts only over a secret, as `KEY=***` in a `sed` script.
    Common,
}

/// A setting that turns a host's hooks off. The doctor looks for it, `tamper` keeps an agent from
/// writing it, and a proof lapses when it changes.
pub struct OffSetting {
    pub key: &'static [&'static str],
    pub value: bool,
    /// The host heeds it in an administrator's file alone.
    pub is_administrators: bool,
}

impl OffSetting {
    pub const fn new(key: &'static [&'static str], value: bool) -> OffSetting {
        OffSetting {
            key,
            value,
            is_administrators: false,
        }
    }

    pub const fn of_administrator(key: &'static [&'static str]) -> OffSetting {
        OffSetting {
            is_administrators: true,
            ..OffSetting::new(key, true)
        }
    }
}

/// A host's files, variables and commands. A host lists what it has on top of [`Layout::EMPTY`].
pub struct Layout {
    /// Its directory in a home.
    pub directory: &'static str,
    /// Its directory in a project, where that is another.
    pub project_directory: Option<&'static str>,
    /// The variable that puts that directory somewhere else.
    pub home_variable: &'static str,
    /// Its directory's name in the one that the variable names, where programs share the variable.
    pub below_variable: Option<&'static str>,
    /// An agent that starts it in another directory than its own is evading the hooks.
    pub stays_at_home: bool,
    /// The option of `iris-setup` that does what the variable does.
    pub home_option: Option<&'static str>,
    /// The directory in its own that holds profiles. The home variable may name one of those.
    pub profiles_directory: Option<&'static str>,
    /// Where an administrator keeps settings that override the user's.
    pub system_directories: &'static [&'static str],
    /// What keeps the hooks running, as patterns below its directory.
    pub protected: &'static [&'static str],
    /// The same in a project, outside its directory there.
    pub protected_in_project: &'static [&'static str],
    /// The names of those protected files that hold other settings too: JSON, TOML or YAML.
    pub settings_files: &'static [&'static str],
    /// Its JSON may have comments.
    pub reads_comments: bool,
    /// The dotted keys in those files that decide what is hooked and what needs approval.
    pub guarded_keys: &'static [&'static str],
    pub off_settings: &'static [OffSetting],
    /// Other words that weaken the hooks or the approvals from any settings file, a project's too.
    pub weakening_words: &'static [&'static str],
    /// Its conversations, memories and skills, as patterns below its directory.
    pub data: &'static [&'static str],
    /// Its credential stores, as files or directories below its own. A `*` is any one directory.
    pub credential_stores: &'static [&'static str],
    /// Its credential stores outside its directory: a directory in a home, and files in that.
    pub other_stores: &'static [(&'static str, &'static [&'static str])],
    /// Names of its files that are secret wherever they are.
    pub secret_names: &'static [&'static str],
    /// Its own masks in a text. Nothing can put those back.
    pub masks_in: fn(&str) -> Vec<HostMask>,

    /// Variables of its own that hold a known service's credential, each with that service.
    pub credentials: &'static [(&'static str, &'static str)],
    /// Variables that turn its hooks off, or put another config above the user's. The doctor,
    /// `tamper` and a proof read these too.
    pub off_variables: &'static [&'static str],
    /// Variables that consent to any hook. One run may have them, but no file may keep them.
    pub consent_variables: &'static [&'static str],

    pub program: &'static str,
    /// The package that `npx` runs as that program, without its scope, where the names differ.
    pub npm_package: Option<&'static str>,
    /// The package that `python -m` runs as that program.
    pub python_package: Option<&'static str>,
    /// The program's options that take a value, which is then not taken for a subcommand.
    pub valued_options: &'static [&'static str],
    /// The program's options that turn its hooks off.
    pub off_flags: &'static [&'static str],
    /// Commands that remove or weaken the hooks. These lists hold a [`CommandPattern`] each.
    pub weakening: &'static [&'static str],
    /// Whether the program's arguments weaken the hooks in a way that no table can say.
    pub also_weakens: fn(&Args) -> bool,
    /// Commands that store or remove the variable that their next operand names.
    pub storing_variable: &'static [&'static str],
    /// Commands that make something run again later.
    pub persisting: &'static [&'static str],
    /// Whether the program's arguments only ask it something, as the auditor may.
    pub only_looks: fn(&Args) -> bool,
}

impl Layout {
    pub const EMPTY: Layout = Layout {
        directory: "",
        project_directory: None,
        home_variable: "",
        below_variable: None,
        stays_at_home: false,
        home_option: None,
        profiles_directory: None,
        system_directories: &[],
        protected: &[],
        protected_in_project: &[],
        settings_files: &[],
        reads_comments: false,
        guarded_keys: &[],
        off_settings: &[],
        weakening_words: &[],
        data: &[],
        credential_stores: &[],
        other_stores: &[],
        secret_names: &[],
        masks_in: |_| Vec::new(),
        credentials: &[],
        off_variables: &[],
        consent_variables: &[],
        program: "",
        npm_package: None,
        python_package: None,
        valued_options: &[],
        off_flags: &[],
        weakening: &[],
        also_weakens: |_| false,
        storing_variable: &[],
        persisting: &[],
        only_looks: |_| false,
    };

    pub fn directory_in_project(&self) -> &'static str {
        self.project_directory.unwrap_or(self.directory)
    }

    /// Texts that weaken the hooks or the approvals in any of its settings files, in JSON or TOML.
    pub fn weakening_texts(&self) -> Vec<String> {
        let mut texts = Vec::from_iter(self.weakening_words.iter().map(|word| word.to_string()));
        for OffSetting { key, value, .. } in self.off_settings {
            let name = key[key.len() - 1];
            match value {
                true => texts.push(name.to_owned()),
                false => texts.extend(["\":", " = ", "="].map(|sign| format!("{name}{sign}false"))),
            }
        }
        texts
    }

    /// Its directory when the home variable has this value.
    pub fn directory_at(&self, value: &str) -> String {
        match self.below_variable {
            Some(name) => [value.trim_end_matches('/'), name].join("/"),
            None => value.to_owned(),
        }
    }
}

/// The operands that follow the first of these patterns that they match.
pub fn after_subcommand<'o, 'a>(
    patterns: &[&str],
    operands: &'o [&'a str],
) -> Option<&'o [&'a str]> {
    let mut patterns = patterns.iter().map(|pattern| CommandPattern::new(pattern));
    patterns.find_map(|pattern| operands.get(pattern.find(operands, |_| false)?..))
}
