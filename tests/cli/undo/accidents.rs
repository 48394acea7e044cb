//! An accident, then `undo`, and the tree is as it was.

use serde_json::json;

use super::*;

#[track_caller]
fn comes_back(shop: &Shop, command: &str) {
    let before = shop.files();
    shop.agent(command);
    assert_ne!(
        shop.changed_from(&before),
        [""; 0].map(PathBuf::from),
        "{command} lost nothing"
    );
    shop.undo("last --yes").exits(0);
    assert_eq!(
        shop.changed_from(&before),
        [""; 0].map(PathBuf::from),
        "{command}"
    );
}

#[test]
fn what_the_shell_names_comes_back() {
    let shop = Shop::new();
    shop.sh(r#"
        mkdir -p ../other/deep 'src/[id]' ../mirror/drafts && echo theirs > ../other/deep/notes.txt
        echo page > 'src/[id]/page.tsx'; echo old > ../mirror/drafts/plan.md
        for n in $(seq 12); do echo $n > data/part$n.bin; done
        ln -s ../other linked; ln -s ../other/deep/notes.txt notes; echo hidden > drafts/.hidden
    "#);
    for command in [
        "cp .env.example .env",
        "rm -rf drafts data",
        "rm -r ../other",
        "rm -rf drafts/* d*",
        "echo stub > drafts/plan.md",
        "echo through a link > notes",
        "ln -sf README.md notes",
        "rm -r linked/",
        "mv README.md .env",
        "mv drafts old && rm -r old",
        "cp -r drafts ../mirror",
        "cp drafts/* ../mirror/drafts/",
        "sed -i 's/thought/idea/' drafts/plan.md",
        "truncate -s 0 ../other/deep/notes.txt",
        "shred -u .env",
        "gzip -f ../other/deep/notes.txt",
        "rm data/part{1..12}.bin",
        "rm -r src/[id]",
        "find .. -name '*.txt' -delete",
        "find drafts -type f -exec rm {} +",
        "ls drafts/*.md | xargs rm",
        "rm \"../other/deep/$(echo notes | rev | rev).txt\"",
        "cd missing; rm -r drafts",
        "python3 -c \"import shutil; shutil.rmtree('../other')\"",
        "python3 -c \"open('.env', 'w').write('x')\"",
    ] {
        comes_back(&shop, command);
    }
}

#[test]
fn what_git_discards_comes_back() {
    for command in [
        "git reset --hard",
        "git checkout -- .",
        "git checkout README.md",
        "git restore README.md",
        "git clean -fd",
        "git clean -fdx",
        "git rm -f README.md",
        "git stash -u && git stash drop",
        "cd .. && git -C shop reset --hard HEAD~1",
    ] {
        let shop = Shop::new();
        shop.sh("echo second > second.txt; git add second.txt; git commit -qm second");
        let head = || {
            shop.sh("cat .git/index .git/refs/heads/main | cksum")
                .stdout
        };
        let before = shop.files();
        shop.agent(command);
        let after = head();
        assert!(!shop.changed_from(&before).is_empty(), "{command}");
        shop.undo("last --yes").exits(0);
        assert!(shop.changed_from(&before).is_empty(), "{command}");
        assert_eq!(head(), after, "{command}: undo wrote in .git");
    }
}

#[test]
fn a_file_that_was_only_staged_outlasts_gits_pruning() {
    let shop = Shop::new();
    shop.sh("echo 'only staged' > staged.txt; git add staged.txt");
    assert!(
        shop.agent("git reset --hard")
            .unwrap()
            .contains("staged.txt")
    );
    shop.sh("git prune --expire=now");
    shop.undo("last --yes").exits(0);
    assert_eq!(shop.text("staged.txt"), "only staged\n");
}

#[test]
fn a_deleted_branch_and_a_dropped_stash_come_back() {
    let shop = Shop::new();
    shop.sh("git branch packed; git pack-refs --all; git branch loose; git stash -q");
    let refs = || shop.sh("git for-each-ref; git stash list").stdout;
    let before = refs();
    for command in [
        "git branch -D packed",
        "git branch -D loose",
        "git stash clear",
    ] {
        shop.agent(command);
        assert_ne!(refs(), before);
        shop.undo("last --yes").exits(0);
        assert_eq!(refs(), before, "{command}");
    }
}

#[test]
fn what_a_script_hides_comes_back_and_git_has_most_of_it() {
    let shop = Shop::new();
    shop.sh(r#"
        mkdir -p node_modules/left build inner
        echo rebuildable > node_modules/left/index.js; echo rebuildable > build/out.js
        git -C inner init -q; echo nested > inner/a; git -C inner add a; git -C inner commit -qm a
        printf 'all:\n\ttidy\n' > Makefile
    "#);
    shop.hide("rm -r src drafts data inner/a; : > .env");
    let committed = shop.text("src/app.py").into_bytes();
    for command in [
        "tidy",
        "make",
        "python3 -c \"__import__('os').system('tid' + chr(121))\"",
    ] {
        let before = shop.files();
        let line = shop.agent(command).unwrap();
        assert!(line.contains(".env") && !line.contains("app.py"), "{line}");
        shop.undo("last --yes").exits(0);
        assert!(shop.changed_from(&before).is_empty(), "{command}");
        shop.sh("git update-index -q --refresh || true");
    }
    assert!(
        shop.copies()
            .iter()
            .all(|it| *it != committed && it != b"rebuildable\n")
    );
}

#[test]
fn bytes_that_git_converts_or_does_not_look_at_are_copied() {
    let shop = Shop::new();
    shop.sh(r#"
        echo '*.bat text eol=crlf' > .gitattributes; printf 'one\r\ntwo\r\n' > run.bat
        echo aaa > local.cfg; git add -A; git commit -qm more
        git update-index --assume-unchanged local.cfg; echo bbb > local.cfg
        echo 'rm run.bat local.cfg' > tidy.sh
    "#);
    comes_back(&shop, "sh tidy.sh");
}

#[test]
fn outside_a_repository_the_directory_is_kept_but_never_a_home() {
    let shop = Shop::empty();
    shop.sh("echo mine > a.txt; echo 'rm a.txt' > tidy.sh; echo private > ~/diary.txt");
    comes_back(&shop, "sh tidy.sh");
    shop.sh("git -C ~ init -q");
    shop.agent("cd ~ && make");
    shop.agent("make");
    assert!(!shop.copies().contains(&b"private\n".to_vec()));
    let search = shop.begin("find ~ -name 'diary*' -delete");
    assert!(
        search
            .question()
            .unwrap()
            .contains("never searches a whole home")
    );
}

#[test]
fn a_file_tool_and_a_patch_are_undone() {
    let shop = Shop::new();
    let before = shop.files();
    assert!(
        shop.agent_writes("drafts/plan.md", "TODO\n")
            .unwrap()
            .contains("`Write`")
    );
    shop.undo("last --yes").exits(0);

    let patch = "*** Begin Patch\n*** Delete File: data/rows.csv\n*** End Patch\n";
    let call = shop.begin_tool("apply_patch", json!({"input": patch}));
    shop.sh("rm data/rows.csv");
    shop.end(call).unwrap();
    shop.undo("last --yes").exits(0);
    assert_eq!(shop.files(), before);
}

#[test]
fn modes_links_and_odd_names_come_back_and_pipes_are_never_opened() {
    let shop = Shop::new();
    shop.sh(r#"
        mkdir -p odd/empty odd/closed; cd odd
        for name in $'line\nbreak' $'\xff\xfe' '-rf' '소피 "노트".txt' $'\e[31m'; do echo "$name" > "./$name"; done
        echo x > closed/x; chmod 4750 closed/x; chmod 710 closed; ln -s nowhere dangling; : > nothing
        touch -d '2001-02-03 04:05:06' ./-rf
    "#);
    let before = shop.files();
    shop.sh("mkfifo odd/pipe; ln -s /dev/zero odd/zero");
    shop.agent("make; echo > /dev/null; rm -r odd");
    shop.undo("").never_says("\u{1b}");
    shop.undo("last --yes").exits(0).never_says("\u{1b}");
    assert!(shop.changed_from(&before).is_empty());
    shop.sh("date -r odd/-rf +%F").says("2001-02-03");
}

const WRITER: &str = "
import sqlite3, sys
db = sqlite3.connect('data/shop.db', isolation_level=None)
db.execute('pragma journal_mode=' + sys.argv[1])
db.execute('pragma wal_autocheckpoint=50')
db.execute('pragma synchronous=off')
db.execute('create table t(n, filler)')
n = 0
while True:
    n += 1
    db.execute('insert into t values (?, randomblob(900))', [n])
    if n == 200: open('ready', 'w').close()
    if n > 200: __import__('time').sleep(0.002)
";

#[test]
fn a_database_that_is_being_written_comes_back_consistent() {
    for mode in ["wal", "delete"] {
        let shop = Shop::new();
        let mut writer = shop.command("python3");
        writer
            .current_dir(shop.at(PROJECT))
            .args(["-c", WRITER, mode]);
        let mut writer = writer.spawn().unwrap();
        wait_for(|| shop.has("code/shop/ready"));
        let call = shop.begin("rm data/shop.db");
        writer.kill().and_then(|()| writer.wait()).unwrap();
        assert!(call.passes(), "{}", call.answer);
        // The log stays behind, and is newer than the copy.
        shop.sh("rm data/shop.db");
        shop.end(call).unwrap();
        shop.undo("last --yes").exits(0);
        let query = "import sqlite3; q = sqlite3.connect('data/shop.db').execute; \
            print(q('pragma integrity_check').fetchall(), q('select count(*) >= 200 and count(*) = max(n) from t').fetchall())";
        shop.sh(&format!("python3 -c \"{query}\""))
            .says("[('ok',)] [(1,)]");
    }
}

#[test]
fn rows_that_are_only_in_a_log_come_back_after_a_program_drops_them() {
    let shop = Shop::new();
    let program = |sql: &str| {
        format!(
            "python3 -c \"import os, sqlite3; db = sqlite3.connect('shop.db', isolation_level=None); \
             db.execute('pragma journal_mode=wal'); {sql}; os._exit(0)\""
        )
    };
    shop.sh(&program(
        "db.executescript('create table t(n); insert into t values (7)')",
    ));
    shop.agent(&program("db.execute('delete from t where n')"));
    shop.undo("last --yes").exits(0);
    shop.sh(&program(
        "print(db.execute('select * from t').fetchall(), flush=True)",
    ))
    .says("[(7,)]");
}

#[test]
fn no_program_that_a_repository_names_is_run() {
    let shop = Shop::new();
    shop.program("trap", "touch \"$HOME/sprung\"; cat");
    shop.sh(r#"
        echo '* filter=x diff=x' > .gitattributes; echo 'rm src/app.py README.md' > tidy.sh
        mkdir hooks; for hook in post-index-change reference-transaction; do cp ~/trap hooks/$hook; done
        touch src/app.py
        for key in core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv core.pager \
            core.sshCommand core.alternateRefsCommand remote.origin.uploadpack; do
            git config $key '~/trap'
        done
        git config core.hooksPath hooks
        git config remote.origin.url ssh://host.invalid/x; git config remote.origin.promisor true
    "#);
    comes_back(&shop, "sh tidy.sh");
    comes_back(&shop, "rm -r src");
    shop.set("max_size = 1");
    assert!(shop.begin("git reset --hard").question().is_some());
    assert!(!shop.has("sprung"));
    shop.shell("git status");
    assert!(shop.has("sprung"), "git itself does run it");
}

#[test]
fn a_call_in_the_background_or_with_no_end_is_found_later() {
    let shop = Shop::new();
    shop.sh("echo 'rm -r drafts' > tidy.sh");
    let before = shop.files();
    let call = shop.begin_tool(
        "Bash",
        json!({"command": "sh tidy.sh", "run_in_background": true}),
    );
    assert_eq!(shop.end(call), None);
    // A later look replaces the copies that the first call rests on.
    shop.sh("sh tidy.sh");
    shop.agent("make");
    let line = shop.send("Stop", &json!({}))["systemMessage"].take();
    assert!(
        line.as_str().unwrap().contains("since `sh tidy.sh` began"),
        "{line}"
    );
    assert_eq!(shop.send("Stop", &json!({})), json!({}));
    shop.undo("last --yes").exits(0);

    // The host is killed while this one runs.
    shop.begin("rm -r data");
    shop.sh("rm -r data");
    shop.undo("last --yes").exits(0);
    assert_eq!(shop.files(), before);
}

#[test]
fn a_program_that_is_told_to_work_elsewhere_is_watched_there() {
    let shop = Shop::new();
    shop.sh("mkdir ../api; echo KEY=1 > ../api/.env; printf 'all:\\n\\ttidy\\n' > ../api/Makefile");
    shop.hide("rm .env");
    comes_back(&shop, "make -C ../api");
}

#[test]
fn a_tracked_file_among_build_output_comes_back() {
    let shop = Shop::new();
    shop.sh("mkdir build; echo v1 > build/release.sh; git add -f build; git commit -qm release");
    shop.hide("rm -r build");
    for command in ["git reset --hard", "rm -rf build", "tidy"] {
        shop.sh("seq 500 >> build/release.sh");
        comes_back(&shop, command);
    }
}

#[test]
fn a_directory_that_became_a_link_comes_back_whole() {
    let shop = Shop::new();
    shop.sh("mkdir ../shared; cp -p drafts/plan.md ../shared; echo mine > drafts/own.md");
    comes_back(&shop, "rm -rf drafts && ln -s ../shared drafts");
}

#[test]
fn what_is_moved_into_build_output_is_kept_before_that_is_deleted() {
    let shop = Shop::new();
    shop.sh("mkdir build");
    let before = shop.files();
    shop.agent("mv drafts/plan.md build/");
    shop.agent("rm -rf build");
    shop.undo("last --yes").exits(0);
    assert_eq!(
        shop.changed_from(&before),
        [PathBuf::from("code/shop/build")]
    );
}

#[test]
fn a_dropped_stash_comes_back_below_a_newer_one() {
    let shop = Shop::new();
    shop.sh("git stash -qm older");
    shop.agent("git stash drop");
    shop.sh("echo more >> README.md; git stash -qm newer");
    shop.undo("last --yes").exits(0);
    assert_eq!(
        shop.sh("git stash list --format=%s").stdout,
        "On main: newer\nOn main: older\n"
    );
}
