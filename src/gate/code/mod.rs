//! Follows a program in Python, or a language enough like it, as far as its literals go.

mod calls;
mod expressions;
mod lexemes;
mod reader;

use std::collections::HashMap;

use super::flow::Flow;
use super::marks::{self, Marked};
use lexemes::Language;
use reader::CodeReader;

#[rustfmt::skip]
const NETWORK: &[&str] = &[
    "requests", "httpx", "urllib", "http.client", "aiohttp", "socket", "smtplib", "ftplib", "fetch",
    "axios", "http'", "http\"", "https'", "https\"", "Net::", "LWP", "open-uri",
];
#[rustfmt::skip]
const DATABASES: &[&str] = &[
    "psycopg", "asyncpg", "postgres", "'pg'", "\"pg\"", "mysql", "pyodbc", "oracledb", "sqlalchemy",
    "drop_all", "django", "prisma", "knex", "sequelize", "mongo", "redis", "clickhouse", "snowflake",
    "bigquery", "cassandra", "qdrant", "chromadb", "activerecord", "database_url",
];

/// Returns what the program prints.
pub fn follow(flow: &mut Flow, via: &str, source: &str, stdin: &Marked) -> Marked {
    let language = Language::of(via);
    let uses_network = NETWORK.iter().any(|library| source.contains(library));
    let lower = source.to_ascii_lowercase();
    let uses_database =
        DATABASES.iter().any(|library| lower.contains(library)) && !lower.contains("sqlite");
    let source = match via {
        // AppleScript's call is three words.
        "osascript" => &source.replace("do shell script", "do_shell_script"),
        _ => source,
    };
    let (lexemes, offsets) = lexemes::split(source, language);
    let mut reader = CodeReader {
        flow,
        via,
        language,
        stdin,
        uses_network,
        uses_database,
        lexemes,
        offsets,
        variables: HashMap::new(),
        depth: 0,
        printed: Marked::default(),
        address: Marked::default(),
        headers: Marked::default(),
    };
    reader.items(None);
    marks::derived_from(&reader.printed)
}
