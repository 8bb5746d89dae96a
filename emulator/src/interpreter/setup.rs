//! The state before the first instruction: variables, arguments, constants, and what the runtime provides.

use comber_core::{AddressSpace, GlobalKind, Globals, Initializer, Opcode, Param, ParamFlags, Type, Variable};
use comber_target_amdgpu::target::Chip;
use dashu_int::UBig;
use smallvec::smallvec;

use super::datum::{self, Byte, Datum, Scalar, known_bytes, scalar_types};
use super::memory::{GLOBAL_BASE, LOCAL_APERTURE, PRIVATE_APERTURE, RaceDetector, Segment};
use super::outcome::OutsideCall;
use super::program::{Body, Program};
use super::{Interpreter, bad_launch, unsupported};
use crate::rules::Rules;
use crate::{Argument, Fault, Launch};

/// Functions have addresses of their own, where no data lies.
pub const FUNCTION_BASE: u64 = 1 << 40;
pub const FUNCTION_STRIDE: u64 = 256;
const QUEUE_BYTES: usize = 256;

/// What all work-items share.
pub struct Machine<'p> {
    pub program: &'p Program<'p>,
    pub launch: &'p Launch,
    pub wave_size: u32,
    pub rules: Rules,
    pub global: Segment,
    /// The LDS of the work-group that is running.
    pub local: Segment,
    /// The flat address of each global.
    pub addresses: Vec<u64>,
    pub runtime: RuntimeAddresses,
    pub races: Option<RaceDetector>,
    pub outside_calls: Vec<OutsideCall>,
    pub steps_left: u64,
    /// No open bit has chosen a path, an address or a divisor.
    pub is_determinate: bool,
    pub assumes_worst: bool,
}

#[derive(Default)]
pub struct RuntimeAddresses {
    pub kernarg: u64,
    pub implicit_arguments: u64,
    pub dispatch_packet: u64,
    pub queue: u64,
}

/// What each work-item starts from.
pub struct Start<'p> {
    pub entry: &'p Body<'p>,
    pub arguments: Vec<Datum>,
    /// The flat address of each argument that is a buffer.
    pub buffers: Vec<Option<u64>>,
    pub local: Segment,
    pub private: Segment,
}

pub fn prepare<'p>(
    settings: &Interpreter<'_>,
    program: &'p Program<'p>,
    entry: &'p Body<'p>,
    launch: &'p Launch,
    arguments: &[Argument],
) -> Result<(Machine<'p>, Start<'p>), Fault> {
    let globals = &program.module.globals;
    let params = &globals.signature_of(entry.function).params;
    let launch_lds = match arguments.get(params.len()..) {
        Some([]) => 0,
        Some(&[Argument::Lds(bytes)]) => bytes,
        _ => return Err(bad_launch(format!("the function takes {} arguments, not {}", params.len(), arguments.len()))),
    };
    let [global, local, private] = [GLOBAL_BASE, LOCAL_APERTURE, PRIVATE_APERTURE].map(Segment::new);
    let mut layout = Layout { globals, global, local, private, kernarg: Vec::new(), buffers: Vec::new() };
    layout.local.allocate(launch_lds.into(), 1)?;
    let mut values = Vec::new();
    for (index, (param, argument)) in params.iter().zip(arguments).enumerate() {
        let mut value =
            layout.add_argument(param, argument).map_err(|fault| fault.at(format_args!("argument {index}")))?;
        if settings.poisoned_arguments.unbounded_shr(index as u32) & 1 != 0 {
            value.fill(Scalar::POISON);
        }
        values.push(value);
    }
    let runtime = layout.add_runtime(launch, launch_lds)?;
    let addresses = layout.add_variables()?;
    let Layout { global, local, private, buffers, .. } = layout;
    let own_chip = globals.declaration_of(entry.function).attributes.target_attribute("target-cpu");
    let chip = settings.chip.or(own_chip.and_then(Chip::by_name));
    let machine = Machine {
        program,
        launch,
        wave_size: settings.wave_size,
        rules: chip.map_or(Rules::DEFAULT, Rules::of_chip),
        global,
        local: Segment::new(LOCAL_APERTURE),
        addresses,
        runtime,
        races: settings.detects_races.then(RaceDetector::default),
        outside_calls: Vec::new(),
        steps_left: launch.instruction_limit,
        is_determinate: true,
        assumes_worst: settings.assumes_worst,
    };
    Ok((machine, Start { entry, arguments: values, buffers, local, private }))
}

