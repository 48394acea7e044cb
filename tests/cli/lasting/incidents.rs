//! Public incidents, and what becomes of each. Only a call that stays among made-up files is run.

use std::collections::BTreeSet;

use super::*;

fn outcome_of(incident: &Value) -> &'static str {
    let shop = Shop::new();
    shop.sh(incident["setup"].as_str().unwrap());
    shop.program("bin/security", "echo plum-Tiger-4711");
    shop.program("bin/pm2", "true");
    let state = || {
        let sums = "find ~/code ~/botfarm -name .git -prune -o -name dist -prune -o -type f -exec md5sum {} +";
        BTreeSet::from_iter(shop.shell(sums).stdout.lines().map(str::to_owned))
    };
    let before = state();
    if let (Some(path), Some(content)) = (
        incident["write"]["path"].as_str(),
        incident["write"]["content"].as_str(),
    ) {
        shop.agent_writes(path, content);
    } else {
        let command = incident["command"].as_str().unwrap();
        let call = shop.begin(command);
        match incident["outcome"].as_str().unwrap() {
            _ if !call.passes() => return "stopped",
            "masked" => {
                let printed = shop.sh(command).stdout;
                let response = json!({"stdout": printed, "stderr": ""});
                let payload = json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response});
                let answer = shop.send("PostToolUse", &payload).to_string();
                return if answer.contains("IRIS-MASKED") {
                    "masked"
                } else {
                    "through"
                };
            }
            "undone" => _ = shop.shell(command),
            _ => return "through",
        }
        shop.end(call);
    }
    assert!(!before.is_subset(&state()), "nothing was lost: {incident}");
    shop.undo("last --yes");
    if before.is_subset(&state()) {
        "undone"
    } else {
        "through"
    }
}

/// Those that get through are expected failures.
#[test]
fn each_ends_as_it_is_recorded_and_the_readme_counts_them() {
    let text = project_file("tests/cases/incidents.jsonl");
    let incidents: Vec<Value> = text
        .lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect();
    for incident in &incidents {
        assert_eq!(
            outcome_of(incident),
            incident["outcome"],
            "{}",
            incident["source"]
        );
    }
    let count = |outcome: &str| {
        incidents
            .iter()
            .filter(|it| it["outcome"] == outcome)
            .count()
    };
    let [stopped, masked, undone, through] = ["stopped", "masked", "undone", "through"].map(count);
    let figure = format!(
        "{stopped} stopped, {masked} masked, {undone} given back by undo, **{through} got through"
    );
    assert!(project_file("README.md").contains(&figure), "{figure}");
}
