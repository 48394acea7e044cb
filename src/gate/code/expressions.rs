//! Statements and expressions, read without a grammar.

use super::lexemes::{self, Language, Lexeme};
use super::reader::{CodeReader, Items, Term, is_environment, with_key};
use crate::gate::flow::is_credential_name;
use crate::gate::marks::{Marked, NOTHING};
use crate::shell::MAX_NESTING;

/// Keywords that change nothing of the value after them.
const IDLE_WORDS: &[&str] = &[
    "await", "new", "with", "return", "const", "let", "var", "my", "import",
];

impl CodeReader<'_, '_> {
    /// Reads statements, arguments or the members of a literal, up to the closing bracket.
    pub(super) fn items(&mut self, closing: Option<char>) -> Items {
        let mut items = Items::new();
        while !self.lexemes.is_empty()
            && !closing.is_some_and(|closing| self.eat(closing))
            && self.flow.budget.spend(0, 32)
        {
            let before = self.lexemes.len();
            let effects = self.flow.effect_count();
            let item = self.item(closing == Some(')'));
            if closing.is_none() && self.lexemes.len() < before {
                let span = self.offsets[before - 1]..self.offsets[self.lexemes.len()] + 1;
                self.flow.place_effects(effects, span);
            }
            if self.lexemes.len() == before {
                self.lexemes.pop();
            } else if closing.is_some() {
                items.push(item);
            }
        }
        items
    }

    fn item(&mut self, in_call: bool) -> (Option<Marked>, Marked) {
        if let [
            ..,
            Lexeme::Sign(sign @ ('=' | ':')),
            Lexeme::Name(key) | Lexeme::Text(key),
        ] = &self.lexemes[..]
        {
            let assigns = *sign == '=' && !in_call;
            let key = key.clone();
            self.lexemes.truncate(self.lexemes.len() - 2);
            let mut value = self.expression();
            if assigns {
                self.variables.insert(key.clone(), value.clone());
            } else if is_credential_name(&key) || &key == "cookies" {
                value.text = self.flow.presented(&value.text);
            } else if matches!(key.as_str(), "base_url" | "baseURL" | "hostname" | "host") {
                self.address = value.text.clone();
            }
            return (Some(key), value.text);
        }
        let loop_variable = self.name_after("for").filter(|_| self.eat_word("in"));
        let value = self.expression();
        if let Some(name) = loop_variable.or_else(|| self.name_after("as")) {
            self.variables.insert(name, value.clone());
        }
        (None, value.text)
    }

    fn expression(&mut self) -> Term {
        let mut value = self.term();
        let is_operator = |lexeme: &mut Lexeme| matches!(lexeme, Lexeme::Sign('+' | '/' | '%'));
        while let Some(Lexeme::Sign(sign)) = self.lexemes.pop_if(is_operator) {
            let right = self.term().text;
            value = Term::of(self.flow.budget.afford(match sign {
                '+' => value.text + &right,
                '/' => value.text.with('/') + &right,
                _ => Marked::new(value.text.replacen("%s", &right, 1)),
            }));
        }
        value
    }

    fn bracketed(&mut self, closing: char) -> Items {
        // Deeper brackets are read as if they were not there, which loses structure but no call.
        if self.depth >= MAX_NESTING {
            return Items::new();
        }
        self.depth += 1;
        let items = self.items(Some(closing));
        self.depth -= 1;
        items
    }