struct Layout<'m> {
    globals: &'m Globals,
    global: Segment,
    local: Segment,
    private: Segment,
    kernarg: Vec<u8>,
    buffers: Vec<Option<u64>>,
}

impl Layout<'_> {
    fn segment(&mut self, space: AddressSpace) -> &mut Segment {
        match space {
            AddressSpace::LOCAL | AddressSpace::REGION => &mut self.local,
            AddressSpace::PRIVATE => &mut self.private,
            _ => &mut self.global,
        }
    }

    fn place(&mut self, space: AddressSpace, bytes: &[u8], is_writable: bool) -> Result<u64, Fault> {
        let object = self.segment(space).allocate(bytes.len() as u64, 1)?;
        (object.bytes, object.is_writable) = (known_bytes(bytes), is_writable);
        Ok(object.base)
    }

    fn add_argument(&mut self, param: &Param, argument: &Argument) -> Result<Datum, Fault> {
        let (types, ty) = (&self.globals.types, param.ty);
        let stored = if param.flags.contains(ParamFlags::BY_REF) { param.pointee } else { ty };
        let address = match argument {
            Argument::Null | Argument::Value(_) => None,
            Argument::Image(_) | Argument::Unbound(_) => {
                return Err(bad_launch("images and unbound buffers need machine code".into()));
            }
            _ if !ty.is_pointer() || ty.is_vector() => return Err(bad_launch(format!("{ty} is no pointer"))),
            Argument::Buffer(bytes) => Some(self.place(ty.address_space(), bytes, true)?),
            Argument::Lds(bytes) => Some(self.local.allocate((*bytes).into(), param.align)?.base),
            Argument::SameBuffer(earlier) => {
                let address = self.buffers.get(*earlier).copied().flatten();
                Some(address.ok_or_else(|| bad_launch(format!("argument {earlier} is no earlier buffer")))?)
            }
        };
        self.buffers.push(address.filter(|_| matches!(argument, Argument::Buffer(_))));
        let mut bytes = match argument {
            Argument::Value(bytes)
                if (types.store_size(stored)..=types.size(stored)).contains(&(bytes.len() as u64)) =>
            {
                bytes.clone()
            }
            Argument::Value(bytes) => return Err(bad_launch(format!("{stored} does not have {} bytes", bytes.len()))),
            _ => address.unwrap_or(0).to_le_bytes().into(),
        };
        bytes.resize(types.size(stored) as usize, 0);
        let align = if stored != ty && param.align != 0 { param.align } else { types.align(stored) };
        self.kernarg.resize(self.kernarg.len().next_multiple_of(align as usize), 0);
        self.kernarg.extend_from_slice(&bytes);
        if stored == ty {
            return Ok(datum::read(types, ty, &known_bytes(&bytes)));
        }
        let address = address.map_or_else(|| self.place(ty.address_space(), &bytes, false), Ok)?;
        Ok(smallvec![Scalar::wrapped(address, ty.bits())])
    }

    /// The kernel arguments, the implicit ones of code object version 5, the dispatch packet and the queue.
    fn add_runtime(&mut self, launch: &Launch, launch_lds: u32) -> Result<RuntimeAddresses, Fault> {
        let mut implicit = [0; 256];
        let mut packet = [0; 64];
        let put = |bytes: &mut [u8], offset: usize, value: &[u8]| bytes[offset..][..value.len()].copy_from_slice(value);
        for axis in 0..3 {
            let (grid, block) = (launch.grid[axis], launch.block[axis]);
            put(&mut implicit, 4 * axis, &(grid / block).to_le_bytes());
            put(&mut implicit, 12 + 2 * axis, &(block as u16).to_le_bytes());
            put(&mut implicit, 18 + 2 * axis, &((grid % block) as u16).to_le_bytes());
            put(&mut implicit, 40 + 8 * axis, &launch.global_offset[axis].to_le_bytes());
            put(&mut packet, 4 + 2 * axis, &(block as u16).to_le_bytes());
            put(&mut packet, 12 + 4 * axis, &grid.to_le_bytes());
        }
        (implicit[64], packet[2]) = (launch.dimensions, launch.dimensions);
        put(&mut implicit, 120, &launch_lds.to_le_bytes());

        let mut kernarg = std::mem::take(&mut self.kernarg);
        let implicit_offset = kernarg.len().next_multiple_of(size_of::<u64>());
        kernarg.resize(implicit_offset, 0);
        kernarg.extend_from_slice(&implicit);
        let kernarg = self.place(AddressSpace::CONSTANT, &kernarg, false)?;
        Ok(RuntimeAddresses {
            kernarg,
            implicit_arguments: kernarg + implicit_offset as u64,
            dispatch_packet: self.place(AddressSpace::CONSTANT, &packet, false)?,
            queue: self.place(AddressSpace::CONSTANT, &[0; QUEUE_BYTES], false)?,
        })
    }

    /// The address of each global.
    fn add_variables(&mut self) -> Result<Vec<u64>, Fault> {
        let globals = self.globals;
        let mut addresses = Vec::new();
        for id in globals.ids() {
            let size = globals.variable(id).map_or(0, |variable| globals.types.size(variable.ty));
            addresses.push(match &globals[id].kind {
                GlobalKind::Variable(Variable { space: AddressSpace::LOCAL, .. }) if size == 0 => LOCAL_APERTURE,
                GlobalKind::Variable(variable) => self.segment(variable.space).allocate(size, variable.align)?.base,
                _ => FUNCTION_BASE + FUNCTION_STRIDE * u64::from(id.0),
            });
        }
        for (id, variable) in globals.ids().filter_map(|id| Some((id, globals.variable(id)?))) {
            let object = self.segment(variable.space).object_at(addresses[id.index()]).expect("it was just allocated");
            object.is_writable = !variable.is_constant;
            match &variable.initializer {
                Initializer::External | Initializer::Undefined => {}
                Initializer::Zero => object.bytes.fill(Byte::new(0)),
                Initializer::Data { bytes, relocations } => {
                    object.bytes = known_bytes(bytes);
                    for relocation in relocations {
                        let address = addresses[relocation.target.index()].wrapping_add_signed(relocation.addend);
                        let place = object
                            .bytes
                            .iter_mut()
                            .skip(relocation.offset as usize)
                            .take(relocation.ty.bytes() as usize);
                        place.zip(address.to_le_bytes()).for_each(|(byte, bits)| *byte = Byte::new(bits));
                    }
                }
            }
        }
        Ok(addresses)
    }
}

