//! Redirections and process substitutions.

use std::rc::Rc;

use super::state::Flow;
use crate::gate::marks::{Marked, NOTHING};
use crate::shell::ast::{List, Redirect, RedirectKind};

#[derive(Default)]
pub struct Streams {
    pub input: Option<Marked>,
    /// Descriptors, and the files that they are open on.
    open: Vec<(u32, Marked)>,
    /// Where standard output goes, if not where it went before, and whether it is appended.
    output: Option<(Marked, bool)>,
}

impl Flow<'_> {
    pub(super) fn open_streams(&mut self, redirects: &[Redirect], stdin: &Marked) -> Streams {
        let mut streams = Streams::default();
        for Redirect { descriptor, kind } in redirects {
            match kind {
                RedirectKind::HereDocument(body) => {
                    streams.input = body.get().map(|body| self.string_of(body, stdin))
                }
                RedirectKind::HereString(word) => {
                    streams.input = Some(self.string_of(word, stdin).with('\n'))
                }
                RedirectKind::Read(word) => {
                    let name = self.string_of(word, stdin);
                    self.attach(&mut streams, descriptor.unwrap_or(0), name, true, stdin);
                }
                RedirectKind::Write(word) | RedirectKind::Append(word) => {
                    let append = matches!(kind, RedirectKind::Append(_));
                    for name in self.fields_of(std::slice::from_ref(word), stdin) {
                        if descriptor.is_some_and(|descriptor| descriptor != 1) {
                            self.write(&name, Marked::unknown(), append);
                        }
                        self.attach(&mut streams, descriptor.unwrap_or(1), name, append, stdin);
                    }
                }
                RedirectKind::Duplicate { target, output } => {
                    let target = self.string_of(target, stdin);
                    let target = target.as_str();
                    let mut open = streams.open.iter();
                    let here = open.rfind(|(descriptor, _)| descriptor.to_string() == target);
                    let kept = self.shell.variables.get(&format!("&{target}"));
                    let name = match (here, kept) {
                        (Some((_, name)), _) => name.clone(),
                        (None, Some(name)) => name.clone(),
                        _ if target == "2" => Marked::new("/dev/stderr"),
                        _ if target == "-" || target.parse::<u32>().is_ok() => {
                            Marked::new("/dev/null")
                        }
                        _ => Marked::new(target),
                    };
                    let descriptor = descriptor.unwrap_or(u32::from(*output));
                    self.attach(&mut streams, descriptor, name, false, stdin);
                }
            }
        }
        streams
    }

    fn attach(
        &mut self,
        streams: &mut Streams,
        descriptor: u32,
        name: Marked,
        append: bool,
        stdin: &Marked,
    ) {
        if descriptor == 0 {
            streams.input = Some(self.read(&name, stdin, false));
        } else if descriptor == 1
            && let Some((earlier, append)) = streams.output.replace((name.clone(), append))
        {
            self.write(&earlier, Marked::default(), append);
        }
        streams.open.push((descriptor, name));
    }

    /// `exec 3<>file` leaves the descriptor open for later commands.
    pub(super) fn keep_streams(&mut self, streams: &Streams) {
        for (descriptor, name) in &streams.open {
            self.shell
                .variables
                .set(&format!("&{descriptor}"), name.clone());
        }
    }

    /// Sends a command's output where it is redirected, and returns what is left for the pipe.
    pub(super) fn close_streams(&mut self, streams: Streams, output: Marked) -> Marked {
        match streams.output {
            Some((name, _)) if matches!(name.as_str(), "/dev/stdout" | "/dev/fd/1") => output,
            Some((name, append)) => {
                self.write(&name, output, append);
                Marked::default()
            }
            None => output,
        }
    }

    /// Runs the command of `<( )` or `>( )`, and returns the file name that stands for it.
    pub(super) fn process_substitution(
        &mut self,
        body: &Rc<List>,
        output: bool,
        stdin: &Marked,
    ) -> Marked {
        let printed = self.substitute(body, if output { &NOTHING } else { stdin });
        let name = Marked::new(format!("/dev/fd/pipe{}", self.known.files.len()));
        self.known.files.insert(name.clone(), printed);
        if output {
            self.shell.pipes.insert(name.clone(), body.clone());
        }
        name
    }

    pub(super) fn substitute(&mut self, body: &List, stdin: &Marked) -> Marked {
        self.deeper(|flow| flow.in_subshell(|flow| flow.list(body, stdin)))
    }
}
