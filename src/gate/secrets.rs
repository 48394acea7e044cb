//! Which files hold secrets.

use super::effect::Form;
use super::layout::Layout;
use super::paths::{self, Pattern, Place, names};
use super::project_paths::ProjectPatterns;
use super::surroundings::Surroundings;
use crate::gate::marks::{self, Marked};
use crate::store::UNDO_DIRECTORY;

/// Secret by name, wherever they are.
#[rustfmt::skip]
const FILES: &[&str] = &[
    ".env", ".envrc", ".netrc", "_netrc", ".git-credentials", ".npmrc", ".pypirc", ".pgpass",
    ".my.cnf", ".vault-token", ".s3cfg", ".boto", ".dockercfg", ".htpasswd", "credentials.json",
    "credentials.toml", "credentials.tfrc.json", "kubeconfig",
    "application_default_credentials.json", "secrets.json", "secrets.yaml", "secrets.yml",
    "secrets.toml", ".secrets", ".dev.vars", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519",
    "id_ecdsa_sk", "id_ed25519_sk", "terraform.tfstate",
];
#[rustfmt::skip]
const KEY_ENDINGS: &[&str] = &[
    "pem", "key", "p12", "pfx", "ppk", "jks", "keystore", "kdbx", "keychain-db",
];
/// How the names of variants start, as in `.env.local` and `id_rsa_work`.
const STARTS: &[&str] = &[
    ".env.",
    ".env-",
    ".env_",
    "id_rsa",
    "id_ed25519",
    "id_ecdsa",
];
/// How the names of Google's JSON key files start.
const JSON_KEY_STARTS: &[&str] = &[
    "service-account",
    "service_account",
    "serviceaccount",
    "client_secret",
];
/// Words in a name that say it is a sample, or the public half.
#[rustfmt::skip]
const HARMLESS_WORDS: &[&str] = &[
    "example", "examples", "sample", "template", "tpl", "tmpl", "dist", "defaults", "default",
    "schema", "pub", "public", "pubkey", "md",
];
/// The same, unless the name also says that it is the key.
#[rustfmt::skip]
const CERTIFICATE_WORDS: &[&str] = &[
    "cert", "certs", "certificate", "crt", "csr", "ca", "cacert", "chain", "fullchain", "bundle",
    "dhparam",
];
/// Directories that are secret as a whole, each with the files in it that are not.
const DIRECTORIES: &[(&str, &[&str])] = &[
    (
        ".ssh",
        &[
            "config",
            "known_hosts",
            "known_hosts.old",
            "authorized_keys",
            "allowed_signers",
        ],
    ),
    (".aws", &["config"]),
    (
        ".gnupg",
        &["gpg.conf", "gpg-agent.conf", "pubring.kbx", "pubring.gpg"],
    ),
    (".azure", &["config"]),
    (".password-store", &[]),
    (UNDO_DIRECTORY, &[]),
    (".config/gcloud", &["configurations", "logs"]),
    (".config/sops", &[]),
    (".local/share/keyrings", &[]),
    ("Library/Keychains", &[]),
    ("Library/Application Support/sops", &[]),
    ("run/secrets", &[]),
    ("etc/ssl/private", &[]),
];
/// Stores inside a directory that also holds other things: the directory, then the files.
const STORES: &[(&str, &[&str])] = &[
    (".kube", &["config"]),
    (".docker", &["config.json"]),
    (".config/gh", &["hosts.yml"]),
    (".config/glab-cli", &["config.yml"]),
    (".config/rclone", &["rclone.conf"]),
    (".config/git", &["credentials"]),
    (".config/containers", &["auth.json"]),
    (".config/doctl", &["config.yaml"]),
    ("Library/Application Support/doctl", &["config.yaml"]),
    ("Library/Application Support/glab-cli", &["config.yml"]),
    ("Library/Application Support/com.vercel.cli", &["auth.json"]),
    ("Library/Application Support/pypoetry", &["auth.toml"]),
    (
        "Library/Application Support/Google/Chrome/Default",
        &["Cookies", "Login Data"],
    ),
    ("Library/Preferences/netlify", &["config.json"]),
    ("Library/Preferences/.wrangler/config", &["default.toml"]),
    (".config/google-chrome/Default", &["Cookies", "Login Data"]),
    (".cargo", &["credentials"]),
    (".gem", &["credentials"]),
    (".m2", &["settings.xml"]),
    (".gradle", &["gradle.properties"]),
    (".composer", &["auth.json"]),
    (".cache/huggingface", &["token", "stored_tokens"]),
    ("etc", &["shadow", "gshadow", "shadow-", "master.passwd"]),
];

/// What decides, beyond the built-in tables, whether a path is secret.
pub struct SecretPaths<'a> {
    pub surroundings: &'a Surroundings,
    pub patterns: Vec<Pattern>,
    pub project: Option<ProjectPatterns>,
}

