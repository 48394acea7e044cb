//! Random destructive commands on made-up trees: undo gives the tree back, or the gate had stopped
//! the call. Every path is relative and stays within `~/code`.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

/// As a shell reads them.
const DIRECTORIES: [&str; 5] = [".", "lib", "lib/deep", "'my notes'", "../other"];
const NAMES: [&str; 5] = ["a.txt", "b.txt", ".hidden", "'소피 노트.md'", "-dash.txt"];
const GLOBS: [&str; 4] = ["*", "*.txt", "?.txt", "{a,b}.txt"];
/// `F` and `G` are files, `D` and `E` directories, and `W` has a wildcard.
const COMMANDS: [&str; 30] = [
    "rm -f F",
    "rm -rf W",
    "rm -rf D/*",
    "rm -r D",
    "unlink F",
    "echo new > F",
    ": > F",
    "cat G > F",
    "echo new | tee F G",
    "cp G F",
    "cp -f W E",
    "cp -r --no-target-directory D E",
    "cp -r D/. E",
    "mv G F",
    "ln -sf G F",
    "sed -i s/line/edit/ W",
    "sort -ro F F",
    "dd if=G of=F",
    "truncate -s 3 F",
    "gzip -f F",
    "find D -name '*.txt' -delete",
    "find D -type f -not -path '*/.git/*' -size -9 -exec rm {} +",
    "for f in W; do rm -f \"$f\"; done",
    "(cd D && rm -f a.txt .hidden)",
    "tar cf - -C D --exclude=.git . | tar xf - -C E",
    "python3 -c 'import os, sys; os.remove(sys.argv[1])' ./lib/a.txt",
    "sh hidden.sh",
    "git reset -q --hard",
    "git clean -qfdx",
    "git checkout -q -- .",
];

fn path(names: &'static [&'static str]) -> impl Strategy<Value = String> {
    (select(&DIRECTORIES[..]), select(names))
        .prop_map(|(directory, name)| format!("{directory}/{name}"))
}

/// The shell text that makes one file, and says what git knows of it.
fn file() -> impl Strategy<Value = String> {
    let kinds = select(
        &[
            "seq -f 'line N %g' 50 > F",
            "echo 'line N' > F; chmod 751 F",
            "ln -s a.txt F",
            "echo 'line N' > F; git add F",
            "echo 'line N' > F; git add F; git commit -qm N",
            "echo 'line N' > F; git add F; git commit -qm N; echo 'more N' >> F",
            "echo 'line N' > F; basename F >> .git/info/exclude",
        ][..],
    );
    (kinds, path(&NAMES), 0..1_000_000_u32).prop_map(|(kind, file, n): (&str, String, u32)| {
        format!(
            "rm -f {file}; {}",
            kind.replace('N', &n.to_string()).replace('F', &file)
        )
    })
}

fn command() -> impl Strategy<Value = String> {
    let directory = || select(&DIRECTORIES[..]);
    let parts = (
        path(&NAMES),
        path(&NAMES),
        directory(),
        directory(),
        path(&GLOBS),
    );
    (select(&COMMANDS[..]), parts).prop_map(|(command, (f, g, d, e, w))| {
        let fill = |c: char| match c {
            'F' => f.clone(),
            'G' => g.clone(),
            'D' => d.to_owned(),
            'E' => e.to_owned(),
            'W' => w.clone(),
            _ => c.to_string(),
        };
        command.chars().map(fill).collect()
    })
}

#[test]
fn undo_gives_the_tree_back_or_the_gate_had_stopped_the_call() {
    #[allow(clippy::disallowed_methods)]
    let cases = std::env::var("UNDO_CASES").map_or(120, |count| count.parse().unwrap());
    let mut runner = TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(2_026),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    });
    let shop = Shop::empty();
    let undone = AtomicUsize::new(0);
    let outcome = runner.run(
        &(vec(file(), 8..20), vec(command(), 1..4)),
        |(files, commands)| {
            for old in ["code", ".iris-undo"].into_iter().filter(|it| shop.has(it)) {
                shop.remove(old);
            }
            std::fs::create_dir_all(shop.at(PROJECT)).unwrap();
            shop.shell(&format!(
                "git init -q; git commit -q --allow-empty -m first; mkdir -p {}\n\
             echo 'rm -r lib; echo gone > a.txt' > hidden.sh\n{}",
                DIRECTORIES.join(" "),
                files.join("\n")
            ));
            let (before, command) = (shop.files(), commands.join("; "));
            let call = shop.begin(&command);
            if !call.passes() {
                return Ok(());
            }
            shop.shell(&command);
            shop.end(call);
            let has_loss = !shop.losses().is_empty();
            if has_loss {
                let done = shop.undo("last --yes");
                prop_assert_eq!(done.code, 0, "{}: {}", command, done.all());
                undone.fetch_add(1, Ordering::Relaxed);
            }
            let now = shop.files();
            let mut lost = shop.changed_from(&before);
            lost.retain(|path| {
                let (mode, bytes) = &before[path];
                let is_directory = mode & 0o170_000 == 0o040_000;
                // A move or a new mode loses nothing, and neither does an empty directory.
                let is_elsewhere = now.values().any(|(_, other)| other.starts_with(bytes));
                let may_stay = command.contains("mv ")
                    || !has_loss
                    || now.get(path).is_some_and(|it| it.1.starts_with(bytes));
                !(is_directory && (!has_loss || now.contains_key(path)))
                    && !(is_elsewhere && may_stay)
            });
            prop_assert!(lost.is_empty(), "{command}: {lost:?}");
            Ok(())
        },
    );
    outcome.unwrap();
    assert!(undone.into_inner() * 2 > cases as usize);
}
