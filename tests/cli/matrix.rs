//! Matrix products on real numbers, against the same product on the host.

use std::fmt::Write;

use crate::kernels::{kernel, run};
use crate::sandbox::Sandbox;

const SIDE: usize = 16;
const DEPTH: usize = 32;

/// An instruction that multiplies tiles of 16 rows. Each lane holds consecutive elements of a row of either factor.
struct Product {
    call: &'static str,
    controls: &'static str,
    element: (&'static str, &'static str),
    lanes: usize,
    elements_per_lane: usize,
    /// The quarters of a tile's rows, in the order in which the lanes hold their sums.
    quarters: [usize; 4],
}

const MFMA_F32: Product = Product {
    call: "mfma.f32.16x16x4f32",
    controls: ", i32 0, i32 0, i32 0",
    element: ("float", "f32"),
    lanes: 64,
    elements_per_lane: 1,
    quarters: [0, 1, 2, 3],
};
const MFMA_F16: Product =
    Product { call: "mfma.f32.16x16x16f16", element: ("half", "f16"), elements_per_lane: 4, ..MFMA_F32 };
const WMMA_F16: Product =
    Product { call: "wmma.f32.16x16x16.f16", controls: "", lanes: 32, elements_per_lane: 8, ..MFMA_F16 };

impl Product {
    /// One wave multiplies 16 rows of `%a` with `tiles` times 16 rows of `%b`, keeping all the sums in registers.
    fn kernel(&self, tiles: usize) -> String {
        let Self { call, controls, element: (element, _), lanes, elements_per_lane, .. } = *self;
        let (sums_per_lane, step) = (SIDE * SIDE / lanes, lanes / SIDE * elements_per_lane);
        let sums = format!("<{sums_per_lane} x float>");
        let factor = if elements_per_lane > 1 { format!("<{elements_per_lane} x {element}>") } else { element.into() };
        let (mut phis, mut products, mut stores) = (String::new(), String::new(), String::new());
        for tile in 0..tiles {
            let (into_b, into_c) = (tile * SIDE * DEPTH, tile * SIDE * SIDE);
            writeln!(phis, "%sums{tile} = phi {sums} [zeroinitializer, %entry], [%next{tile}, %loop]").unwrap();
            writeln!(
                products,
                "%from{tile} = getelementptr {element}, ptr addrspace(1) %in_b, i32 {into_b}
                %right{tile} = load {factor}, ptr addrspace(1) %from{tile}
                %next{tile} = call {sums} @llvm.amdgcn.{call}({factor} %left, {factor} %right{tile}, {sums} %sums{tile}{controls})"
            )
            .unwrap();
            writeln!(
                stores,
                "%to{tile} = getelementptr float, ptr addrspace(1) %in_c, i32 {into_c}
                store {sums} %next{tile}, ptr addrspace(1) %to{tile}"
            )
            .unwrap();
        }
        format!(
            r#"define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, i32 %depth)
                "amdgpu-flat-work-group-size"="{lanes},{lanes}" {{
            entry:
                %id = call i32 @llvm.amdgcn.workitem.id.x()
                %row = urem i32 %id, {SIDE}
                %group = udiv i32 %id, {SIDE}
                %row_start = mul i32 %row, {DEPTH}
                %in_row = mul i32 %group, {elements_per_lane}
                %start = add i32 %row_start, %in_row
                br label %loop
            loop:
                %k = phi i32 [0, %entry], [%next_k, %loop]
                {phis}
                %at = add i32 %start, %k
                %in_a = getelementptr {element}, ptr addrspace(1) %a, i32 %at
                %in_b = getelementptr {element}, ptr addrspace(1) %b, i32 %at
                %left = load {factor}, ptr addrspace(1) %in_a
                {products}
                %next_k = add i32 %k, {step}
                %goes_on = icmp ult i32 %next_k, %depth
                br i1 %goes_on, label %loop, label %exit
            exit:
                %own_row = getelementptr [{SIDE} x float], ptr addrspace(1) %c, i32 %row
                %in_c = getelementptr {sums}, ptr addrspace(1) %own_row, i32 %group
                {stores}
                ret void
            }}"#
        )
    }

