//! The rule `masked-write`. Live masks have been put back by now, so every mask in a call is dead:
//! ours without a value, or a host's own. What the call does with it decides, and never the words
//! around it.

use std::ops::Range;

use super::act::{Act, Replacement, edited};
use super::call::Call;
use super::effect::{Effect, FileChange};
use super::flow::{self, Analysis};
use super::layout::MaskForm;
use super::links::Contents;
use super::marks::{self, Marked};
use super::mask_swap::{DUMMY, Rewrite};
use super::paths::{self, Place};
use super::rules::{self, RuleContext};
use super::secrets::SecretPaths;
use super::surroundings::Surroundings;
use super::violation::Violation;
use super::word_use::{Use, use_of_words};
use crate::i18n::notice;
use crate::sensitive::DataKind;
use crate::{masks, policy, shell, text};

/// How many of a call's arguments are tried as a file's name.
const MOST_ARGUMENTS_READ: usize = 64;
/// How many files, and how many bytes, are read of those that one call copies over others.
const MOST_COPIES_READ: usize = 10_000;
const MOST_COPIED_BYTES_READ: usize = 64 << 20;

/// How likely it is that a mask stands for a value, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    /// Like `KEY=***`, from an agent whose own host makes no such mask.
    Lookalike,
    /// Like `KEY=***`, from an agent whose own host makes such masks.
    Likely,
    /// Ours with no id, as the log and the reports have them.
    Logged,
    Certain,
    /// A mask of personal data, which is a value even in prose.
    Personal,
}

impl Certainty {
    const ALL: [Certainty; 5] = {
        use Certainty::*;
        [Lookalike, Likely, Logged, Certain, Personal]
    };

    /// A plain word in the mask's place, which no shell takes for a pattern.
    fn dummy(self) -> String {
        format!("{DUMMY}{}", char::from(b'a' + self as u8))
    }

    fn of_dummy(dummy: &str) -> Certainty {
        let mut all = Certainty::ALL.into_iter();
        all.find(|certainty| certainty.dummy() == dummy)
            .unwrap_or(Certainty::Certain)
    }
}

fn find(text: &str, surroundings: &Surroundings) -> Vec<(Range<usize>, Certainty)> {
    let mut found = Vec::from_iter(masks::find(text).map(|mask| {
        match DataKind::from_name(mask.kind).is_some_and(DataKind::is_personal) {
            true => (mask.span, Certainty::Personal),
            false if mask.id.is_empty() => (mask.span, Certainty::Logged),
            false => (mask.span, Certainty::Certain),
        }
    }));
    for layout in &surroundings.layouts {
        let is_callers = surroundings
            .caller
            .is_some_and(|caller| caller.directory == layout.directory);
        let masks = (layout.masks_in)(text).into_iter();
        found.extend(masks.map(|mask| match mask.form {
            MaskForm::Own => (mask.span, Certainty::Certain),
            MaskForm::Lookalike if is_callers => (mask.span, Certainty::Likely),
            MaskForm::Lookalike | MaskForm::Common => (mask.span, Certainty::Lookalike),
        }));
    }
    found.sort_by_key(|(span, _)| span.start);
    found.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    found
}

/// Replaces masks by dummies, and remembers the most certain of them for the reason.
struct Dummies<'a> {
    surroundings: &'a Surroundings,
    strongest: Option<(Certainty, String)>,
}

