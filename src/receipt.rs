//! `receipt.json`: what the installer last wrote, and what was there before.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::i18n::notice;
use crate::site::Site;
use crate::store::Store;
use crate::sys::fs;
use crate::text::without_bom;

const FORMAT: u32 = 1;

/// Paths inside the host's directory are relative to it, so a home can be moved or staged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Receipt {
    schema: u32,
    /// The release that wrote it.
    pub version: String,
    /// Its `iris.toml` holds only what the person chose. Release 4f272a2 wrote the defaults too.
    pub policy_is_chosen: bool,
    /// The host's program as the installer found it. A hook's `PATH` may not lead there.
    pub host_program: Option<PathBuf>,
    /// The profiles or scopes that have our hooks.
    pub sites: BTreeMap<Site, Role>,
    pub files: BTreeMap<PathBuf, Written>,
    /// Directories that the installer created.
    pub directories: BTreeSet<PathBuf>,
    /// Directories that hooks write to, and that were there before the first install.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub found: BTreeSet<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Protected,
    Auditor,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Written {
    pub sha256: String,
    /// `None` for a file that all sites share.
    pub site: Option<Site>,
    /// Somebody else's file with entries of ours in it, not a file that is ours whole.
    pub shared: bool,
    /// The checksum of what the file held before, under which that is kept in `backups/originals/`.
    pub original: Option<String>,
    /// What it held before had hand-made entries for the same hooks.
    pub adopted: bool,
}

/// A newer format is named as that, whether or not it happens to parse.
fn read<T: DeserializeOwned + Default>(store: &Store, schema: fn(&T) -> u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        schema: u32,
    }
    let path = store.receipt();
    let Some(text) = fs::read_text(&path)? else {
        return Ok(T::default());
    };
    let parsed = serde_json::from_str(without_bom(&text));
    let found = match &parsed {
        Ok(parsed) => schema(parsed),
        Err(_) => serde_json::from_str::<Versioned>(without_bom(&text)).map_or(0, |it| it.schema),
    };
    if found > FORMAT {
        return Err(notice!("newer-format", path, found, known = FORMAT).into());
    }
    parsed.map_err(|cause| Error::caused(notice!("receipt-invalid", path), cause))
}

impl Receipt {
    /// The receipt, or an empty one if nothing is installed.
    pub fn load(store: &Store) -> Result<Receipt> {
        read(store, |receipt: &Receipt| receipt.schema)
    }

    /// For checks alone: without the directories, and without the files of sites that are not kept,
    /// which run to thousands with hundreds of profiles.
    pub fn load_for(store: &Store, is_kept: impl Fn(&Site) -> bool) -> Result<Receipt> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Listed {
            schema: u32,
            version: String,
            host_program: Option<PathBuf>,
            sites: BTreeMap<Site, Role>,
            files: HashMap<String, Written>,
        }
        let listed = read(store, |listed: &Listed| listed.schema)?;
        let files = listed
            .files
            .into_iter()
            .filter(|(_, it)| it.site.as_ref().is_none_or(&is_kept));
        Ok(Receipt {
            files: files
                .map(|(path, written)| (path.into(), written))
                .collect(),
            version: listed.version,
            host_program: listed.host_program,
            sites: listed.sites,
            ..Receipt::default()
        })
    }

    /// Only its sites.
    pub fn sites_in(store: &Store) -> Result<BTreeMap<Site, Role>> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Listed {
            schema: u32,
            sites: BTreeMap<Site, Role>,
        }
        Ok(read(store, |listed: &Listed| listed.schema)?.sites)
    }

    pub fn to_json(&self) -> String {
        let current = Receipt {
            schema: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            ..self.clone()
        };
        serde_json::to_string_pretty(&current).expect("paths are checked to be UTF-8") + "\n"
    }

    pub fn key(root: &Path, path: &Path) -> PathBuf {
        path.strip_prefix(root).unwrap_or(path).to_owned()
    }

    pub fn written(&self, root: &Path, path: &Path) -> Option<&Written> {
        self.files.get(&Receipt::key(root, path))
    }

    pub fn protected(&self) -> impl Iterator<Item = &Site> {
        self.sites
            .iter()
            .filter(|(_, role)| **role == Role::Protected)
            .map(|(site, _)| site)
    }
}
