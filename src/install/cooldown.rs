//! The pause between two audits, read out of a script that somebody wrote by hand.

use std::time::Duration;

use regex_lite::Regex;

use crate::text;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("our own patterns are valid")
}

/// Reads `COOLDOWN=3600`, or else `find -mmin -60`, or else `[ $age -lt 3600 ]`.
pub fn in_script(script: &str) -> Option<Duration> {
    let product = r"(\d+(?:\s*\*\s*\d+)*)";
    let named = pattern(&format!(
        r"(?i)\b(\w*(?:cool_?down|interval|throttle)\w*)\s*:?=[\s$({{'\x22]*(?:\w+:?[-=])?{product}[\s)}}'\x22;]*(?:#|$)"
    ));
    let in_minutes = pattern(&format!(r"(-mmin)\s+[-+]{product}"));
    let compared = pattern(&format!(
        r"(?i)(now|date \+%s|elapsed|\bage\b).*(?:-lt|-le|-ge|-gt|<|>)=?\s*{product}"
    ));
    let joined = text::without_bom(script)
        .replace("\\\r\n", " ")
        .replace("\\\n", " ");
    let mut lines = Vec::from_iter(joined.lines().map(str::trim));
    lines.retain(|line| !line.starts_with('#'));
    let found = [named, in_minutes, compared]
        .iter()
        .find_map(|form| lines.iter().find_map(|line| form.captures(line)))?;
    let name = found[1].to_ascii_lowercase();
    let ends_in = |units: &[&str]| units.iter().any(|unit| name.ends_with(unit));
    let variable = regex_lite::escape(&found[1]);
    let multiplied = pattern(&format!(r"\b{variable}\}}?\s*\*\s*{product}"));
    let given_to_find = pattern(&format!(r"-mmin\s+\W*{variable}\b"));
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
                in_script(script),
                seconds.map(Duration::from_secs),
                "{script}"
            );
        }
    }
}
