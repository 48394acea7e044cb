//! Statements and expressions, read without a grammar.

use super::lexemes::{self, Language, Lexeme};
use super::reader::{CodeReader, Items, Term, is_environment};
use crate::gate::flow::is_credential_name;
use crate::gate::marks::{BREAK, UNKNOWN};
use crate::shell::MAX_NESTING;

impl CodeReader<'_, '_> {
    /// Reads statements, arguments or the members of a literal, up to the closing bracket.
    pub(super) fn items(&mut self, closing: Option<char>) -> Items {
        let mut items = Items::new();
        while !self.lexemes.is_empty()
            && !closing.is_some_and(|closing| self.eat(closing))
            && self.flow.budget.spend(0, 32)
        {
            let before = self.lexemes.len();
            let item = self.item(closing == Some(')'));
            if self.lexemes.len() == before {
                self.lexemes.pop();
            } else if closing.is_some() {
                items.push(item);
            }
        }
        items
    }

    fn item(&mut self, in_call: bool) -> (Option<String>, String) {
        let key = match &self.lexemes[..] {
            [.., Lexeme::Sign(sign @ ('=' | ':')), Lexeme::Name(key) | Lexeme::Text(key)] => {
                Some((key.clone(), *sign == '='))
            }
            _ => None,
        };
        if let Some((key, assigns)) = key {
            self.lexemes.truncate(self.lexemes.len() - 2);
            let mut value = self.expression();
            if assigns && !in_call {
                self.variables.insert(key.clone(), value.clone());
            } else if key == "headers" || is_credential_name(&key) {
                value.text = self.flow.beyond_credential(&value.text);
            }
            return (Some(key), value.text);
        }
        let loop_variable = self.eat_word("for").then(|| self.name()).flatten().filter(|_| self.eat_word("in"));
        let value = self.expression();
        if let Some(name) = loop_variable.or_else(|| self.eat_word("as").then(|| self.name()).flatten()) {
            self.variables.insert(name, value.clone());
        }
        (None, value.text)
    }

    fn expression(&mut self) -> Term {
        let mut value = self.term();
        while let Some(Lexeme::Sign(sign)) =
            self.lexemes.pop_if(|lexeme| matches!(lexeme, Lexeme::Sign('+' | '/' | '%')))
        {
            let right = self.term().text;
            value = Term::of(self.flow.budget.afford(match sign {
                '+' => value.text + &right,
                '/' => format!("{}/{right}", value.text),
                _ => value.text.replacen("%s", &right, 1),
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
        while ["await", "new", "with", "return", "const", "let", "var", "my", "import"]
            .iter()
            .any(|word| self.eat_word(word))
        {
            if matches!(self.lexemes[..], [.., Lexeme::Sign('='), Lexeme::Name(_)]) {
                return Term::default();
            }
        }
        let mut value =
            match self.lexemes.pop_if(|lexeme| !matches!(lexeme, Lexeme::Sign(sign) if !"([{".contains(*sign))) {
                None => return Term::of(UNKNOWN.into()),
                Some(Lexeme::Text(text)) => Term::of(text),
                Some(Lexeme::Template(text)) => Term::of(self.interpolate(&text)),
                Some(Lexeme::Command(text)) => Term::of(self.flow.run_shell(self.via, &text, "")),
                Some(Lexeme::Name(name)) => match self.variables.get(&name).cloned() {
                    Some(known) => Term { text: self.flow.budget.afford(known.text), name: known.name },
                    None => self.attribute(Term::of(UNKNOWN.into()), &name),
                },
                Some(Lexeme::Sign(opening)) => {
                    let items = self.bracketed(if opening == '(' {
                        ')'
                    } else if opening == '[' {
                        ']'
                    } else {
                        '}'
                    });
                    let members: Vec<_> = items
                        .into_iter()
                        .map(|(key, text)| key.map_or_else(|| text.clone(), |key| format!("{key}={text}")))
                        .collect();
                    Term::of(members.join(&BREAK.to_string()))
                }
            };
        while self.flow.budget.spend(0, 32 + value.text.len()) {
            // Perl and Ruby call without parentheses.
            let bare_call =
                matches!(value.name.rsplit('.').next().unwrap_or_default(), "system" | "exec" | "rm_rf" | "rmtree")
                    && matches!(self.lexemes.last(), Some(Lexeme::Text(_)));
            value = if self.eat('.') {
                let name = self.name().unwrap_or_default();
                self.attribute(value, &name)
            } else if self.eat('(') {
                let arguments = self.bracketed(')');
                self.call(value, &arguments)
            } else if bare_call && let Some(Lexeme::Text(text)) = self.lexemes.pop() {
                self.call(value, &vec![(None, text)])
            } else if self.eat('[') || (value.name == "ENV" && self.eat('{')) {
                let index =
                    self.bracketed(if value.name == "ENV" && self.language == Language::Perl { '}' } else { ']' });
                match index.first().filter(|_| is_environment(&value.name)) {
                    Some((_, name)) => Term::of(self.flow.variable(name)),
                    None => Term::of(self.flow.part_of(&value.text)),
                }
            } else {
                break;
            };
        }
        value
    }

    fn attribute(&mut self, owner: Term, member: &str) -> Term {
        let name = format!("{}{}{member}", owner.name, if owner.name.is_empty() { "" } else { "." });
        let text = if is_environment(&name) {
            self.flow.environment()
        } else if is_environment(&owner.name) && !member.contains(char::is_lowercase) {
            self.flow.variable(member)
        } else if member == "parent" {
            owner.text + "/.."
        } else if matches!(name.as_str(), "sys.stdin" | "process.stdin" | "STDIN") {
            self.stdin.to_owned()
        } else if name == "Dir.home" {
            self.flow.variable("HOME")
        } else if matches!(member, "status" | "status_code" | "ok" | "returncode") {
            UNKNOWN.into()
        } else {
            owner.text
        };
        Term { text, name: crate::text::clip(&name, 200) }
    }

    /// The value of `f"{a}"` or of `` `${a}` ``.
    fn interpolate(&mut self, template: &str) -> String {
        let (mut text, mut rest) = (String::new(), template);
        while let Some((before, (inner, after))) =
            rest.split_once('{').and_then(|(before, after)| Some((before, after.split_once('}')?)))
        {
            text += before.strip_suffix('$').filter(|_| self.language == Language::JavaScript).unwrap_or(before);
            let mut lexemes: Vec<_> = lexemes::split(inner, self.language).into_iter().rev().collect();
            std::mem::swap(&mut self.lexemes, &mut lexemes);
            text.extend(self.bracketed('}').into_iter().next().map(|(_, value)| value));
            self.lexemes = lexemes;
            rest = after;
        }
        self.flow.budget.afford(text + rest)
    }
}
