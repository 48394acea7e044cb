//! What can be read out of a script that somebody wrote by hand.

use std::time::Duration;

use regex_lite::Regex;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::text;

/// Of one pattern.
const MOST_SAMPLES: usize = 32;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("our own patterns are valid")
}

/// Its lines of code, with continued lines joined.
fn statements(script: &str) -> Vec<String> {
    let joined = text::without_bom(script)
        .replace("\\\r\n", " ")
        .replace("\\\n", " ");
    let lines = joined.lines().map(str::trim);
    lines
        .filter(|line| !line.starts_with('#'))
        .map(str::to_owned)
        .collect()
}

/// The pause between two audits: a variable named for it, or else what an age is compared with.
pub fn cooldown(script: &str) -> Option<Duration> {
    let product = r"(\d+(?:\s*\*\s*\d+)*)";
    let named = pattern(&format!(
        r"(?i)\b(\w*(?:cool_?down|interval|throttle)\w*)\s*:?=[\s$({{'\x22]*(?:\w+:?[-=])?{product}[\s)}}'\x22;]*(?:#|$)"
    ));
    let in_minutes = pattern(&format!(r"(-mmin)\s+[-+]{product}"));
    let compared = pattern(&format!(
        r"(?i)(now|date \+%s|elapsed|\bage\b).*(?:-lt|-le|-ge|-gt|<|>)=?\s*{product}"
    ));
    let lines = statements(script);
    let found = [named, in_minutes, compared]
        .iter()
        .find_map(|form| lines.iter().find_map(|line| form.captures(line)))?;
    let name = found[1].to_ascii_lowercase();
    let ends_in = |units: &[&str]| units.iter().any(|unit| name.ends_with(unit));
    let multiplied = pattern(&format!(
        r"\b{}\}}?\s*\*\s*{product}",
        regex_lite::escape(&found[1])
    ));
    let given_to_find = pattern(&format!(r"-mmin\s+\W*{}\b", regex_lite::escape(&found[1])));
    let unit = if let Some(used) = lines.iter().find_map(|line| multiplied.captures(line)) {
        product_of(&used[1])?
    } else if ends_in(&["min", "mins", "minutes", "_m"])
        || lines.iter().any(|line| given_to_find.is_match(line))
    {
        60
    } else if ends_in(&["hour", "hours", "_h"]) {
        3_600
    } else {
        1
    };
    product_of(&found[2])?
        .checked_mul(unit)
        .map(Duration::from_secs)
}

fn product_of(factors: &str) -> Option<u64> {
    let mut factors = factors.split('*').map(|factor| factor.trim().parse().ok());
    factors.try_fold(1, |total: u64, factor| total.checked_mul(factor?))
}

/// Texts that a gate's patterns would match. Many mean nothing; only the gate can tell which.
pub fn samples(script: &str) -> Vec<String> {
    let quoted = pattern(r#"'([^']*)'|"((?:[^"\\]|\\.)*)"|=~\s+((?:\\.|\S)+)"#);
    let mut found = Vec::new();
    for line in statements(script) {
        let mut together = Vec::new();
        for captures in quoted.captures_iter(&line) {
            let literal = captures.iter().skip(1).flatten().map(|part| part.as_str());
            let matching = matching(&literal.collect::<String>());
            together.extend(matching.first().cloned());
            found.extend(matching);
        }
        // Two tests on one line often make one rule.
        found.extend(together.windows(2).map(|pair| pair.join(" ")));
        if let Some((arms, _)) = line
            .split_once(')')
            .filter(|(arms, _)| arms.contains('*') && !arms.contains('('))
        {
            let plain = arms.replace(['"', '\'', '\\'], "").replace('*', " ");
            found.extend(plain.split('|').map(text::one_line));
        }
    }
    let mut samples = Vec::new();
    for sample in found {
        if !samples.contains(&sample) && sample.is_ascii() && sample.contains(char::is_alphabetic) {
            samples.push(sample);
        }
    }
    samples
}

/// Plain `grep` writes "or" as `\|`, which elsewhere is a pipe, so both readings are taken.
fn matching(source: &str) -> Vec<String> {
    let mut texts = Vec::new();
    for reading in [source.to_owned(), source.replace(r"\|", "|")] {
        let mut parser = ParserBuilder::new().unicode(false).utf8(false).build();
        let parsed = parser.parse(&reading.replace(r"\ ", " ").replace("(?i)", ""));
        texts.extend(
            parsed
                .iter()
                .flat_map(texts_of)
                .map(|text| text::one_line(&text)),
        );
    }
    texts.retain(|text| !text.is_empty());
    texts
}

fn texts_of(expression: &Hir) -> Vec<String> {
    let mut texts = match expression.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8_lossy(&literal.0).into_owned()],
        HirKind::Class(class) => vec![member_of(class).into()],
        HirKind::Capture(group) => texts_of(&group.sub),
        HirKind::Alternation(choices) => choices.iter().flat_map(texts_of).collect(),
        HirKind::Repetition(repetition) => {
            let once = texts_of(&repetition.sub);
            // A gap is kept, to hold words apart.
            let least = if once == [" "] {
                1
            } else {
                repetition.min.min(8)
            };
            once.iter()
                .map(|text| text.repeat(least as usize))
                .collect()
        }
        HirKind::Concat(parts) => parts.iter().fold(vec![String::new()], |starts, part| {
            let ends = texts_of(part);
            let joined = starts
                .iter()
                .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
            joined.take(MOST_SAMPLES).collect()
        }),
    };
    texts.dedup();
    texts.truncate(MOST_SAMPLES);
    texts
}

