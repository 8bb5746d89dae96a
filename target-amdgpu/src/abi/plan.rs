//! Settles what needs the whole module in view, so that each function can then be compiled alone.
//!
//! Inputs flow up the call graph: a caller receives whatever its callees read. Register caps flow down it: a callee
//! runs in the registers that its kernel was given.

use bumpalo::Bump;
use comber_core::{CallingConvention, Error, Function, FunctionFlags, GlobalId, Globals, Module, Position, Result};
use comber_core::{Signature, Stage};

use super::declared::Declared;
use super::graph::{self, Graph};
use super::lds::{self, LdsLayout};
use super::limits::{self, RegisterCaps, WorkGroup};
use super::{FeatureChoices, FunctionContext, Inputs, KernargLayout, Settings, TargetId, inputs, kernarg};
use super::{InputRegisters, Platform, shader};
use crate::target::{Features, Target};

pub struct ModulePlan<'a> {
    pub globals: &'a Globals,
    /// The bodies that the output needs, in the order of the input.
    pub functions: Vec<&'a Function>,
    pub target_id: TargetId,
    pub code_object_version: u32,
    pub platform: Platform,
    scratch_symbols: Option<[GlobalId; 2]>,
    pub(crate) graph: Graph<'a>,
    pub(crate) settings: Settings,
    lds: LdsLayout,
    module_features: FeatureChoices,
    /// This and the next two are indexed by node of the graph.
    declared: Vec<Declared>,
    /// What a function and its callees may read.
    needed: Vec<Inputs>,
    caps: Vec<RegisterCaps>,
    result_caps: &'a [u32],
}

impl<'a> ModulePlan<'a> {
    pub fn new(module: &'a Module, settings: &Settings, arena: &'a Bump) -> Result<Self> {
        let (globals, graph) = (&module.globals, Graph::new(module, arena));
        let is_emitted = |id: GlobalId| graph.is_live(id) && graph::is_defined(&globals[id]);
        let functions: Vec<_> = module.functions.iter().filter(|function| is_emitted(function.id)).collect();
        let owns_lds = |signature: &Signature| signature.convention != CallingConvention::C;
        let owners: Vec<_> = functions.iter().filter(|it| owns_lds(globals.signature_of(it))).map(|it| it.id).collect();
        let platform = Platform::of_module(module, settings.platform);
        let mut declared = vec![Declared { inputs: !Inputs::KERNARG_PTR, ..Declared::default() }; graph.node_count()];
        for id in globals.ids().filter(|&id| graph.is_live(id)) {
            declared[id.index()] = Declared::of(&globals[id])?;
        }
        let module_features = settings.module_features(module);
        let mut plan = Self {
            globals,
            functions,
            target_id: settings.target.completed_by(module_features),
            code_object_version: code_object_version(globals, settings)?,
            lds: LdsLayout::new(globals, &graph, &owners, settings.target.chip)?,
            platform,
            scratch_symbols: (platform == Platform::Bare).then(|| shader::scratch_symbols(globals)).flatten(),
            graph,
            settings: *settings,
            module_features,
            declared,
            needed: Vec::new(),
            caps: Vec::new(),
            result_caps: &[],
        };
        plan.functions.iter().try_for_each(|function| plan.check_conventions(function))?;
        if platform != Platform::Hsa {
            plan.check_shader_inputs(arena)?;
        }
        (plan.needed, plan.caps) = (plan.needed_inputs(arena), plan.register_caps());
        if plan
            .functions
            .iter()
            .any(|function| globals.signature_of(function).convention == CallingConvention::Graphics)
        {
            let caps = arena.alloc_slice_fill_copy(globals.symbols.len(), u32::MAX);
            plan.functions.iter().for_each(|function| caps[function.id.index()] = plan.caps[function.id.index()].vgprs);
            plan.result_caps = caps;
        }
        Ok(plan)
    }

