//! Reads `strategies.toml`. Every complaint names a line and a key.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Options, RosterError, Source};
use crate::text::{Name, Text, nearest};

const MAX_BYTES: u64 = 1 << 20;
const FORMAT_VERSION: &str = "1";
const FILE_KEYS: &[&str] = &["strategies", "plugin_dirs", "crate_dirs", "version"];
const ENTRY_KEYS: &[&str] = &["library", "crate", "command", "description", "options", "read"];

/// What one `strategies.toml` says.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct RosterFile {
    /// Its entries, in the order written.
    pub entries: Vec<Entry>,
    /// Folders of libraries, if it names any.
    pub plugin_dirs: Option<Vec<PathBuf>>,
    /// Folders of crates.
    pub crate_dirs: Vec<PathBuf>,
}

/// The file's text, whichever Unicode encoding its byte-order mark announces.
pub(super) fn read_text(path: &Path) -> Result<String, RosterError> {
    let unreadable = |reason: String| RosterError::Unreadable { path: path.to_owned(), reason };
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(error.to_string()))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(unreadable("it is over the limit of 1 MiB".to_owned()));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if DeTable::parse(&text).is_ok() => Ok(text.into_owned()),
        // TOML allows neither a lone CR nor the no-break spaces that come with text from a web page.
        (text, _, false) => {
            Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "))
        }
        (text, _, true) => {
            let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let problem = "this is not UTF-8 text; save the file as UTF-8".to_owned();
            Err(Complaint { span: at..at, problem }.locate(&text, path))
        }
    }
}

impl RosterFile {
    /// Reads the text of the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<RosterFile, RosterError> {
        let folder = path.parent().unwrap_or(Path::new("."));
        DeTable::parse(text)
            .map_err(|error| Complaint {
                span: error.span().unwrap_or(0..0),
                problem: error.message().to_owned(),
            })
            .and_then(|table| Self::from_table(table.get_ref(), folder))
            .map_err(|complaint| complaint.locate(text, path))
    }

    fn from_table(table: &DeTable<'_>, folder: &Path) -> Result<RosterFile, Complaint> {
        let mut file = RosterFile::default();
        for field in fields(table, FILE_KEYS)? {
            match field.key {
                "plugin_dirs" => file.plugin_dirs = Some(field.paths()?),
                "crate_dirs" => file.crate_dirs = field.paths()?,
                "version" if field.scalar()? == FORMAT_VERSION => {}
                "version" => return Err(field.complain("is not 1; this file needs a newer tt")),
                _ => {
                    for (name, value) in field.table()? {
                        file.entries.push(entry(
                            Field { key: name.get_ref(), value },
                            name.span(),
                            folder,
                        )?);
                    }
                }
            }
        }
        Ok(file)
    }
}

fn entry(section: Field<'_>, span: Range<usize>, folder: &Path) -> Result<Entry, Complaint> {
    let name = section.key.trim();
    if name.is_empty() {
        return Err(Complaint { span, problem: "a strategy's name cannot be empty".to_owned() });
    }
    let (mut source, mut description, mut options, mut read) =
        (None, Text::default(), Options::new(), Vec::new());
    for field in fields(section.table()?, ENTRY_KEYS)? {
        match field.key {
            "description" => description = Text::new(field.scalar()?.trim()),
            "read" => read = field.paths()?,
            "options" => {
                for (key, value) in field.table()? {
                    options.insert(
                        key.get_ref().to_string(),
                        Field { key: key.get_ref(), value }.scalar()?,
                    );
                }
            }
            _ if source.is_some() => {
                return Err(field
                    .complain("is a second source; keep one of `library`, `crate` and `command`"));
            }
            _ => source = Some(field.source()?),
        }
    }
    let problem =
        format!("strategy `{name}` needs one of the keys `library`, `crate` and `command`");
    let source = source.ok_or(Complaint { span, problem })?;
    Ok(Entry {
        name: Name::new(name),
        source,
        description,
        options,
        read,
        folder: folder.to_owned(),
    })
}

struct Complaint {
    span: Range<usize>,
    problem: String,
}

