//! The defaults that a new `iris.toml` shows as comments, and those that an older one has as settings.

use crate::assets::DEFAULT_POLICY;

/// The rules that release 4f272a2 wrote as `"off"`, under this comment.
const ONCE_OFF: [&str; 3] = ["git", "database", "cloud"];
const INSTALLERS_HEADING: &str = "# \"block\", \"ask\" or \"off\"";

/// The canonical file, with each default as a setting.
pub fn written_out() -> String {
    let setting = |line: &'static str| {
        line.strip_prefix('#')
            .filter(|it| it.starts_with(char::is_alphabetic))
    };
    let lines = DEFAULT_POLICY.split_inclusive('\n');
    lines.map(|line| setting(line).unwrap_or(line)).collect()
}

/// `source` with the installer's own `"off"` lines as comments, and the rules that they were for.
/// A line that the person has written in another form, or has given a comment, is their choice.
pub fn without_unchosen(source: &str) -> (String, Vec<&'static str>) {
    let (mut text, mut rules) = (String::new(), Vec::new());
    let (mut is_in_rules, mut follows_heading) = (false, false);
    for line in source.split_inclusive('\n') {
        let written = line.trim();
        if written.starts_with('[') {
            is_in_rules = follows_heading && written == "[gate.rules]";
        }
        follows_heading = written == INSTALLERS_HEADING;
        let is_its_line = |rule: &&str| is_in_rules && written == format!("{rule} = \"off\"");
        match ONCE_OFF.into_iter().find(is_its_line) {
            Some(rule) => {
                text += &line.replacen(written, &format!("#{rule} = \"ask\""), 1);
                rules.push(rule);
            }
            None => text += line,
        }
    }
    (text, rules)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_installers_own_lines_stop_counting() {
        let rules = "[gate.rules]\r\ngit = \"off\"\r\ndatabase = \"off\" # mine\r\ncloud = 'off'\r\n\
            [hosts.codex.gate.rules]\r\ngit = \"off\"";
        let installed = format!("{INSTALLERS_HEADING}\r\n{rules}");
        let expected = installed.replacen("git = \"off\"", "#git = \"ask\"", 1);
        assert_eq!(without_unchosen(&installed), (expected, vec!["git"]));
        assert_eq!(without_unchosen(rules), (rules.to_owned(), vec![]));
    }
}