    /// `function` is one of [`Self::functions`].
    pub fn context(&self, function: &Function) -> Result<FunctionContext<'a>> {
        let id = function.id;
        let (attributes, declared) = (&self.globals.declaration_of(function).attributes, self.declared(id));
        let (target, group, is_kernel) = (self.target(id), self.work_group(function), self.globals.is_kernel(id));
        let convention = self.globals.signature_of(function).convention;
        let is_shader = matches!(convention, CallingConvention::Shader(_));
        // In graphics all that a function is told comes in its arguments.
        let is_graphics = is_shader || convention == CallingConvention::Graphics;
        let inputs = if is_graphics { Inputs::empty() } else { self.inputs(function, &group) };
        let (input_registers, kernarg) = if is_kernel {
            (
                inputs::kernel_registers(inputs, target),
                kernarg::lay_out(self.globals, function, self.hidden_bytes(id, inputs))?,
            )
        } else if is_graphics {
            (InputRegisters::default(), KernargLayout::default())
        } else {
            (inputs::callable_registers(inputs, target), KernargLayout::default())
        };
        let reserved_lds = declared.lds_bytes.filter(|_| convention.is_entry()).unwrap_or(0);
        lds::check_size(self.globals, id, reserved_lds.into(), target.chip)?;
        let lds_size = self.lds.kernel(id).map_or(0, |lds| lds.size as u32).max(reserved_lds);
        Ok(FunctionContext {
            globals: self.globals,
            target,
            is_kernel,
            convention,
            platform: self.platform,
            shader: declared.shader,
            scratch_symbols: self.scratch_symbols,
            result_caps: self.result_caps,
            inputs,
            input_registers,
            kernarg,
            lds_addresses: self.lds.addresses(&self.graph, id),
            lds_size,
            max_work_item_id: group.max_id,
            max_work_group_size: group.max_size,
            max_waves: limits::max_waves(declared, target, &group, lds_size),
            max_vgprs: self.caps[id.index()].vgprs,
            max_sgprs: self.caps[id.index()].sgprs,
            max_agprs: self.caps[id.index()].agprs,
            denormals_f32: attributes.denormals_f32,
            denormals_f16_f64: attributes.denormals_f16_f64,
            ieee_mode: match is_shader {
                true => attributes.flags.contains(FunctionFlags::IEEE_MODE),
                false => !attributes.flags.contains(FunctionFlags::NO_IEEE_MODE),
            },
            optimise: self.settings.optimise,
            verify: self.settings.verify,
            force_slow_paths: self.settings.force_slow_paths,
        })
    }

    pub(crate) fn declared(&self, id: GlobalId) -> &Declared {
        &self.declared[id.index()]
    }

    pub(crate) fn work_group(&self, function: &Function) -> WorkGroup {
        let convention = self.globals.signature_of(function).convention;
        let is_one_wave = matches!(convention, CallingConvention::Shader(stage) if stage != Stage::Compute);
        let usual_size = is_one_wave.then(|| self.target(function.id).wave.lanes());
        WorkGroup::new(self.declared(function.id), &self.globals.declaration_of(function).attributes, usual_size)
    }

    /// Version 4 has no way to ask the runtime for more stack, and lacks some metadata.
    pub(crate) fn is_version_4(&self) -> bool {
        self.code_object_version == 4
    }

    pub(crate) fn has_dynamic_lds(&self, kernel: GlobalId) -> bool {
        self.lds.kernel(kernel).is_some_and(|lds| lds.has_dynamic)
    }

    /// Whether the output holds the global itself, not only its name.
    pub(crate) fn is_defined(&self, id: GlobalId) -> bool {
        graph::is_defined(&self.globals[id])
    }

    /// Whether a call to this node runs code that the module may not hold.
    pub(crate) fn is_unknown_callee(&self, id: GlobalId) -> bool {
        id == self.graph.indirect() || !self.is_defined(id)
    }

    /// A callable function that names no mode takes that of the module's first kernel.
    fn features(&self, id: GlobalId) -> FeatureChoices {
        let inherited = if self.globals.is_entry(id) { FeatureChoices::default() } else { self.module_features };
        self.settings.features.or(self.declared(id).features).or(inherited)
    }

    fn target(&self, id: GlobalId) -> Target {
        self.features(id).target(self.target_id.chip)
    }

    fn inputs(&self, function: &Function, group: &WorkGroup) -> Inputs {
        let (id, needed) = (function.id, self.needed[function.id.index()]);
        let mut wanted = if self.settings.infer_inputs { needed } else { needed | self.declared(id).inputs };
        if self.globals.is_kernel(id) {
            wanted = inputs::for_kernel(wanted, function.params().len() > 0, group.max_id);
        }
        inputs::for_chip(wanted, self.target(id))
    }

    fn hidden_bytes(&self, kernel: GlobalId, inputs: Inputs) -> u32 {
        let declared = self.declared(kernel).hidden_argument_bytes;
        let (_, usual) = kernarg::hidden_arguments(self.code_object_version);
        if inputs.contains(Inputs::IMPLICIT_ARG_PTR) { declared.unwrap_or(usual) } else { 0 }
    }

    /// Unknown code may read whatever neither its declaration nor its caller's attributes rule out.
    fn needed_inputs(&self, arena: &Bump) -> Vec<Inputs> {
        let (hidden, _) = kernarg::hidden_arguments(self.code_object_version);
        let mut needed = vec![Inputs::empty(); self.graph.node_count()];
        for function in &self.functions {
            let allowed = self.declared(function.id).inputs;
            let mut used = inputs::used_by(function, self.globals.is_kernel(function.id), arena);
            if self.settings.infer_inputs && used.contains(Inputs::IMPLICIT_ARG_PTR) {
                used |= kernarg::requested_by(function, hidden) & allowed;
            }
            let unknown = self.graph.callees(function.id).iter().filter(|&&callee| self.is_unknown_callee(callee));
            needed[function.id.index()] =
                unknown.fold(used, |used, &callee| used | self.declared(callee).inputs & allowed);
        }
        self.graph.gather_from_callees(&mut needed, Inputs::union);
        needed
    }

    fn register_caps(&self) -> Vec<RegisterCaps> {
        let mut caps = vec![RegisterCaps::HARDWARE; self.graph.node_count()];
        for function in &self.functions {
            let (id, target) = (function.id, self.target(function.id));
            let is_entry = self.globals.is_entry(id);
            // Only this module calls a local function, so its callers' caps are all that it must meet.
            let is_local_callable = !is_entry && self.globals[id].linkage.is_local();
            let waves = if is_local_callable { 1 } else { self.work_group(function).waves_per_simd(target) };
            let has_calls = !self.graph.callees(id).is_empty();
            caps[id.index()] =
                limits::register_caps(self.declared(id), &self.settings, target, waves, has_calls || !is_entry);
        }
        self.graph.gather_from_callers(&mut caps, RegisterCaps::min);
        caps
    }

    /// Nothing sets up for a shader, or for its callees, what a kernel's launch would.
    fn check_shader_inputs(&self, arena: &Bump) -> Result<()> {
        const ABSENT: [(Inputs, &str); 5] = [
            (Inputs::FLAT_SCRATCH_INIT, "a flat pointer to private memory"),
            (Inputs::DISPATCH_PTR, "llvm.amdgcn.dispatch.ptr"),
            (Inputs::DISPATCH_ID, "llvm.amdgcn.dispatch.id"),
            (Inputs::QUEUE_PTR, "llvm.amdgcn.queue.ptr"),
            (Inputs::IMPLICIT_ARG_PTR, "llvm.amdgcn.implicitarg.ptr"),
        ];
        let mut used = vec![Inputs::empty(); self.graph.node_count()];
        self.functions.iter().for_each(|function| used[function.id.index()] = inputs::used_by(function, false, arena));
        self.graph.gather_from_callees(&mut used, Inputs::union);
        for (function, id) in self.functions.iter().map(|function| (function, function.id)) {
            let (global, used) = (&self.globals[id], inputs::for_chip(used[id.index()], self.target(id)));
            let convention = self.globals.signature_of(function).convention;
            let is_shader = matches!(convention, CallingConvention::Shader(_) | CallingConvention::Graphics);
            if let Some((_, what)) = ABSENT.iter().find(|(input, _)| is_shader && used.contains(*input)) {
                let (name, chip) = (&global.name, self.target_id.chip.name);
                let message =
                    format!("'{name}' runs in a shader, so on {chip} neither it nor a callee can have {what}");
                return Err(Error::new(global.position, message));
            }
        }
        Ok(())
    }

    fn check_conventions(&self, function: &Function) -> Result<()> {
        let global = &self.globals[function.id];
        let refuse = |fault: String| Err(Error::new(global.position, format!("'{}' {fault}", global.name)));
        let chip = self.target_id.chip;
        match self.globals.signature_of(function).convention {
            CallingConvention::Other(name) => {
                return refuse(format!("has the calling convention {name}, which is not supported"));
            }
            CallingConvention::Shader(_) if self.platform == Platform::Hsa => {
                return refuse(
                    "is a shader, which needs the triple amdgcn-amd-amdpal, amdgcn-mesa-mesa3d or amdgcn".into(),
                );
            }
            _ => {}
        }
        if let Some(wave) = self.features(function.id).wave.filter(|wave| !chip.wave_sizes().contains(wave)) {
            return refuse(format!("is for wave{}, which {} does not have", wave.lanes(), chip.name));
        }
        for &callee in self.graph.callees(function.id).iter().filter(|&&callee| callee != self.graph.indirect()) {
            let name = &self.globals[callee].name;
            if self.globals.is_entry(callee) {
                let kind = if self.globals.is_kernel(callee) { "kernel" } else { "shader" };
                return refuse(format!("calls '{name}', but a {kind} cannot be called"));
            }
            let (own, theirs) = (self.target(function.id).wave.lanes(), self.target(callee).wave.lanes());
            if own != theirs && !self.is_unknown_callee(callee) {
                return refuse(format!("is for wave{own}, but calls '{name}', which is for wave{theirs}"));
            }
        }
        Ok(())
    }
}

fn code_object_version(globals: &Globals, settings: &Settings) -> Result<u32> {
    let version = settings.code_object_version(globals);
    let message = match (version, globals.code_object_version) {
        (5.., Some(own @ ..=4)) => {
            format!("the module is for code object version {own}, whose hidden arguments are not those of {version}")
        }
        (4 | 5, _) if settings.target.chip.features.contains(Features::GENERIC) => {
            format!("{} needs code object version 6, not {version}", settings.target.chip.name)
        }
        (4..=6, _) => return Ok(version),
        _ => format!("code object version {version} is not supported; versions 4 to 6 are"),
    };
    Err(Error::new(Position::NONE, message))
}
