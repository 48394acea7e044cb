//! Programs that turn input into output: filters, encoders and archivers.

use super::knowledge::Origin;
use super::state::{Flow, Launch};
use crate::catalogue::{Opt, Transform};
use crate::gate::marks::{self, Marked};

impl Flow<'_> {
    pub(super) fn transform(&mut self, kind: Transform, call: &Launch) -> Marked {
        let output = match kind {
            Transform::Concatenate => self.input_of(call, &call.args.operands),
            Transform::Encode => self.encoded(call),
            Transform::Select { script } => self.selected(call, script),
            Transform::Compress { suffix } => return self.compressed(call, suffix),
            Transform::Digest => Marked::unknown(),
            Transform::Tee => {
                for name in &call.args.operands {
                    self.write(name, call.stdin.clone(), call.args.has(Opt::Append));
                }
                call.stdin.clone()
            }
            Transform::Dd => return self.dd(call),
            Transform::Tar | Transform::Zip => return self.archive(call, kind == Transform::Zip),
            Transform::Unzip => {
                let members = call.args.operands.get(1..).unwrap_or_default();
                self.unpack(call.args.value(Opt::Chdir).unwrap_or("."), members);
                return Marked::unknown();
            }
        };
        self.deliver(call.args.value(Opt::Output), output)
    }

    /// Writes output to the file named for it, or else prints it.
    pub(super) fn deliver(&mut self, file: Option<&str>, output: Marked) -> Marked {
        match file {
            None | Some("-" | "/dev/stdout" | "/dev/fd/1") => output,
            Some(file) => {
                self.write(file, output, false);
                Marked::default()
            }
        }
    }

    /// The contents of the named files, or standard input if there are none.
    pub(super) fn input_of(&mut self, call: &Launch, files: &[&str]) -> Marked {
        let mut files = files.to_vec();
        files.extend(call.args.values(Opt::Input));
        if files.is_empty() {
            return call.stdin.clone();
        }
        files
            .iter()
            .map(|file| self.read(file, call.stdin, call.args.has(Opt::Recursive)))
            .collect()
    }

    fn encoded(&mut self, call: &Launch) -> Marked {
        let input = self.input_of(call, &call.args.operands);
        if call.args.has(Opt::DecodeBase64)
            && let Some(decoded) = decode_base64(&input)
        {
            return decoded;
        }
        // Operands may be words and not files, as for `tr`, so standard input counts as well.
        // `Recoded` keeps `jq … file | tr … > file` from counting as a plain `jq` edit.
        self.derived(&(input + call.stdin)) + &self.text_from(Origin::Recoded)
    }

    fn compressed(&mut self, call: &Launch, suffix: &str) -> Marked {
        if call.args.operands.is_empty()
            || call.args.has(Opt::ToStdout)
            || call.args.has(Opt::Output)
        {
            let input = self.input_of(call, &call.args.operands);
            let output = self.derived(&input);
            return self.deliver(call.args.value(Opt::Output), output);
        }
        for file in &call.args.operands {
            let content = self.read(file, call.stdin, false);
            let content = self.derived(&content);
            match file.strip_suffix(suffix) {
                Some(unpacked) => self.write(unpacked, content, false),
                None => self.write(&format!("{file}{suffix}"), content, false),
            }
            if !call.args.has(Opt::KeepSource) && call.name != "gpg" {
                self.delete(file, false);
            }
        }
        Marked::default()
    }

    fn dd(&mut self, call: &Launch) -> Marked {
        let operands = || call.args.operands.iter().rev();
        let operand = |key: &str| operands().find_map(|operand| operand.strip_prefix(key));
        let content = self.read(operand("if=").unwrap_or("-"), call.stdin, false);
        self.deliver(operand("of="), content)
    }

    fn archive(&mut self, call: &Launch, named_first: bool) -> Marked {
        let (archive, members) = match call.args.operands.split_first() {
            Some((archive, members)) if named_first => (Some(*archive), members),
            _ => (call.args.value(Opt::Output), &call.args.operands[..]),
        };
        if call.args.has(Opt::Extract) || call.args.has(Opt::List) {
            let content = self.read(archive.unwrap_or("-"), call.stdin, false);
            if call.args.has(Opt::ToStdout) {
                return marks::derived_from(&content);
            }
            if call.args.has(Opt::Extract) {
                self.unpack(call.args.value(Opt::Chdir).unwrap_or("."), members);
            }
            return Marked::unknown();
        }
        let listed = match call.args.value(Opt::Input) {
            Some(list) => self.read(list, call.stdin, false),
            None => Marked::default(),
        };
        let content = self.in_subshell(|flow| {
            if let Some(directory) = call.args.value(Opt::Chdir) {
                flow.change_directory(directory);
            }
            let listed = listed.split(['\n', '\0']).filter(|line| !line.is_empty());
            let members = members.iter().copied().chain(listed);
            let mut content = Marked::default();
            for member in members.filter(|member| !call.excludes(member)) {
                let read = flow.read(member, call.stdin, true);
                let read = flow.with_holdings(read, Some(call));
                content += &flow.derived(&read);
                if call.args.has(Opt::RemoveSource) {
                    flow.delete(member, true);
                }
            }
            content
        });
        self.deliver(archive, marks::derived_from(&content))
    }
}

/// Decoded text, so that a command is judged the same with and without that wrapping.
fn decode_base64(text: &str) -> Option<Marked> {
    use base64::Engine;
    let compact: String = text.split_whitespace().collect();
    let bytes = base64::engine::general_purpose::STANDARD_NO_PAD
        .decode(compact.trim_end_matches('='))
        .ok()?;
    let decoded = String::from_utf8(bytes).ok()?;
    (!decoded.is_empty()).then(|| Marked::from_raw(&decoded))
}
