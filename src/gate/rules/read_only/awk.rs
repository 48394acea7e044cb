//! An `awk` program can run commands, write files and, in GNU's, open sockets.

use super::brackets;
use super::options::are_all_known;
use crate::gate::effect::Run;
use crate::gate::marks;

const VALUED: &[&str] = &["-F", "-v"];
/// `getline` and `ARGV` can name a socket, and `@` loads code or calls a function by name.
const POWERS: [&str; 5] = ["system", "getline", "ARGV", "SYMTAB", "@"];

pub fn only_looks(run: &Run) -> bool {
    let args = run.parse(VALUED);
    let [program, files @ ..] = &args.operands[..] else {
        return false;
    };
    args.has_only(&["-F", "-v", "--"])
        && are_all_known(run, &args)
        && !marks::has_any(program)
        && !files.iter().any(|file| file.starts_with("/inet"))
        && only_prints(program)
}

fn only_prints(program: &str) -> bool {
    let (code, unread) = without_literals(program);
    let whole = format!("{code}{unread}").replace("\\\n", "");
    let may_redirect = if unread.is_empty() {
        redirects(&whole)
    } else {
        let before = redirects(&code.replace("\\\n", ""));
        before || (whole.contains("print") && unread.contains('>'))
    };
    !may_redirect
        && !whole.replace("||", "").contains('|')
        && !POWERS.iter().any(|power| whole.contains(power))
}

/// The code with its strings and patterns emptied, and the rest from where that is no longer
/// certain: a comment, or a `/` that may divide.
fn without_literals(program: &str) -> (String, &str) {
    let mut code = String::new();
    let mut rest = program;
    while let Some(at) = rest.find(['"', '/', '#']) {
        code += &rest[..at];
        rest = &rest[at..];
        let before = code.trim_end_matches([' ', '\t']).chars().last();
        let length = match rest.as_bytes()[0] {
            b'"' => literal_length(rest),
            b'/' if before.is_none_or(|before| "(,~!{};&|".contains(before)) => {
                literal_length(rest).filter(|length| brackets::are_closed(&rest[..*length]))
            }
            _ => None,
        };
        let Some(length) = length else {
            return (code, rest);
        };
        code += "\"\"";
        rest = &rest[length..];
    }
    (code + rest, "")
}

/// With both of its delimiters.
fn literal_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// Outside parentheses, a `>` in a `print` statement names a file.
fn redirects(code: &str) -> bool {
    code.split("print").skip(1).any(|after| {
        let statement = after.split([';', '}']).next().unwrap_or_default();
        let mut depth = 0;
        statement.chars().any(|next| {
            depth += i32::from(next == '(') - i32::from(next == ')');
            next == '>' && depth <= 0
        })
    })
}
