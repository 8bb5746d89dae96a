//! Which loads of one wave are still in flight, and the registers that they will write.
//!
//! The emulator carries out every access at once, but treats it as unfinished until a wait proves otherwise.
//! Each access takes a ticket from its counter. Vector memory and LDS finish in order, so a wait for a count of
//! `n` settles all but the last `n` tickets. Scalar loads finish in any order, so only zero settles them.

use crate::program::{Footprint, Unit};
use crate::registers::vgpr_name;
use crate::rules::Counters;
use crate::{Fault, FaultKind};

const SCALAR_LATENCY: u64 = 30;
const LDS_LATENCY: u64 = 60;
const VECTOR_MEMORY_LATENCY: u64 = 300;
/// A counter has six bits. The hardware stalls rather than let it overflow.
const MAX_IN_FLIGHT: u64 = 63;

/// The accesses that finish in order among themselves. A chip may count several kinds together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counter {
    Loads,
    Lds,
    Samples,
    Stores,
}

impl Counter {
    const WITH_RESULTS: [Self; 3] = [Self::Loads, Self::Lds, Self::Samples];
}

#[derive(Clone)]
struct Queue {
    issued: u64,
    settled: u64,
    /// The cycle at which each of the latest tickets finishes.
    finish: [u64; MAX_IN_FLIGHT as usize + 1],
}

pub(crate) struct Waits {
    counters: Counters,
    queues: [Queue; 4],
    /// For each vector register, its latest ticket from each of `Counter::WITH_RESULTS`.
    tickets: Vec<[u64; 3]>,
    awaited_scalars: u128,
    scalar_finish: u64,
}

impl Waits {
    pub fn new(counters: Counters, vector_rows: usize) -> Self {
        Self {
            counters,
            queues: std::array::from_fn(|_| Queue { issued: 0, settled: 0, finish: [0; MAX_IN_FLIGHT as usize + 1] }),
            tickets: vec![[0; 3]; vector_rows],
            awaited_scalars: 0,
            scalar_finish: 0,
        }
    }

    /// The queue that this chip puts such accesses in.
    #[inline]
    fn queue_of(&self, counter: Counter) -> usize {
        match (counter, self.counters) {
            (Counter::Stores, Counters::Two) | (Counter::Samples, Counters::Two | Counters::Three) => {
                Counter::Loads as usize
            }
            _ => counter as usize,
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
        // A load may follow another into the same register if both come back through one queue. On RDNA 4 that
        // holds only of LDS.
        let in_order_with = match footprint.unit {
            Unit::VectorMemory if self.counters != Counters::Split => Some(Counter::Loads),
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
            early => Err(self.missing_wait(&format!("s{}", early.trailing_zeros()), action, None, 0)),
        }
    }

    #[inline]
    pub fn check_vector(&self, register: usize, action: &str, in_order_with: Option<Counter>) -> Result<(), Fault> {
        for counter in Counter::WITH_RESULTS {
            let (queue, ticket) = (&self.queues[counter as usize], self.tickets[register][counter as usize]);
            if ticket > queue.settled && in_order_with != Some(counter) {
                return Err(self.missing_wait(&vgpr_name(register), action, Some(counter), queue.issued - ticket));
            }
        }
        Ok(())
    }

    /// Counts an access that issues at cycle `now`, and gives its ticket.
    pub fn issue(&mut self, counter: Counter, now: u64) -> u64 {
        let queue = &mut self.queues[self.queue_of(counter)];
        let latency = if counter == Counter::Lds { LDS_LATENCY } else { VECTOR_MEMORY_LATENCY };
        queue.issued += 1;
        queue.finish[(queue.issued % (MAX_IN_FLIGHT + 1)) as usize] = now + latency;
        queue.settled = queue.settled.max(queue.issued.saturating_sub(MAX_IN_FLIGHT));
        queue.issued
    }

    /// Notes that the latest access of `counter` writes the instruction's results.
    pub fn expect_results(&mut self, counter: Counter, footprint: &Footprint) {
        let queue = self.queue_of(counter);
        for register in &footprint.vector_writes {
            self.tickets[register.index()][queue] = self.queues[queue].issued;
        }
    }

    pub fn issue_scalar_load(&mut self, registers: u128, now: u64) {
        self.awaited_scalars |= registers;
        self.scalar_finish = now + SCALAR_LATENCY;
    }

    /// Waits until at most `count` accesses are in flight, and gives the cycle at which that is so.
    pub fn wait(&mut self, counter: Counter, count: u64) -> u64 {
        let queue = &mut self.queues[self.queue_of(counter)];
        let ticket = queue.issued.saturating_sub(count);
        let mut until = 0;
        if ticket > queue.settled {
            queue.settled = ticket;
            until = queue.finish[(ticket % (MAX_IN_FLIGHT + 1)) as usize];
        }
        let includes_scalars = counter == Counter::Lds && self.counters != Counters::Split;
        if includes_scalars { until.max(self.wait_for_scalars(count)) } else { until }
    }

    pub fn wait_for_scalars(&mut self, count: u64) -> u64 {
        if count != 0 {
            return 0;
        }
        self.awaited_scalars = 0;
        self.scalar_finish
    }

    /// The latest ticket that is known to be finished.
    pub fn settled(&self, counter: Counter) -> u64 {
        self.queues[self.queue_of(counter)].settled
    }

    /// With no counter, the load is a scalar one.
    #[cold]
    fn missing_wait(&self, register: &str, action: &str, counter: Option<Counter>, count: u64) -> Fault {
        let (shared_name, own_name) = match counter {
            None => ("lgkm", "km"),
            Some(Counter::Lds) => ("lgkm", "ds"),
            Some(Counter::Samples) => ("vm", "sample"),
            Some(_) => ("vm", "load"),
        };
        let wait = match self.counters {
            Counters::Split => format!("s_wait_{own_name}cnt {count}"),
            _ => format!("s_waitcnt {shared_name}cnt({count})"),
        };
        Fault::new(
            FaultKind::MissingWait,
            format!("{register} is {action} before its load was waited for; that needs {wait}"),
        )
    }
}
