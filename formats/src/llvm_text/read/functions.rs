//! Function headers, and the second sweep over the bodies that they announce.

use comber_core::{AddressSpace, Globals, Position, Range, Result, Signature, Type};
use comber_core::{CallingConvention, Function, FunctionDecl, GlobalId, GlobalKind, KernelArgumentInfo, Param};
use hashbrown::HashMap;

use super::attributes::AttributeList;
use super::metadata::FunctionMetadata;
use super::symbols::Symbol;
use super::{Name, Reader};
use crate::definitions::Definitions;
use crate::llvm::attributes::convention_numbered;
use crate::llvm::keywords::further_conventions;
use crate::llvm::metadata::Nodes;
use crate::llvm::to_text;

/// A little under what LLVM's own output averages, so that the tables seldom grow.
const BYTES_PER_ROW: usize = 36;

pub struct Headers<'a> {
    pending: Vec<Header<'a>>,
    /// Where the attributes of each declared intrinsic are.
    pub intrinsics: HashMap<Name<'a>, Position>,
    /// Where the type of the parameter or argument being read is.
    pub last_param: Position,
}

impl Default for Headers<'_> {
    fn default() -> Self {
        Self { pending: Vec::new(), intrinsics: HashMap::new(), last_param: Position::NONE }
    }
}

/// A parameter's name, where that stands, and its range.
type ParamSyntax<'a> = (Option<Name<'a>>, Position, Option<Range>);

/// The part of a header that has to wait for the end of the file.
struct Header<'a> {
    id: GlobalId,
    params: Vec<ParamSyntax<'a>>,
    attributes: AttributeList,
    metadata: FunctionMetadata,
    /// Where the body starts, and its length in bytes.
    body: Option<(Position, usize)>,
}

impl<'a> Reader<'a> {
    pub(super) fn function_header(&mut self, has_body: bool) -> Result<()> {
        if !has_body && self.skip_intrinsic_declaration()? {
            return Ok(());
        }
        let mut metadata = self.function_metadata(Vec::new())?;
        let qualifiers = self.qualifiers()?;
        let convention = self.calling_convention()?;
        let (result, ..) = self.result()?;
        let place = self.text.position();
        if self.text.peek() != b'@' {
            return Err(self.text.expected("the function's name"));
        }
        let name = self.name()?;
        let id = self.global_named(name, place)?;
        let mut signature = Signature { convention, result, params: Vec::new(), is_variadic: false };
        let params = self.params(&mut signature)?;
        self.ir.check_signature(id, &signature, place)?;
        let attributes = self.function_attributes(has_body)?;
        let mut body = None;
        if has_body {
            metadata = self.function_metadata(metadata)?;
            body = Some(self.skip_body()?);
        }
        self.headers.pending.push(Header { id, params, attributes, metadata, body });
        let declaration =
            FunctionDecl { signature: self.ir.intern_signature(signature), attributes: Default::default(), has_body };
        self.define_global(id, place, qualifiers, GlobalKind::Function(declaration))
    }

    /// An intrinsic is known by its name and checked at each call, so its declaration adds next to nothing.
    fn skip_intrinsic_declaration(&mut self) -> Result<bool> {
        let start = self.text;
        if self.text.seek_outside_text(b'@', b'@')
            && let name @ Name::Text([b'l', b'l', b'v', b'm', b'.', ..]) = self.name()?
        {
            self.text.skip_group()?;
            self.headers.intrinsics.insert(name, self.text.position());
            return self.function_attributes(false).map(|_| true);
        }
        self.text = start;
        Ok(false)
    }

    fn function_metadata(&mut self, mut metadata: FunctionMetadata) -> Result<FunctionMetadata> {
        while self.text.peek() == b'!' {
            metadata.extend(self.attachment()?);
        }
        Ok(metadata)
    }

    fn skip_body(&mut self) -> Result<(Position, usize)> {
        let start = self.text.position();
        match self.text.peek_word() {
            b"prefix" | b"prologue" | b"personality" => Err(self.name_error(start, "is not supported")),
            _ if self.text.peek() != b'{' => Err(self.text.expected("`{`")),
            _ => self.text.skip_group().map(|()| (start, self.text.position().index() - start.index())),
        }
    }

    #[inline(always)]
    pub(super) fn calling_convention(&mut self) -> Result<CallingConvention> {
        if matches!(self.text.window(), [b'i' | b'v' | b'<' | b'd' | b'h', ..] | [b'f', b'l', ..] | [b'n', b'o', ..]) {
            return Ok(CallingConvention::C);
        }
        self.written_convention()
    }

    #[inline(never)]
    fn written_convention(&mut self) -> Result<CallingConvention> {
        let (start, word) = (self.text, self.text.peek_word());
        let convention = match word {
            b"amdgpu_kernel" | b"spir_kernel" => CallingConvention::Kernel,
            b"ccc" | b"fastcc" | b"coldcc" | b"spir_func" => CallingConvention::C,
            b"cc" | [b'c', b'c', b'0'..=b'9', ..] => {
                self.text.advance("cc".len());
                return convention_numbered(self.text.number()?, start.position());
            }
            [.., b'c', b'c'] => {
                return Err(self.name_error(start.position(), "is not a calling convention of AMD GPUs"));
            }
            [b'a' | b'p', ..] => match further_conventions().find(|(_, name, _)| name.as_bytes() == word) {
                Some((.., convention)) => convention,
                None => return Ok(CallingConvention::C),
            },
            _ => return Ok(CallingConvention::C),
        };
        self.text.advance(word.len());
        Ok(convention)
    }

