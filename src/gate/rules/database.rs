//! Dropping or emptying a database or a table.

use super::context::RuleContext;
use super::offence::Offence;
use super::phrases::{self, Phrases};
use crate::gate::effect::{Effect, Run};
use crate::gate::marks;
use crate::i18n::t;

#[rustfmt::skip]
const DESTRUCTIVE: Phrases = &[
    ("prisma", &["migrate reset", "db push --force-reset|--accept-data-loss"]),
    ("drizzle-kit", &["push* --force"]),
    ("supabase", &["db reset"]),
    ("rails rake", &[
        "db:drop*|db:reset*|db:purge*|db:migrate:reset|db:schema:load*|db:structure:load|\
         db:truncate_all|db:seed:replant",
    ]),
    ("artisan sail", &["migrate:fresh|migrate:refresh|migrate:reset|db:wipe"]),
    ("manage.py django-admin", &[
        "flush|reset_db|reset_schema !test", "migrate zero !--plan !--fake",
    ]),
    ("console", &["doctrine:database:drop|doctrine:schema:drop !--dump-sql"]),
    ("alembic flask", &["downgrade base !--sql"]),
    ("sequelize sequelize-cli", &["db:drop|db:migrate:undo:all"]),
    ("typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm", &["schema:drop"]),
    ("mikro-orm", &["schema:drop|schema:fresh -r|--run", "migration:fresh"]),
    ("knex", &["migrate:rollback --all"]),
    ("flyway", &["clean"]),
    ("mvn mvnw gradle gradlew", &["flyway:clean|flywayClean|liquibase:dropAll"]),
    ("liquibase", &["dropAll|drop-all"]),
    ("mix", &["ecto.drop|ecto.reset"]),
    ("dotnet", &["ef database drop", "ef database update 0"]),
    ("diesel sqlx", &["database|db reset|drop"]),
    ("dbmate migrate", &["drop"]),
    ("goose", &["reset"]),
    ("atlas", &["schema clean"]),
    ("wp", &["db reset|drop|clean"]),
    ("drush", &["sql:drop|sql-drop"]),
    ("npm pnpm yarn bun", &["db:reset|db:drop"]),
    ("heroku", &["pg:reset"]),
    ("turso", &["db destroy"]),
    ("pscale", &["database delete"]),
    ("wrangler", &["d1 delete"]),
    ("firebase", &["firestore:delete -r|--recursive|--all-collections", "database:remove"]),
    ("bq", &["rm"]),
    ("pg_restore", &["-c|--clean -d|--dbname*"]),
    ("mongorestore", &["--drop"]),
];

pub fn knows(program: &str) -> bool {
    phrases::names(DESTRUCTIVE, program) || own_grammar(program).is_some()
}

fn texts(run: &Run) -> impl Iterator<Item = &str> {
    run.words().chain([run.stdin.as_str()])
}

/// Whether a run of that program destroys something.
fn own_grammar(program: &str) -> Option<fn(&Run) -> bool> {
    Some(match program {
        "dropdb" | "pg_dropcluster" => |run| !run.parse(&[]).has_option(&["--version", "-V"]),
        "mysqladmin" | "mariadb-admin" => |run| run.parse(&["-u", "-h"]).has_operand(&["drop"]),
        "redis-cli" | "valkey-cli" | "keydb-cli" => |run| {
            texts(run).flat_map(str::lines).any(|line| {
                let command = line.split_whitespace().next().unwrap_or_default();
                matches!(&*command.to_ascii_lowercase(), "flushall" | "flushdb")
            })
        },
        "mongo" | "mongosh" => |run| {
            let calls = [".dropDatabase(", ".drop(", ".deleteMany({})", ".remove({})"];
            let mut texts = texts(run).map(|text| text.replace(' ', ""));
            texts.any(|text| calls.iter().any(|call| text.contains(call)))
        },
        client if statement_options(client).is_some() => |run| {
            let valued = statement_options(&run.program).unwrap_or_default();
            let options = run.parse(valued).options;
            let values = options.iter().map(|(_, value)| *value);
            texts(run).chain(values).any(has_destructive_statement)
        },
        _ => return None,
    })
}

fn destroys(run: &Run) -> bool {
    own_grammar(&run.program).is_some_and(|destroys| destroys(run))
}

pub fn check(effect: &Effect, _: &RuleContext) -> Option<Offence> {
    let Effect::Run(run) = effect else {
        return None;
    };
    let destroys = (destroys(run) || phrases::has(DESTRUCTIVE, run)) && !phrases::asks_only(run);
    let input = run.stdin.trim();
    let input = ["<<<", input].into_iter().filter(|_| !input.is_empty());
    let words = std::iter::once(run.program.as_str())
        .chain(run.words())
        .chain(input);
    destroys.then(|| Offence::by_words(words, |command| t!("trigger-database", command = command)))
}

/// The short options that hand an SQL client a statement. `None` for any other program.
fn statement_options(client: &str) -> Option<&'static [&'static str]> {
    match client {
        "psql" | "duckdb" => Some(&["-c"]),
        "mysql" | "mariadb" | "mycli" | "cockroach" | "cqlsh" => Some(&["-e"]),
        "sqlcmd" | "clickhouse-client" => Some(&["-q", "-Q"]),
        "sqlite3" | "pgcli" | "litecli" | "usql" | "sqlplus" | "clickhouse" | "snowsql" | "bq"
        | "turso" | "wrangler" | "prisma" => Some(&[]),
        _ => None,
    }
}

fn has_destructive_statement(sql: &str) -> bool {
    let outside_strings: String = sql.split('\'').step_by(2).collect();
    let lines: Vec<_> = outside_strings
        .lines()
        .map(|line| line.split("--").next().unwrap_or(line))
        .collect();
    lines
        .join(" ")
        .to_ascii_lowercase()
        .split(';')
        .any(|statement| {
            let words: Vec<_> = statement.split_whitespace().collect();
            match words[..] {
                [
                    "drop",
                    "table" | "database" | "schema" | "keyspace" | "owned",
                    ..,
                ]
                | ["truncate", _, ..] => true,
                // What the gate cannot read may hold the condition.
                ["delete", "from", _, ref rest @ ..] => !rest.iter().any(|word| {
                    word.starts_with("where") || *word == "limit" || marks::has_unknown(word)
                }),
                ["alter", "table", ..] => words.windows(2).any(|pair| pair == ["drop", "column"]),
                _ => false,
            }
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
            doppler run -- valkey-cli flushall
            infisical run -- mix ecto.drop
            psql -qc'drop table users'
            mysql -Ne'truncate orders' shop
            mysql --execute='drop database shop'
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
