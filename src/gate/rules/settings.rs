//! Whether a change to a protected file visibly leaves the hooks and the approvals alone.

use serde_json::Value;

use super::context::RuleContext;
use crate::edit;
use crate::gate::act::{Replacement, edited};
use crate::gate::effect::FileChange;
use crate::gate::layout::Layout;
use crate::gate::links::Contents;
use crate::gate::marks;
use crate::gate::paths::{self, Place};
use crate::gate::sed;

/// The name of our directory, and the start of all our other names.
const OURS: &str = "iris";
/// Every entry of ours has one of these in it.
const OWN_NAMES: [&str; 2] = ["iris-setup", "iris-guard"];
/// Where the file cannot be read, a `sed` pattern with one of these may match a hook entry.
#[rustfmt::skip]
const ENTRY_WORDS: &[&str] = &[
    OURS, "hook", "tool", "matcher", "command", "timeout", "fail_", "enabled", "mode:", ".sh",
];

/// The caller has already checked that the change names no variable that switches hooks off.
pub fn is_harmless(
    place: &Place,
    change: &FileChange,
    is_in_project: bool,
    context: &RuleContext,
) -> bool {
    let parts = paths::components(&place.path);
    if marks::has_any(&place.path) || is_in_our_directory(place, context) {
        return false;
    }
    if place.name() == ".env" {
        return only_sets_variables(change);
    }
    // The walk takes `cp a settings.json` to write `settings.json/a` too, which cannot exist.
    let is_named = |name| {
        name == ".env"
            || context
                .layouts()
                .any(|it| it.settings_files.contains(&name))
    };
    if matches!(parts[..], [.., parent, _] if is_named(parent)) {
        return true;
    }
    let Some(layout) = owner_of(place, context) else {
        return false;
    };
    let before = match context.surroundings.links.contents(&place.path) {
        Contents::Text(text) => Some(text),
        Contents::Missing => None,
        Contents::Binary | Contents::TooLarge | Contents::Unreadable => return false,
    };
    let file = SettingsFile {
        layout,
        name: place.name(),
        is_foreign: is_in_project && !may_hold_ours(place, context),
        before: before.as_deref().map(crate::text::without_bom),
    };
    file.survives(change)
}

/// Our `iris/` is directly in a host's directory. A project may be called `iris` too.
fn is_in_our_directory(place: &Place, context: &RuleContext) -> bool {
    let inner = format!("/{OURS}/");
    place.path.match_indices(&inner).any(|(end, _)| {
        let parent = &place.path[..end];
        let is_its_directory = |layout: &Layout| {
            parent.ends_with(layout.directory) || parent.ends_with(layout.directory_in_project())
        };
        context.surroundings.is_root(parent) || context.layouts().any(is_its_directory)
    })
}

/// The host that owns a settings file. Two may use one name, so the directory decides first.
fn owner_of(place: &Place, context: &RuleContext) -> Option<&'static Layout> {
    let mut layouts = context.layouts();
    let has_such_file = |layout: &&Layout| layout.settings_files.contains(&place.name());
    let holds_it = |layout: &&Layout| {
        let directories = [layout.directory, layout.directory_in_project()];
        let endings = directories.map(|directory| format!("/{directory}/{}", place.name()));
        endings.iter().any(|ending| place.path.ends_with(ending))
    };
    let by_directory = layouts.clone().find(holds_it);
    by_directory
        .or_else(|| layouts.find(has_such_file))
        .filter(has_such_file)
}

/// Whether a host's directory in a project, or a file in it, may hold hooks of ours.
pub fn may_hold_ours(place: &Place, context: &RuleContext) -> bool {
    let links = &context.surroundings.links;
    let directory = paths::without_everything(&place.path);
    context.layouts().any(|layout| {
        let inner = format!("/{}/", layout.directory_in_project());
        let whole = format!("{directory}/");
        let Some((project, inside)) = whole.rsplit_once(&inner) else {
            return marks::has_any(directory);
        };
        let holds_ours = |name: &&str| match links.contents(&format!("{project}{inner}{name}")) {
            Contents::Missing => false,
            Contents::Text(text) => OWN_NAMES.iter().any(|name| text.contains(name)),
            Contents::Binary | Contents::TooLarge | Contents::Unreadable => true,
        };
        let name = inside.trim_end_matches('/');
        // Another person's home is no project.
        let is_home = matches!(
            paths::components(project)[..],
            ["home" | "Users", _] | ["root"]
        );
        match name {
            _ if is_home => true,
            "" => holds_ours(&OURS) || layout.settings_files.iter().any(holds_ours),
            file => !layout.settings_files.contains(&file) || holds_ours(&file),
        }
    })
}

