//! The commands that `make`, `just` and a package's scripts run for a target.

use std::collections::HashMap;
use std::ops::Range;

use super::marks::UNKNOWN;

/// How deep one variable may lead into others.
const DEEPEST: usize = 8;
const LONGEST_VALUE: usize = 16 << 10;

/// A command for the shell, and where the file has it.
pub type Step = (String, Range<usize>);

#[derive(Default)]
struct Recipe<'a> {
    parameters: Vec<&'a str>,
    needs: Vec<&'a str>,
    lines: Vec<Step>,
}

#[derive(Default)]
struct Book<'a> {
    first: Option<&'a str>,
    recipes: HashMap<&'a str, Recipe<'a>>,
    variables: HashMap<&'a str, String>,
}

/// Each line with its range. One that ends in a backslash goes on with the next.
fn whole_lines(source: &str) -> Vec<(&str, Range<usize>)> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    for line in source.split_inclusive('\n') {
        match lines.last_mut() {
            Some(last) if source[last.clone()].trim_end().ends_with('\\') => last.end += line.len(),
            _ => lines.push(start..start + line.len()),
        }
        start += line.len();
    }
    lines
        .into_iter()
        .map(|range| (source[range.clone()].trim_end(), range))
        .collect()
}

impl<'a> Book<'a> {
    /// Both kinds of file have `name := value`, and `target: needs` above indented lines.
    /// `given` are the variables of the command line, which win.
    fn read(source: &'a str, is_make: bool, given: &[(&'a str, &str)]) -> Book<'a> {
        let (mut book, mut targets) = (Book::default(), Vec::new());
        let mut branches = Vec::new();
        for (line, range) in whole_lines(source) {
            given
                .iter()
                .for_each(|(name, value)| book.assign(name, value));
            if (is_make && book.follow_conditional(line, &mut branches))
                || branches.contains(&Some(false))
            {
                continue;
            }
            let command = |text: &str| {
                (
                    text.trim()
                        .trim_start_matches(['@', '-', '+'])
                        .replace("\\ \n", " ")
                        .replace("\\\n", " "),
                    range.clone(),
                )
            };
            let is_indented = line.starts_with('\t') || (!is_make && line.starts_with(' '));
            let add = |book: &mut Book<'a>, targets: &[&'a str], text: &str| {
                for target in targets {
                    book.recipes
                        .entry(target)
                        .or_default()
                        .lines
                        .push(command(text));
                }
            };
            let head = line.split(" #").next().unwrap_or(line).trim();
            let colon = head
                .find(':')
                .filter(|at| !head[*at..].trim_start_matches(':').starts_with('='));
            let equals = head
                .find('=')
                .filter(|at| colon.is_none_or(|colon| is_make && *at < colon));
            match (equals, colon) {
                _ if is_indented => add(&mut book, &targets, line),
                _ if head.starts_with('#') => {}
                (Some(at), _) => book.assign(&head[..at], &head[at + 1..]),
                (None, Some(at)) => {
                    let mut names = Vec::from_iter(
                        head[..at]
                            .split_whitespace()
                            .map(|it| it.trim_start_matches('@')),
                    );
                    let parameters = names.split_off(if is_make {
                        names.len()
                    } else {
                        names.len().min(1)
                    });
                    let (needs, inline) = head[at + 1..]
                        .split_once(';')
                        .unwrap_or((&head[at + 1..], ""));
                    book.first = book
                        .first
                        .or(names.first().copied().filter(|it| !it.starts_with('.')));
                    for name in &names {
                        let recipe = book.recipes.entry(name).or_default();
                        recipe.needs.extend(
                            needs
                                .split([' ', '(', ')', ':'])
                                .filter(|it| !it.is_empty()),
                        );
                        recipe.parameters = parameters.clone();
                    }
                    targets = names;
                    if !inline.is_empty() {
                        add(&mut book, &targets, inline);
                    }
                }
                (None, None) => {}
            }
        }
        given
            .iter()
            .for_each(|(name, value)| book.assign(name, value));
        book
    }

    /// Says whether the line is one of make's. `branches` has for each open one whether it is taken.
    fn follow_conditional(&self, line: &str, branches: &mut Vec<Option<bool>>) -> bool {
        let (word, rest) = line
            .trim_start_matches(' ')
            .split_once(' ')
            .unwrap_or((line.trim_matches(' '), ""));
        let are_equal = || {
            let (one, other) = rest
                .trim()
                .strip_prefix('(')?
                .strip_suffix(')')?
                .split_once(',')?;
            Some(self.side(one)? == self.side(other)?)
        };
        let is_set = || {
            self.variables
                .get(rest.trim())
                .is_some_and(|it| !it.is_empty())
        };
        match word {
            "ifeq" => branches.push(are_equal()),
            "ifneq" => branches.push(are_equal().map(|it| !it)),
            "ifdef" => branches.push(Some(is_set())),
            "ifndef" => branches.push(Some(!is_set())),
            "else" => {
                let taken = branches.pop().flatten().map(|it| !it);
                branches.push(taken.filter(|it| rest.is_empty() || !it));
            }
            "endif" => _ = branches.pop(),
            _ => return false,
        }
        true
    }

    /// One side of a comparison. A switch that neither the file nor the command sets is off.
    fn side(&self, text: &str) -> Option<String> {
        let name = text.trim().trim_matches(['$', '(', ')', '{', '}']);
        let is_switch =
            text.contains('$') && name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        let value = self.expand_make(text.trim(), "", 0);
        match value.contains(UNKNOWN) {
            true => (is_switch && !self.variables.contains_key(name)).then(String::new),
            false => Some(value),
        }
    }

    fn assign(&mut self, before: &'a str, value: &str) {
        let name = before.trim_end_matches([':', '?', '+', ' ', '\t']);
        let known = self
            .variables
            .entry(name.rsplit(' ').next().unwrap_or(name))
            .or_default();
        if !before.ends_with('+') {
            known.clear();
        }
        *known = format!("{known} {}", value.replace("\\\n", " "))
            .trim()
            .to_owned();
    }

    /// The recipes that a target runs, each after those that it needs.
    fn in_order(&self, target: &'a str, done: &mut Vec<&'a str>, order: &mut Vec<&'a str>) {
        if let Some(recipe) = self
            .recipes
            .get(target)
            .filter(|_| !done.contains(&target) && done.len() < 200)
        {
            done.push(target);
            recipe
                .needs
                .iter()
                .for_each(|need| self.in_order(need, done, order));
            order.push(target);
        }
    }

    fn order(&self, targets: &[&'a str]) -> Vec<&'a str> {
        let default = self
            .variables
            .get(".DEFAULT_GOAL")
            .and_then(|it| self.recipes.get_key_value(&**it));
        let default = default
            .map(|(name, _)| *name)
            .or(self.first)
            .filter(|_| targets.is_empty());
        let (mut done, mut order) = (Vec::new(), Vec::new());
        for target in targets.iter().copied().chain(default) {
            self.in_order(target, &mut done, &mut order);
        }
        order
    }

    /// A variable that the file does not set is the environment's, or an included file's.
    fn expand_make(&self, text: &str, target: &str, depth: usize) -> String {
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest
            .split_once('$')
            .filter(|_| expanded.len() < LONGEST_VALUE)
        {
            expanded += before;
            let mut open = 0;
            let mut ends = after.char_indices().filter(|(_, c)| {
                open += i32::from("({".contains(*c)) - i32::from(")}".contains(*c));
                open <= 0
            });
            let end = ends.next().map_or(after.len(), |(at, c)| at + c.len_utf8());
            let name = after[..end].trim_matches(['(', '{', ')', '}']);
            rest = &after[end..];
            expanded += &match (name, self.variables.get(name)) {
                ("$", _) => "$".to_owned(),
                ("@", _) => target.to_owned(),
                (_, Some(value)) if depth < DEEPEST => self.expand_make(value, target, depth + 1),
                ("MAKE", _) => "make".to_owned(),
                ("RM", _) => "rm -f".to_owned(),
                ("HOME" | "PWD", _) => format!("${{{name}}}"),
                ("CURDIR", _) => "${PWD}".to_owned(),
                _ => UNKNOWN.to_string(),
            };
        }
        expanded + rest
    }
}

/// `words` are make's operands: targets, and `NAME=value`.
pub fn of_makefile<'a>(
    source: &'a str,
    words: &[&'a str],
    is_file: impl Fn(&str) -> bool,
) -> Vec<Step> {
    let (settings, targets): (Vec<&str>, Vec<&str>) =
        words.iter().partition(|word| word.contains('='));
    let given = Vec::from_iter(settings.iter().filter_map(|it| it.split_once('=')));
    let book = Book::read(source, true, &given);
    // A file that is there and depends on nothing is not made again.
    let is_due = |target: &&str| {
        let is_phony = book
            .recipes
            .get(".PHONY")
            .is_some_and(|it| it.needs.contains(target));
        is_phony || !book.recipes[target].needs.is_empty() || !is_file(target)
    };
    let steps = |target: &'a str| {
        let lines = book.recipes[target].lines.iter();
        Vec::from_iter(
            lines.map(|(line, range)| (book.expand_make(line, target, 0), range.clone())),
        )
    };
    book.order(&targets)
        .into_iter()
        .filter(is_due)
        .flat_map(steps)
        .collect()
}

