//! Databases: statements that reach one by a file, by code or by a tool, and dumps that leave.

use super::knowledge::Origin;
use super::state::Flow;
use crate::catalogue::programs::{self, Language};
use crate::gate::addresses::host_of;
use crate::gate::args::Args;
use crate::gate::effect::Effect;
use crate::gate::links::Contents;
use crate::gate::marks::{Marked, NOTHING};
use crate::gate::{paths, sql, throwaway};

const DATABASE_ENDINGS: &[&str] = &[
    "db", "sqlite", "sqlite3", "duckdb", "dump", "pgdump", "rdb", "bson", "mdb",
];

/// As `shop.db` and `backup.sql.gz` are. Other `.sql` files are mostly schemas and queries.
fn is_database_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = [".gz", ".zst", ".xz", ".bz2"]
        .iter()
        .fold(&*name, |name, it| name.trim_end_matches(it));
    let is_dump = ["dump", "backup", "prod"]
        .iter()
        .any(|word| name.contains(word));
    let ending = paths::extension(name);
    (DATABASE_ENDINGS.contains(&ending) || (ending == "sql" && is_dump))
        && !throwaway::is_throwaway_name(name)
}

impl Flow<'_> {
    pub fn query(&mut self, via: &str, statements: &str) {
        let found = sql::first_destructive(statements, throwaway::is_throwaway_name);
        let is_other = sql::flushes_keys(statements) || sql::empties_collection(statements);
        if let Some(statement) = found.or_else(|| is_other.then(|| statements.to_owned())) {
            self.drop_data(via, &statement);
        }
    }

    pub fn drop_data(&mut self, via: &str, statement: &str) {
        let [via, statement] = [via, statement].map(Marked::new);
        self.record(Effect::DropData { via, statement });
    }

    /// A client of a database server reads statements from its input or from `-f`.
    pub(super) fn run_sql_files(&mut self, program: &str, args: &[Marked], stdin: &Marked) {
        let is_client =
            programs::named(program).is_some_and(|it| it.program.language == Some(Language::Sql));
        let is_for_test = || {
            args.iter().any(|it| {
                !it.ends_with(".sql") && throwaway::is_throwaway_name(paths::file_name(it))
            })
        };
        if !is_client || ["sqlite3", "duckdb", "litecli"].contains(&program) || is_for_test() {
            return;
        }
        let args = Args::parse(args.iter().map(Marked::as_str), &["-f", "--file"]);
        let mut inputs = stdin.clone();
        for file in args.values_of("-f").chain(args.values_of("--file")) {
            inputs += &self.read(file, &NOTHING, false);
        }
        if inputs.len() > stdin.len() {
            self.query(program, &inputs[stdin.len()..]);
        }
        let files = self
            .known
            .origins
            .in_text(&inputs)
            .filter_map(|origin| match origin {
                Origin::File { place, .. } => Some(self.located(place)),
                _ => None,
            });
        for place in Vec::from_iter(files) {
            match self.surroundings.links.contents(&place.path) {
                Contents::Text(text) => self.query(program, &Marked::from_raw(&text)),
                // MySQL's dumps drop each table first.
                _ if program.starts_with('m') && is_database_name(place.name()) => {
                    self.drop_data(program, &format!("source {}", place.name()))
                }
                _ => {}
            }
        }
    }

    /// For a way out that needs no account of the person's, unlike `scp` or their own bucket.
    pub fn send_if_database(&mut self, via: &str, address: &str, content: &str) {
        let name = self
            .known
            .origins
            .in_text(content)
            .find_map(|origin| match origin {
                Origin::File { place, .. } if is_database_name(place.name()) => {
                    Some(self.shown_path(place))
                }
                Origin::Dump(program) => Some(program.clone()),
                _ => None,
            });
        if let Some(name) = name {
            let (via, host) = (
                Marked::new(via),
                Marked::new(host_of(address).to_ascii_lowercase()),
            );
            self.record(Effect::SendData { via, host, name });
        }
    }
}
