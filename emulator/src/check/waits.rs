//! Which loads of one wave are still in flight, and the registers that they will write.
//!
//! The emulator carries out every access at once, but treats it as unfinished until a wait proves otherwise.
//! Each access takes a ticket from its counter. Vector memory and LDS finish in order, so a wait for a count of
//! `n` settles all but the last `n` tickets. Scalar loads finish in any order, so only zero settles them.

use crate::program::{Footprint, Unit};
use crate::{Fault, FaultKind};

const SCALAR_LATENCY: u64 = 30;
const LDS_LATENCY: u64 = 60;
const VECTOR_MEMORY_LATENCY: u64 = 300;
/// A counter has six bits. The hardware stalls rather than let it overflow.
const MAX_IN_FLIGHT: u64 = 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counter {
    /// `vmcnt`.
    Loads,
    /// The LDS accesses among `lgkmcnt`.
    Lds,
    /// `vscnt`.
    Stores,
}

#[derive(Clone)]
struct Queue {
    issued: u64,
    settled: u64,
    /// The cycle at which each of the latest tickets finishes.
    finish: [u64; MAX_IN_FLIGHT as usize + 1],
}

pub(crate) struct Waits {
    queues: [Queue; 3],
    /// For each vector register, its latest ticket from `Loads` and from `Lds`.
    tickets: Vec<[u64; 2]>,
    awaited_scalars: u128,
    scalar_finish: u64,
}

impl Waits {
    pub fn new(vgpr_count: u32) -> Self {
        let queue = Queue { issued: 0, settled: 0, finish: [0; MAX_IN_FLIGHT as usize + 1] };
        Self {
            queues: [queue.clone(), queue.clone(), queue],
            tickets: vec![[0; 2]; vgpr_count as usize],
            awaited_scalars: 0,
            scalar_finish: 0,
        }
    }

    /// Refuses an instruction that touches a register which a load has yet to write.
    #[inline]
    pub fn check(&self, footprint: &Footprint) -> Result<(), Fault> {
        self.check_scalars(footprint.scalar_reads, "read")?;
        self.check_scalars(footprint.scalar_writes, "overwritten")?;
        for register in &footprint.vector_reads {
            self.check_vector(register.index(), "read", None)?;
        }
        // A load may follow another into the same register if both come back through one queue.
        let in_order_with = match footprint.unit {
            Unit::VectorMemory => Some(Counter::Loads),
            Unit::Lds => Some(Counter::Lds),
            _ => None,
        };
        for register in &footprint.vector_writes {
            self.check_vector(register.index(), "overwritten", in_order_with)?;
        }
        Ok(())
    }

    #[inline]
    pub fn check_scalars(&self, registers: u128, action: &str) -> Result<(), Fault> {
        match registers & self.awaited_scalars {
            0 => Ok(()),
            early => Err(missing_wait('s', early.trailing_zeros() as usize, action, "lgkmcnt(0)")),
        }
    }

    #[inline]
    pub fn check_vector(&self, register: usize, action: &str, in_order_with: Option<Counter>) -> Result<(), Fault> {
        for (counter, name) in [(Counter::Loads, "vmcnt"), (Counter::Lds, "lgkmcnt")] {
            let (queue, ticket) = (&self.queues[counter as usize], self.tickets[register][counter as usize]);
            if ticket > queue.settled && in_order_with != Some(counter) {
                return Err(missing_wait('v', register, action, &format!("{name}({})", queue.issued - ticket)));
            }
        }
        Ok(())
    }

    /// Counts an access that issues at cycle `now`, and gives its ticket.
    pub fn issue(&mut self, counter: Counter, now: u64) -> u64 {
        let queue = &mut self.queues[counter as usize];
        let latency = if counter == Counter::Lds { LDS_LATENCY } else { VECTOR_MEMORY_LATENCY };
        queue.issued += 1;
        queue.finish[(queue.issued % (MAX_IN_FLIGHT + 1)) as usize] = now + latency;
        queue.settled = queue.settled.max(queue.issued.saturating_sub(MAX_IN_FLIGHT));
        queue.issued
    }

    /// Notes that the latest access of `counter` writes the instruction's results.
    pub fn expect_results(&mut self, counter: Counter, footprint: &Footprint) {
        for register in &footprint.vector_writes {
            self.tickets[register.index()][counter as usize] = self.queues[counter as usize].issued;
        }
    }

    pub fn issue_scalar_load(&mut self, registers: u128, now: u64) {
        self.awaited_scalars |= registers;
        self.scalar_finish = now + SCALAR_LATENCY;
    }

    /// Waits until at most `count` accesses are in flight, and gives the cycle at which that is so.
    pub fn wait(&mut self, counter: Counter, count: u64) -> u64 {
        let queue = &mut self.queues[counter as usize];
        let ticket = queue.issued.saturating_sub(count);
        let mut until = 0;
        if ticket > queue.settled {
            queue.settled = ticket;
            until = queue.finish[(ticket % (MAX_IN_FLIGHT + 1)) as usize];
        }
        if counter == Counter::Lds && count == 0 {
            self.awaited_scalars = 0;
            until = until.max(self.scalar_finish);
        }
        until
    }

    /// The latest ticket that is known to be finished.
    pub fn settled(&self, counter: Counter) -> u64 {
        self.queues[counter as usize].settled
    }
}

#[cold]
fn missing_wait(file: char, register: usize, action: &str, wait: &str) -> Fault {
    let message = format!("{file}{register} is {action} before its load was waited for; that needs s_waitcnt {wait}");
    Fault::new(FaultKind::MissingWait, message)
}
