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
    wait_a_moment();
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
    wait_a_moment();
    for command in ["git checkout -q other", "sh t.sh"] {
        assert_eq!(shop.agent(command), None, "{command}");
    }
    assert!(shop.losses().is_empty());
}

#[test]
fn a_later_look_stores_only_what_has_changed() {
    let shop = Shop::new();
    wait_a_moment();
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

/// Longer than a step of the clock that files get their times from.
fn wait_a_moment() {
    std::thread::sleep(std::time::Duration::from_millis(50));
}

#[test]
fn a_file_of_the_agents_is_the_persons_once_they_have_written_to_it() {
    let shop = Shop::new();
    for edit in ["true", "sed -i s/1/one/ notes.md"] {
        shop.agent("echo start > notes.md");
        wait_a_moment();
        shop.sh("seq 500 >> notes.md");
        wait_a_moment();
        assert_eq!(shop.agent(edit), None);
        assert!(shop.agent("rm notes.md").is_some(), "{edit}");
    }
    shop.agent("cp .env.example .env.local");
    shop.sh("echo OTHER=made-up >> .env.local");
    assert!(shop.agent("cp .env.example .env.local").is_some());
}

#[test]
fn what_is_set_aside_in_a_temporary_directory_is_still_the_persons() {
    let (shop, aside) = (Shop::new(), tempfile::tempdir().unwrap());
    let aside = aside.path().display();
    assert_eq!(shop.agent(&format!("mv data {aside}")), None);
    let line = shop.agent(&format!("rm -r {aside}/data")).unwrap();
    assert!(line.contains("rows.csv"), "{line}");
}

#[test]
fn a_database_that_a_program_empties_is_a_real_loss() {
    let shop = Shop::new();
    let sql = |statement: &str| {
        format!(
            "python3 -c \"import sqlite3; sqlite3.connect('data/dev.db').executescript('{statement}')\""
        )
    };
    shop.sh(&sql(
        "create table u(a); insert into u values (zeroblob(90000))",
    ));
    shop.hide(&sql("insert into u values (1)"));
    assert_eq!(shop.agent("tidy"), None);
    shop.hide(&sql("delete from u"));
    assert!(shop.agent("tidy").unwrap().contains("dev.db"));
}

#[test]
fn ordinary_git_work_gets_no_line() {
    let shop = Shop::new();
    shop.sh(r#"
        echo '*.bat eol=crlf' > .gitattributes; printf 'a\r\n' > run.bat
        git add -A; git commit -qm all; git branch merged; git checkout -qb topic
        for n in 1 2 3 4 5 6; do echo $n >> README.md; printf "$n\r\n" > run.bat; git commit -qam $n; done
        git checkout -q main; sed -i s/step_1/first/ src/app.py; git commit -qam first
        git worktree add -qb side ../side; cd ../side; rm run.bat; echo side > README.md; git commit -qam side
    "#);
    wait_a_moment();
    for command in [
        "git checkout -q topic",
        "git rebase -q main",
        "git checkout -q main",
        "git branch -D merged",
        "git worktree remove --force ../side",
    ] {
        assert_eq!(shop.agent(command), None, "{command}");
    }
    assert!(shop.agent("git branch -D topic").is_some());
}
