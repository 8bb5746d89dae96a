//! Walks random paths through random control flow, with memory as slow as the waits allow.

use crate::listings::{finished, text};
use crate::{random_below, target};
use comber_target_amdgpu::isa::{Format, MachineInst, Op, Operand, WaitCounts, WaitPair};
use comber_target_amdgpu::target::Generation;

const BLOCKS: u64 = 6;

fn random_source(below: &mut impl FnMut(u64) -> u64) -> String {
    let mut source = String::new();
    for block in 0..BLOCKS {
        source += &format!("b{block}:\n");
        for _ in 0..below(7) {
            let (one, other) = (below(12), below(12));
            source += &match below(16) {
                0..4 => format!("global_load_dword v{one}, v{other}, s[20:21]\n"),
                4..7 => format!("ds_read_b32 v{one}, v{other}\n"),
                7 => format!("ds_write_b32 v{one}, v{other}\n"),
                8 => format!("s_load_dword s{one}, s[20:21]\n"),
                9 => format!("flat_load_dword v{one}, v[20:21]\n"),
                10 => format!("v_mov_b32 v{one}, s{other}\n"),
                12 => format!("global_store_dword v{one}, v{other}, s[20:21]\n"),
                11 => "wait_for LDS\n".to_owned(),
                _ => format!("v_mov_b32 v{one}, v{other}\n"),
            };
        }
        source +=
            &format!("{} b{}\n", ["s_cbranch_scc0", "s_cbranch_scc0", "s_branch"][below(3) as usize], below(BLOCKS));
    }
    source
}

/// Accesses that may be incomplete, oldest first: vector memory, LDS, and scalar loads where they count apart.
#[derive(Default)]
struct Queues([Vec<MachineInst>; 3]);

fn counts(inst: &MachineInst, generation: Generation) -> [Option<u8>; 3] {
    let (both, pair, one) = (WaitCounts::from_imm(inst.imm, generation), WaitPair::from_imm(inst.imm), inst.imm as u8);
    match inst.op {
        Op::s_waitcnt => [Some(both.vm), Some(both.lgkm), None],
        Op::s_wait_loadcnt_dscnt => [Some(pair.memory), Some(pair.lds), None],
        op => [Op::s_wait_loadcnt, Op::s_wait_dscnt, Op::s_wait_kmcnt].map(|wait| (op == wait).then_some(one)),
    }
}

impl Queues {
    /// Whether `inst` is safe to run now.
    fn run(&mut self, inst: &MachineInst, generation: Generation) -> bool {
        let format = |inst: &MachineInst| inst.op.info().format;
        let is_split = generation == Generation::Gfx12;
        for (queue, count) in self.0.iter_mut().zip(counts(inst, generation)) {
            let is_in_order = queue.iter().all(|access| matches!(format(access), Format::Global | Format::Ds));
            if let Some(count) = count.filter(|&count| count == 0 || is_in_order) {
                queue.drain(..queue.len().saturating_sub(count.into()));
            }
        }
        let collides = |load: &MachineInst| {
            let is_ordered = format(load) == Format::Global && format(inst) == Format::Global && !is_split;
            load.dst[0] != Operand::NONE
                && (inst.src.contains(&load.dst[0]) || inst.dst[0] == load.dst[0] && !is_ordered)
        };
        let is_safe = !self.0.iter().flatten().any(collides);
        let is_counted = inst.dst[0] != Operand::NONE || generation.is_gcn();
        self.0[0].extend((matches!(format(inst), Format::Global | Format::Flat) && is_counted).then_some(inst));
        self.0[1].extend(matches!(format(inst), Format::Ds | Format::Flat).then_some(inst));
        self.0[1 + usize::from(is_split)].extend((format(inst) == Format::Smem).then_some(inst));
        is_safe
    }
}

#[test]
fn no_path_touches_a_register_before_its_load_is_back() {
    let mut below = random_below();
    for round in 0..1500 {
        let target = target(["gfx1010", "gfx1030", "gfx1100", "gfx942", "gfx1200"][round % 5]);
        let listing = finished(&random_source(&mut below), &target, round % 2 == 0);
        for _ in 0..10 {
            let (mut queues, mut index) = (Queues::default(), 0);
            for _ in 0..120 {
                let Some(inst) = listing.insts.get(index) else { break };
                assert!(queues.run(inst, target.generation()), "at {index} in\n{}", text(&listing, &target, false));
                let jumps = inst.op == Op::s_branch || inst.op == Op::s_cbranch_scc0 && below(2) == 0;
                index = if jumps { listing.block_starts[inst.imm as usize] as usize } else { index + 1 };
            }
        }
    }
}