/// `words` are a recipe and its arguments.
pub fn of_justfile<'a>(source: &'a str, words: &[&'a str]) -> Vec<Step> {
    let book = Book::read(source, false, &[]);
    let mut steps = Vec::new();
    for target in book.order(&words[..words.len().min(1)]) {
        let recipe = &book.recipes[target];
        let value_of = |name: &str| {
            let is_it =
                |it: &&str| it.trim_start_matches(['+', '*', '$']).split('=').next() == Some(name);
            let written = match recipe.parameters.iter().position(is_it) {
                Some(at) if words.len() > at + 1 => return Some(words[at + 1]),
                Some(at) => recipe.parameters[at].split_once('=')?.1,
                None => book.variables.get(name)?,
            };
            written.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
        };
        let expand = |(line, range): &Step| {
            let mut pieces = line.split("{{");
            let mut expanded = pieces.next().unwrap_or_default().to_owned();
            for (name, rest) in pieces.map(|piece| piece.split_once("}}").unwrap_or(("", piece))) {
                expanded += &value_of(name.trim()).map_or(UNKNOWN.to_string(), str::to_owned);
                expanded += rest;
            }
            (expanded, range.clone())
        };
        let lines = Vec::from_iter(recipe.lines.iter().map(expand));
        match (lines.first(), lines.last()) {
            // Such a recipe is one script, and not a shell for each line.
            (Some((first, start)), Some((_, end))) if first.starts_with("#!") => {
                let script = Vec::from_iter(lines.iter().map(|(line, _)| &**line)).join("\n");
                steps.extend(
                    first
                        .ends_with("sh")
                        .then_some((script, start.start..end.end)),
                );
            }
            _ => steps.extend(lines),
        }
    }
    steps
}

/// `words` are a script's name and what is added to its command.
pub fn of_package(source: &str, words: &[&str]) -> Vec<Step> {
    let package: serde_json::Value = serde_json::from_str(source).unwrap_or_default();
    let Some((name, added)) = words
        .split_first()
        .filter(|(it, _)| package["scripts"][it].is_string())
    else {
        return Vec::new();
    };
    let scripts_at = source.find("\"scripts\"").unwrap_or(0);
    let step = |prefix: &str| {
        let key = format!("{prefix}{name}");
        let start = scripts_at + source[scripts_at..].find(&format!("\"{key}\""))?;
        let added = added
            .iter()
            .filter(|_| prefix.is_empty())
            .map(|it| crate::text::shell_word(it));
        let command = [package["scripts"][&key].as_str()?.into()]
            .into_iter()
            .chain(added);
        Some((Vec::from_iter(command).join(" "), start..start + 1))
    };
    ["pre", "", "post"].into_iter().filter_map(step).collect()
}