impl<'a> Dummies<'a> {
    fn new(surroundings: &'a Surroundings) -> Dummies<'a> {
        Dummies {
            surroundings,
            strongest: None,
        }
    }

    fn in_text(&mut self, text: &str) -> String {
        let mut replaced = String::with_capacity(text.len());
        let mut copied = 0;
        for (span, certainty) in find(text, self.surroundings) {
            let so_far = self.strongest.as_ref().map(|(certainty, _)| *certainty);
            if Some(certainty) > so_far {
                self.strongest = Some((certainty, text[span.clone()].to_owned()));
            }
            replaced.extend([&text[copied..span.start], &certainty.dummy()]);
            copied = span.end;
        }
        replaced + &text[copied..]
    }

    fn in_act(&mut self, act: &Act) -> Act {
        let mut act = act.clone();
        let texts: Vec<&mut String> = match &mut act {
            Act::Shell { command: text, .. } | Act::Python { source: text } => vec![text],
            Act::Write { content, edits, .. } => {
                let edits = edits.iter_mut().flatten();
                let parts = edits.flat_map(|Replacement { old, new, .. }| [old, new]);
                parts.chain([content]).collect()
            }
            Act::Read { .. } | Act::Query { .. } | Act::Outbound { .. } => Vec::new(),
        };
        for text in texts {
            *text = self.in_text(text);
        }
        act
    }
}

/// For a tool of which the gate does not know what it does with its arguments. `violation` judges
/// commands and files.
pub fn in_arguments(call: &Call, surroundings: &Surroundings) -> Option<Violation> {
    let is_unclear = |act: &Act| match act {
        Act::Write { edits, .. } => edits.as_ref().is_some_and(Vec::is_empty),
        other => matches!(other, Act::Outbound { .. }),
    };
    if !call.acts.is_empty() && !call.acts.iter().any(is_unclear) {
        return None;
    }
    let kept = call.masks_kept.texts_in(&surroundings.tool, call.input);
    let mut arguments = masks::strings_in(call.input);
    arguments.retain(|text| !kept.contains(text));
    // Only a model reads these, so nothing is lost. But its task would fail later.
    let is_dead = |id: &str| !id.is_empty() && !(call.has_value)(id);
    let in_kept = kept.iter().find_map(|text| {
        let dead = masks::find(text).find(|mask| is_dead(mask.id))?;
        Some(Violation::dead_mask(&text[dead.span]))
    });
    in_kept.or_else(|| dead_mask_in(&arguments, surroundings))
}

/// A report may be sent through such a tool, so a mask from the log passes unless it is a value, or
/// an argument names a file with secrets.
fn dead_mask_in(arguments: &[&str], surroundings: &Surroundings) -> Option<Violation> {
    let mut dummies = Dummies::new(surroundings);
    let texts = Vec::from_iter(arguments.iter().map(|text| dummies.in_text(text)));
    let (certainty, mask) = dummies.strongest?;
    let detector = &surroundings.detector;
    let has_a_value = |after: &String| {
        let rewrite = Rewrite {
            before: "",
            after,
            is_exact: true,
            is_store: false,
            detector,
        };
        !rewrite.read_as_values(&rewrite.new_masks()).is_empty()
    };
    let mut names = arguments.iter().take(MOST_ARGUMENTS_READ);
    let is_refused = certainty >= Certainty::Certain
        || (certainty > Certainty::Lookalike && texts.iter().any(has_a_value))
        || names.any(|name| surroundings.file_has_a_secret(name));
    is_refused.then(|| Violation::dead_mask(&mask))
}

/// `analysis` is that of the acts as they are.
pub fn violation(
    acts: &[Act],
    analysis: &Analysis,
    surroundings: &Surroundings,
    policy: &policy::Gate,
) -> Option<Violation> {
    let mut dummies = Dummies::new(surroundings);
    let acts = Vec::from_iter(acts.iter().map(|act| dummies.in_act(act)));
    if dummies.strongest.is_none() && analysis.copies.is_empty() {
        return None;
    }
    let context = RuleContext::new(surroundings, policy, analysis.last_directory.as_ref());
    let in_call = dummies.strongest.and_then(|(certainty, mask)| {
        in_call(&acts, certainty, &context).map(|harm| harm.violation(&mask, surroundings))
    });
    in_call.or_else(|| in_copies(&analysis.copies, &context))
}

enum Harm {
    /// The mask may be used as a value.
    Used,
    /// It takes the place of a secret in this file.
    Swapped(Marked),
}

impl Harm {
    fn violation(self, mask: &str, surroundings: &Surroundings) -> Violation {
        let Harm::Swapped(path) = self else {
            return Violation::dead_mask(mask);
        };
        Violation::masked_write(notice!(
            "mask-over-secret",
            mask = text::clip(mask, 80),
            path = rules::safe_to_show(&path, surroundings)
        ))
    }
}

/// The acts hold dummies. A mask that is more than a lookalike passes only where all that the call
/// does with it is known.
fn in_call(acts: &[Act], strongest: Certainty, context: &RuleContext) -> Option<Harm> {
    let is_strict = strongest > Certainty::Lookalike;
    let is_code = |act: &Act| matches!(act, Act::Python { source } if source.contains(DUMMY));
    let analysis = flow::analyse(acts, context.surroundings, context.policy, None).ok()?;
    let mut is_seen = false;
    let mut is_opaque = acts.iter().any(is_code);
    let (mut is_printed, mut writes_unknown) = (false, false);
    // A program that starts later may have the mask in its environment.
    let first_dummy = match acts {
        [Act::Shell { command, .. }] => command.find(DUMMY).unwrap_or_default(),
        _ => 0,
    };
    for located in &analysis.effects {
        match &located.effect {
            Effect::Change { place, change } => {
                if let Some(harm) = in_change(place, change, context) {
                    return Some(harm);
                }
                is_seen = true;
                writes_unknown |= change.content().is_none_or(marks::has_unknown);
            }
            Effect::Run(run) => {
                let is_piped = run.stdin.contains(DUMMY);
                let gets_it = is_piped || run.words().any(|word| word.contains(DUMMY));
                is_seen |= gets_it;
                match use_of_words(run, context) {
                    Use::Keeps => {}
                    Use::Searches => is_printed |= is_piped,
                    Use::Prints => is_printed |= gets_it,
                    Use::Unknown => is_opaque |= gets_it || located.span.end > first_dummy,
                }
            }
            _ => {}
        }
    }
    (is_strict && (is_opaque || !is_seen || (is_printed && writes_unknown))).then_some(Harm::Used)
}

fn in_change(place: &Place, change: &FileChange, context: &RuleContext) -> Option<Harm> {
    let mut added = change.content()?.to_owned();
    // A host may match an edit loosely, and then writes its lines of context too.
    if let FileChange::Edit { edits, .. } = change {
        added.extend(edits.iter().flat_map(|edit| ["\n", &edit.new]));
    }
    let mut certainties = Certainty::ALL.into_iter();
    let strongest = certainties.rfind(|certainty| added.contains(&certainty.dummy()))?;
    let Some(versions) = versions_of(place, context) else {
        return (strongest > Certainty::Lookalike).then_some(Harm::Used);
    };
    versions.iter().find_map(|before| {
        let after = match change {
            FileChange::Replace(content) => Some(content.to_string()),
            FileChange::Append(content) => Some(format!("{before}\n{}", content.as_str())),
            FileChange::Edit { edits, .. } => edited(before, edits),
            _ => None,
        };
        harm_in(place, before, after.as_deref().ok_or(&added), context)
    })
}

/// A file that was written with masks, as by a program that the gate cannot see through, must not
/// be moved over the real one.
fn in_copies(copies: &[(Place, Place)], context: &RuleContext) -> Option<Violation> {
    let surroundings = context.surroundings;
    let mut paths = Vec::new();
    for (source, target) in copies {
        let [sources, targets] = [source, target].map(|place| paths_of(place, context));
        paths.extend(sources.into_iter().zip(targets));
    }
    paths.dedup();
    let replacements = surroundings.links.replacements(paths, MOST_COPIES_READ);
    let mut bytes_read = 0;
    let mut sources = replacements.into_iter().map_while(|(from, to)| {
        let contents = surroundings.links.contents(&from);
        bytes_read += match &contents {
            Contents::Text(text) => text.len(),
            Contents::TooLarge => shell::MAX_BYTES,
            _ => 0,
        };
        (bytes_read <= MOST_COPIED_BYTES_READ).then_some((contents, to))
    });
    sources.find_map(|(source, to)| {
        let Contents::Text(after) = source else {
            return None;
        };
        let mut dummies = Dummies::new(surroundings);
        let after = dummies.in_text(&after);
        let (_, mask) = dummies.strongest?;
        let Contents::Text(before) = surroundings.links.contents(&to) else {
            return None;
        };
        let before = Dummies::new(surroundings).in_text(&before);
        let harm = harm_in(&Place::exact("/").join(&to), &before, Ok(&after), context)?;
        matches!(harm, Harm::Swapped(_)).then(|| harm.violation(&mask, surroundings))
    })
}

/// `after` is the whole new text or, where that cannot be told, what is added.
fn harm_in(
    place: &Place,
    before: &str,
    after: Result<&str, &String>,
    context: &RuleContext,
) -> Option<Harm> {
    let surroundings = context.surroundings;
    let stores = SecretPaths {
        surroundings,
        patterns: surroundings.patterns_of(&context.policy.secret_paths),
        project: None,
    };
    let rewrite = Rewrite {
        before,
        after: after.unwrap_or_else(String::as_str),
        is_exact: after.is_ok(),
        is_store: stores.holds(place, false),
        detector: &surroundings.detector.clone().with_personal_data(false),
    };
    let masks = rewrite.new_masks();
    let certainties = masks.iter().map(|mask| Certainty::of_dummy(mask.dummy));
    let strongest = certainties.max();
    // A line with a mask may be old, and still stand for the line that held the secret.
    let mut sure = Certainty::ALL
        .into_iter()
        .filter(|it| *it >= Certainty::Logged);
    let has_a_mask = strongest.is_some() || sure.any(|it| rewrite.after.contains(&it.dummy()));
    if has_a_mask && rewrite.loses_a_secret(&masks) {
        return Some(Harm::Swapped(place.path.clone()));
    }
    let least = if rewrite.is_store {
        Certainty::Likely
    } else {
        Certainty::Logged
    };
    let mut values = rewrite.read_as_values(&masks);
    if !is_prose(place, rewrite.after) {
        values.extend(masks.iter().filter(|mask| !mask.is_in_a_comment()));
    }
    let mut values = values.into_iter();
    let is_used = values.any(|mask| Certainty::of_dummy(mask.dummy) >= least);
    (is_used || strongest == Some(Certainty::Personal)).then_some(Harm::Used)
}

/// Any other file is for a program, which may use a mask anywhere in it as a value.
fn is_prose(place: &Place, text: &str) -> bool {
    const EXTENSIONS: [&str; 8] = ["md", "mdx", "markdown", "rst", "adoc", "org", "txt", "log"];
    match place.name().rsplit_once('.') {
        Some((_, extension)) => EXTENSIONS.contains(&&*extension.to_ascii_lowercase()),
        None => !text.starts_with("#!") && !place.name().ends_with("file"),
    }
}

/// A file's path from the host's directory, and from the one that earlier calls left the shell in.
fn paths_of(place: &Place, context: &RuleContext) -> [Marked; 2] {
    let remembered = context.last_directory.filter(|_| place.guessed);
    let moved = remembered.map(|start| start.join(&paths::relative(&place.path, &context.cwd)));
    [place, moved.as_ref().unwrap_or(place)].map(|place| place.path.clone())
}

/// What the file may hold now, with dummies for its masks. `None` if that cannot be seen.
fn versions_of(place: &Place, context: &RuleContext) -> Option<Vec<String>> {
    let surroundings = context.surroundings;
    let mut paths = Vec::from(paths_of(place, context));
    paths.dedup();
    let mut versions = Vec::new();
    for path in paths {
        match surroundings.links.contents(&path) {
            Contents::Text(text) => versions.push(Dummies::new(surroundings).in_text(&text)),
            Contents::Missing if !surroundings.files_are_remote => {}
            _ => return None,
        }
    }
    if versions.is_empty() {
        versions.push(String::new());
    }
    Some(versions)
}
