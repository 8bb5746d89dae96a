//! Latencies overlap: what the emulator's clock shows of the scheduler's work.

use crate::sandbox::Sandbox;

const CHIPS: [&str; 3] = ["gfx942", "gfx1030", "gfx1100"];
/// The emulator's cycles for a load from global memory.
const LOAD: u64 = 300;

/// Runs one lane of a kernel whose `%p` and `%q` both point to 1 2 3 ... 15 0, and gives its `%result` and its cycles.
fn run(chip: &str, body: &str) -> (u32, u64) {
    let sandbox = Sandbox::new();
    let text = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %q) {{
        entry:
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %p = getelementptr i32, ptr addrspace(1) %q, i32 %id
          {body}
          store i32 %result, ptr addrspace(1) %out
          ret void
        }}"
    );
    sandbox.write("k.ll", &text);
    sandbox.ok(&format!("compile k.ll --mcpu {chip} -o k.hsaco"));
    let table = (1..=16).map(|next| (next % 16).to_string()).collect::<Vec<_>>().join(",");
    let printed = sandbox.ok(&format!("run k.hsaco --grid 1 --arg i32[1] --arg i32[]:{table} --stats stats"));
    let statistics: serde_json::Value = serde_json::from_slice(&sandbox.read("stats")).unwrap();
    let result = printed.lines().next().and_then(|line| line.strip_prefix("arg 0: ")?.parse::<i64>().ok()).unwrap();
    (result as u32, statistics["cycles"].as_u64().unwrap())
}

/// `count` values `%vN`, each made by `value(N)` and added to the sum before the next is begun.
fn sum(count: u32, value: impl Fn(u32) -> String) -> String {
    let terms = (0..count).map(|n| format!("{}\n%s{} = add i32 %s{n}, %v{n}\n", value(n), n + 1));
    format!("%s0 = add i32 %id, 0\n{}%result = add i32 %s{count}, 0", terms.collect::<String>())
}

/// `%to` is `%from` after `steps` dependent rotations and additions of `%id`.
fn chain(from: &str, to: &str, steps: u32) -> String {
    let step = |n: u32| {
        let rotation = format!("%{to}.r{n} = call i32 @llvm.fshl.i32(i32 %{to}.{n}, i32 %{to}.{n}, i32 8)");
        format!("{rotation}\n%{to}.{} = add i32 %{to}.r{n}, %id\n", n + 1)
    };
    format!(
        "%{to}.0 = add i32 %{from}, 0\n{}%{to} = add i32 %{to}.{steps}, 0\n",
        (0..steps).map(step).collect::<String>()
    )
}

fn load(name: &str, index: &str) -> String {
    format!(
        "%{name}.at = getelementptr i32, ptr addrspace(1) %p, i32 {index}\n%{name} = load i32, ptr addrspace(1) %{name}.at\n"
    )
}

#[test]
fn three_independent_chains_take_little_longer_than_one() {
    let chains = |count| {
        sum(count, |n| format!("%x{n} = xor i32 %id, {}\n", n + 1) + &chain(&format!("x{n}"), &format!("v{n}"), 9))
    };
    for chip in CHIPS {
        let [(_, none), (one, alone), (three, together)] = [0, 1, 3].map(|count| run(chip, &chains(count)));
        assert_eq!((one, three), (1 << 8, 6 << 8), "{chip}");
        assert!(together - alone < alone - none, "{chip}: {none}, {alone} and {together} cycles");
    }
}

#[test]
fn four_gathers_wait_for_memory_twice() {
    let gather = |n: u32| load(&format!("i{n}"), &(3 * n).to_string()) + &load(&format!("v{n}"), &format!("%i{n}"));
    for chip in CHIPS {
        let (result, cycles) = run(chip, &sum(4, gather));
        assert_eq!(result, 2 + 5 + 8 + 11, "{chip}");
        assert!(cycles < 3 * LOAD, "{chip}: {cycles} cycles");
    }
}

#[test]
fn a_load_takes_a_long_address_computation_along() {
    let value = |n: u32| {
        let index = chain(&format!("x{n}"), &format!("i{n}"), 8);
        format!(
            "%x{n} = xor i32 %id, {}\n{index}{}%v{n} = mul i32 %l{n}, %l{n}",
            n + 1,
            load(&format!("l{n}"), &format!("%i{n}"))
        )
    };
    for chip in CHIPS {
        let (result, cycles) = run(chip, &sum(3, value));
        assert_eq!(result, 4 + 9 + 16, "{chip}");
        assert!(cycles < 3 * LOAD, "{chip}: {cycles} cycles");
    }
}
