//! Which branches of a given script its arguments choose. In the conversation's own text every
//! branch counts, since a misread condition there would be a way round the gate.

use std::ops::Range;

use super::shell_state::ARGUMENTS;
use super::state::Flow;
use crate::gate::links::Node;
use crate::gate::marks::{self, Marked, NOTHING};
use crate::shell::ast::{CommandKind, List, Part, Pipeline, Word};

impl Flow<'_> {
    pub(super) fn possible_arms<'l>(
        &mut self,
        words: &[Word],
        body: &List,
        arms: &'l [List],
        tests: &[Range<usize>],
    ) -> Vec<&'l List> {
        let mut possible = Vec::new();
        for (at, arm) in arms.iter().enumerate() {
            let holds = match (
                tests.get(at).filter(|_| self.in_given_script),
                words.first(),
            ) {
                (Some(test), Some(subject)) => self.fits_any(subject, &words[test.clone()]),
                (Some(test), None) => self.truth_of_list(&body[test.clone()]),
                (None, _) => None,
            };
            possible.extend((holds != Some(false)).then_some(arm));
            if holds == Some(true) {
                break;
            }
        }
        possible
    }

    /// A word's value, if that is one known text and getting it runs nothing.
    fn certain_value(&mut self, word: &Word) -> Option<Marked> {
        let is_plain = |part: &Part| match part {
            Part::Parameter { name, operand, .. } => {
                self.shell.variables.all_of(name).len() <= 1
                    && operand.iter().all(|it| matches!(it, Part::Text { .. }))
            }
            part => matches!(part, Part::Text { .. }),
        };
        let value = word
            .iter()
            .all(is_plain)
            .then(|| self.string_of(word, &NOTHING))?;
        (!marks::has_unknown(&value)).then_some(value)
    }

    /// A loop over the arguments is walked once, so any of them may be the subject. That also
    /// holds for a variable that `getopts` sets.
    fn fits_any(&mut self, subject: &Word, patterns: &[Word]) -> Option<bool> {
        let is_variable = matches!(
            subject[..],
            [Part::Parameter { .. }] | [Part::Text { .. }, Part::Parameter { .. }]
        );
        let value = self.certain_value(subject);
        let patterns: Vec<_> = patterns
            .iter()
            .map(|it| self.certain_value(it))
            .collect::<Option<_>>()?;
        let fits = |word: &str| {
            patterns
                .iter()
                .any(|it| marks::matches(&marks::with_wildcards(it), word))
        };
        let arguments = self
            .shell
            .variables
            .get(ARGUMENTS)
            .cloned()
            .unwrap_or_default();
        let fits_argument = arguments.words().iter().any(|word| {
            marks::has_unknown(word) || fits(word) || fits(word.trim_start_matches('-'))
        });
        let is_option = patterns.iter().all(|it| it.chars().count() == 1);
        match value {
            Some(value) if fits(&value) && arguments.words().len() <= 1 => Some(true),
            Some(value) => (!fits(&value) && !fits_argument).then_some(false),
            None => (is_variable && is_option && !fits_argument).then_some(false),
        }
    }

    fn truth_of_list(&mut self, list: &[Pipeline]) -> Option<bool> {
        let mut truth = None;
        for pipeline in list {
            let next = self.truth_of(pipeline);
            truth = match (pipeline.chained, truth, next) {
                (false, ..) => next,
                (true, Some(sure), _) | (true, _, Some(sure)) if sure == pipeline.fallback => {
                    Some(sure)
                }
                (true, Some(_), next) => next,
                (true, None, _) => None,
            };
        }
        truth
    }

    /// For `[ A = B ]`, `[ -z A ]`, `command -v A` and their kin.
    pub(super) fn truth_of(&mut self, pipeline: &Pipeline) -> Option<bool> {
        self.truth_of_command(pipeline)
            .map(|truth| truth != pipeline.is_negated)
    }

    fn is_on_path(&self, program: &str) -> bool {
        let mut variables = self.surroundings.environment.iter();
        let path = variables
            .find(|(name, _)| name == "PATH")
            .map_or("", |(_, path)| path);
        let is_in = |directory| {
            let file = Marked::from_raw(&format!("{directory}/{program}"));
            !matches!(self.surroundings.links.node(&file), Node::Unseen)
        };
        !self.is_elsewhere && path.split(':').any(is_in)
    }

    fn truth_of_command(&mut self, pipeline: &Pipeline) -> Option<bool> {
        let [command] = &pipeline.commands[..] else {
            return None;
        };
        let words = match &command.kind {
            _ if !self.in_given_script => return None,
            CommandKind::Simple { words, .. } if words.len() <= 5 => words,
            CommandKind::Block { words, arms, .. } if arms.is_empty() && words.len() <= 3 => words,
            _ => return None,
        };
        let values: Vec<_> = words
            .iter()
            .map(|it| self.certain_value(it))
            .collect::<Option<_>>()?;
        let mut values = Vec::from_iter(values.iter().map(Marked::as_str));
        values.retain(|word| *word != "!" || !pipeline.is_negated);
        let operands = match values[..] {
            ["[", ref operands @ .., "]"] | ["test", ref operands @ ..] => operands,
            _ if matches!(command.kind, CommandKind::Block { .. }) => &values,
            // The script may have added to its `PATH`, so only a yes is sure.
            ["command", "-v", program] | ["which" | "type" | "hash", program] => {
                return self.is_on_path(program).then_some(true);
            }
            ["true"] => return Some(true),
            ["false"] => return Some(false),
            _ => return None,
        };
        match *operands {
            [_, _, other] if marks::has_any(other) => None,
            [one, "=" | "==" | "-eq", other] => Some(one == other),
            [one, "!=" | "-ne", other] => Some(one != other),
            ["-z", text] => Some(text.is_empty()),
            ["-n", text] => Some(!text.is_empty()),
            _ => None,
        }
    }
}
