//! Finding a command's row in the tables.

use std::collections::HashMap;

use super::row::{Purpose, Row};
use super::{files, launchers, network};
use crate::gate::marks::Marked;

/// Searches the tables once for each name.
#[derive(Default)]
pub struct Catalogue {
    /// For each name, its rows and the subcommands that they need.
    rows: HashMap<String, Vec<(&'static str, &'static Row)>>,
}

impl Catalogue {
    /// The row for a command, and how many of its arguments come before its own.
    pub fn find(&mut self, name: &str, args: &[Marked]) -> Option<(&'static Row, usize)> {
        if !self.rows.contains_key(name) {
            self.rows.insert(name.to_owned(), rows_for(name));
        }
        self.rows[name].iter().find_map(|(subcommand, row)| {
            let words = subcommand.split('+').skip(1);
            let length = words.clone().count();
            // Options may come first, as in `aws --profile work s3 cp`.
            let skips = |at: &usize| {
                *at == 0
                    || args[at.saturating_sub(2)..*at]
                        .iter()
                        .any(|arg| arg.starts_with('-'))
            };
            let is_here = |at: &usize| {
                words
                    .clone()
                    .eq(args[*at..].iter().take(length).map(Marked::as_str))
            };
            (0..=args.len().min(8))
                .take_while(skips)
                .find(is_here)
                .map(|at| (*row, at + length))
        })
    }
}

fn rows_for(name: &str) -> Vec<(&'static str, &'static Row)> {
    // `python3.12` is `python`, but `base64` is not `base`.
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let stem = unversioned.split('.').next().unwrap_or_default();
    let finder = memchr::memmem::Finder::new(stem);
    let mut rows = Vec::new();
    let all = [launchers::ROWS, network::ROWS, files::ROWS]
        .into_iter()
        .flatten();
    for row in all.filter(|row| !stem.is_empty() && finder.find(row.names.as_bytes()).is_some()) {
        for entry in row.names.split(' ') {
            let (listed, subcommand) = entry.split_at(entry.find('+').unwrap_or(entry.len()));
            let family = listed
                .strip_suffix('*')
                .is_some_and(|start| name.starts_with(start));
            if listed == name
                || family
                || (row.purpose == Purpose::Interpreter && listed == unversioned)
            {
                rows.push((subcommand, row));
            }
        }
    }
    rows.sort_by_key(|(subcommand, _)| std::cmp::Reverse(subcommand.len()));
    rows
}
