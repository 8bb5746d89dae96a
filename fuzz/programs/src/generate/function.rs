//! Whole functions: the kernel, the helpers that it calls, and the calls.

use super::memory::{Array, RECORD_BYTES, input, record};
use super::types::{Element, FLAT, GLOBAL, PRIVATE, Type};
use super::writer::{Value, Writer};
use super::{Features, Generator};

/// A helper takes the record, the input and a uniform number before its own parameters.
#[derive(Clone)]
pub struct Callee {
    name: String,
    /// An earlier helper with the same signature, so that a call may choose between them.
    twin: Option<String>,
    /// Each with the attribute that follows its type.
    params: Vec<(Type, &'static str)>,
    result: Type,
    is_convergent: bool,
    /// Takes the uniform number in a scalar register.
    takes_scalar: bool,
    /// Takes a copy of a private array of four words, last.
    takes_array: bool,
}

const BY_VALUE: &str = "ptr addrspace(5) byval([4 x i32]) align 16";

impl Callee {
    fn leading_operands(&self) -> String {
        format!("{}, {}, i32 {}%uniform", record(), input(), if self.takes_scalar { "inreg " } else { "" })
    }
}

impl Generator<'_> {
    fn begin(&mut self, result: Option<Type>, is_convergent: bool) {
        self.function = Writer::default();
        (self.function.result, self.function.is_convergent) = (result, is_convergent);
        self.function.add_block();
        self.function.scope.values.push(Value::new(Type::I32, "%uniform"));
    }

    /// Writes the statements, and gives the text from the attributes on.
    fn body(&mut self, statements: u32) -> String {
        self.add_arrays();
        self.budget = statements;
        self.statements(statements / 2);
        if self.has(Features::JUMPS) && self.choices.chance(50) {
            self.returning_region(statements / 2);
        } else {
            self.statements(statements / 2);
            self.finish_path();
        }
        let convergent = if self.function.is_convergent { "convergent " } else { "" };
        let denormals =
            if self.flushes_denormals { "\"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\" " } else { "" };
        let blocks = std::mem::take(&mut self.function).finish(self.choices.chance(20));
        format!("{convergent}nounwind {denormals}{{\n{blocks}}}\n")
    }

    /// Stores the checksum and returns.
    pub(super) fn finish_path(&mut self) {
        let result = self.function.result.map(|ty| self.clean_variable(ty));
        let result = result.map(|result| if result.is_tainted { self.constant(result.ty) } else { result });
        let (checksum, record) = (self.final_checksum(), record());
        let earlier = self.function.emit(Type::I32, format_args!("load i32, {record}, align 16"), &[]);
        let total = self.function.binary("add", &checksum, &earlier);
        self.function.line(format_args!("store {total}, {record}, align 16"));
        self.function.line(result.map_or("ret void".into(), |result| format!("ret {result}")));
    }

    pub(super) fn kernel(&mut self) -> String {
        self.begin(None, true);
        self.function.context.is_in_lockstep = true;
        let pointer = Type::pointer(GLOBAL);
        let [output, shared] = [0; 2].map(|_| self.choices.pick(&["noalias ", ""]));
        let promise = self.choices.pick(&["noalias readonly ", "", "readonly "]);
        let mut params =
            format!("{pointer} {output}%output, {pointer} {promise}%input, {pointer} {shared}%shared, i32 %uniform");
        for index in 0..self.choices.below(4) {
            let ty = self.type_where(|ty| ty.lanes == 1 || ty.width().is_power_of_two() && ty.width() >= 8, Type::I32);
            let param = Value::new(ty, format!("%argument{index}"));
            params += &format!(", {param}");
            let param =
                if ty.is_float() { self.without_nans(&param).tainted_if(self.flushes_denormals) } else { param };
            self.function.keep(param);
        }
        for (name, intrinsic) in [("item", "workitem"), ("group", "workgroup")] {
            let call = self.intrinsic_call(&format!("amdgcn.{intrinsic}.id.x"), "i32", &[]);
            self.function.line(format_args!("%{name} = {call}"));
        }
        let (item, group) = (Value::new(Type::I32, "%item").divergent(), Value::new(Type::I32, "%group"));
        if self.worker_stride > 1 {
            let residue = self.function.binary_with("urem", &item, self.worker_stride);
            let is_idle = self.function.compare_with("ne", &residue, 0);
            let label = self.side_block(|_| "ret void".into());
            self.leave_if(&is_idle, &label);
        }
        let first = self.function.binary_with("mul", &group, self.group_size);
        self.function.line(format_args!("%index = add {first}, {}", item.text));
        let index = Value::new(Type::I32, "%index").divergent();
        self.function
            .line(format_args!("%record = getelementptr inbounds [{RECORD_BYTES} x i8], {pointer} %output, {index}"));
        let address = self.element_address(&input(), Type::I32, &index);
        let own_input = self.function.emit(Type::I32, format_args!("load i32, {address}, align 4"), &[&address]);
        self.function.scope.values.extend([group, item, own_input]);
        let statements = self.choices.pick(&[6, 12, 25, 50, 80]);
        format!("define amdgpu_kernel void @test({params}) {}", self.body(statements))
    }

