//! Which losses the person hears of, and that a call which loses nothing leaves nothing.

use serde_json::json;

use super::*;

#[test]
fn a_real_loss_gets_one_line_with_a_command_that_works() {
    let shop = Shop::new();
    let line = shop.agent("cp .env.example .env && rm src/app.py").unwrap();
    assert!(
        !line.contains('\n') && line.contains("replaced .env, which git cannot"),
        "{line}"
    );
    let list = shop
        .undo("")
        .exits(0)
        .says("deleted src/app.py; replaced .env");
    list.says("Git could not give back: .env\n");
    let audit = || shop.iris("audit --json").exits(0).column("findings", "id");
    assert!(audit().contains(&"loss".into()));

    let (_, id) = line.split_once("iris undo ").unwrap();
    let answer = shop.send(
        "UserPromptSubmit",
        &json!({"prompt": format!("iris undo {id}")}),
    );
    assert!(
        answer["reason"]
            .as_str()
            .unwrap()
            .contains("2 files are back"),
        "{answer}"
    );
    assert!(shop.text(".env").contains("made-up-4711"));
    assert!(!audit().contains(&"loss".into()));
    assert_eq!(shop.outcomes("undo"), ["lost", "restored"]);
}

#[test]
fn ordinary_work_gets_no_line() {
    let shop = Shop::new();
    shop.sh("mkdir -p build node_modules/a; echo x > build/a.js; echo x > node_modules/a/b.js; echo x > a.pyc");
    let plan = shop.text("drafts/plan.md");
    assert_eq!(
        shop.agent_writes("drafts/plan.md", &plan.replace("thought7\n", "new\n")),
        None
    );
    assert_eq!(shop.agent_writes("scratch.py", "print('try')\n"), None);
    for command in [
        "sed -i s/thought/idea/ drafts/plan.md",
        "echo other > scratch.py",
        "rm scratch.py",
        "python3 -c \"import os; os.makedirs('out/' + 'a'); [open(p, 'w').write('made') for p in map(str, ['out/a/b'])]\"",
        "rm -r out",
        "cp -r drafts copy",
        "rm -r copy",
        "rm -rf build node_modules a.pyc",
        "rm src/app.py",
        "git checkout src/app.py",
        "git stash -u",
        "git stash pop",
    ] {
        assert_eq!(shop.agent(command), None, "{command}");
    }
    shop.undo("").never_says("could not give back");
}

#[test]
fn what_was_moved_into_the_agents_own_directory_is_still_the_persons() {
    let shop = Shop::new();
    std::thread::sleep(std::time::Duration::from_millis(50));
    shop.agent("cp -r src staging");
    assert_eq!(shop.agent("mv drafts staging/"), None);
    assert!(
        shop.agent("rm -r staging")
            .unwrap()
            .contains("replaced staging/drafts/plan.md, which")
    );
}

#[test]
fn a_call_that_loses_nothing_leaves_nothing() {
    let shop = Shop::new();
    for command in [
        "ls; git status; cat README.md | wc",
        "echo new > new.txt",
        "echo more >> README.md",
        "mv new.txt n.txt",
    ] {
        shop.agent(command);
    }
    assert!(!shop.has(".iris-undo"));
    for command in ["false && rm -r drafts", "cp README.md a && cp a README.md"] {
        shop.agent(command);
    }
    assert_eq!(shop.copies().len(), 0);
    shop.sh("git add n.txt; git commit -qm n; git branch other HEAD~1; echo 'mv drafts d; echo x >> README.md; touch .env' > t.sh");
    std::thread::sleep(std::time::Duration::from_millis(50));
    for command in ["git checkout -q other", "sh t.sh"] {
        assert_eq!(shop.agent(command), None, "{command}");
    }
    assert_eq!(shop.losses(), [json!(0); 0]);
}

#[test]
fn a_later_look_stores_only_what_has_changed() {
    let shop = Shop::new();
    std::thread::sleep(std::time::Duration::from_millis(50));
    shop.agent("make");
    let inodes = || {
        shop.sh("find ~/.iris-undo -type f -name '[0-9]*' -printf '%i\\n'")
            .stdout
    };
    let first = inodes();
    assert_eq!(
        first.lines().count(),
        4,
        "README.md, .env, plan.md and rows.csv"
    );
    shop.sh("echo more >> drafts/plan.md");
    shop.agent("make");
    assert_eq!(inodes().lines().filter(|it| !first.contains(it)).count(), 1);
    shop.sh("git add -A; git commit -qm all");
    shop.agent("make");
    assert_eq!(shop.copies().len(), 2, "the ignored ones");
}

#[test]
fn calls_side_by_side_lose_nothing_and_tell_once() {
    let shop = Shop::new();
    shop.sh("for n in 0 1 2 3 4 5; do echo \"work $n\" > f$n; done; echo 'rm .env' > t.sh");
    let before = shop.files();
    at_once(6, |n| shop.agent(&format!("rm f{n}")).unwrap());
    let calls = [shop.begin("sh t.sh"), shop.begin("make")];
    shop.sh("sh t.sh");
    assert_eq!(calls.map(|call| shop.end(call)).iter().flatten().count(), 1);
    for loss in shop.losses() {
        shop.undo(&format!("{} --yes", loss["id"].as_str().unwrap()))
            .exits(0);
    }
    assert_eq!(shop.files(), before);
}

#[test]
fn no_secret_is_in_a_line_or_the_list() {
    let shop = Shop::new();
    shop.sh(&format!("echo x > {TOKEN}.txt"));
    let line = shop.agent(&format!("rm {TOKEN}.txt")).unwrap();
    assert!(!line.contains(TOKEN), "{line}");
    for arguments in ["", "--json", "last --dry-run"] {
        shop.undo(arguments).exits(0).never_says(TOKEN);
    }
    shop.iris("log --json").never_says(TOKEN);
}
