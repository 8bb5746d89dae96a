//! Proves claims of the form "these two places hold the same value here".
//!
//! A claim is carried backwards. A copy into either place turns it into a claim about the copy's source, and the
//! start of a block turns it into one for each way in. It holds once both places lead to one value. Each claim is
//! examined once at each point, so the work is that of computing liveness.

use std::fmt;

use hashbrown::{HashMap, HashSet};

use super::{Finding, Site};
use crate::codegen::mir::Reg;
use crate::isa::Operand;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Virtual(Reg),
    /// A physical register or SCC, as the program before allocation sees it.
    Named(Operand),
    Physical(Operand),
    /// An offset in the frame.
    Slot(u32),
    Lane {
        register: Operand,
        lane: Operand,
    },
    Constant(u32),
    /// One of the dwords that the instruction at hand computes.
    Result(u16),
    /// A value that does not matter.
    Undefined,
    /// A value that is equal to no other.
    Garbage,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Virtual(reg) => write!(formatter, "%{}{}", if reg.is_vector() { 'v' } else { 's' }, reg.index()),
            Self::Physical(Operand::SCC) => formatter.write_str("scc"),
            Self::Physical(register) => {
                let mut name = String::new();
                crate::isa::print_register(register, 1, &mut name)?;
                formatter.write_str(&name)
            }
            _ => formatter.write_str("what was put there"),
        }
    }
}

/// A time in a block. What is written at one time is written at once, and is seen from the next.
#[derive(Clone, Copy)]
struct Point {
    block: u32,
    time: u32,
}

#[derive(Clone, Copy)]
struct Claim {
    point: Point,
    expected: Place,
    actual: Place,
}

#[derive(Default)]
pub struct Proof {
    /// For each place, when it is written and from where, in the order of time.
    writes: HashMap<Place, Vec<(u32, Place)>>,
    claims: Vec<Claim>,
    block_starts: Vec<u32>,
    ways_in: HashMap<u32, Vec<Point>>,
    /// The instruction at each time that has passed.
    sites: Vec<Option<Site>>,
}

impl Proof {
    fn now(&self) -> Point {
        Point { block: self.block_starts.len() as u32 - 1, time: self.sites.len() as u32 }
    }

    /// Blocks are started in order, from the function's first.
    pub fn start_block(&mut self) {
        self.sites.push(None);
        self.block_starts.push(self.sites.len() as u32);
    }

    pub fn may_go_to(&mut self, block: u32) {
        let now = self.now();
        self.ways_in.entry(block).or_default().push(now);
    }

    pub fn claim(&mut self, expected: Place, actual: Place) {
        self.claims.push(Claim { point: self.now(), expected, actual });
    }

    /// Of several writes to one place at one time, the last counts.
    pub fn write(&mut self, place: Place, source: Place) {
        let time = self.now().time;
        self.writes.entry(place).or_default().push((time, source));
    }

    /// Ends an instruction.
    pub fn tick(&mut self, site: Option<Site>) {
        self.sites.push(site);
    }

    pub fn conclude(&self) -> Result<(), Finding> {
        let (mut seen, mut open) = (HashSet::new(), Vec::new());
        for &claim in &self.claims {
            open.push((claim, None));
            while let Some((Claim { point, expected, actual }, mut culprit)) = open.pop() {
                if expected == actual || expected == Place::Undefined || !seen.insert((point.time, expected, actual)) {
                    continue;
                }
                let latest = [expected, actual].map(|place| self.latest_write(place, point));
                let Some(time) = latest.iter().flatten().map(|&(time, _)| time).max() else {
                    if point.block == 0 && !holds_on_entry(expected, actual) {
                        return Err(self.refutation(claim, culprit));
                    }
                    let ways_in = self.ways_in.get(&point.block).into_iter().flatten();
                    open.extend(ways_in.map(|&point| (Claim { point, expected, actual }, culprit)));
                    continue;
                };
                let source = |side: usize| latest[side].filter(|write| write.0 == time).map(|write| write.1);
                let (expected, mut actual) = (source(0).unwrap_or(expected), source(1).unwrap_or(actual));
                if matches!(expected, Place::Result(_)) && expected != actual {
                    return Err(self.refutation(claim, culprit.or(self.sites[time as usize])));
                }
                // An overwritten place is still good enough for a value that turns out not to matter.
                if matches!(actual, Place::Result(_) | Place::Garbage) && expected != actual {
                    (actual, culprit) = (Place::Garbage, culprit.or(self.sites[time as usize]));
                }
                open.push((Claim { point: Point { time, ..point }, expected, actual }, culprit));
            }
        }
        Ok(())
    }

    /// The last write before a point, within its block.
    fn latest_write(&self, place: Place, point: Point) -> Option<(u32, Place)> {
        let writes = self.writes.get(&place)?;
        let latest = *writes[..writes.partition_point(|&(time, _)| time < point.time)].last()?;
        (latest.0 >= self.block_starts[point.block as usize]).then_some(latest)
    }

    fn refutation(&self, Claim { point, expected, actual }: Claim, culprit: Option<Site>) -> Finding {
        let site = self.sites[point.time as usize].expect("only an instruction makes a claim");
        Finding { site, problem: format!("reads {actual}, which does not hold {expected}"), culprit }
    }
}

fn holds_on_entry(expected: Place, actual: Place) -> bool {
    match expected {
        Place::Named(register) => actual == Place::Physical(register),
        _ => false,
    }
}
