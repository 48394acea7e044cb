//! A `sed` script can write files and run commands, so each of its commands is read.

use std::iter::Peekable;
use std::str::Chars;

use super::brackets;
use super::options::are_all_known;
use crate::gate::effect::Run;
use crate::gate::marks;

const SCRIPT: &[&str] = &["-e", "--expression"];
#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "-n", "--quiet", "--silent", "-E", "-r", "--regexp-extended", "-s", "-z", "-u", "--sandbox",
    "--",
];

type Script<'a> = Peekable<Chars<'a>>;

pub fn only_looks(run: &Run) -> bool {
    let args = run.parse(SCRIPT);
    let is_script = |option: &str| {
        option == "--expression" || (!option.starts_with("--") && option.ends_with('e'))
    };
    let given = args.options.iter().filter(|(option, _)| is_script(option));
    let mut scripts = Vec::from_iter(given.map(|(_, script)| *script));
    if scripts.is_empty() {
        scripts.extend(args.operands.first());
    }
    args.has_only(&[SCRIPT, FLAGS].concat())
        && are_all_known(run, &args)
        && scripts
            .iter()
            .all(|script| !marks::has_any(script) && only_prints(script).is_some())
}

/// `None` at the first thing that is not known to be harmless.
fn only_prints(script: &str) -> Option<()> {
    let mut rest = script.chars().peekable();
    while let Some(next) = rest.next() {
        match next {
            '/' => pattern(&mut rest, '/')?,
            '\\' => {
                let delimiter = rest.next()?;
                pattern(&mut rest, delimiter)?;
            }
            's' => {
                let delimiter = rest.next()?;
                pattern(&mut rest, delimiter)?;
                up_to(&mut rest, delimiter)?;
                while rest.next_if(|flag| "gimM".contains(*flag)).is_some() {}
            }
            'y' => {
                let delimiter = rest.next()?;
                up_to(&mut rest, delimiter)?;
                up_to(&mut rest, delimiter)?;
            }
            '0'..='9' | '$' | ',' | '~' | '+' | '!' | 'I' | '{' | '}' | ';' | ' ' | '\n' => {}
            'p' | 'P' | 'd' | 'D' | 'n' | 'N' | 'g' | 'G' | 'h' | 'H' | 'x' | 'l' | 'q' | 'Q'
            | '=' => {}
            _ => return None,
        }
    }
    Some(())
}

/// Versions of `sed` differ on whether a delimiter inside brackets ends a pattern.
fn pattern(rest: &mut Script, delimiter: char) -> Option<()> {
    let text = up_to(rest, delimiter)?;
    brackets::are_closed(&text).then_some(())
}

fn up_to(rest: &mut Script, delimiter: char) -> Option<String> {
    if delimiter.is_alphanumeric() || "\\\n[]".contains(delimiter) {
        return None;
    }
    let mut text = String::new();
    loop {
        match rest.next()? {
            next if next == delimiter => return Some(text),
            '\\' => text.extend(['\\', rest.next()?]),
            next => text.push(next),
        }
    }
}