    pub(super) fn helper(&mut self) -> String {
        let count = self.choices.pick(&[1, 2, 3, 5, 0, 36]);
        let param = |_| {
            let ty = if self.has(Features::POINTERS) && self.choices.chance(20) {
                Type::pointer(FLAT)
            } else {
                self.choices.pick(&self.palette)
            };
            let is_narrow = ty.lanes == 1 && matches!(ty.element, Element::Int(1 | 8 | 16));
            (ty, if is_narrow { self.choices.pick(&["", "signext ", "zeroext "]) } else { "" })
        };
        let mut callee = Callee {
            params: (0..count).map(param).collect(),
            twin: None,
            takes_scalar: self.choices.chance(30),
            takes_array: self.has(Features::PRIVATE_MEMORY) && self.choices.chance(40),

            name: format!("@helper{}", self.callees.len()),
            result: self.choices.pick(&self.palette),
            is_convergent: self.has(Features::WAVE_OPERATIONS) && self.choices.chance(50),
        };
        if let Some(earlier) = self.callees.last().filter(|earlier| !earlier.is_convergent && self.choices.chance(30)) {
            callee = Callee { name: callee.name, twin: Some(earlier.name.clone()), ..earlier.clone() };
        }
        self.begin(Some(callee.result), callee.is_convergent);
        let mut params = callee.leading_operands();
        for (index, &(ty, attribute)) in callee.params.iter().enumerate() {
            params += &format!(", {ty} {attribute}%param{index}");
            self.function.keep(Value::new(ty, format!("%param{index}")).divergent());
        }
        if callee.takes_array {
            params += &format!(", {BY_VALUE} %copy");
            let base = Value::new(Type::pointer(PRIVATE), "%copy").divergent();
            self.function.arrays.push(Array { base, element: Type::I32, length: 4, is_writable: true });
        }
        let (linkage, inlining) = (
            self.choices.pick(&["internal ", "hidden "]),
            self.choices.pick(&["noinline ", "", "noinline ", "alwaysinline "]),
        );
        let statements = self.choices.pick(&[3, 8, 16]);
        let text =
            format!("define {linkage}{} {}({params}) {inlining}{}", callee.result, callee.name, self.body(statements));
        self.callees.push(callee);
        text
    }

    pub(super) fn call(&mut self) {
        let may_communicate = self.function.is_convergent && self.function.targets.is_empty();
        let callable: Vec<&Callee> =
            self.callees.iter().filter(|callee| may_communicate || !callee.is_convergent).collect();
        let Some(callee) = self.choices.pick_recent(&callable).cloned() else { return };
        let mut arguments = callee.leading_operands();
        for &(ty, attribute) in &callee.params {
            let mut argument = self.existing(|value| value.ty == ty && !value.is_tainted);
            if ty.is_pointer() && argument.is_none() {
                let own = self.function.arrays[0].base.clone();
                argument = Some(self.function.cast("addrspacecast", &own, ty));
            }
            let argument = argument.unwrap_or_else(|| self.constant(ty));
            arguments += &format!(", {ty} {attribute}{}", argument.text);
        }
        if callee.takes_array {
            let suits = |it: &&Array| it.base.ty == Type::pointer(PRIVATE) && it.element == Type::I32 && it.length >= 4;
            let Some(array) = self.function.arrays.iter().find(suits) else { return };
            arguments += &format!(", {BY_VALUE} {}", array.base.text);
        }
        let mut target = callee.name;
        if let Some(twin) = callee.twin.filter(|_| self.choices.chance(70)) {
            let ([first, second], condition) =
                ([target, twin].map(|name| Value::new(Type::pointer(FLAT), name)), self.condition());
            target = self.function.select(&condition, &first, &second).text.to_string();
        }
        let result =
            self.function.emit(callee.result, format_args!("call {} {target}({arguments})", callee.result), &[]);
        self.function.keep(result.divergent());
    }
}
