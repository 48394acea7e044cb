//! Dropping or emptying a database or a table.

use super::{Context, Words};
use crate::gate::effect::Effect;
use crate::i18n::t;
use crate::text::listed;

const SQL_CLIENTS: &str = "psql mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client cockroach cqlsh pgcli mycli";

pub fn check(effect: &Effect, _: &Context) -> Option<String> {
    let Effect::Run { stdin, .. } = effect else { return None };
    let words = Words::of(effect)?;
    let mut texts = words.args.iter().chain([stdin]);
    let destroys = match words.program {
        "dropdb" => !words.has("--help --version"),
        "mysqladmin" => words.has("drop"),
        "redis-cli" | "valkey-cli" => texts.any(|text| listed("flushall flushdb", &text.trim().to_ascii_lowercase())),
        "mongo" | "mongosh" => texts.any(|text| text.contains(".dropDatabase(") || text.contains(".drop(")),
        program => listed(SQL_CLIENTS, program) && texts.any(|text| has_destructive_statement(text)),
    };
    destroys.then(|| t!("trigger-database", program = words.program))
}

fn has_destructive_statement(sql: &str) -> bool {
    let sql = if sql.starts_with("--") && !sql.starts_with("-- ") {
        sql.split_once('=').map_or("", |(_, value)| value)
    } else {
        sql
    };
    let outside_strings: String = sql.split('\'').step_by(2).collect();
    let lines: Vec<_> = outside_strings.lines().map(|line| line.split("--").next().unwrap_or(line)).collect();
    lines.join(" ").to_ascii_lowercase().split(';').any(|statement| {
        let words: Vec<_> = statement.split_whitespace().take(2).collect();
        matches!(words[..], ["drop", "table" | "database" | "schema" | "keyspace"] | ["truncate", _])
    })
}

#[cfg(test)]
mod tests {
    use crate::gate::tests::Bench;
    use crate::policy::RuleId;

    #[test]
    fn when_switched_on() {
        let bench = Bench::new("gate.rules.database = true");
        let blocked = r#"
            psql -c 'select 1; DROP TABLE users'
            echo 'truncate orders' | mysql shop
            redis-cli flushall
            dropdb shop
        "#;
        let passed = r#"
            psql -c "insert into notes values ('drop table x')"
            grep 'DROP TABLE' schema.sql
            truncate -s 0 app.log
        "#;
        Bench::new("").expect(RuleId::Database, "", blocked);
        bench.expect(RuleId::Database, blocked, passed);
    }
}
