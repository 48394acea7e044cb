//! What undo adds to the hooks: nothing to a harmless call, and little beside `cp` and `git status`.

use std::path::Path;

use serde_json::{Value, json};

use super::timing::{Call, in_turns, median};
use super::{Home, TYPICAL, Table};

const PROJECT: &str = "code/shop";
const BINARY: &str = ".claude/iris/bin/iris-setup";
const FILES_IN_A_DIRECTORY: usize = 25;

fn installed(options: &str) -> Home {
    let home = Home::new();
    home.iris(&format!("install --yes --host claude {options}"))
        .run();
    std::fs::create_dir_all(home.at(PROJECT)).expect("a project");
    home
}

/// The hooks before and after a command.
fn hooks(home: &Home, command: &str) -> [Call; 2] {
    let mut payload = home.shell_call("Bash", command);
    payload["cwd"] = json!(home.at(PROJECT));
    payload["tool_response"] = json!({"stdout": ""});
    [("PreToolUse", "{}"), ("PostToolUse", "{")].map(|(event, expected)| {
        home.call(
            home.at(BINARY),
            &format!("hook claude {event}"),
            payload.clone(),
            expected,
        )
    })
}

fn in_project(home: &Home, program: &str, arguments: &str) -> Call {
    let mut call = home.call(program, arguments, Value::Null, "");
    call.command.current_dir(home.at(PROJECT));
    call
}

/// Files of about 2 kB, each another.
fn fill(directory: &Path, count: usize) {
    for n in 0..count {
        let group = n / FILES_IN_A_DIRECTORY;
        let directory = directory.join(format!("part{}/module{group}", group / 40));
        std::fs::create_dir_all(&directory).expect("a directory");
        let text = format!("a line of file {n}\n").repeat(100);
        std::fs::write(directory.join(format!("file{n}.txt")), text).expect("a file");
    }
}

fn harmless(table: &mut Table) {
    let homes = ["", "--disable undo"].map(installed);
    let [
        [mut on_before, mut on_after],
        [mut off_before, mut off_after],
    ] = homes.each_ref().map(|home| hooks(home, TYPICAL));
    let calls = [
        &mut on_before,
        &mut on_after,
        &mut off_before,
        &mut off_after,
    ];
    let [on_before, on_after, off_before, off_after] = in_turns(1_000, calls);
    let ratio = (on_before + on_after) / (off_before + off_after);
    table.ratio("a harmless call / the same with undo off", ratio, ..1.1);
}

fn named(table: &mut Table, count: usize) {
    let home = installed("");
    let drafts = home.at(PROJECT).join("drafts");
    fill(&drafts, count);
    let [mut gate, _] = hooks(&home, "ls");
    let [mut before, mut after] = hooks(&home, "rm -r drafts");
    let mut copy = in_project(&home, "cp", "-a drafts copy");
    let mut round = || {
        let times = [copy.run().0, gate.run().0, before.run().0];
        std::fs::remove_dir_all(&drafts).expect("the accident");
        let after = after.run().0;
        std::fs::rename(drafts.with_file_name("copy"), &drafts).expect("the files for next time");
        [times[0], times[1], times[2], after]
    };
    let rounds = Vec::from_iter((0..15).map(|_| round()));
    let [copy, gate, before, after] =
        [0, 1, 2, 3].map(|at| median(rounds.iter().map(|it| it[at]).collect()));
    table.figure(&format!("saving {count} named files"), before, "ms");
    table.figure("the hook after their loss", after, "ms");
    table.ratio(
        "saving them / (twice cp -a + the gate)",
        before / (2.0 * copy + gate),
        ..1.0,
    );
}

fn unknown_program(table: &mut Table, count: usize) {
    let home = installed("");
    let project = home.at(PROJECT);
    fill(&project, count);
    let commit = "-c user.name=bench -c user.email=bench@example.com -c gc.auto=0 commit -qm all";
    for arguments in ["init -q", "add -A", commit] {
        in_project(&home, "git", arguments).run();
    }
    std::fs::write(project.join(".env"), "KEY=made-up").expect("a file that git lacks");
    // Git reads files again that are as young as its index.
    std::thread::sleep(std::time::Duration::from_millis(1_100));
    let mut status = in_project(&home, "git", "status --short");
    let [mut before, mut after] = hooks(&home, "make");
    let first = before.run().0;
    after.run();
    // Not `in_turns`, as the two hooks must keep their order.
    let rounds = Vec::from_iter((0..30).map(|_| [status.run().0, before.run().0 + after.run().0]));
    let [status, steady] = [0, 1].map(|at| median(rounds.iter().map(|it| it[at]).collect()));
    let edited = (0..15).map(|n| {
        std::fs::write(project.join("part0/module0/file0.txt"), n.to_string()).expect("an edit");
        before.run().0 + after.run().0
    });
    let edited = median(edited.collect());
    table.figure(&format!("the first look at {count} files"), first, "ms");
    table.figure("both hooks around a program there", steady, "ms");
    table.ratio("the same / git status", steady / status, ..3.0);
    table.ratio(
        "the same after an edit / git status",
        edited / status,
        ..3.0,
    );
    let files = walkdir::WalkDir::new(home.at(".iris-undo"))
        .min_depth(4)
        .into_iter();
    let copies = files.flatten().filter(|file| file.file_name() != "record");
    assert_eq!(
        copies.count(),
        2,
        "only the two files that git lacks are copied"
    );
}

pub fn measure(table: &mut Table) {
    harmless(table);
    [40, 2_000]
        .into_iter()
        .for_each(|count| named(table, count));
    [5_000, 50_000]
        .into_iter()
        .for_each(|count| unknown_program(table, count));
}