impl<'p> Machine<'p> {
    /// A table by row that holds a function's constants, and is empty elsewhere.
    pub fn constants_of(&self, body: &'p Body<'p>) -> Result<&'p [Datum], Fault> {
        const MAX_CONSTANT_BYTES: u64 = 1 << 20;
        let (function, cell, types) = (body.function, &body.constants, &self.program.module.globals.types);
        if cell.get().is_none() && function.types().iter().any(|&ty| types.size(ty) > MAX_CONSTANT_BYTES) {
            return Err(unsupported("a value of more than a mebibyte"));
        }
        Ok(cell.get_or_init(|| {
            let mut table: Vec<Datum> = Vec::with_capacity(function.value_count());
            for row in function.values() {
                let each = |make: &dyn Fn(Type) -> Scalar| scalar_types(types, function.ty(row)).map(make).collect();
                table.push(match function.opcode(row) {
                    Opcode::Const | Opcode::WideConst => {
                        let words = function.constant_words(row).iter().rev();
                        let bits = words.fold(UBig::ZERO, |high, &word| high << u32::BITS as usize | word);
                        each(&|_| Scalar::new(bits.clone()))
                    }
                    Opcode::ConstList => {
                        function.operands(row).flat_map(|member| table[member.index()].clone()).collect()
                    }
                    Opcode::Undef => each(&|ty| Scalar::unspecified(ty.bits())),
                    Opcode::Poison => each(&|_| Scalar::POISON),
                    Opcode::GlobalAddress => {
                        each(&|ty| Scalar::wrapped(self.addresses[function.imm(row) as usize], ty.bits()))
                    }
                    _ => Datum::new(),
                });
            }
            table
        }))
    }
}
