//! A module: the declarations that all functions share, and the bodies that each worker owns.

use crate::{AddressSpace, CallingConvention, Function, FunctionAttributes, GlobalId, Position};
use crate::{Signature, SignatureId, Type, TypeTable};

/// The two halves are borrowed apart, so bodies change in parallel while all read `globals`.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub globals: Globals,
    /// The functions that have a body, in the order of the input.
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug, Default)]
pub struct Globals {
    pub types: TypeTable,
    /// Indexed by [`GlobalId`]. Entries are never taken out; see [`GlobalKind::Removed`].
    pub symbols: Vec<Global>,
    pub signatures: Vec<Signature>,
    pub inline_asm: Vec<InlineAsm>,
    pub triple: Option<Box<str>>,
    /// From the `amdhsa_code_object_version` module flag: 5 for its value 500.
    pub code_object_version: Option<u32>,
    /// `!opencl.ocl.version`.
    pub opencl_version: Option<[u32; 2]>,
    /// `!llvm.printf.fmts`.
    pub printf_formats: Vec<Box<str>>,
    /// `!amdgpu.pal.metadata.msgpack`: the front end's part of a pipeline's description, as MessagePack.
    pub pal_metadata: Box<[u8]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    ExternWeak,
    AvailableExternally,
    LinkOnce,
    LinkOnceOdr,
    Weak,
    WeakOdr,
    Common,
    Appending,
    Internal,
    Private,
}

impl Linkage {
    /// Not visible outside the module.
    pub const fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }

    /// May be dropped when nothing in the module uses it.
    pub const fn is_discardable(self) -> bool {
        self.is_local() || matches!(self, Self::LinkOnce | Self::LinkOnceOdr | Self::AvailableExternally)
    }

    /// A linker may put a different definition in its place.
    pub const fn is_interposable(self) -> bool {
        matches!(self, Self::LinkOnce | Self::Weak | Self::Common | Self::ExternWeak)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Box<str>,
    pub linkage: Linkage,
    pub visibility: Visibility,
    /// Listed in `llvm.used` or `llvm.compiler.used`, so it stays whatever its linkage.
    pub is_retained: bool,
    pub position: Position,
    pub kind: GlobalKind,
}

#[derive(Clone, Debug)]
pub enum GlobalKind {
    Function(FunctionDecl),
    Variable(Variable),
    /// Another name for a place in a global. Code refers to that place directly, never to the alias.
    Alias {
        target: GlobalId,
        offset: i64,
    },
    /// Dropped as unused.
    Removed,
}

impl GlobalKind {
    /// A function or variable that is defined elsewhere.
    pub fn is_declaration(&self) -> bool {
        match self {
            Self::Function(function) => !function.has_body,
            Self::Variable(variable) => variable.initializer == Initializer::External,
            Self::Alias { .. } | Self::Removed => false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct FunctionDecl {
    pub signature: SignatureId,
    pub attributes: FunctionAttributes,
    pub has_body: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    pub space: AddressSpace,
    /// As declared, or else the type's.
    pub align: u32,
    pub is_constant: bool,
    /// The host may set it before a launch, so its initialiser says nothing of its value.
    pub is_externally_initialized: bool,
    pub section: Option<Box<str>>,
    pub initializer: Initializer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Initializer {
    /// Defined elsewhere.
    External,
    Undefined,
    Zero,
    /// The memory image, as long as the type's size, with zeros where the relocations go.
    Data {
        bytes: Vec<u8>,
        relocations: Vec<Relocation>,
    },
}

/// A global's address inside an initialiser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u64,
    /// The type stored there: a pointer, or an integer that holds one.
    pub ty: Type,
    pub target: GlobalId,
    pub addend: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlineAsm {
    pub text: Box<str>,
    pub constraints: Box<str>,
    pub has_side_effects: bool,
}

impl Globals {
    pub fn add(&mut self, global: Global) -> GlobalId {
        self.symbols.push(global);
        GlobalId::new(self.symbols.len() - 1)
    }

    /// Declares a symbol whose value, not the memory at it, a graphics driver supplies.
    pub fn add_driver_symbol(&mut self, name: &str) -> GlobalId {
        let kind = GlobalKind::Variable(Variable {
            ty: Type::I32,
            space: AddressSpace::GLOBAL,
            align: 4,
            is_constant: false,
            is_externally_initialized: false,
            section: None,
            initializer: Initializer::External,
        });
        let (linkage, visibility, position) = (Linkage::External, Visibility::Default, Position::NONE);
        self.add(Global { name: name.into(), linkage, visibility, is_retained: false, position, kind })
    }

    pub fn add_signature(&mut self, signature: Signature) -> SignatureId {
        self.signatures.push(signature);
        SignatureId::new(self.signatures.len() - 1)
    }

    pub fn ids(&self) -> impl Iterator<Item = GlobalId> + use<> {
        (0..self.symbols.len()).map(GlobalId::new)
    }

    pub fn function(&self, id: GlobalId) -> Option<&FunctionDecl> {
        match &self[id].kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn variable(&self, id: GlobalId) -> Option<&Variable> {
        match &self[id].kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn declaration_of(&self, body: &Function) -> &FunctionDecl {
        self.function(body.id).expect("a body belongs to a function")
    }

    pub fn signature_of(&self, body: &Function) -> &Signature {
        &self[self.declaration_of(body).signature]
    }

    /// A kernel or a shader.
    pub fn is_entry(&self, id: GlobalId) -> bool {
        self.function(id).is_some_and(|function| self[function.signature].convention.is_entry())
    }

    pub fn is_kernel(&self, id: GlobalId) -> bool {
        self.function(id).is_some_and(|function| self[function.signature].convention == CallingConvention::Kernel)
    }
}

impl std::ops::Index<GlobalId> for Globals {
    type Output = Global;

    fn index(&self, id: GlobalId) -> &Global {
        &self.symbols[id.index()]
    }
}

impl std::ops::IndexMut<GlobalId> for Globals {
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.symbols[id.index()]
    }
}

impl std::ops::Index<SignatureId> for Globals {
    type Output = Signature;

    fn index(&self, id: SignatureId) -> &Signature {
        &self.signatures[id.index()]
    }
}
