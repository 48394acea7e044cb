//! What a request to a provider's API destroys, and a tool that says so by its name.

use super::offence::Offence;
use crate::gate::addresses::{self, host_of, without_query, without_scheme};
use crate::gate::effect::Effect;
use crate::gate::{paths, sql, throwaway};
use crate::i18n::notice;
use crate::policy::{RuleId, Subject};
use crate::text::words_of_name;

/// Hosts, with their subdomains, at which a `DELETE` takes infrastructure away.
#[rustfmt::skip]
const PROVIDERS: &[&str] = &[
    "amazonaws.com", "googleapis.com", "management.azure.com", "api.digitalocean.com",
    "api.hetzner.cloud", "api.linode.com", "api.vultr.com", "api.scaleway.com", "api.ovh.com",
    "api.cloudflare.com", "api.vercel.com", "api.netlify.com", "api.heroku.com", "api.render.com",
    "api.fly.io", "api.machines.dev", "railway.app", "railway.com", "api.supabase.com",
    "console.neon.tech", "api.planetscale.com", "api.turso.tech", "api.upstash.com",
    "cloud.mongodb.com", "api.pinecone.io", "runpod.io", "app.terraform.io", "api.pulumi.com",
    "api.github.com", "gitlab.com", "api.bitbucket.org", "huggingface.co", "ntruss.com",
];
/// What cannot be had again once it is deleted, in the singular.
#[rustfmt::skip]
const LASTING: &[&str] = &[
    "project", "repo", "repository", "org", "organization", "team", "group", "resourcegroup", "app",
    "site", "service", "environment", "workspace", "stack", "droplet", "server", "instance",
    "machine", "cluster", "namespace", "volume", "disk", "bucket", "snapshot", "backup", "zone",
    "domain", "database", "b",
];
#[rustfmt::skip]
const ONLY_INFRASTRUCTURE: &[&str] = &["repo", "repository", "bucket", "volume", "cluster", "droplet"];
const IN_DATABASE: &[&str] = &[
    "database",
    "db",
    "table",
    "collection",
    "schema",
    "keyspace",
];
const VERBS: &[&str] = &[
    "delete",
    "destroy",
    "drop",
    "terminate",
    "purge",
    "truncate",
];

pub fn check(rule: RuleId, effect: &Effect, message: &str) -> Option<Offence> {
    match effect {
        Effect::Request { method, url, body } => (rule_of(method, url, body) == Some(rule))
            .then(|| Offence::by_words([method.as_str(), without_query(url)], message))
            .map(|offence| Offence::inexact(offence.trigger)),
        Effect::Outbound { tool } if rule_of_tool(tool) == Some(rule) => {
            let subject = Subject {
                tool: tool.to_string(),
                ..Subject::default()
            };
            Some(Offence::new(notice!(message, command = tool), subject))
        }
        _ => None,
    }
}

fn is_among(nouns: &[&str], word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let singular = word.replace("ies", "y");
    nouns.contains(&&*word) || nouns.contains(&singular.trim_end_matches('s'))
}

/// The noun of a name that is a verb of destruction and its object, in either order.
fn destroyed_in(words: &[String]) -> Option<&str> {
    match words {
        [.., verb, noun] | [noun, verb] if VERBS.contains(&&**verb) => Some(noun),
        _ => None,
    }
}

fn rule_of_tool(tool: &str) -> Option<RuleId> {
    let words = words_of_name(tool.rsplit("__").next()?);
    // A project or a group is as often a to-do list's.
    let is_providers = |word: &String| {
        PROVIDERS
            .iter()
            .any(|host| addresses::owner_of(host) == word)
    };
    match destroyed_in(&words)? {
        noun if is_among(IN_DATABASE, noun) && !tool.contains("notion") => Some(RuleId::Database),
        noun if is_among(ONLY_INFRASTRUCTURE, noun) => Some(RuleId::Cloud),
        noun if is_among(LASTING, noun) && words_of_name(tool).iter().any(is_providers) => {
            Some(RuleId::Cloud)
        }
        _ => None,
    }
}

fn rule_of(method: &str, url: &str, body: &str) -> Option<RuleId> {
    let (host, address) = (host_of(url), without_scheme(without_query(url)));
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let steps = paths::components(path);
    if steps
        .iter()
        .rev()
        .take(2)
        .any(|step| throwaway::is_throwaway_name(step))
    {
        return None;
    }
    let deletes = method.eq_ignore_ascii_case("delete");
    let body = body.replace([' ', '"'], " ");
    let compact = body.replace(' ', "").replace('=', ":");
    let is_provider = PROVIDERS
        .iter()
        .any(|it| host == *it || host.ends_with(&format!(".{it}")));
    let is_mutation = || {
        let mut names = body.split(|c: char| !c.is_ascii_alphanumeric());
        body.contains("mutation")
            && names.any(|name| {
                destroyed_in(&words_of_name(name)).is_some_and(|it| is_among(LASTING, it))
            })
    };
    match steps[..] {
        [.., "git", "refs", "heads", _]
        | [.., "git", "refs", "heads", _, _]
        | [.., "repository", "branches", _]
            if deletes || compact.contains("force:true") =>
        {
            Some(RuleId::Git)
        }
        [.., "repos", _, _] | [.., "projects", _]
            if is_provider
                && (compact.contains("private:false") || compact.contains("visibility:public")) =>
        {
            Some(RuleId::Publish)
        }
        ["api", "v1" | "v3", "repos", _, _] if deletes => Some(RuleId::Cloud),
        [.., "repos", _, _] if deletes && is_provider => Some(RuleId::Cloud),
        [.., noun, _] if deletes && is_provider && is_among(LASTING, noun) => Some(RuleId::Cloud),
        _ if is_provider && is_mutation() => Some(RuleId::Cloud),
        _ => empties_database(deletes, authority, &steps, url, &body).then_some(RuleId::Database),
    }
}

/// By the paths of search engines, vector and document stores, and of SQL over HTTP.
fn empties_database(deletes: bool, authority: &str, steps: &[&str], url: &str, body: &str) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| authority.contains(word));
    let is_store = has(&[
        ":9200",
        ":9243",
        ":5984",
        "elastic",
        "opensearch",
        ".es.",
        "couch",
        "firebaseio",
    ]);
    let takes_sql = has(&[":8123", ":8086", "clickhouse"])
        || matches!(steps, [.., "query" | "sql" | "raw" | "pipeline"]);
    let has_statement = || {
        let query = percent_encoding::percent_decode_str(url)
            .decode_utf8_lossy()
            .replace('+', " ");
        let starts = [&query, body].map(|text| text.replace(['=', ':', '{', '}'], ";"));
        let has_condition = |text: &String| text.to_ascii_lowercase().contains("where");
        starts.iter().any(|text| {
            sql::first_destructive(text, throwaway::is_throwaway_name)
                .is_some_and(|found| found.starts_with("drop") || !has_condition(text))
        })
    };
    // An app of the person's own numbers its records.
    let is_of_one_record = steps.last().is_some_and(|it| it.parse::<u64>().is_ok());
    match *steps {
        [] | [_] if deletes && is_store => true,
        [.., "_all"]
        | ["collections" | "indexes", _]
        | ["v1", "schema", _]
        | ["api", _, "collections", _] => deletes && !is_of_one_record,
        [.., "_delete_by_query"] => body.contains("match_all"),
        ["rest", "v1", _] => deletes && without_query(url) == url,
        _ => takes_sql && has_statement(),
    }
}