/// Whether the call spells out the name of each variable that it adds to a `.env`.
fn only_sets_variables(change: &FileChange) -> bool {
    let names_its_variable =
        |line: &str| !marks::has_unknown(line.split('=').next().unwrap_or(line));
    match change {
        FileChange::Replace(text) => text.contains('=') && text.lines().all(names_its_variable),
        FileChange::Append(text) => text.lines().all(names_its_variable),
        FileChange::Edit { edits, added } => {
            // A piece of a name could complete one that switches the hooks off.
            let is_whole = |edit: &Replacement| {
                edit.new.is_empty() || edit.new.contains('=') || !is_name(&edit.new)
            };
            edits.iter().all(is_whole) && (!edits.is_empty() || added.contains('='))
        }
        FileChange::Filter { program, .. } if program.ends_with("grep") => true,
        // With no action, awk only picks lines.
        FileChange::Filter { program, script } if program.ends_with("awk") => {
            !script.contains('{') && !marks::has_unknown(script)
        }
        FileChange::Filter { program, script } => {
            let is_plain = |step: &sed::SedCommand| {
                (!step.pattern.is_empty() || !step.added.is_empty())
                    && step.added.lines().all(names_its_variable)
            };
            sed::steps(program, script).is_some_and(|steps| steps.iter().all(is_plain))
        }
        FileChange::Displace | FileChange::Mode { .. } => false,
    }
}

fn is_name(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_uppercase() || c == '_')
}

struct SettingsFile<'a> {
    layout: &'a Layout,
    name: &'a str,
    /// It is a project's file, and holds no hook of ours.
    is_foreign: bool,
    /// Its text now. `None` if the gate finds no such file.
    before: Option<&'a str>,
}