/// A space if it may be one, or else a letter or a digit.
fn member_of(class: &Class) -> char {
    let has = |byte: u8| match class {
        Class::Bytes(bytes) => bytes
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&byte)),
        Class::Unicode(chars) => chars
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&char::from(byte))),
    };
    let mut preferred = [b' ']
        .into_iter()
        .chain(b'a'..=b'z')
        .chain(b'0'..=b'~')
        .chain(b'!'..b'0');
    preferred.find(|byte| has(*byte)).map_or(' ', char::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cooldown_is_found_however_it_is_written() {
        for (script, seconds) in [
            ("COOLDOWN=1800", Some(1_800)),
            (
                "\u{feff}readonly COOLDOWN_SECONDS=\"900\"  # 15분\r\n",
                Some(900),
            ),
            ("COOLDOWN=$((2 * 60 * 60))", Some(7_200)),
            ("COOLDOWN_SEC=\"${IRIS_COOLDOWN:-600}\"", Some(600)),
            (": \"${AUDIT_COOLDOWN:=300}\"", Some(300)),
            ("cooldown_minutes=20", Some(1_200)),
            ("COOLDOWN=30\n(( age < ${COOLDOWN} * 60 ))", Some(1_800)),
            ("COOLDOWN=5\nfind stamp -mmin \"-$COOLDOWN\"", Some(300)),
            ("MIN_INTERVAL = 120", Some(120)),
            (
                "[ -n \"$(find \"$STAMP\" -mmin -45)\" ] && exit",
                Some(2_700),
            ),
            ("if (( now - last < 5400 )); then", Some(5_400)),
            ("COOLDOWN_FILE=/tmp/1\n# COOLDOWN=5", None),
            ("COOLDOWN=99999999999999999999", None),
        ] {
            assert_eq!(
                cooldown(script),
                seconds.map(Duration::from_secs),
                "{script}"
            );
        }
    }

    #[test]
    fn each_way_of_testing_a_command_gives_a_sample() {
        for (script, sample) in [
            (r"grep -Eq 'git\s+push.*(--force|-f\b)'", "git push -f"),
            (r#"grep -qiE "chmod[[:space:]]+(-R )?777""#, "chmod 777"),
            (r"grep -q 'shutdown\|reboot'", "reboot"),
            (r#"*"npm publish"*|*crontab\ -r*) block ;;"#, "crontab -r"),
            (r"[[ $cmd =~ docker\ +rmi ]] && block", "docker rmi"),
            ("has 'helm' && has 'rollback' && block", "helm rollback"),
            (r#"if re.search(r"(?i)\bkill\s+-9\b", command):"#, "kill -9"),
        ] {
            let found = samples(script);
            assert!(
                found.iter().any(|text| text == sample),
                "{script}: {found:?}"
            );
        }
    }
}
