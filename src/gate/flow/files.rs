//! Reading, writing, copying and removing files.

use super::knowledge::Origin;
use super::state::{Flow, Launch};
use crate::catalogue::{FileOperation, Opt};
use crate::gate::effect::{Effect, FileChange};
use crate::gate::marks::{self, Marked};
use crate::gate::paths::{self, Place};
use crate::gate::{secrets, startup};

fn socket_host(name: &str) -> Option<&str> {
    name.strip_prefix("/dev/tcp/")
        .or(name.strip_prefix("/dev/udp/"))?
        .split('/')
        .next()
}

/// On macOS, `disk2` is short for `/dev/disk2`.
fn device_path(name: &str) -> String {
    match name.strip_prefix("disk") {
        Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) => format!("/dev/{name}"),
        _ => name.to_owned(),
    }
}

impl Flow<'_> {
    /// The contents of a file. `recursive` if a directory is read with all that is in it.
    pub fn read(&mut self, name: &str, stdin: &Marked, recursive: bool) -> Marked {
        if let Some(host) = socket_host(name) {
            return self.download("/dev/tcp", host);
        }
        match name {
            "-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0" => stdin.clone(),
            "/dev/null" => Marked::default(),
            _ => self.read_place(&self.place(name), recursive),
        }
    }

    pub(super) fn read_place(&mut self, place: &Place, recursive: bool) -> Marked {
        let written = self
            .written_at(place)
            .map(|content| self.budget.afford(content));
        if self.secret_paths.holds(place, recursive) {
            let name = self.shown_path(place);
            self.record(Effect::ReadSecret { name: name.clone() });
            return self.secret(&name, secrets::form_of(&place.path)).with('\n')
                + &written.unwrap_or_default();
        }
        if let Some(written) = written {
            return written;
        }
        let within = self.written_within(&place.path, recursive);
        let before = self.text_from(Origin::File {
            place: place.clone(),
            recursive,
        });
        if within.chars().eq([marks::UNKNOWN]) {
            before
        } else {
            before + &within
        }
    }

    /// A file may have been written by its name in the remembered directory and be read by its
    /// whole path, or the other way round.
    fn written_at(&self, place: &Place) -> Option<Marked> {
        let files = &self.known.files;
        if let Some(content) = files.get(&place.path) {
            return Some(content.clone());
        }
        if files.is_empty() || !(place.guessed || self.known.writes_by_guess) {
            return None;
        }
        let other = if place.guessed {
            self.located(place)
        } else {
            let start = Place::guess(&self.known.start);
            start.join(&paths::relative(&place.path, &self.located(&start).path))
        };
        files.get(&other.path).cloned()
    }

    pub(super) fn shown_path(&self, place: &Place) -> Marked {
        match paths::below(&place.path, &self.surroundings.home) {
            _ if place.guessed => Marked::new(place.name()),
            Some(inside) => Marked::new(format!("~/{inside}")),
            None => place.path.clone(),
        }
    }

    /// What the call has written into the files that a wildcard or a directory covers.
    fn written_within(&mut self, path: &str, recursive: bool) -> Marked {
        let wildcard = path.find(marks::is_wildcard);
        if wildcard.is_none() && !recursive {
            return Marked::unknown();
        }
        let prefix = wildcard.map_or_else(|| format!("{path}/"), |at| path[..at].to_owned());
        let files = self.known.files.range(Marked::new(&prefix)..);
        let mut contents = Marked::default();
        let mut cost = 0;
        for (name, content) in files.take_while(|(name, _)| name.starts_with(&prefix)) {
            cost += 32 + content.len();
            if wildcard.is_none() || marks::matches(path, name) {
                contents += content;
            }
        }
        self.budget.spend(0, cost);
        self.derived(&contents)
    }

    pub fn write(&mut self, name: &str, content: Marked, append: bool) {
        if let Some(host) = socket_host(name) {
            self.download("/dev/tcp", host);
            return self.send("/dev/tcp", host, &content);
        }
        if let Some(body) = self.shell.pipes.get(name).cloned() {
            self.substitute(&body, &content);
            return;
        }
        if matches!(name, "/dev/stdout" | "/dev/stderr" | "/dev/tty") {
            return self.print(&content);
        }
        if matches!(name, "/dev/null" | "-") || !self.budget.spend(0, content.len()) {
            return;
        }
        let place = self.place(name);
        let filter = self.filter_that_made(&content, &place);
        if !append && let Some(source) = self.file_in(&content) {
            self.known.copies.push((source, place.clone()));
        }
        if startup::is_obeyed_later(&place) {
            self.check_program_text(place.name(), &content);
        }
        if append && !self.known.files.contains_key(&place.path) {
            let before = self.text_from(Origin::File {
                place: place.clone(),
                recursive: false,
            });
            self.known
                .files
                .insert(place.path.clone(), before.with('\n'));
        }
        let file = self.known.files.entry(place.path.clone()).or_default();
        if !append && self.shell.is_in_arm && marks::has_unknown(file) {
            // The other side of the branch leaves it as it was.
            *file = marks::derived_from(file).with('\n');
        } else if !append {
            *file = Marked::default();
        }
        *file += &content;
        self.known.writes_by_guess |= place.guessed;
        let change = if append {
            FileChange::Append(content)
        } else {
            filter.unwrap_or(FileChange::Replace(content))
        };
        self.record_change(place, change);
    }

    /// The value that `open(name, "w")` returns.
    pub fn handle(&mut self, name: &str) -> Marked {
        self.text_from(Origin::Handle(Marked::new(name)))
    }

    /// The file that a value is the handle of.
    pub fn opened_file(&self, value: &str) -> Option<Marked> {
        let mut origins = self.known.origins.in_text(value);
        origins.find_map(|origin| match origin {
            Origin::Handle(name) => Some(name.clone()),
            _ => None,
        })
    }

    /// Writes what the gate cannot know.
    pub fn overwrite(&mut self, name: &str) {
        self.write(name, Marked::unknown(), false);
    }

    /// An archive's or a commit's files go into `directory`: these `members`, or any.
    pub fn unpack(&mut self, directory: &str, members: &[&str]) {
        self.unpack_by(directory, members, false);
    }

    pub(super) fn unpack_by(&mut self, directory: &str, members: &[&str], by_git: bool) {
        for member in members.iter().chain(members.is_empty().then_some(&".")) {
            let place = self.place(directory).join(member);
            self.record(Effect::Unpack { place, by_git });
        }
    }

    pub fn displace(&mut self, name: &str) {
        self.record_change(self.place(name), FileChange::Displace);
    }

    /// For the source of a copy, once that is made.
    pub fn move_away(&mut self, name: &str) {
        self.known.moves.insert(self.place(name));
        self.displace(name);
    }

    pub fn change_mode(&mut self, name: &str, mode: &str, recursive: bool) {
        let mode = Marked::new(mode);
        self.record_change(self.place(name), FileChange::Mode { mode, recursive });
    }

    /// Puts content at `target`, which may be a file or the directory that the source goes into.
    pub fn copy_to(&mut self, source: &str, content: Marked, target: &str) {
        let name = paths::file_name(source);
        let is_directory = target.ends_with('/') || matches!(paths::file_name(target), "." | "..");
        let put = |flow: &mut Self, target: &str| {
            let copy = (flow.place(source), flow.place(target));
            flow.write(target, content.clone(), false);
            // `write` cannot tell the source of a secret file's contents.
            if flow.known.copies.last() != Some(&copy) {
                flow.known.copies.push(copy);
            }
        };
        if !is_directory {
            put(self, target);
        }
        if !target.starts_with("/dev/") {
            if name == "." || name == marks::UNKNOWN.to_string() {
                self.unpack(target, &[]);
            }
            let name = if name == "." {
                &marks::STAR.to_string()
            } else {
                name
            };
            put(self, &format!("{target}/{name}"));
        }
    }

    pub(super) fn file_operation(&mut self, operation: FileOperation, call: &Launch) {
        let operands = &call.args.operands;
        let recursive = call.args.has(Opt::Recursive);
        match operation {
            FileOperation::Remove => operands
                .iter()
                .for_each(|name| self.delete(name, recursive)),
            FileOperation::Trash => operands.iter().for_each(|name| self.delete(name, true)),
            FileOperation::Copy => self.copy(call, false),
            FileOperation::Move => self.copy(call, true),
            FileOperation::Overwrite => operands.iter().for_each(|name| self.overwrite(name)),
            FileOperation::Edit => {
                if let Some(file) = operands.last().filter(|_| call.args.has(Opt::Destructive)) {
                    self.filter_in_place(file, call.name, &Marked::new(operands.join(" ")));
                }
            }
            FileOperation::Shred => {
                for name in operands {
                    self.overwrite(name);
                    self.delete(name, false);
                }
            }
            FileOperation::Chmod => {
                // A mode such as `-x` looks like an option.
                let options = call.args.options.iter().map(|(written, _)| written);
                let modes = options.filter(|option| option[1..].chars().all(|c| "rwx".contains(c)));
                let mut words = modes.chain(operands);
                let mode = words.next().copied().unwrap_or_default();
                words.for_each(|name| self.change_mode(name, mode, recursive));
            }
            FileOperation::Chown => {
                // `chown -R` is most often a repair. `chown` of one file counts as `chmod 0`.
                let mode = if recursive { "" } else { "0" };
                for name in operands.iter().skip(1) {
                    self.change_mode(name, mode, recursive);
                }
            }
            FileOperation::DestroyVolume => {
                // A snapshot is no volume.
                if let Some(name) = operands.last().filter(|name| !name.contains('@')) {
                    let name = Marked::new(device_path(name));
                    self.record(Effect::EraseVolume { name });
                }
            }
            FileOperation::Format { only_when_told } => {
                let destructive = |word: &&str| call.usage.meaning(word) == Some(Opt::Destructive);
                if !only_when_told
                    || call.args.has(Opt::Destructive)
                    || operands.iter().any(destructive)
                {
                    for device in operands.iter().filter(|word| !word.contains('=')) {
                        if call.name == "diskutil" && device.starts_with("/Volumes/") {
                            let name = Marked::new(*device);
                            self.record(Effect::EraseVolume { name });
                        }
                        self.overwrite(&device_path(device));
                    }
                }
            }
        }
    }

    fn copy(&mut self, call: &Launch, moves: bool) {
        let operands = &call.args.operands[..];
        let (sources, target) = match (call.args.value(Opt::OutputDirectory), operands) {
            (Some(directory), _) => (operands, format!("{directory}/")),
            (None, [_, target]) => (&operands[..1], target.to_string()),
            (None, [sources @ .., directory]) => (sources, format!("{directory}/")),
            (None, []) => return,
        };
        if call.name == "ln"
            && call.args.has_option(&["-s", "--symbolic"])
            && let [source, link] = operands
        {
            let link = self.place(link);
            let leads_to = link.join("..").join(source);
            let content = self.read_place(&leads_to, false);
            self.copy_to(source, content, &target);
            return self.known.links.push((link.path, leads_to));
        }
        for source in sources {
            let content = self.read(source, call.stdin, moves || call.args.has(Opt::Recursive));
            self.copy_to(source, content, &target);
            if moves && target == "/dev/null" {
                self.delete(source, true);
            } else if moves {
                self.move_away(source);
            }
        }
    }
}