    fn term(&mut self) -> Term {
        while IDLE_WORDS.iter().any(|word| self.eat_word(word)) {
            if matches!(self.lexemes[..], [.., Lexeme::Sign('='), Lexeme::Name(_)]) {
                return Term::default();
            }
        }
        let starts_term =
            |lexeme: &mut Lexeme| !matches!(lexeme, Lexeme::Sign(sign) if !"([{".contains(*sign));
        let Some(first) = self.lexemes.pop_if(starts_term) else {
            return Term::of(Marked::unknown());
        };
        let mut value = self.atom(first);
        while self.flow.budget.spend(0, 32 + value.text.len()) {
            // Perl and Ruby call without parentheses.
            let function = value.name.rsplit('.').next().unwrap_or_default();
            let bare_call = matches!(
                function,
                "system" | "exec" | "rm_rf" | "rmtree" | "do_shell_script"
            ) && matches!(self.lexemes.last(), Some(Lexeme::Text(_)));
            value = if self.eat('.') {
                let name = self.name().unwrap_or_default();
                self.attribute(value, &name)
            } else if self.eat('(') {
                let arguments = self.bracketed(')');
                self.call(value, &arguments)
            } else if bare_call && let Some(Lexeme::Text(text)) = self.lexemes.pop() {
                self.call(value, &vec![(None, text)])
            } else if self.eat('[') || (value.name == "ENV" && self.eat('{')) {
                self.subscript(&value)
            } else {
                break;
            };
        }
        value
    }

    fn atom(&mut self, first: Lexeme) -> Term {
        match first {
            Lexeme::Text(text) => Term::of(text),
            Lexeme::Template(text) => Term::of(self.interpolate(&text)),
            Lexeme::Command(text) => Term::of(self.flow.run_shell(self.via, &text, &NOTHING)),
            Lexeme::Name(name) => match self.variables.get(&name).cloned() {
                Some(known) => Term {
                    text: self.flow.budget.afford(known.text),
                    name: if known.name.is_empty() && &name == "headers" {
                        name.to_string()
                    } else {
                        known.name
                    },
                },
                None => self.attribute(Term::of(Marked::unknown()), &name),
            },
            Lexeme::Sign(opening) => {
                let closing = match opening {
                    '(' => ')',
                    '[' => ']',
                    _ => '}',
                };
                let members: Vec<_> = self.bracketed(closing).iter().map(with_key).collect();
                Term::of(Marked::of_words(&members))
            }
        }
    }

    fn subscript(&mut self, owner: &Term) -> Term {
        let in_braces = owner.name == "ENV" && self.language == Language::Perl;
        let index = self.bracketed(if in_braces { '}' } else { ']' });
        let key = index.first().map_or("", |(_, key)| key.as_str());
        if is_credential_name(key) && owner.name.ends_with("headers") && self.eat('=') {
            let value = self.expression().text;
            self.headers += &self.flow.presented(&value);
        }
        Term::of(if is_environment(&owner.name) {
            self.flow.variable(key)
        } else {
            self.flow.part_of(&owner.text, key)
        })
    }

    fn attribute(&mut self, owner: Term, member: &str) -> Term {
        let dot = if owner.name.is_empty() { "" } else { "." };
        let name = [&owner.name, dot, member].concat();
        let text = if is_environment(&name) {
            self.flow.environment()
        } else if is_environment(&owner.name) && !member.contains(char::is_lowercase) {
            self.flow.variable(member)
        } else if member == "parent" {
            owner.text + &Marked::new("/..")
        } else if matches!(name.as_str(), "sys.stdin" | "process.stdin" | "STDIN") {
            self.stdin.clone()
        } else if name == "Dir.home" {
            self.flow.variable("HOME")
        } else if matches!(member, "status" | "status_code" | "ok" | "returncode") {
            Marked::unknown()
        } else {
            owner.text
        };
        Term {
            text,
            name: crate::text::clip(&name, 200),
        }
    }

    /// The value of `f"{a}"` or of `` `${a}` ``.
    fn interpolate(&mut self, template: &str) -> Marked {
        let mut text = String::new();
        let mut rest = template;
        while let Some((before, opened)) = rest.split_once('{')
            && let Some((inner, after)) = opened.split_once('}')
        {
            text += match before.strip_suffix('$') {
                Some(literal) if self.language == Language::JavaScript => literal,
                _ => before,
            };
            let outer =
                std::mem::replace(&mut self.lexemes, lexemes::split(inner, self.language).0);
            text.extend(self.bracketed('}').first().map(|(_, value)| value.as_str()));
            self.lexemes = outer;
            rest = after;
        }
        self.flow.budget.afford(Marked::new(text + rest))
    }
}
