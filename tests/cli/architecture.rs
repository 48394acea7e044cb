//! The rules of `docs/contributing/architecture.md` that the compiler does not keep.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;

/// The modules of a parser and of the walk call each other, as the grammar does.
const RECURSIVE: [&str; 2] = ["shell::", "gate::flow::"];
/// It knows whose an old entry is that names no host.
const MAY_NAME_A_HOST: &str = "journal::entry";

/// Each module's code, without its tests and comments.
fn modules() -> BTreeMap<String, String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&source) {
        let path = entry.unwrap().into_path();
        let is_test = ["tests.rs", "accuracy.rs"]
            .iter()
            .any(|it| path.ends_with(it))
            || path.parent().unwrap().ends_with("tests");
        if !path.is_file() || is_test {
            continue;
        }
        let name = path.strip_prefix(&source).unwrap().to_str().unwrap();
        let name = name
            .trim_end_matches(".rs")
            .trim_end_matches("/mod")
            .replace('/', "::");
        let text = std::fs::read_to_string(&path).unwrap();
        // Saying who may see a name imports nothing.
        let text = text.replace("pub(in crate::", "pub(in ");
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines();
        modules.insert(
            name,
            code.filter(|line| !line.trim().starts_with("//")).collect(),
        );
    }
    modules
}

/// Every path that the code names, with `a::{b, c}` spelt out.
fn paths_in(code: &str) -> Vec<String> {
    let group = Regex::new(r"([\w:]+)::\{([^{}]*)\}").unwrap();
    let path = Regex::new(r"\w+(::\w+)+").unwrap();
    let mut paths = Vec::new();
    for statement in code.split(';').filter(|statement| statement.contains("::")) {
        let mut statement = statement.to_owned();
        while statement.contains("::{") && group.is_match(&statement) {
            let spell_out = |found: &regex_lite::Captures| {
                let items = found[2]
                    .split(',')
                    .map(|item| format!("{}::{}", &found[1], item.trim()));
                items.collect::<Vec<_>>().join(",")
            };
            statement = group.replace_all(&statement, spell_out).into_owned();
        }
        paths.extend(
            path.find_iter(&statement)
                .map(|found| found.as_str().to_owned()),
        );
    }
    paths
}

fn imports_of(module: &str, modules: &BTreeMap<String, String>) -> BTreeSet<String> {
    let mut imports = BTreeSet::new();
    for path in paths_in(&modules[module]) {
        let mut parts: Vec<_> = module.split("::").collect();
        for part in path.split("::") {
            match part {
                "crate" => parts.clear(),
                "super" => drop(parts.pop()),
                name => parts.push(name),
            }
        }
        let mut prefixes = (1..=parts.len())
            .rev()
            .map(|length| parts[..length].join("::"));
        imports.extend(prefixes.find(|prefix| modules.contains_key(prefix)));
    }
    imports.remove(module);
    imports
}

#[test]
fn no_import_runs_in_a_circle_but_for_honest_recursion() {
    let modules = modules();
    let mut left: BTreeMap<_, _> = modules
        .keys()
        .map(|name| (name, imports_of(name, &modules)))
        .collect();
    assert!(left[&"hook".to_owned()].contains("host::registry"));
    for (name, imports) in &mut left {
        for family in RECURSIVE.iter().filter(|family| name.starts_with(**family)) {
            imports.retain(|import| !import.starts_with(family));
        }
    }
    // What imports nothing that is left, or is imported by nothing, is in no circle.
    loop {
        let before = left.clone();
        left.retain(|name, imports| {
            imports.retain(|import| before.contains_key(import));
            !imports.is_empty() && before.values().any(|others| others.contains(*name))
        });
        if left == before {
            break;
        }
    }
    assert_eq!(left, BTreeMap::new());
}

#[test]
fn nothing_outside_the_host_layer_names_a_host() {
    let hosts = crate::conformance::hosts();
    for (name, code) in modules()
        .iter()
        .filter(|(name, _)| !name.starts_with("host") && *name != MAY_NAME_A_HOST)
        // The text of the manual's pages.
        .filter(|(name, _)| !name.starts_with("cli::reference"))
    {
        for host in &hosts {
            assert!(
                !code.to_lowercase().contains(&host.name),
                "{name} names {}",
                host.name
            );
        }
    }
}