impl Complaint {
    fn locate(self, text: &str, path: &Path) -> RosterError {
        let line = text.bytes().take(self.span.start).filter(|&byte| byte == b'\n').count();
        let excerpt =
            text.lines().nth(line).unwrap_or("").trim().chars().take(100).collect::<String>();
        RosterError::Invalid {
            path: path.to_owned(),
            line: line + 1,
            problem: self.problem,
            excerpt: Text::new(excerpt),
        }
    }
}

struct Field<'a> {
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

/// A table's keys in their proper spelling, whatever their case, with `-` for `_` or not.
fn fields<'a>(table: &'a DeTable<'a>, known: &[&'static str]) -> Result<Vec<Field<'a>>, Complaint> {
    let mut fields: Vec<Field<'a>> = Vec::new();
    for (typed, value) in table {
        let complain = |problem| Complaint { span: typed.span(), problem };
        let spelling = typed.get_ref().trim().to_lowercase().replace('-', "_");
        let Some(&key) = known.iter().find(|&&key| key == spelling) else {
            let help = match nearest(&spelling, known.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("the keys here are `{}`", known.join("`, `")),
            };
            return Err(complain(format!("unknown key `{typed}`; {help}")));
        };
        if fields.iter().any(|field| field.key == key) {
            return Err(complain(format!(
                "`{key}` is given twice, in different spellings; keep one"
            )));
        }
        fields.push(Field { key, value });
    }
    Ok(fields)
}

impl<'a> Field<'a> {
    fn complain(&self, problem: &str) -> Complaint {
        Complaint { span: self.value.span(), problem: format!("`{}` {problem}", self.key) }
    }

    fn expected(&self, what: &str) -> Complaint {
        self.complain(&format!(
            "must be {what}, but is of type {}",
            self.value.get_ref().type_str()
        ))
    }

    fn table(&self) -> Result<&'a DeTable<'a>, Complaint> {
        self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))
    }

    fn string(&self) -> Result<&'a str, Complaint> {
        match self.value.get_ref().as_str().map(str::trim) {
            None => Err(self.expected("a string in quotes")),
            Some("") => Err(self.complain("cannot be empty")),
            Some(text) => Ok(text),
        }
    }

    /// Any single value, as text.
    fn scalar(&self) -> Result<String, Complaint> {
        match self.value.get_ref() {
            DeValue::String(text) if text.contains('\0') => {
                Err(self.complain("cannot hold a zero byte"))
            }
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map(|number| number.to_string())
                .map_err(|_| self.complain("is too large a number; put it in quotes")),
            DeValue::Float(number) => Ok(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Ok(flag.to_string()),
            DeValue::Datetime(time) => Ok(time.to_string()),
            _ => Err(self.expected("a string, a number, true or false")),
        }
    }

    /// A list's items; a lone value stands for a list of one.
    fn items(&self) -> Vec<Field<'a>> {
        let values = match self.value.get_ref().as_array() {
            Some(list) => list.iter().collect(),
            None => vec![self.value],
        };
        values.into_iter().map(|value| Field { key: self.key, value }).collect()
    }

    fn path(&self) -> Result<PathBuf, Complaint> {
        Ok(self.string()?.replace('\\', "/").into())
    }

    fn paths(&self) -> Result<Vec<PathBuf>, Complaint> {
        self.items().iter().map(Field::path).collect()
    }

    fn source(&self) -> Result<Source, Complaint> {
        match self.key {
            "crate" => self.path().map(Source::Crate),
            "library" => match self.string()?.to_lowercase().strip_prefix("bundled:") {
                Some(bundled) => Ok(Source::Bundled(bundled.trim().to_owned())),
                None => self.path().map(Source::Library),
            },
            _ if self.value.get_ref().as_array().is_none_or(|words| words.is_empty()) => Err(self
                .complain(
                    r#"must list a program and its arguments, such as ["python3", "bot.py"]"#,
                )),
            _ => self
                .items()
                .iter()
                .map(Field::scalar)
                .collect::<Result<_, _>>()
                .map(Source::Command),
        }
    }
}
