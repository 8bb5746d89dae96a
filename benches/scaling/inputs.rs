//! Kernels of any size along one axis, built so that the optimiser cannot shrink them.

pub struct Axis {
    pub name: &'static str,
    pub sizes: &'static [usize],
    pub input: fn(usize) -> String,
}

const TENFOLD: &[usize] = &[100, 1000, 10_000, 100_000];
/// A hundred values fit in registers, so the step from there would show the price of spilling and not its growth.
const TENFOLD_SPILLED: &[usize] = &[1000, 10_000, 100_000];

pub const AXES: &[Axis] = &[
    Axis { name: "instructions", sizes: TENFOLD, input: instructions },
    Axis { name: "accesses", sizes: TENFOLD, input: accesses },
    Axis { name: "blocks", sizes: TENFOLD, input: blocks },
    Axis { name: "early-exits", sizes: TENFOLD, input: early_exits },
    Axis { name: "loops", sizes: TENFOLD, input: loops },
    Axis { name: "phis", sizes: TENFOLD_SPILLED, input: phis },
    Axis { name: "switch-cases", sizes: TENFOLD, input: switch_cases },
    Axis { name: "empty-cases", sizes: TENFOLD, input: |count| table(count, "%v0", "") },
    Axis { name: "decided-cases", sizes: TENFOLD, input: |count| table(count, "%v0", &store("1")) },
    Axis { name: "dead-cases", sizes: TENFOLD, input: |count| table(count, "7", &store("1")) },
    Axis { name: "live-vectors", sizes: TENFOLD_SPILLED, input: |count| live_values(count, "%id") },
    Axis { name: "live-scalars", sizes: TENFOLD_SPILLED, input: |count| live_values(count, "%n") },
    Axis { name: "functions", sizes: TENFOLD, input: functions },
    Axis { name: "call-chain", sizes: TENFOLD_SPILLED, input: call_chain },
    Axis { name: "globals", sizes: TENFOLD, input: globals },
    Axis { name: "loop-depth", sizes: &[3, 26, 256], input: loop_depth },
];

const DECLARATIONS: &str = "declare i32 @llvm.amdgcn.workitem.id.x()\n";

fn each(count: usize, piece: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| piece(index, index + 1)).collect()
}

/// The body finds a divergent value in `%v0`, a divergent address in `%at` and a uniform value in `%n`.
fn kernel(name: &str, body: &str) -> String {
    format!(
        "define amdgpu_kernel void @{name}(ptr addrspace(1) %out, i32 %n) {{\nentry:
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
        %v0 = load i32, ptr addrspace(1) %at\n{body}ret void\n}}\n"
    )
}

fn module(body: &str) -> String {
    kernel("kernel", body) + DECLARATIONS
}

fn store(value: &str) -> String {
    format!("store volatile i32 {value}, ptr addrspace(1) %at\n")
}

fn instructions(count: usize) -> String {
    let pair = |i, next| format!("%t{i} = mul i32 %v{i}, %id\n%v{next} = xor i32 %t{i}, {next}\n");
    module(&(each(count / 2, pair) + &store(&format!("%v{}", count / 2))))
}

/// Loads and stores in one block, which may all alias.
fn accesses(count: usize) -> String {
    module(&each(count / 4, |i, next| {
        format!(
            "%p{i} = getelementptr i32, ptr addrspace(1) %out, i32 %v{i}\n%v{next} = load i32, ptr addrspace(1) %p{i}
            %q{i} = getelementptr i32, ptr addrspace(1) %at, i32 {i}\nstore i32 %v{next}, ptr addrspace(1) %q{i}\n"
        )
    }))
}

/// A row of divergent branches, each around a store.
fn blocks(count: usize) -> String {
    let triangle = |i, next| {
        format!(
            "%c{i} = icmp ult i32 %v{i}, %n\nbr i1 %c{i}, label %then{i}, label %b{next}
            then{i}:\n%t{i} = mul i32 %v{i}, %id\n{}br label %b{next}
            b{next}:\n%v{next} = phi i32 [%t{i}, %then{i}], [%v{i}, %b{i}]\n",
            store(&format!("%t{i}"))
        )
    };
    module(&format!("br label %b0\nb0:\n{}", each(count / 2, triangle)))
}

/// Blocks that all leave for one, whose phi has a source for each.
fn early_exits(count: usize) -> String {
    let test = |i, next| {
        format!(
            "b{i}:\n%v{next} = load volatile i32, ptr addrspace(1) %at
            %c{i} = icmp eq i32 %v{next}, %n\nbr i1 %c{i}, label %done, label %b{next}\n"
        )
    };
    let sources = each(count, |i, _| format!("[%v{i}, %b{i}], "));
    module(&format!(
        "br label %b0\n{}b{count}:\nbr label %done\ndone:\n%r = phi i32 {sources}[0, %b{count}]\n{}",
        each(count, test),
        store("%r")
    ))
}

