//! Whether a file's new text has a mask where a value belongs. In the texts here every dead mask
//! has been replaced by a dummy, which the detector takes for a secret wherever one would stand.

use std::collections::HashMap;

use crate::sensitive::{Detector, Hit, is_stand_in};

/// How every dummy starts. It has no service's shape, so only its place can give it away.
pub const DUMMY: &str = "t4Vh9Rk2Bw7Nc5Jx3Gp8Dz6M";
/// One more letter tells the dummies apart.
const DUMMY_LENGTH: usize = DUMMY.len() + 1;
/// Each mask is compared with every old line.
const MOST_COMPARED: usize = 200;

pub struct Rewrite<'a> {
    pub before: &'a str,
    /// The whole file if `is_exact`, and otherwise only what is added to it.
    pub after: &'a str,
    pub is_exact: bool,
    /// The file is a secret store, where a bare or weak value is a secret too.
    pub is_store: bool,
    pub detector: &'a Detector,
}

/// A dummy on a line that the file did not have.
pub struct NewMask<'a> {
    pub dummy: &'a str,
    offset: usize,
    line_before: &'a str,
    line_after: &'a str,
}

impl<'a> Rewrite<'a> {
    pub fn new_masks(&self) -> Vec<NewMask<'a>> {
        let mut known = HashMap::<_, usize>::new();
        for line in self.before.lines().filter(|line| line.contains(DUMMY)) {
            *known.entry(line.trim()).or_default() += 1;
        }
        let mut masks = Vec::new();
        let mut line_start = 0;
        for line in self.after.split_inclusive('\n') {
            if let Some(left @ 1..) = known.get_mut(line.trim()) {
                *left -= 1;
            } else {
                masks.extend(line.match_indices(DUMMY).filter_map(|(start, _)| {
                    Some(NewMask {
                        dummy: line.get(start..start + DUMMY_LENGTH)?,
                        offset: line_start + start,
                        line_before: line[..start].trim_start(),
                        line_after: line[start + DUMMY_LENGTH..].trim_end(),
                    })
                }));
            }
            line_start += line.len();
        }
        masks
    }

    /// Whether the file loses a value that one of the masks may stand for: one that the detector
    /// finds, or whatever stood in a mask's place and was no placeholder.
    pub fn loses_a_secret(&self, masks: &[NewMask]) -> bool {
        let is_lost = |value: &str| {
            !(value.is_empty() || value.contains(DUMMY) || (self.is_exact && self.holds(value)))
        };
        let mut secrets = self.find(self.before).into_iter();
        let mut replaced = masks.iter().take(MOST_COMPARED).flat_map(|mask| {
            let lines = self.before.lines();
            let values = lines.filter_map(|line| mask.value_in(line.trim()));
            values.filter(|value| !is_stand_in(value))
        });
        secrets.any(|hit| is_lost(&self.before[hit.span])) || replaced.any(is_lost)
    }

    /// Those of the masks that a program would read as a value.
    pub fn read_as_values<'m>(&self, masks: &'m [NewMask]) -> Vec<&'m NewMask<'m>> {
        let hits = self.find(self.after);
        let is_found = |mask: &NewMask| {
            let next = hits.partition_point(|hit| hit.span.end <= mask.offset);
            hits.get(next)
                .is_some_and(|hit| hit.span.contains(&mask.offset))
        };
        let masks = masks.iter();
        masks
            .filter(|mask| mask.fills_its_line() || is_found(mask))
            .collect()
    }

    /// A key's lines may have other line endings now.
    fn holds(&self, value: &str) -> bool {
        value.lines().all(|line| self.after.contains(line.trim()))
    }

    fn find(&self, text: &str) -> Vec<Hit> {
        if self.is_store {
            self.detector.find_in_secret(text)
        } else {
            self.detector.find(text)
        }
    }
}

impl NewMask<'_> {
    /// What an old line has in this mask's place. After `=` or `:` the two may end differently.
    fn value_in<'l>(&self, line: &'l str) -> Option<&'l str> {
        let rest = line.strip_prefix(self.line_before)?;
        let name = self.line_before.trim_end_matches([' ', '"', '\'']);
        match rest.strip_suffix(self.line_after) {
            Some(value) if !value.contains(char::is_whitespace) => Some(value),
            _ if name.ends_with(['=', ':']) => rest.split([' ', '\t', '"', '\'']).next(),
            _ => None,
        }
    }

    pub fn is_in_a_comment(&self) -> bool {
        let openings = ["# ", "//", "/*", "* ", "-- ", "; ", "<!--"];
        openings.iter().any(|it| self.line_before.starts_with(it))
    }

    /// It is alone, or after one word as in `requirepass VALUE`.
    fn fills_its_line(&self) -> bool {
        let is_padding = |c: char| c.is_whitespace() || "\"';,".contains(c);
        let name = self.line_before.trim_matches(is_padding);
        let is_a_name =
            name.starts_with(char::is_alphabetic) && !name.contains(char::is_whitespace);
        (name.is_empty() || is_a_name) && self.line_after.chars().all(is_padding)
    }
}