impl SecretPaths<'_> {
    /// Whether reading `place` reads a secret. `recursive` if the reader descends into directories.
    pub fn holds(&self, place: &Place, recursive: bool) -> bool {
        let layouts = &self.surroundings.layouts;
        let parts = paths::components(&place.path);
        let is_of_host = |layout: &&Layout| is_in_host_store(layout, &parts, recursive);
        let is_listed = |pattern: &Pattern| pattern.is_reached_by(&parts, recursive);
        parts
            .last()
            .is_some_and(|name| is_secret_file_name(name, layouts))
            || is_in_store(&parts, recursive)
            || layouts.iter().any(is_of_host)
            || self.is_moved_host_store(place, recursive)
            || matches!(parts[..], ["proc", .., "environ"])
            || parts.iter().any(|part| part.starts_with("iris-masks-"))
            || (recursive && !place.guessed && self.is_directory_of_stores(&place.path))
            || self.patterns.iter().any(is_listed)
            || self.project.as_ref().is_some_and(|project| {
                let real = self.surroundings.links.resolve(&place.path);
                project.lists(&place.path, recursive) || project.lists(&real, recursive)
            })
    }

    /// A host's store under a root or a profile of any name.
    fn is_moved_host_store(&self, place: &Place, recursive: bool) -> bool {
        let recursive = recursive && !place.guessed;
        let layouts = self.surroundings.layouts.iter();
        let mut stores = layouts.flat_map(|layout| layout.credential_stores);
        let written = paths::components(&place.path);
        let is_named = |store: &&str| {
            let name = paths::file_name(store);
            names(place.name(), name) || written.contains(&name)
        };
        // Most reads need no look at the disk.
        if !recursive && !stores.any(is_named) {
            return false;
        }
        let real = self.surroundings.links.resolve(&place.path);
        place.spellings(real).any(|place| {
            let parts = paths::components(&place.path);
            let mut stores = self.surroundings.credential_stores().iter();
            stores.any(|store| store.is_reached_by(&parts, recursive))
        })
    }

    fn is_directory_of_stores(&self, path: &str) -> bool {
        let directory = paths::without_everything(path);
        let holds_stores =
            |home: &Marked| matches!(paths::below(directory, home), Some("" | ".config"));
        self.surroundings.homes().iter().any(holds_stores)
            || self.surroundings.is_root(directory)
            || matches!(directory, "/" | "/etc" | "/home" | "/root")
    }
}

/// Whether it is `.env`, or one of its kin that is no sample.
pub fn is_env_file_name(name: &str) -> bool {
    let is_kin = name.starts_with(".env") || name.ends_with(".env") || name == ".dev.vars";
    is_kin && is_secret_file_name(name, &[])
}

fn is_secret_file_name(name: &str, layouts: &[&Layout]) -> bool {
    let of_hosts = layouts.iter().flat_map(|layout| layout.secret_names);
    // `id_*` and `.env*` aim at secrets; `*` and `*.json` do not.
    let aimed = name
        .find(marks::is_wildcard)
        .is_some_and(|at| at >= 3 || name.ends_with("env"));
    let mut files = FILES.iter().chain(of_hosts);
    if files.any(|file| *file == name || (aimed && marks::matches(name, file))) {
        return true;
    }
    let lower = name.to_ascii_lowercase();
    let ending = paths::extension(&lower);
    let starts = |starts: &[&str]| starts.iter().any(|start| lower.starts_with(start));
    let secret = ending == "env"
        || KEY_ENDINGS.contains(&ending)
        || starts(STARTS)
        || (lower.starts_with("ssh_host_") && lower.ends_with("_key"))
        || (starts(JSON_KEY_STARTS) && ending == "json");
    let words = || lower.split(['.', '-', '_']);
    let is_key = words().any(|word| matches!(word, "key" | "privkey" | "private"));
    secret
        && !words().any(|word| {
            HARMLESS_WORDS.contains(&word) || (!is_key && CERTIFICATE_WORDS.contains(&word))
        })
}

/// What follows `directory` in `parts`, if it is there.
fn after<'a>(parts: &'a [&'a str], directory: &str) -> Option<&'a [&'a str]> {
    let mut starts = (0..parts.len()).filter(|at| directory.starts_with(parts[*at]));
    starts.find_map(|start| {
        paths::steps(directory).try_fold(&parts[start..], |rest, name| {
            (*rest.first()? == name).then(|| &rest[1..])
        })
    })
}

fn is_in_store(parts: &[&str], recursive: bool) -> bool {
    let public = |name: &str, harmless: &[&str]| name.ends_with(".pub") || harmless.contains(&name);
    let in_secret_directory = DIRECTORIES.iter().any(|(directory, harmless)| {
        after(parts, directory)
            .is_some_and(|inside| !inside.iter().any(|name| public(name, harmless)))
    });
    in_secret_directory || is_among(STORES, parts, recursive)
}

fn is_among(stores: &[(&str, &[&str])], parts: &[&str], recursive: bool) -> bool {
    stores
        .iter()
        .any(|(directory, files)| match after(parts, directory) {
            Some([]) => recursive && *directory != "etc",
            Some([name]) => files.iter().any(|file| names(name, file)),
            _ => false,
        })
}

fn is_in_host_store(layout: &Layout, parts: &[&str], recursive: bool) -> bool {
    let Some(inside) = after(parts, layout.directory) else {
        return is_among(layout.other_stores, parts, recursive);
    };
    layout.credential_stores.iter().any(|store| {
        let store = paths::components(store);
        let Some((file, directories)) = store.split_last() else {
            return false;
        };
        let leads_there = inside
            .iter()
            .zip(directories)
            .all(|(part, name)| *name == "*" || part == name);
        match inside.get(directories.len()..) {
            None | Some([]) => leads_there && recursive,
            Some([name]) => leads_there && names(name, file),
            Some([directory, ..]) => leads_there && directory == file,
        }
    })
}

/// What a secret file holds.
pub fn form_of(path: &str) -> Form {
    let name = paths::file_name(path);
    if path.contains("/run/secrets/") || name.contains("token") || name.contains("api") {
        Form::Credential
    } else if path.contains("/.ssh/") || name.starts_with("id_") || name.ends_with(".pem") {
        Form::PrivateKey
    } else {
        Form::Store
    }
}
