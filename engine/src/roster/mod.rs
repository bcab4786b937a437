//! Which strategies there are: the built-in ones, `strategies.toml`, and folders of plugins.

mod edit;
mod entry;
mod file;

use std::path::{Path, PathBuf};

pub use edit::add_entry;
pub(crate) use entry::find_library;
pub use entry::{Entry, Options, Source};
pub use file::RosterFile;

use crate::text::{Name, Text, nearest, printable};

/// The name of the roster's file.
pub const FILE_NAME: &str = "strategies.toml";

/// Every strategy that has a name.
#[derive(Debug)]
pub struct Roster {
    entries: Vec<Entry>,
    warnings: Vec<String>,
    current_folder: PathBuf,
}

/// Why the roster cannot be read, or lacks what was asked for.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum RosterError {
    #[error("cannot read {}: {reason}\nfix the file, or choose another with --config", path.display())]
    Unreadable { path: PathBuf, reason: String },
    #[error("cannot update {}: {reason}", path.display())]
    Unwritable { path: PathBuf, reason: String },
    #[error("{}, line {line}: {problem}\n{line} | {excerpt}", path.display())]
    Invalid { path: PathBuf, line: usize, problem: String, excerpt: Text },
    #[error("no strategy named {typed:?}\n{}`tt list` shows all {count}.",
        meant.as_ref().map_or(String::new(), |meant| format!("did you mean \"{meant}\"? ")))]
    UnknownName { typed: String, meant: Option<Name>, count: usize },
    #[error("the library {} is missing\ncheck the path, or build it first", .0.display())]
    NoSuchPath(PathBuf),
}

impl Roster {
    /// The nearest `strategies.toml`, from `folder` upwards.
    pub fn nearest_file(folder: &Path) -> Option<PathBuf> {
        folder.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file())
    }

    /// Joins the `bundled:` entries of the `built_in` text, the `file`, and the folders it names.
    pub fn load(
        built_in: &str,
        file: Option<&Path>,
        current_folder: &Path,
    ) -> Result<Roster, RosterError> {
        let mut entries = RosterFile::parse(built_in, &current_folder.join(FILE_NAME))?.entries;
        entries.retain(|entry| matches!(entry.source, Source::Bundled(_)));
        let mut roster =
            Roster { entries, warnings: Vec::new(), current_folder: current_folder.to_owned() };

        let path = file.map(|file| current_folder.join(file));
        let folder = path.as_deref().and_then(Path::parent).unwrap_or(current_folder);
        let listed = match &path {
            Some(path) => RosterFile::parse(&file::read_text(path)?, path)?,
            None => RosterFile::default(),
        };
        listed.entries.into_iter().for_each(|entry| roster.add_or_replace(entry));

        let default =
            Some(PathBuf::from("plugins")).filter(|plugins| folder.join(plugins).is_dir());
        for plugins in listed.plugin_dirs.unwrap_or(Vec::from_iter(default)) {
            roster.scan(folder, &plugins, |path| {
                entry::has_library_extension(path).then(|| Entry::of_library(path, folder))
            });
        }
        for crates in listed.crate_dirs {
            roster.scan(folder, &crates, |path| {
                folder.join(path).is_dir().then(|| Entry::of_crate(path, folder))
            });
        }
        Ok(roster)
    }

    /// Built-in entries first, then the file's, then each folder's by name.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Name clashes and unreadable folders.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The entry with this name in any letter case, or the library or crate at this path.
    pub fn find(&self, typed: &str) -> Result<Entry, RosterError> {
        let typed = typed.trim();
        let names = || self.entries.iter().map(|entry| entry.name.as_str());
        let index = names()
            .position(|name| name == typed)
            .or_else(|| names().position(|name| name.to_lowercase() == typed.to_lowercase()));
        if let Some(index) = index {
            return Ok(self.entries[index].clone());
        }
        let (path, folder) = (Path::new(typed), &self.current_folder);
        let is_path = typed.contains('/') || entry::has_library_extension(path);
        if is_path && folder.join(path).join("Cargo.toml").is_file() {
            Ok(Entry::of_crate(path, folder))
        } else if is_path {
            let found = find_library(&folder.join(path)).map(|_| Entry::of_library(path, folder));
            found.ok_or_else(|| RosterError::NoSuchPath(path.to_owned()))
        } else {
            let meant = nearest(typed, names()).map(Name::new);
            Err(RosterError::UnknownName {
                typed: typed.to_owned(),
                meant,
                count: self.entries.len(),
            })
        }
    }

    /// The entries typed, or all if none is. One typed twice enters again as `name#2`.
    pub fn select(&self, typed: &[String]) -> Result<Vec<Entry>, RosterError> {
        if typed.is_empty() {
            return Ok(self.entries.clone());
        }
        let mut selected: Vec<Entry> = Vec::new();
        for typed in typed {
            let mut entry = self.find(typed)?;
            entry.name = entry.name.unique(|name| selected.iter().any(|other| other.name == *name));
            selected.push(entry);
        }
        Ok(selected)
    }

    fn add_or_replace(&mut self, entry: Entry) {
        match self.entries.iter_mut().find(|other| other.name == entry.name) {
            Some(other) => {
                if other.source != entry.source {
                    self.warnings.push(clash(&entry, other));
                }
                *other = entry;
            }
            None => self.entries.push(entry),
        }
    }

    fn scan(&mut self, base: &Path, folder: &Path, entry_at: impl Fn(&Path) -> Option<Entry>) {
        let mut names: Vec<_> = match base.join(folder).read_dir() {
            Ok(items) => items.flatten().map(|item| item.file_name()).collect(),
            Err(error) => {
                let folder = printable(&folder.to_string_lossy());
                return self.warnings.push(format!("cannot read the folder {folder}: {error}"));
            }
        };
        // Hidden files, and the `__MACOSX` that unpacking a zip leaves, are nobody's entry.
        names.retain(|name| !name.as_encoded_bytes().starts_with(b".") && name != "__MACOSX");
        names.sort();
        let location = |entry: &Entry| match &entry.source {
            Source::Library(path) => find_library(&base.join(path)),
            Source::Crate(path) => Some(base.join(path)),
            _ => None,
        };
        let mut entries: Vec<Entry> =
            names.iter().filter_map(|name| entry_at(&folder.join(name))).collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        for found in entries {
            match self.entries.iter().find(|other| other.name == found.name) {
                // The file may list a library that is in the folder too, to give it options.
                Some(other)
                    if location(other).is_some_and(|path| Some(path) == location(&found)) => {}
                Some(other) => self.warnings.push(clash(other, &found)),
                None => self.entries.push(found),
            }
        }
    }
}

fn clash(winner: &Entry, loser: &Entry) -> String {
    printable(&format!(
        "two strategies are named \"{}\": using {}, not {}; rename one to use both",
        winner.name, winner.source, loser.source
    ))
}
