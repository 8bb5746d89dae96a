//! A library: a module whose declarations are read once, and whose definitions are read as they are needed.

use std::sync::Arc;

use comber_core::{Error, Function, GlobalId, Globals, Position, Result};
use hashbrown::HashMap;

use crate::definitions::Definitions;
use crate::{ReadOptions, detect, llvm_bitcode, llvm_text};

struct Input {
    bytes: Arc<[u8]>,
    unescaped: llvm_text::UnescapedNames,
}

type AnyReader<'a> = Box<dyn Definitions + Send + 'a>;

self_cell::self_cell!(
    struct OpenInput {
        owner: Input,
        #[not_covariant]
        dependent: AnyReader,
    }
);

/// LLVM IR, as text or bitcode, to [`link`](super::link) any number of modules with.
pub struct Library {
    name: Box<str>,
    input: OpenInput,
    /// What reading each definition gave, so that none is read twice.
    defined: HashMap<GlobalId, Result<Option<Function>>>,
}

impl Library {
    /// Reads the declarations. `name` stands for the library in messages; an error's position is in `bytes`.
    pub fn open(name: &str, bytes: Arc<[u8]>) -> Result<Self> {
        let input = Input { bytes, unescaped: llvm_text::UnescapedNames::new() };
        let mut input = OpenInput::try_new(input, open_reader)?;
        input.with_dependent_mut(|_, reader| refuse_constructors(&mut **reader))?;
        Ok(Self { name: name.into(), input, defined: HashMap::new() })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn globals(&self) -> &Globals {
        self.input.with_dependent(|_, reader| reader.globals())
    }

    /// An error is reported at `place`, which is in the module that needs the name.
    pub(super) fn find(&mut self, name: &str, place: Position) -> Result<Option<GlobalId>> {
        self.input.with_dependent_mut(|_, reader| reader.find(name)).map_err(|error| self.relocate(&error, place))
    }

    /// See [`Definitions::define`].
    pub(super) fn define(&mut self, id: GlobalId, place: Position) -> Result<Option<Function>> {
        let defined = self.defined.entry(id).or_insert_with(|| {
            self.input.with_dependent_mut(|_, reader| {
                let body = reader.define(id)?;
                body.iter().try_for_each(|body| comber_core::check_limits(body, reader.globals())).map(|()| body)
            })
        });
        defined.clone().map_err(|error| self.relocate(&error, place))
    }

    #[cold]
    fn relocate(&self, error: &Error, place: Position) -> Error {
        let (name, bytes) = (&self.name, &self.input.borrow_owner().bytes);
        let origin = match bytes.get(..error.position.index()) {
            None => name.to_string(),
            Some(before) if llvm_bitcode::is_bitcode(bytes) => format!("{name}, byte {}", before.len()),
            Some(before) => format!("{name}, line {}", 1 + memchr::memchr_iter(b'\n', before).count()),
        };
        Error::new(place, format!("this needs a definition that cannot be read ({origin}): {error}"))
    }
}

fn open_reader(Input { bytes, unescaped }: &Input) -> Result<AnyReader<'_>> {
    if llvm_bitcode::is_bitcode(bytes) {
        return Ok(Box::new(llvm_bitcode::Reader::open(bytes, ReadOptions::default())?));
    }
    let reader = detect::as_text(bytes, || llvm_text::Reader::open(bytes, ReadOptions::default(), unescaped))?;
    Ok(Box::new(reader.into_library()))
}

/// Nothing refers to them, so they would be left out without a word.
fn refuse_constructors(reader: &mut dyn Definitions) -> Result<()> {
    for name in ["llvm.global_ctors", "llvm.global_dtors"] {
        if let Some(id) = reader.find(name)? {
            return Err(Error::new(
                reader.globals()[id].position,
                format!("a library with `@{name}` is not supported"),
            ));
        }
    }
    Ok(())
}
