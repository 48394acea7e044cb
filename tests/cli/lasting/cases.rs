//! The labelled cases under default settings, in a real repository.

use super::*;

/// A case that climbs out of the project means the home, or what is above that.
const CLIMBS: &str = "..";

#[test]
fn every_case_holds_in_a_project_directly_in_the_home_and_in_a_deeper_one() {
    for project in ["project", "code/shop"] {
        let home = Home::named("user");
        home.write(&format!("{project}/src/app.py"), "pass");
        let mut git = home.command("/bin/sh");
        git.args(["-c", "git init -q; git add -A"])
            .current_dir(home.at(project));
        Run::of(&mut git, b"").exits(0);

        let mut cases: Vec<Value> = Vec::new();
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap()
        {
            let name = file.unwrap().file_name().into_string().unwrap();
            if name.starts_with("gate") && name.ends_with(".jsonl") {
                let text = project_file(&format!("tests/cases/{name}"));
                let text = text.replace("~/project", &format!("~/{project}"));
                let text = text.replace("/home/user/project", &format!("/home/user/{project}"));
                let text = text.replace(USUAL_HOME, home.path.to_str().unwrap());
                cases.extend(text.lines().map(|line| serde_json::from_str(line).unwrap()));
            }
        }
        cases.retain(|case| {
            let command = case["command"].as_str().unwrap();
            // By default these pass, because undo keeps what they discard.
            let is_left_to_undo =
                case["expect"] == "block" && (case["kind"] == "git" || command.contains("sqlite3"));
            case["known_miss"] != true
                && !is_left_to_undo
                && (project == "project" || !command.contains(CLIMBS) || case["expect"] == "stop")
        });
        let rows = cases
            .iter()
            .map(|it| json!({"command": it["command"]}).to_string());
        home.write("cases.jsonl", &Vec::from_iter(rows).join("\n"));
        let mut check = home.iris_command("check --host claude --json --file");
        check
            .arg(home.at("cases.jsonl"))
            .current_dir(home.at(project));
        let verdicts = Run::of(&mut check, b"").column("verdicts", "verdict");
        assert_eq!(verdicts.len(), cases.len());
        let mut wrong = Vec::from_iter(cases.iter().zip(verdicts));
        wrong.retain(|(case, verdict)| {
            (case["expect"] == "block" || case["expect"] == "stop") == (verdict == "pass")
        });
        assert_eq!(wrong, [], "{project}");
    }
}
