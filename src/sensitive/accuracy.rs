//! The figures in `docs/contributing/detector.md`. Every secret here is drawn from a seed.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::detector::Detector;
use crate::gate::tests::catalogue::{ServiceFile, files_in};

const SURROUNDINGS: &str = include_str!("../../tests/cases/secret-surroundings.txt");

#[rustfmt::skip]
const KEY_NAMES: &[&str] = &[
    "api key", "access token", "client secret", "secret key", "auth token", "api key prod",
    "stripe secret", "refresh token", "webhook secret", "private key", "bot token 2", "token",
];
#[rustfmt::skip]
const PASSWORD_NAMES: &[&str] = &[
    "password", "db password", "smtp pass", "admin passwd", "password staging", "db pwd",
];
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "{a20}", "{a32}", "{a64}", "{h32}", "{h40}", "{l24}", "{u20}", "{w43}", "{b40}", "{b43}=",
    "/{b39}", "{h8}-{h4}-4{h3}-a{h3}-{h12}", "acme_{a24}", "{w300}",
];
const PASSWORDS: &[&str] = &[
    "{a12}",
    "{a16}",
    "{a4}!{a4}#{a4}",
    "{W1}{d4}!",
    "{W1}_{d3}{a2}",
];
const QUOTED_PASSWORDS: &[&str] = &["{s14}", "{s24}", "{o1} {o1} {o1} {o1}", "{o1}-{o1}-{o1}"];
const WORDS: &[&str] = &[
    "otter", "lantern", "gravel", "maple", "haneul", "violet", "summer",
];

pub struct Dice(pub u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    fn pick<'a>(&mut self, list: &[&'a str]) -> &'a str {
        list[self.below(list.len())]
    }

    /// A value of one of the shapes, in the notation of `data/README.md`.
    pub fn draw(&mut self, shapes: &[&str]) -> String {
        let mut value = String::new();
        for (index, part) in self.pick(shapes).split(['{', '}']).enumerate() {
            match part.split_at_checked(1) {
                Some(("o", _)) if index % 2 == 1 => value += self.pick(WORDS),
                Some(("W", _)) if index % 2 == 1 => value += &capitalised(self.pick(WORDS)),
                Some((name, length)) if index % 2 == 1 => {
                    let alphabet = alphabet(name);
                    let length = length.parse().unwrap();
                    value.extend((0..length).map(|_| alphabet[self.below(alphabet.len())]));
                }
                _ => value += part,
            }
        }
        value
    }
}

