//! Programs that run a command many times, or later: `xargs`, `parallel` and `crontab`.

use super::launch::owned;
use super::state::{Flow, Launch};
use crate::catalogue::Opt;
use crate::gate::effect::{Effect, Located};
use crate::gate::marks::{Marked, NOTHING, UNKNOWN};

impl Flow<'_> {
    pub(super) fn xargs(&mut self, call: &Launch) -> Marked {
        let args = &call.args;
        let input = self.read(args.value(Opt::Input).unwrap_or("-"), call.stdin, false);
        let mut halves = args.operands.splitn(2, |word| *word == ":::");
        let command = halves.next().unwrap_or_default();
        let listed = halves.next().unwrap_or_default();
        let has_braces = command.iter().any(|word| word.contains("{}"));
        let optional = args
            .value(Opt::MaybePlaceholder)
            .filter(|it| !it.is_empty());
        let placeholder = args.value(Opt::Placeholder).or(optional);
        let placeholder = placeholder.or(has_braces.then_some("{}"));
        let by_line = placeholder.is_some() || args.has(Opt::WholeLines);
        let separates = |c: char| matches!(c, '\n' | '\0') || (c == ' ' && !by_line);
        let piped = input.split(separates).filter(|item| !item.is_empty());
        let mut items = Vec::from_iter(piped.chain(listed.iter().copied()).map(Marked::new));
        if items.is_empty() {
            items.push(Marked::unknown());
        }
        if command.is_empty() {
            return Marked::new(items.join(" ")).with('\n');
        }
        // GNU parallel hands its command to a shell.
        if let [text] = command
            && call.name == "parallel"
            && text.contains(' ')
        {
            let text = if has_braces {
                text.to_string()
            } else {
                format!("{text} {{}}")
            };
            return self.run_for_each(&["sh", "-c", &text], "{}", &items);
        }
        match placeholder {
            None | Some("") => self.run(&[owned(command), items].concat(), &NOTHING),
            Some(placeholder) => self.run_for_each(command, placeholder, &items),
        }
    }

    /// Runs a command once for each item, with the item in the place of `placeholder`.
    pub(super) fn run_for_each(
        &mut self,
        command: &[&str],
        placeholder: &str,
        items: &[Marked],
    ) -> Marked {
        let holes = command
            .iter()
            .flat_map(|word| word.matches(placeholder))
            .count();
        self.repeat(items, |flow, item| {
            if !flow.budget.spend(0, holes * item.len() * 4) {
                return Marked::default();
            }
            let mut argv = Vec::new();
            for word in command {
                argv.extend(Marked::new(word.replace(placeholder, item)).words());
            }
            flow.in_subshell(|flow| flow.run(&argv, &NOTHING))
        })
    }

    /// What is scheduled is judged as if it ran now.
    pub(super) fn crontab(&mut self, call: &Launch) -> Marked {
        let table = self.read(call.first_operand().unwrap_or("-"), call.stdin, false);
        let lists = |it: &Located| matches!(&it.effect, Effect::Run(run) if &run.program == "crontab" && run.words().any(|it| it == "-l"));
        // What an earlier call wrote from a program's output may be the old table with a line more.
        let is_output = |place| {
            self.note(&self.located(&place).path)
                .is_some_and(|it| it.whole)
        };
        let keeps_old = call.args.has_option(&["-e"])
            || (!call.args.has_option(&["-r"])
                && (self.effects.iter().any(lists) || self.file_in(&table).is_some_and(is_output)));
        if !keeps_old {
            self.record(Effect::ReplaceCrontab);
        }
        for line in table.lines() {
            let line = line.trim_start_matches([UNKNOWN, ' ']);
            let command = Marked::new(after_schedule(line).unwrap_or(line));
            self.run_shell(call.name, &command, &NOTHING);
        }
        Marked::default()
    }
}

/// The command in a line of a crontab.
fn after_schedule(line: &str) -> Option<&str> {
    let fields = match line.chars().next()? {
        '#' => 0,
        '@' => 1,
        _ => 5,
    };
    (0..fields).try_fold(line, |rest, _| {
        Some(rest.split_once([' ', '\t'])?.1.trim_start())
    })
}
