//! Places each group of scalar registers, in the order in which they come to life.

use super::Shortage;
use super::groups::{Groups, alignment};
use super::spans::{Hint, Life, Spans};
use crate::codegen::mir::{Mir, Reg};
use crate::isa::Operand;
use crate::target::WaveSize;

pub enum Outcome {
    /// The physical register of each virtual one, and all of those as a set.
    Placed(Vec<u8>, u128),
    Spill(Vec<Reg>),
}

const UNPLACED: u8 = u8::MAX;
const VCC: usize = Operand::VCC.0 as usize;
/// A longer life would keep VCC from the several short ones that could use it meanwhile.
const LONGEST_IN_VCC: u32 = 48;
/// Spilling a reload that lives no longer than this would only bring another.
const SHORTEST_SPILLED: u32 = 96;

struct Assigner<'s> {
    spans: &'s Spans,
    permitted: u128,
    mask_dwords: usize,
    first_temporary: usize,
    registers: Vec<u8>,
    /// For each physical register, when it is next free and who has it until then.
    free_from: [u32; 128],
    holders: [Option<Reg>; 128],
    assigned: u128,
    victims: Vec<Reg>,
}

/// Registers from `first_temporary` on were made for spills and copies.
pub fn assign(
    mir: &Mir<'_>,
    groups: &Groups,
    spans: &Spans,
    permitted: u128,
    wave: WaveSize,
    first_temporary: usize,
) -> Result<Outcome, Shortage> {
    let mut assigner = Assigner {
        spans,
        permitted,
        mask_dwords: wave.mask_dwords() as usize,
        first_temporary,
        registers: vec![UNPLACED; mir.scalar_count],
        free_from: spans.input_ends,
        holders: [None; 128],
        assigned: 0,
        victims: Vec::new(),
    };
    for reg in &spans.order {
        if assigner.registers[reg.index()] == UNPLACED {
            assigner.place(groups.of(reg), spans.lives[reg.index()].span.start)?;
        }
    }
    let Assigner { registers, assigned, victims, .. } = assigner;
    Ok(if victims.is_empty() { Outcome::Placed(registers, assigned) } else { Outcome::Spill(victims) })
}

fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

impl Assigner<'_> {
    fn life(&self, reg: Reg) -> &Life {
        &self.spans.lives[reg.index()]
    }

    fn place(&mut self, group: &[Reg], now: u32) -> Result<(), Shortage> {
        let starts = self.legal_starts(group);
        let is_free =
            |start: usize| (start..).zip(group).all(|(at, &reg)| self.free_from[at] <= self.life(reg).span.start);
        let hinted = self.hints(group).find(|&start| starts >> start & 1 != 0 && is_free(start));
        let general = starts & ((1 << VCC) - 1);
        let start = match hinted.or_else(|| self.lowest_free(general, group.len(), now)) {
            Some(start) => Some(start),
            None => self.evict_for(group, general, now)?,
        };
        for (place, &reg) in group.iter().enumerate() {
            self.registers[reg.index()] = start.map_or(0, |start| (start + place) as u8);
            if let Some(register) = start.map(|start| start + place) {
                (self.free_from[register], self.holders[register]) = (self.life(reg).span.end + 1, Some(reg));
                self.assigned |= 1 << register;
            }
        }
        Ok(())
    }

    fn legal_starts(&self, group: &[Reg]) -> u128 {
        const ALIGNED: [u128; 3] = [u128::MAX, u128::MAX / 0b11, u128::MAX / 0b1111];
        let suits_vcc = |life: &Life| life.is_local && life.span.end - life.span.start <= LONGEST_IN_VCC;
        let is_mask = group.len() == self.mask_dwords && group.iter().all(|&reg| suits_vcc(self.life(reg)));
        let within: u128 = (1 << (VCC + if is_mask { self.mask_dwords } else { 0 })) - 1;
        let usable = |reg: Reg| self.permitted & within & !self.spans.barred(self.life(reg));
        let aligned = ALIGNED[alignment(group.len()).ilog2() as usize];
        group.iter().enumerate().fold(aligned, |starts, (place, &reg)| starts & usable(reg) >> place)
    }

    fn hints(&self, group: &[Reg]) -> impl Iterator<Item = usize> {
        let copies = group.iter().enumerate().filter_map(|(place, &reg)| {
            let register = match self.life(reg).like? {
                Hint::Physical(register) => register,
                Hint::Virtual(other) => Some(self.registers[other.index()]).filter(|&it| it != UNPLACED)?,
            };
            usize::from(register).checked_sub(place)
        });
        copies.chain(self.life(group[0]).wants_vcc.then_some(VCC))
    }

    fn lowest_free(&self, starts: u128, length: usize, now: u32) -> Option<usize> {
        let is_free = |from: &u32| *from <= now;
        let mut start = 0;
        loop {
            start += self.free_from[start..VCC].iter().position(is_free)?;
            if starts >> start & 1 != 0 && self.free_from[start..start + length].iter().all(is_free) {
                return Some(start);
            }
            start += 1;
        }
    }

    /// What spilling a register costs for each instruction over which it frees one; `None` if that gains nothing.
    fn spill_cost(&self, reg: Reg, now: u32) -> Option<f32> {
        let life = self.life(reg);
        let is_brief = life.span.end - life.span.start <= SHORTEST_SPILLED && life.is_local && !life.crosses_call;
        let is_needed = reg.index() >= self.first_temporary && is_brief;
        (!is_needed).then(|| life.weight as f32 / (life.span.end.saturating_sub(now) + 1) as f32)
    }

    /// Spills the holders of the cheapest run of registers and gives its start, or spills the group itself.
    #[cold]
    fn evict_for(&mut self, group: &[Reg], starts: u128, now: u32) -> Result<Option<usize>, Shortage> {
        let in_use = |start: usize| (start..start + group.len()).filter(|&register| self.free_from[register] > now);
        let cost =
            |start| in_use(start).map(|register| self.spill_cost(self.holders[register]?, now)).sum::<Option<f32>>();
        let cheapest =
            members(starts).filter_map(|start| Some((cost(start)?, start))).min_by(|a, b| a.0.total_cmp(&b.0));
        let own_cost = group.iter().map(|&reg| self.spill_cost(reg, now)).sum::<Option<f32>>();
        let start = cheapest.filter(|&(cost, _)| own_cost.is_none_or(|own| cost < own)).map(|(_, start)| start);
        let victims: Vec<Reg> = match start {
            Some(start) => in_use(start).filter_map(|register| self.holders[register]).collect(),
            None => group.iter().copied().filter(|&reg| self.spill_cost(reg, now).is_some()).collect(),
        };
        self.victims.extend(victims);
        // Earlier victims may yet make room, in the next round.
        if self.victims.is_empty() { Err(Shortage::ScalarRegisters) } else { Ok(start) }
    }
}