fn alphabet(name: &str) -> Vec<char> {
    let both = || ('a'..='z').chain('A'..='Z');
    let beside_digits: Vec<char> = match name {
        "d" => Vec::new(),
        "h" => ('a'..='f').collect(),
        "l" => ('a'..='z').collect(),
        "u" => ('A'..='Z').collect(),
        "w" => both().chain("_-".chars()).collect(),
        "b" => both().chain("+/".chars()).collect(),
        "s" => both()
            .chain("!#$%&()*+,-./:;<=>?@[]^_{|}~".chars())
            .collect(),
        _ => both().collect(),
    };
    ('0'..='9').chain(beside_digits).collect()
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// One on each line.
fn token_shapes() -> String {
    let services = files_in::<ServiceFile>("data/services").into_iter();
    Vec::from_iter(services.flat_map(|(_, file)| file.examples.secret)).join("\n")
}

fn rows(file: &str) -> impl Iterator<Item = &str> {
    file.lines()
        .filter(|line| !line.is_empty() && !line.starts_with("# "))
}

/// The surrounding with a name and a value in it, and that value.
fn fill(surrounding: &str, dice: &mut Dice) -> (String, String) {
    let is_password = surrounding.contains("‹password›") || dice.below(3) == 0;
    let name = dice.pick(if is_password {
        PASSWORD_NAMES
    } else {
        KEY_NAMES
    });
    let value = if surrounding.contains("‹login›") {
        STANDARD.encode(format!("kim:{}", dice.draw(PASSWORDS)))
    } else if !is_password || surrounding.contains("‹key›") {
        dice.draw(KEYS)
    } else if surrounding.contains("‹quoted›") && dice.below(2) == 0 {
        dice.draw(QUOTED_PASSWORDS)
    } else {
        dice.draw(PASSWORDS)
    };
    let pascal: String = name.split(' ').map(capitalised).collect();
    let mut text = surrounding
        .replace('⏎', "\n")
        .replace("‹NAME›", &name.replace(' ', "_").to_uppercase())
        .replace("‹name›", &name.replace(' ', "_"))
        .replace("‹kebab›", &name.replace(' ', "-"))
        .replace("‹camel›", &(name[..1].to_owned() + &pascal[1..]))
        .replace("‹Pascal›", &pascal)
        .replace("‹label›", name);
    for hole in ["‹value›", "‹quoted›", "‹password›", "‹key›", "‹login›"] {
        text = text.replace(hole, &value);
    }
    (text, value)
}

/// Whether the value is the only hit, to the byte.
fn is_found(text: &str, value: &str) -> bool {
    let hits = Detector::default().find(text);
    hits.iter().map(|hit| &text[hit.span.clone()]).eq([value])
}

/// Tries each row `DRAWS` times, prints the misses, and returns the share that was found.
fn recall(file: &str, mut make: impl FnMut(&str, &mut Dice) -> (String, String)) -> f64 {
    const DRAWS: usize = 40;
    let mut dice = Dice(13);
    let mut missed = 0;
    for row in rows(file) {
        let cases = (0..DRAWS).map(|_| make(row, &mut dice));
        let misses: Vec<_> = cases
            .filter(|(text, value)| !is_found(text, value))
            .collect();
        if let Some((text, _)) = misses.first() {
            println!("{} missed, such as {text:.120?}", misses.len());
        }
        assert!(misses.len() * 3 <= DRAWS, "{row}");
        missed += misses.len();
    }
    let all = rows(file).count() * DRAWS;
    println!("found {} of {all}", all - missed);
    1.0 - missed as f64 / all as f64
}

#[test]
fn a_named_secret_is_found_in_any_surrounding() {
    assert!(recall(SURROUNDINGS, fill) >= 0.985);
}

#[test]
fn a_services_token_is_found_on_its_own() {
    let places = [
        "‹›",
        "try ‹›.",
        "call(\"‹›\")",
        "이거 ‹›로 해줘",
        "a\\n‹›\\nb",
        "x=‹›&y=1",
    ];
    let place = |row: &str, dice: &mut Dice| {
        let token = dice.draw(&[row]);
        (dice.pick(&places).replace("‹›", &token), token)
    };
    assert!(recall(&token_shapes(), place) >= 0.99);
}

/// Pieces of all the syntax that the finders know, joined at random, with wide characters between.
#[test]
fn any_text_gives_hits_that_are_in_order_and_outside_masks() {
    const MASK: &str = "[IRIS-MASKED:credential:0123456789ab]";
    #[rustfmt::skip]
    let extras = [
        MASK, "한", "５", "é", "\u{feff}", "\r\n", "\\", "\"", "“",
        "-----BEGIN PRIVATE KEY-----\n", "Private-Lines: 1\n", "010-5821-7730", "4733077599887563",
        "631205-1393565", "a@b.kr", "%", "\x1b[1;31m", "\x1b[2C", "\x1b", "£",
    ];
    let surroundings: Vec<_> = rows(SURROUNDINGS).collect();
    let shapes = token_shapes();
    let shapes = Vec::from_iter(rows(&shapes));
    let detector = Detector::default().with_personal_data(true);
    let mut dice = Dice(7);
    for _ in 0..5_000 {
        let whole = fill(dice.pick(&surroundings), &mut dice).0 + &dice.draw(&shapes);
        let chars: Vec<_> = whole.chars().collect();
        let mut text = String::new();
        for _ in 0..3 {
            let start = dice.below(chars.len()) * dice.below(2);
            text.extend(chars[start..].iter().take(dice.below(chars.len())));
            text += dice.pick(&extras).repeat(dice.below(2)).as_str();
        }
        let mut rest = String::new();
        let mut end = 0;
        for hit in detector.find_in_secret(&text) {
            assert!(end <= hit.span.start && !hit.span.is_empty(), "{text}");
            rest += &text[end..hit.span.start];
            end = hit.span.end;
        }
        rest += &text[end..];
        assert_eq!(rest.matches(MASK).count(), text.matches(MASK).count());
    }
}

fn is_test(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    ["test", "spec/", ".spec.", "fixture"]
        .iter()
        .any(|sign| path.contains(sign))
}

#[allow(clippy::disallowed_methods)]
fn paths_in(variable: &str) -> Vec<std::path::PathBuf> {
    let paths = std::env::var_os(variable).unwrap_or_else(|| panic!("set {variable}"));
    std::env::split_paths(&paths).collect()
}

#[test]
#[ignore = "reads the directories in TREES"]
fn few_source_files_are_altered() {
    let mut files = 0;
    let mut altered = 0;
    for tree in paths_in("TREES") {
        for entry in walkdir::WalkDir::new(&tree) {
            let entry = entry.unwrap();
            if !entry.file_type().is_file() || is_test(entry.path().strip_prefix(&tree).unwrap()) {
                continue;
            }
            let text = String::from_utf8(std::fs::read(entry.path()).unwrap());
            let Some(text) = text.ok().filter(|text| !text.contains('\0')) else {
                continue;
            };
            let hits = Detector::default().find(&text);
            files += 1;
            altered += usize::from(!hits.is_empty());
            for hit in hits {
                println!("{}: {:.60}", entry.path().display(), &text[hit.span]);
            }
        }
    }
    println!("altered {altered} of {files}");
    assert!(altered * 500 <= files);
}

#[test]
#[ignore = "reads the files in PROMPTS, which have a JSON string on each line"]
fn few_prompts_are_stopped() {
    let detector = Detector::default().with_personal_data(false);
    let mut prompts = 0;
    let mut stopped = 0;
    for file in paths_in("PROMPTS") {
        for line in std::fs::read_to_string(file).unwrap().lines() {
            let prompt: String = serde_json::from_str(line).unwrap();
            prompts += 1;
            if let Some(hit) = detector.find(&prompt).pop() {
                stopped += 1;
                println!("{}: {:.60}", hit.kind.name(), &prompt[hit.span]);
            }
        }
    }
    println!("stopped {stopped} of {prompts}");
    assert!(stopped * 100 <= prompts);
}

#[test]
#[ignore = "reads the files in TOKENS, which have a token on each line"]
fn most_tokens_of_an_outside_list_are_found_bare() {
    let (mut tokens, mut whole, mut in_part) = (0, 0, 0);
    for file in paths_in("TOKENS") {
        for token in std::fs::read_to_string(file).unwrap().lines() {
            tokens += 1;
            if is_found(token, token) {
                whole += 1;
            } else if Detector::default().find(token).is_empty() {
                println!("missed: {token:.60}");
            } else {
                in_part += 1;
                println!("in part: {token:.60}");
            }
        }
    }
    println!("found {whole} of {tokens} whole, and {in_part} in part");
    assert!(whole * 10 >= tokens * 9);
}
