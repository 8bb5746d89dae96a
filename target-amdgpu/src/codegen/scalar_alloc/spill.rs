//! Keeps scalar values in lanes of vector registers. Lane reads and writes ignore `exec`, so they work anywhere.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Shortage;
use super::spans::Spans;
use crate::codegen::mir::{Kind, Mir, Reg};
use crate::codegen::register_set::RegisterSet;
use crate::isa::{MachineInst, Op, Operand};
use crate::target::WaveSize;

/// How many instructions a reloaded value stays at hand for.
const REUSE_WINDOW: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lane {
    register: Operand,
    lane: Operand,
}

impl Lane {
    pub fn read(self, to: Operand) -> MachineInst {
        MachineInst::new(Op::v_readlane_b32, &[to], &[self.register, self.lane])
    }

    pub fn write(self, from: Operand) -> MachineInst {
        MachineInst::new(Op::v_writelane_b32, &[self.register], &[from, self.lane])
    }
}

/// Hands out the lanes of vector registers that nothing else uses.
pub struct SpillLanes {
    spare: RegisterSet,
    wave: WaveSize,
    count: u32,
    pub taken: RegisterSet,
}

impl SpillLanes {
    pub fn new(spare: RegisterSet, wave: WaveSize) -> Self {
        Self { spare, wave, count: 0, taken: RegisterSet::EMPTY }
    }

    pub fn take(&mut self) -> Result<Lane, Shortage> {
        let lane = self.count % self.wave.lanes();
        if lane == 0 {
            self.taken.insert((self.spare & !self.taken).first().ok_or(Shortage::SpillLanes)?);
        }
        self.count += 1;
        Ok(Lane { register: Operand::vgpr(self.taken.end() as u16 - 1), lane: Operand::ZERO.offset(lane as u16) })
    }
}

/// The lane of each victim. Those that are never live together may share one.
fn find_homes(mut victims: Vec<Reg>, spans: &Spans, lanes: &mut SpillLanes) -> Result<Vec<Option<Lane>>, Shortage> {
    let span = |victim: &Reg| spans.lives[victim.index()].span;
    victims.sort_by_key(|victim| span(victim).start);
    let (mut homes, mut soonest_free) = (vec![None; spans.lives.len()], BinaryHeap::new());
    for victim in &victims {
        let lane = match soonest_free.peek() {
            Some(&Reverse((end, lane))) if end < span(victim).start => {
                soonest_free.pop();
                lane
            }
            _ => lanes.take()?,
        };
        soonest_free.push(Reverse((span(victim).end, lane)));
        homes[victim.index()] = Some(lane);
    }
    Ok(homes)
}

#[cold]
pub fn spill(mir: &mut Mir<'_>, victims: Vec<Reg>, spans: &Spans, lanes: &mut SpillLanes) -> Result<(), Shortage> {
    let homes = find_homes(victims, spans, lanes)?;
    let home = |reg: Reg| if reg.is_vector() { None } else { homes.get(reg.index()).copied().flatten() };
    // Recent reloads: the spilled register, its stand-in, and when that was read.
    let mut at_hand: Vec<(Reg, Reg, usize)> = Vec::new();
    for block in 0..mir.blocks.len() {
        at_hand.clear();
        for (index, &id) in mir.take_insts(block).iter().enumerate() {
            at_hand.retain(|&(_, _, since)| index - since <= REUSE_WINDOW);
            for at in mir[id].uses() {
                let reg = mir.regs[at];
                let Some(lane) = home(reg) else { continue };
                mir.regs[at] = at_hand.iter().find(|it| it.0 == reg).map(|it| it.1).unwrap_or_else(|| {
                    let stand_in = mir.new_scalars(1);
                    let reload = mir.create(lane.read(Operand::NONE), &[&[stand_in]]);
                    mir.blocks[block].insts.push(reload);
                    at_hand.push((reg, stand_in, index));
                    stand_in
                });
            }
            mir.blocks[block].insts.push(id);
            if mir[id].kind == Kind::Call || mir[id].machine.op == Op::s_cbranch_execz {
                at_hand.clear();
            }
            for at in mir[id].defs() {
                let reg = mir.regs[at];
                let Some(lane) = home(reg) else { continue };
                let stand_in = mir.new_scalars(1);
                mir.regs[at] = stand_in;
                at_hand.retain(|it| it.0 != reg);
                if mir[id].kind != Kind::Undefined {
                    let store = mir.create(lane.write(Operand::NONE), &[&[], &[], &[stand_in]]);
                    mir.blocks[block].insts.push(store);
                }
            }
        }
    }
    Ok(())
}
