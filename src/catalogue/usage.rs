//! One way to use a program: what it then does, and what its options mean.

pub struct Usage {
    /// A pattern; empty for the program as a whole.
    pub(super) subcommand: &'static str,
    pub purpose: Purpose,
    /// Each list is words with a space between. Any other option is a flag of no consequence.
    pub(super) options: &'static [(&'static str, Opt)],
}

impl Usage {
    /// What an option, or a bare word, means to this program.
    pub fn meaning(&self, option: &str) -> Option<Opt> {
        match self.options.iter().find(|(names, _)| listed(names, option)) {
            Some((_, meaning)) => Some(*meaning),
            None => matches!(option, "--help" | "--version").then_some(Opt::Inert),
        }
    }
}

fn listed(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|byte| *byte == b' ')
        .any(|entry| entry == word.as_bytes())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Runs its operands, after the first `skip`, as a command.
    Wrapper {
        skip: usize,
    },
    /// Runs its operands as a command of the current shell.
    BuiltinWrapper,
    /// Hands its operands, or its input, to a shell as text.
    ShellText,
    /// Hands an option's value, or its input, to a shell as text.
    ShellByOption,
    Shell,
    Interpreter,
    Xargs,
    Crontab,
    Find,
    Git,
    /// Clones its first operand, into its second if there is one.
    CloneRepository,
    /// Runs a command in a container.
    Container,
    /// Serves the directories that its operands name, or the working one.
    Serve,
    /// Opens a port to the world, or serves a directory that it names.
    Tunnel,
    /// Hands its operands to `cmd.exe`.
    WindowsShell,
    /// `ps`, which can show each process's environment.
    Processes,
    PrintsSecret,
    /// Prints all that is in a database.
    Dump,
    Network(Network),
    Transform(Transform),
    File(FileOperation),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Network {
    /// `saves` if it writes a file unless told to print.
    Http {
        saves: bool,
    },
    Httpie,
    /// Sends its input and prints the reply.
    Socket,
    Socat,
    Ssh,
    /// Copies its operands to the last one; those with a colon are remote.
    Transfer,
    /// Uploads its input and the files that its operands name.
    Publish,
    /// Sends its input and its operands.
    Message,
    /// Sends its operands.
    Lookup,
    /// Hands its input, as a password, to the registry that its operand names.
    Login,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transform {
    /// Prints every line of its input.
    Concatenate,
    Encode,
    /// Prints part of its input. With `script`, the first operand says which part.
    Select {
        script: bool,
    },
    /// Replaces a file by one with this suffix added or removed.
    Compress {
        suffix: &'static str,
    },
    /// Prints something from which the input cannot be recovered.
    Digest,
    Tee,
    Dd,
    Tar,
    Zip,
    Unzip,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileOperation {
    Remove,
    Trash,
    Shred,
    Copy,
    Move,
    Overwrite,
    /// Changes the file that its last operand names, if given a `Destructive` option.
    Edit,
    Chmod,
    Chown,
    /// Destroys the volume that its last operand names.
    DestroyVolume,
    /// Writes to a device. With `only_when_told`, that takes a `Destructive` option or word.
    Format {
        only_when_told: bool,
    },
}

/// What an option means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opt {
    /// A value of no consequence, listed so that it is not taken for an operand.
    Value,
    /// Text that goes into the output, or is sent.
    Data,
    /// The same, or `@file`.
    DataOrFile,
    /// A name, then text that goes into the output.
    NamedData,
    /// A name, then a file that is read.
    NamedInput,
    Upload,
    Header,
    Credential,
    Url,
    Input,
    Output,
    OutputDirectory,
    Chdir,
    Exclude,
    /// A program, or a filter's script.
    Code,
    /// A file that holds a filter's script.
    ScriptFile,
    Module,
    /// The address that an interpreter's own web server listens on.
    Listen,
    Placeholder,

    /// The program does nothing: help, a listing, a dry run.
    Inert,
    /// A long flag with a single dash, listed so that it is not read letter by letter.
    Flag,
    /// The first operand is the program's text.
    CodeOperand,
    /// The program's text comes from its input.
    FromStdin,
    WholeLines,
    /// A placeholder, if one is attached.
    MaybePlaceholder,
    Recursive,
    InPlace,
    Append,
    NoContent,
    DecodeBase64,
    ToStdout,
    Extract,
    /// Reads an archive, and writes nothing.
    List,
    RemoteName,
    KeepSource,
    RemoveSource,
    /// Deletes from the target whatever the source lacks.
    Mirror,
    Destructive,
}

impl Opt {
    pub fn takes_value(self) -> bool {
        use Opt::*;
        match self {
            Value | Data | DataOrFile | NamedData | NamedInput | Upload | Header | Credential
            | Url | Input | Output | OutputDirectory | Chdir | Exclude | Code | ScriptFile
            | Module | Listen | Placeholder => true,
            Inert | Flag | CodeOperand | FromStdin | WholeLines | MaybePlaceholder | Recursive
            | InPlace | Append | NoContent | DecodeBase64 | ToStdout | Extract | List
            | RemoteName | KeepSource | RemoveSource | Mirror | Destructive => false,
        }
    }
}
