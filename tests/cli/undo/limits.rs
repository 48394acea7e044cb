//! The store's bounds, and the rule `unsaved` past them.

use serde_json::json;

use super::*;

fn store_size(shop: &Shop) -> u64 {
    let bytes = shop
        .sh("find ~/.iris-undo -type f -printf '%i %s\\n' | sort -u | cut -d' ' -f2")
        .stdout;
    bytes.lines().map(|size| size.parse::<u64>().unwrap()).sum()
}

/// Makes each unit of the store so many days older.
fn age(shop: &Shop, days: u64) {
    for unit in std::fs::read_dir(shop.at(".iris-undo/checkpoints/kept")).unwrap() {
        let path = unit.unwrap().path();
        let (time, rest) = path
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .split_once('.')
            .unwrap();
        let earlier = time.parse::<u64>().unwrap() - days * 86_400_000_000_000;
        std::fs::rename(&path, path.with_file_name(format!("{earlier}.{rest}"))).unwrap();
    }
}

#[test]
fn what_cannot_be_kept_is_asked_about_and_check_says_the_same() {
    let shop = Shop::new();
    shop.set("max_size = '1 MB'");
    shop.sh(r#"
        mkdir -p build node_modules media
        for file in data/big build/big node_modules/big media/big loose.bin; do
            head -c 2000000 /dev/urandom > $file
        done
        git add media; git commit -qm media
    "#);
    for (command, asks) in [
        ("rm -r data", true),
        ("echo > data/big", true),
        ("cp README.md data/big", true),
        ("rm data/*", true),
        ("git clean -fd", true),
        ("git clean -fdx", true),
        ("git clean -fdx drafts", false),
        ("git reset --hard", false),
        ("rm -r build node_modules drafts", false),
        ("rm -r media", false),
        ("sed -i s/a/b/ data/big", false),
        ("mv data elsewhere", false),
        ("make", false),
    ] {
        let call = shop.begin(command);
        let is_asked = call.question().is_some_and(|it| it.contains("max_size"));
        assert_eq!(
            (is_asked, call.passes()),
            (asks, !asks),
            "{command}: {}",
            call.answer
        );
        shop.end(call);
        let mut check = shop.iris_command("check --cwd ../code/shop --");
        Run::of(check.arg(command), b"").exits(asks.into());
        assert!(store_size(&shop) <= 1_000_000);
    }
}

#[test]
fn a_copy_that_was_not_made_is_never_claimed() {
    let shop = Shop::new();
    shop.set("max_size = '1 MB'");
    shop.sh("head -c 2000000 /dev/urandom > data/big; cp data/big big");
    shop.hide("rm data/big");
    let line = shop.agent("tidy").unwrap();
    assert!(
        line.ends_with("Undo has NO copy of: data/big") && !line.contains("iris undo"),
        "{line}"
    );

    // The person says yes to this one.
    let call = shop.begin("rm big .env");
    shop.sh("rm big .env");
    assert!(
        shop.end(call)
            .unwrap()
            .ends_with("Undo has NO copy of: big")
    );
    shop.undo("last --yes")
        .exits(1)
        .says("Skip big: there is no copy");
    assert!(shop.has("code/shop/.env"));
}

#[test]
fn the_agent_may_delete_its_own_large_file() {
    let shop = Shop::new();
    shop.set("max_size = '1 MB'");
    shop.agent("head -c 2000000 /dev/urandom > download.bin");
    assert_eq!(shop.agent("rm download.bin"), None);
}

#[test]
fn edits_do_not_push_out_a_loss_and_only_a_larger_need_takes_an_old_one() {
    let shop = Shop::new();
    shop.set("max_size = '1 MB'");
    shop.sh("for name in one two; do head -c 600000 /dev/urandom > $name; done");
    shop.agent("rm .env");
    shop.agent("rm one");
    assert!(shop.begin("rm two").question().is_some());
    shop.send("Stop", &json!({}));
    age(&shop, 2);
    for n in 0..40 {
        let text = shop
            .text("data/rows.csv")
            .replacen('\n', &format!(" {n}\n"), 1);
        assert_eq!(shop.agent_writes("data/rows.csv", &text), None);
    }
    assert!(store_size(&shop) <= 1_000_000);
    shop.undo("").says("deleted one").says("deleted .env");
    shop.agent("rm two").unwrap();
    shop.undo("")
        .says("deleted two")
        .says("deleted .env")
        .never_says("deleted one");
    assert!(store_size(&shop) <= 1_000_000);

    age(&shop, 13);
    shop.undo("").says("deleted two").never_says("deleted .env");
}

#[test]
fn switched_off_it_keeps_nothing_and_asks_nothing() {
    let shop = Shop::new();
    shop.iris("install --yes --disable undo").exits(0);
    assert_eq!(shop.agent("rm -r drafts; make"), None);
    assert!(!shop.has(".iris-undo"));
    shop.set("max_size = 'plenty'");
    shop.iris("doctor")
        .exits(1)
        .says("\"plenty\" is not a size");
}

#[test]
fn a_store_that_cannot_be_written_asks_and_is_a_fault() {
    let shop = Shop::new();
    shop.write(".iris-undo", "in the way");
    assert!(
        shop.begin("rm .env")
            .question()
            .unwrap()
            .contains("cannot be written")
    );
    assert!(shop.begin("rm src/app.py; make").passes());
    assert!(
        shop.iris("doctor --json")
            .ids("warn")
            .contains(&"fault".into())
    );
}

#[test]
fn a_shell_in_a_container_gets_no_copy_of_this_machines_files() {
    let home = Home::installed();
    home.write("work/drafts/plan.md", "mine");
    let gate = |command: &str| {
        let call =
            json!({"tool_input": {"command": command}, "session_id": "s1", "cwd": home.at("work")});
        Run::of(
            home.hook_command(GATE).env("TERMINAL_ENV", "docker"),
            call.to_string().as_bytes(),
        )
    };
    for command in ["rm -r drafts", "git reset --hard", "cp .env.example .env"] {
        gate(command).exits(2).says("in a container");
    }
    for command in [
        "echo x > new.txt",
        "rm new.txt",
        "rm -rf node_modules dist /var/tmp/x",
        "make",
    ] {
        assert_eq!(gate(command).json(), json!({}), "{command}");
    }
    assert!(!home.has(".iris-undo"));
}

#[test]
fn a_kill_at_any_moment_costs_no_earlier_loss_and_not_this_one() {
    let shop = Shop::new();
    shop.sh(
        "mkdir many; for n in $(seq 300); do echo $n > many/$n; done; echo 'rm -r many' > t.sh",
    );
    let before = shop.files();
    shop.agent("rm .env");
    let killed = |mut command: std::process::Command, payload: &Value, after: u64| {
        let mut payload = payload.clone();
        (payload["session_id"], payload["cwd"]) = (json!("s1"), json!(shop.at(PROJECT)));
        shop.write("payload.json", &payload.to_string());
        command.stdin(std::fs::File::open(shop.at("payload.json")).unwrap());
        let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(after));
        child.kill().and_then(|()| child.wait()).unwrap();
    };
    for after in (0..60).step_by(4) {
        let command = ["rm -r many", "sh t.sh"][after as usize / 4 % 2];
        let payload = json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "killed"});
        // A gate that is killed blocks its call.
        killed(shop.hook_for("PreToolUse"), &payload, after);
        let call = shop.begin(command);
        assert!(call.passes(), "{}", call.answer);
        shop.sh(command);
        killed(shop.hook_for("PostToolUse"), &call.payload, after);
        killed(shop.iris_command("undo last --yes"), &payload, after);
        let losses = shop.losses();
        let has_all = |loss: &&Value| loss["files"].as_array().unwrap().len() > 300;
        let id = losses.iter().find(has_all).unwrap()["id"].as_str().unwrap();
        shop.undo(&format!("{id} --yes")).exits(0);
        assert_eq!(
            shop.changed_from(&before),
            [PathBuf::from("code/shop/.env")],
            "{after} ms"
        );
        shop.send("Stop", &json!({}));
    }
    let first = shop.losses().pop().unwrap();
    shop.undo(&format!("{} --yes", first["id"].as_str().unwrap()))
        .exits(0);
    assert!(shop.changed_from(&before).is_empty());
}