impl SettingsFile<'_> {
    fn survives(&self, change: &FileChange) -> bool {
        match (change, self.before) {
            (FileChange::Filter { program, script }, _) => self.survives_filter(program, script),
            (FileChange::Replace(text) | FileChange::Append(text), _) if marks::has_any(text) => {
                false
            }
            (FileChange::Replace(text), Some(_)) => self.may_become(text),
            (FileChange::Replace(text), None) => self.is_foreign && self.may_become(text),
            (FileChange::Append(text), before) => {
                self.may_become(&[before.unwrap_or_default(), text].concat())
            }
            (FileChange::Edit { edits, .. }, Some(before)) => {
                edited(before, edits).is_some_and(|after| self.may_become(&after))
            }
            _ => false,
        }
    }

    fn parse(&self, text: &str) -> Option<Value> {
        let text = crate::text::without_bom(text);
        match self.name.rsplit('.').next() {
            _ if text.trim().is_empty() => Some(Value::Null),
            Some("json" | "jsonc") if self.layout.reads_comments => edit::read_commented_json(text),
            Some("json") => serde_json::from_str(text).ok(),
            Some("toml") => toml_edit::de::from_str(text).ok(),
            // By way of YAML's own value, which refuses a key that is there twice.
            _ => serde_json::to_value(serde_yaml::from_str::<serde_yaml::Value>(text).ok()?).ok(),
        }
    }

    fn may_become(&self, text: &str) -> bool {
        let before = self.parse(self.before.unwrap_or_default());
        let Some((before, after)) = before.zip(self.parse(text)) else {
            return false;
        };
        // Parsing has undone any escapes.
        let [old, new] = [&before, &after].map(Value::to_string);
        let texts = self.layout.weakening_texts();
        let variables = self.layout.off_variables.iter().copied();
        let mut switches = texts.iter().map(String::as_str).chain(variables);
        let keeps = |key: &&str| setting(&before, key) == setting(&after, key);
        let keeps_guarded = self.layout.guarded_keys.iter().all(keeps);
        after.is_object()
            && switches.all(|word| !new.contains(word) || (old.contains(word) && keeps_guarded))
            && (self.is_foreign || keeps_guarded)
    }

    fn survives_filter(&self, program: &str, script: &str) -> bool {
        let layout = self.layout;
        let mentions = |words: &[&str]| words.iter().any(|word| script.contains(word));
        let guarded = layout.guarded_keys.iter();
        let guarded = Vec::from_iter(guarded.filter_map(|key| key.rsplit('.').next()));
        let texts = layout.weakening_texts();
        let weakens = texts.iter().any(|text| script.contains(text));
        if weakens || (!self.is_foreign && mentions(&guarded)) {
            return false;
        }
        if program.ends_with('q') {
            return clauses(script).all(sets_named_key);
        }
        sed::steps(program, script).is_some_and(|steps| {
            steps.iter().all(|step| {
                step.substitutes && keeps_shape(step) && self.is_outside_hooks(step.pattern)
            })
        })
    }

    /// Whether a pattern starts with a word that none of the guarded settings has in it.
    fn is_outside_hooks(&self, pattern: &str) -> bool {
        let start = pattern.trim_start_matches(['^', ' ', '*', '"', '(', '\\']);
        let mut words = start.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
        let word = words.next().unwrap_or_default();
        if word.len() < 3 || pattern.contains('|') {
            return false;
        }

        match self.before.map(|text| self.parse(text)) {
            Some(Some(settings)) => self.layout.guarded_keys.iter().all(|key| {
                let value = setting(&settings, key).unwrap_or(&Value::Null);
                !key.contains(word) && !value.to_string().contains(word)
            }),
            Some(None) => false,
            None => {
                let pattern = pattern.to_ascii_lowercase();
                !ENTRY_WORDS.iter().any(|word| pattern.contains(word))
            }
        }
    }
}

fn setting<'a>(settings: &'a Value, dotted_key: &str) -> Option<&'a Value> {
    dotted_key
        .split('.')
        .try_fold(settings, |value, key| value.get(key))
}

/// A file that no longer parses loses its hooks, so a substitution may open nothing that it does
/// not close.
fn keeps_shape(step: &sed::SedCommand) -> bool {
    let count = |text: &str, sign: char| text.matches(sign).count();
    let is_closed = |(open, close)| count(&step.added, open) == count(&step.added, close);
    !step.added.contains('\n')
        && !step.added.contains("\\t")
        && count(&step.added, '"').is_multiple_of(2)
        && [('{', '}'), ('[', ']')].into_iter().all(is_closed)
}

/// The stages of a `jq` or `yq` program.
fn clauses(script: &str) -> impl Iterator<Item = &str> {
    let mut is_in_string = false;
    let mut is_escaped = false;
    let mut rest = script.chars();
    script.split(move |c| {
        rest.next();
        is_in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        c == '|' && !is_in_string && !rest.as_str().starts_with('=')
    })
}

/// Whether a stage sets or deletes a key that it spells out, and passes the rest on.
fn sets_named_key(clause: &str) -> bool {
    let clause = clause.trim();
    let is_path = |path: &str| {
        let keys = path.strip_prefix('.').unwrap_or_default();
        keys.starts_with(char::is_alphabetic)
            && keys
                .chars()
                .all(|c| c.is_alphanumeric() || "._-\"[]".contains(c))
    };
    if let Some(merged) = clause.strip_prefix(". +").or(clause.strip_prefix(". *")) {
        return merged.trim_start().starts_with('{')
            && merged.ends_with('}')
            && !marks::has_any(merged)
            && !merged.contains('(');
    }
    match clause.strip_prefix("del(") {
        Some(path) => path.strip_suffix(')').is_some_and(is_path),
        None => clause.split_once('=').is_some_and(|(path, value)| {
            is_path(path.trim_end_matches([' ', '+', '|', '/'])) && !value.starts_with('=')
        }),
    }
}
