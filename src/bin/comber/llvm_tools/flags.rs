//! LLVM's command-line syntax, which `clap` cannot read: one dash or two, and `-flag=value` or `-flag value`.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::failure::Failure;

pub enum Word {
    Flag(Flag),
    File(PathBuf),
}

pub struct Flag {
    /// Without its dashes.
    pub name: String,
    attached: Option<String>,
}

pub struct Words(std::vec::IntoIter<OsString>);

impl Words {
    pub fn new(words: Vec<OsString>) -> Self {
        Self(words.into_iter())
    }

    pub fn next(&mut self) -> Option<Word> {
        let word = self.0.next()?;
        let text = word.to_string_lossy();
        let Some(flag) = text.strip_prefix("--").or(text.strip_prefix('-')).filter(|flag| !flag.is_empty()) else {
            return Some(Word::File(word.into()));
        };
        let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value.into())));
        Some(Word::Flag(Flag { name: name.into(), attached }))
    }

    pub fn path(&mut self, flag: &Flag) -> Result<PathBuf, Failure> {
        let value = flag.attached.clone().map(OsString::from).or_else(|| self.0.next());
        value.map(PathBuf::from).ok_or_else(|| Failure::wrong_call(format!("-{} needs a value", flag.name)))
    }

    pub fn value(&mut self, flag: &Flag) -> Result<String, Failure> {
        Ok(self.path(flag)?.to_string_lossy().into_owned())
    }

    /// The meaning of the flag's value among `choices`.
    pub fn choice<T: Copy>(&mut self, flag: &Flag, choices: &[(&str, T)]) -> Result<T, Failure> {
        let value = self.value(flag)?;
        choices.iter().find(|(name, _)| *name == value).map(|&(_, meaning)| meaning).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            Failure::wrong_call(format!(
                "-{}={value} is not supported; the choices are {}",
                flag.name,
                names.join(", ")
            ))
        })
    }
}

impl Flag {
    /// A flag that stands alone, or is turned off by `=0` or `=false`.
    pub fn is_on(&self) -> Result<bool, Failure> {
        match self.attached.as_deref() {
            None | Some("1" | "true") => Ok(true),
            Some("0" | "false") => Ok(false),
            Some(value) => Err(Failure::wrong_call(format!("-{} is true or false, not '{value}'", self.name))),
        }
    }

    pub fn has_value(&self) -> bool {
        self.attached.is_some()
    }

    pub fn unsupported(&self) -> Failure {
        Failure::wrong_call(format!("the flag -{} is not supported", self.name))
    }
}