    /// The attributes and type of a result, and the address space of a callee, which a call puts between them.
    #[inline(always)]
    pub(super) fn result(&mut self) -> Result<(Param, Option<Range>, AddressSpace)> {
        if let Some(ty) = self.text.eat_common_type() {
            return Ok((Param::new(ty), None, AddressSpace::FLAT));
        }
        let mut result = Param::new(Type::VOID);
        let range = self.param_attributes(&mut result)?;
        let space = self.address_space()?;
        result.ty = self.type_or_void()?;
        Ok((result, range, space))
    }

    /// The type and attributes of a parameter or an argument.
    #[inline(always)]
    pub(super) fn param(&mut self) -> Result<(Param, Option<Range>)> {
        self.headers.last_param = self.text.position();
        let mut param = Param::new(self.ty()?);
        self.param_attributes(&mut param).map(|range| (param, range))
    }

    fn params(&mut self, signature: &mut Signature) -> Result<Vec<ParamSyntax<'a>>> {
        let mut params = Vec::new();
        self.text.expect(b'(')?;
        while self.text.has_item(params.is_empty(), b')')? {
            if self.text.eat_word("...") {
                signature.is_variadic = true;
                return self.text.expect(b')').map(|()| params);
            }
            let (param, range) = self.param()?;
            let place = self.text.position();
            let name = if self.text.peek() == b'%' { Some(self.name()?) } else { None };
            signature.params.push(param);
            params.push((name, place, range));
        }
        Ok(params)
    }

    pub(super) fn finish_declarations(&mut self) -> Result<()> {
        let mut headers = std::mem::take(&mut self.headers.pending);
        headers.iter_mut().try_for_each(|header| self.finish_declaration(header))?;
        self.headers.pending = headers;
        Ok(())
    }

    /// The second sweep.
    pub(super) fn function_bodies(&mut self) -> Result<Vec<Function>> {
        let headers = std::mem::take(&mut self.headers.pending);
        headers.iter().filter_map(|header| Some(self.function_body(header, header.body?))).collect()
    }

    /// In place of the second sweep: gets ready to read bodies one at a time, in any order.
    pub fn into_library(mut self) -> impl Definitions + Send + 'a {
        self.headers.pending.sort_unstable_by_key(|header| header.id);
        self
    }

    fn function_body(&mut self, header: &Header<'a>, (start, length): (Position, usize)) -> Result<Function> {
        self.begin_function(header, length)?;
        self.text.seek(start);
        self.body().map(|()| self.ir.take_function())
    }

    fn finish_declaration(&mut self, header: &mut Header<'a>) -> Result<()> {
        let mut attributes = self.resolve_attributes(std::mem::take(&mut header.attributes))?;
        if self.ir.globals.is_kernel(header.id) && header.body.is_some() {
            let own_name = |name| if let Some(Name::Text(name)) = name { Some(to_text(name)) } else { None };
            let names = header.params.iter().map(|&(name, ..)| own_name(name));
            attributes.kernel_arguments = names.map(|name| KernelArgumentInfo { name, ..Default::default() }).collect();
        }
        if let GlobalKind::Function(declaration) = &mut self.ir.globals[header.id].kind {
            declaration.attributes = attributes;
        }
        header.metadata.iter().try_for_each(|&(kind, node)| self.attach_to_function(header.id, kind, node))
    }

    fn begin_function(&mut self, header: &Header<'a>, length: usize) -> Result<()> {
        self.ir.begin_function(header.id, length / BYTES_PER_ROW);
        self.locals.reset(header.params.len() + length / BYTES_PER_ROW, header.params.len() + length);
        for (param, &(name, place, range)) in self.ir.function.params().zip(&header.params) {
            self.ir.statement = place;
            self.ir.function.set_position(param, place);
            self.define_value(name, param)?;
            self.keep_name(name, param);
            self.ir.set_range(param, range);
        }
        Ok(())
    }
}

impl Definitions for Reader<'_> {
    fn globals(&self) -> &Globals {
        &self.ir.globals
    }

    fn find(&mut self, name: &str) -> Result<Option<GlobalId>> {
        let symbols: &HashMap<Name<'_>, Symbol> = &self.symbols;
        Ok(if let Some(&Symbol::Global(id)) = symbols.get(&Name::Text(name.as_bytes())) { Some(id) } else { None })
    }

    fn define(&mut self, id: GlobalId) -> Result<Option<Function>> {
        let headers = std::mem::take(&mut self.headers.pending);
        let header = headers.binary_search_by_key(&id, |header| header.id).ok().map(|index| &headers[index]);
        let body = header.and_then(|header| Some(self.function_body(header, header.body?)));
        self.headers.pending = headers;
        body.transpose()
    }
}