    /// Runs the kernel, checks every sum, and gives its assembly.
    fn check(&self, tiles: usize, flags: &str) -> String {
        let sandbox = Sandbox::new();
        sandbox.write("k.ll", &self.kernel(tiles));
        // Each factor repeats a list whose length has no factor in common with that of a row.
        let [a, b] = [37, 101].map(|period| (0..period).map(|index| index * index % 23 - 11).collect::<Vec<i32>>());
        let [a_list, b_list] = [&a, &b].map(|list| list.iter().map(i32::to_string).collect::<Vec<_>>().join(","));
        let (lanes, ty, a_size, c_size) = (self.lanes, self.element.1, SIDE * DEPTH, tiles * SIDE * SIDE);
        sandbox.ok(&format!("compile k.ll --verify -o k.hsaco {flags}"));
        let printed = sandbox.ok(&format!(
            "run k.hsaco --grid {lanes} --block {lanes} --arg {ty}[{a_size}]:{a_list} --arg {ty}[{}]:{b_list} \
             --arg f32[{c_size}] --arg i32:{DEPTH}",
            tiles * a_size
        ));
        let found = printed.split("arg 2:").nth(1).unwrap().split_whitespace().map(|sum| sum.parse::<f32>().unwrap());
        let row = |at: usize| 4 * self.quarters[at % SIDE / 4] + at % 4;
        let term = |at: usize, k: usize| a[(row(at) * DEPTH + k) % a.len()] * b[(at / SIDE * DEPTH + k) % b.len()];
        let expected = (0..c_size).map(|at| (0..DEPTH).map(|k| term(at, k)).sum::<i32>() as f32);
        assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{} with {flags}", self.call);
        sandbox.ok(&format!("compile k.ll --emit asm -o - {flags}"))
    }
}

/// Whether registers are copied or spilled between the first product and the last.
fn moves_among_products(assembly: &str) -> bool {
    let is_product = |line: &&str| line.contains("v_mfma") || line.contains("v_wmma");
    let mut lines: Vec<_> = assembly.lines().skip_while(|line| !is_product(line)).collect();
    lines.truncate(lines.iter().rposition(is_product).expect("there is a product"));
    lines.iter().any(|line| ["v_mov", "v_swap", "v_accvgpr", "_store"].iter().any(|word| line.contains(word)))
}

#[test]
fn sums_stay_in_place_round_a_loop() {
    for chip in ["gfx908", "gfx90a", "gfx942", "gfx950"] {
        for product in [MFMA_F32, MFMA_F16] {
            assert!(!moves_among_products(&product.check(3, &format!("--mcpu {chip}"))), "{chip}");
        }
    }
    assert!(!moves_among_products(&WMMA_F16.check(3, "--mcpu gfx1200")));
    Product { lanes: 64, elements_per_lane: 4, quarters: [0, 2, 1, 3], ..WMMA_F16 }
        .check(3, "--mcpu gfx1200 --wave 64");
}

#[test]
fn sums_that_fill_the_vector_registers_go_to_the_accumulation_registers() {
    let assembly = MFMA_F16.check(64, "--mcpu gfx942");
    assert!(assembly.contains(".agpr_count: 256") && !assembly.contains("scratch_store"), "{assembly}");
}

#[test]
fn sums_that_fit_in_no_registers_are_spilled() {
    for chip in ["gfx908", "gfx90a", "gfx942"] {
        MFMA_F16.check(20, &format!("--mcpu {chip} --force-slow-paths"));
    }
    WMMA_F16.check(6, "--mcpu gfx1200 --force-slow-paths");
}

#[test]
fn a_chip_without_the_instruction_names_those_that_have_it() {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", &MFMA_F16.kernel(1));
    sandbox.fails("compile k.ll --mcpu gfx1030 -o k.hsaco", 1, "gfx1030 has no matrix instructions\n");
    sandbox.fails("compile k.ll --mcpu gfx1200 -o k.hsaco", 1, "^ available on gfx908, gfx90a, gfx942 and gfx950");
}

#[test]
fn a_matrix_product_adds_sixteen_terms() {
    let sandbox = kernel(
        "%d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16(<16 x half> splat (half 2.0), <16 x half> splat (half 3.0), <8 x float> splat (float 1.0))
        %last = extractelement <8 x float> %d, i32 7
        store float %last, ptr addrspace(1) %own",
    );
    assert_eq!(run(&sandbox, "gfx1100", 32, 32, "f32[32]"), ["97"; 32].join(" "));
    sandbox.fails("compile k.ll --mcpu gfx1030 -o k.hsaco", 1, "gfx1030 has no matrix instructions");
}