/// Loops in a row, of one block each.
fn loops(count: usize) -> String {
    let one = |i, next| {
        format!(
            "b{next}:\n%i{i} = phi i32 [0, %b{i}], [%j{i}, %b{next}]\n{}%j{i} = add i32 %i{i}, 1
            %c{i} = icmp ult i32 %j{i}, %v0\nbr i1 %c{i}, label %b{next}, label %b{}\n",
            store(&format!("%i{i}")),
            next + 1
        )
    };
    module(&format!("br label %b0\nb0:\nbr label %b1\n{}b{}:\n", each(count, one), count + 1))
}

/// The phis of one loop, each of which takes the value of its neighbour.
fn phis(count: usize) -> String {
    let chain = each(count, |i, next| format!("%p{i} = phi i32 [{i}, %entry], [%p{next}, %loop]\n"));
    module(&format!(
        "br label %loop\nloop:\n{chain}%p{count} = phi i32 [%v0, %entry], [%t, %loop]\n%t = mul i32 %p0, %id\n{}
        %c = icmp ult i32 %t, %n\nbr i1 %c, label %loop, label %done\ndone:\n",
        store("%t")
    ))
}

fn switch_cases(count: usize) -> String {
    let labels = each(count, |i, _| format!("i32 {}, label %case{i}\n", 3 * i));
    let cases = each(count, |i, _| format!("case{i}:\n%t{i} = mul i32 %id, {}\nbr label %done\n", 2 * i + 3));
    let sources = each(count, |i, _| format!("[%t{i}, %case{i}], "));
    module(&format!(
        "switch i32 %v0, label %done [{labels}]\n{cases}done:\n%r = phi i32 {sources}[0, %entry]\n{}",
        store("%r")
    ))
}

/// A switch whose cases choose a constant, on which the join then branches.
fn table(count: usize, key: &str, work: &str) -> String {
    let labels = each(count, |i, _| format!("i32 {i}, label %case{i}\n"));
    let cases = each(count, |i, _| format!("case{i}:\n{work}br label %join\n"));
    let sources = each(count, |i, _| format!("[{}, %case{i}], ", i * i % 1009));
    module(&format!(
        "switch i32 {key}, label %join [{labels}]\n{cases}join:\n%r = phi i32 {sources}[0, %entry]
        %c = icmp ult i32 %r, 500\nbr i1 %c, label %low, label %done\nlow:\n{}br label %done\ndone:\n",
        store("%r")
    ))
}

/// Values that are all made before any is used. They are uniform if `factor` is.
fn live_values(count: usize, factor: &str) -> String {
    let chain = each(count, |i, next| format!("%t{i} = mul i32 %x{i}, {factor}\n%x{next} = xor i32 %t{i}, {next}\n"));
    let uses = each(count, |i, _| store(&format!("%x{}", count - i)));
    module(&format!("%x0 = add i32 {factor}, 1\n{chain}{uses}"))
}

/// Kernels that each call a function of their own.
fn functions(count: usize) -> String {
    let pair = |i, _| {
        let callee = format!("define internal i32 @f{i}(i32 %x) noinline {{\n%y = mul i32 %x, {i}\nret i32 %y\n}}\n");
        callee + &kernel(&format!("k{i}"), &format!("%r = call i32 @f{i}(i32 %v0)\n{}", store("%r")))
    };
    each(count / 2, pair) + DECLARATIONS
}

/// Functions that each call the one before, and are called only there.
fn call_chain(count: usize) -> String {
    let link = |i, next| {
        format!(
            "define internal i32 @f{next}(i32 %x) {{\n%y = call i32 @f{i}(i32 %x)\n%z = mul i32 %y, %x\nret i32 %z\n}}\n"
        )
    };
    let first = "define internal i32 @f0(i32 %x) {\nret i32 %x\n}\n";
    each(count, link) + first + &module(&format!("%r = call i32 @f{count}(i32 %v0)\n{}", store("%r")))
}

fn globals(count: usize) -> String {
    let variables = each(count, |i, _| format!("@g{i} = protected addrspace(1) global i32 0\n"));
    variables + &module(&each(count, |i, _| format!("store i32 %v0, ptr addrspace(1) @g{i}\n")))
}

fn loop_depth(depth: usize) -> String {
    let header = |i, next| {
        format!("head{next}:\n%i{next} = phi i32 [0, %head{i}], [%j{next}, %latch{next}]\nbr label %head{}\n", next + 1)
    };
    let latch = |done: usize, _| {
        let (level, outer) = (depth - done, depth - done - 1);
        format!(
            "latch{level}:\n{}%j{level} = add i32 %i{level}, 1\n%c{level} = icmp ult i32 %j{level}, %v0
            br i1 %c{level}, label %head{level}, label %latch{outer}\n",
            store(&format!("%i{level}"))
        )
    };
    let (headers, latches) = (each(depth, header), each(depth, latch));
    module(&format!(
        "br label %head0\nhead0:\nbr label %head1\n{headers}head{}:\nbr label %latch{depth}\n{latches}latch0:\n",
        depth + 1
    ))
}
