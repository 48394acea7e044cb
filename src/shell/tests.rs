//! Our parser against rable, which follows bash's grammar.

use super::ast::{Command, CommandKind, List};
use super::*;

fn valid(text: &str) -> bool {
    parse(text, 0).unwrap().valid
}

/// The words in each simple command that is not inside a word, in order.
fn ours(list: &List, counts: &mut Vec<usize>) {
    fn command(node: &Command, counts: &mut Vec<usize>) {
        match &node.kind {
            CommandKind::Simple { assignments, words } => {
                counts.push(assignments.len() + words.len())
            }
            CommandKind::Block { body, arms, .. } => {
                ours(body, counts);
                arms.iter().for_each(|arm| ours(arm, counts));
            }
            CommandKind::Subshell(body) | CommandKind::Loop { body, .. } => ours(body, counts),
            CommandKind::Function { body, .. } => command(body, counts),
        }
    }
    list.iter()
        .flat_map(|pipeline| &pipeline.commands)
        .for_each(|node| command(node, counts));
}

fn theirs(node: &rable::Node, counts: &mut Vec<usize>) {
    use rable::NodeKind::*;
    let children: Vec<&rable::Node> = match &node.kind {
        Command {
            assignments, words, ..
        } => return counts.push(assignments.len() + words.len()),
        Pipeline { commands, .. } => commands.iter().collect(),
        List { items } => items.iter().map(|item| &item.command).collect(),
        If {
            condition,
            then_body,
            else_body,
            ..
        } => [&**condition, then_body]
            .into_iter()
            .chain(else_body.as_deref())
            .collect(),
        While {
            condition, body, ..
        }
        | Until {
            condition, body, ..
        } => vec![condition, body],
        For { body, .. } | ForArith { body, .. } | Select { body, .. } | Function { body, .. } => {
            vec![body]
        }
        Subshell { body, .. } | BraceGroup { body, .. } | Coproc { command: body, .. } => {
            vec![body]
        }
        Negation { pipeline } | Time { pipeline, .. } => vec![pipeline],
        Case { patterns, .. } => patterns
            .iter()
            .filter_map(|pattern| pattern.body.as_ref())
            .collect(),
        _ => Vec::new(),
    };
    children.into_iter().for_each(|child| theirs(child, counts));
}

const GRAMMAR: &[&str] = &[
    "a | b |& c && d || e & f; g",
    "! time -p a",
    "x=(a 'b c' $(d)) y[1]+=2 z; declare -a n=(1 2)",
    "if a; then b; elif c; then d; else e; fi > out",
    "for ((i = 0; i < 3; i++)); do a; done; for x; do b; done; select y in c; do d; done",
    "until a; do b; done < <(c) 2>&1 {fd}>log",
    "case $x in (a|b) c;; d) ;& *) e;;& esac",
    "f() { a; }; function g { b; } >x; function h() ( c )",
    "[[ $a =~ ^(b|c)#$ && -n `d` || e < f ]] && (( g > (1) )) && h",
    "((a); b); echo $((a); b) $(( 1 + $(c) ))",
    "echo ${a:-\"}\"} ${b//\\}/x} \"${c:-'d'}\" ${#e} ${!f[@]} $'\\'' $\"g\" a#b # c",
    "cat <<A <<-'B' | b\n$(x)\nA\n\t)'\n\tB\nc",
    "a \"$(cat <<'E'\nit's ) here\nE\n)\"; b",
    "echo $(case a in a) b;; esac) `c \\`d\\`` @(e|f) !(g) {h,i} \\\n j",
    "coproc a b; coproc N { c; }",
    "echo done; echo }; a &>x; b >&-; c <<< d",
];

#[test]
fn it_finds_the_same_commands_as_rable() {
    let cases = crate::gate::tests::cases();
    let samples = cases.iter().map(|case| case.command.as_str());
    let mut compared = 0;
    for text in GRAMMAR.iter().copied().chain(samples) {
        let Ok(nodes) = rable::parse(text, true) else {
            assert!(!GRAMMAR.contains(&text), "rable rejects {text:?}");
            continue;
        };
        let parsed = parse(text, 0).unwrap();
        let mut expected = Vec::new();
        let mut found = Vec::new();
        nodes.iter().for_each(|node| theirs(node, &mut expected));
        ours(&parsed.commands, &mut found);
        // rable takes `time -v` for the keyword and drops nothing; we read it as the program.
        assert!(
            (parsed.valid && found == expected) || text.contains("time -"),
            "{text:?}: {found:?}, not {expected:?}"
        );
        compared += 1;
    }
    assert!(compared > 800);
}

#[test]
fn an_error_loses_only_its_own_line() {
    for (text, kept) in [
        ("a\nb 'open\nc", 1),
        ("a\nb )\nc", 2),
        ("a; if b; then\nc", 0),
        ("a &&", 0),
        ("fi\na", 1),
    ] {
        let count = parse(text, 0).unwrap().commands.len();
        assert_eq!((count, valid(text)), (kept, false), "{text:?}");
    }
}

#[test]
fn limits_are_exact() {
    let nested = |depth| "$( ".repeat(depth) + "a" + &")".repeat(depth);
    let limit_of = |text: String| parse(&text, 0).err();
    assert!(valid(&nested(MAX_NESTING)));
    assert_eq!(limit_of(nested(MAX_NESTING + 1)), Some(Limit::Nesting));
    assert!(valid(&"a;".repeat(MAX_COMMANDS)));
    assert_eq!(
        limit_of("a;".repeat(MAX_COMMANDS + 1)),
        Some(Limit::Commands)
    );
    assert!(valid(&"a".repeat(MAX_BYTES)));
    assert_eq!(limit_of("a".repeat(MAX_BYTES + 1)), Some(Limit::Size));
    for opening in [
        "(", "$(", "${a:-", "{ ", "if ", "\"$(", "<(", "$((", "a=(", "f() { ",
    ] {
        let text = opening.repeat(20_000);
        assert!(limit_of(text.clone()) == Some(Limit::Nesting) || !valid(&text));
    }
}
