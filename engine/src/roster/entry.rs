use std::collections::BTreeMap;
use std::env::consts::DLL_EXTENSION;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::text::{Name, Text};

/// A strategy's options, as flat keys and values.
pub type Options = BTreeMap<String, String>;

/// One strategy in the roster. Nothing about it has been opened or checked yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What commands and results call it.
    pub name: Name,
    /// Where its code is.
    pub source: Source,
    /// One line for menus.
    pub description: Text,
    /// What it is given when it is created.
    pub options: Options,
    /// Files and folders that it may read.
    pub read: Vec<PathBuf>,
    /// Its working folder, which its relative paths start from.
    pub folder: PathBuf,
}

/// Where a strategy's code is. Paths are as written, relative to [`Entry::folder`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A library inside `tt` itself.
    Bundled(String),
    /// A dynamic library.
    Library(PathBuf),
    /// A Rust crate to build.
    Crate(PathBuf),
    /// A program that speaks the Gomocup protocol, and its arguments.
    Command(Vec<String>),
}

impl Entry {
    pub(super) fn new(name: Name, source: Source, folder: &Path) -> Entry {
        Entry {
            name,
            source,
            description: Text::default(),
            options: Options::new(),
            read: Vec::new(),
            folder: folder.to_owned(),
        }
    }

    /// The library at `path`: `libada.so` and `ada.so` are both "ada".
    pub(super) fn of_library(path: &Path, folder: &Path) -> Entry {
        let stem = path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy();
        let name = stem.strip_prefix("lib").filter(|rest| !rest.is_empty()).unwrap_or(&stem);
        Entry::new(Name::new(name), Source::Library(path.to_owned()), folder)
    }

    /// The crate at `path`, named after its folder.
    pub(super) fn of_crate(path: &Path, folder: &Path) -> Entry {
        let real = folder.join(path).canonicalize().unwrap_or_default();
        let name = path.file_name().or(real.file_name()).unwrap_or(path.as_os_str());
        Entry::new(Name::new(name.to_string_lossy()), Source::Crate(path.to_owned()), folder)
    }
}

/// Libraries for other systems count too, so that their authors are told and not overlooked.
pub(super) fn has_library_extension(path: &Path) -> bool {
    let is_known = |found: &std::ffi::OsStr| {
        ["so", "dylib", "dll"].iter().any(|known| found.eq_ignore_ascii_case(known))
    };
    path.extension().is_some_and(is_known)
}

/// The library file that `path` means, given that its prefix and extension may be left out.
pub(crate) fn find_library(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_string_lossy();
    let spellings = [
        format!("{name}.{DLL_EXTENSION}"),
        format!("lib{name}.{DLL_EXTENSION}"),
        format!("lib{name}"),
    ];
    let others = spellings.into_iter().map(|spelling| path.with_file_name(spelling));
    std::iter::once(path.to_owned()).chain(others).find(|candidate| candidate.is_file())
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Source::Bundled(library) => format!("bundled:{library}"),
            Source::Library(path) => path.display().to_string(),
            Source::Crate(path) => format!("crate {}", path.display()),
            Source::Command(words) => format!("command {}", words.join(" ")),
        })
    }
}
