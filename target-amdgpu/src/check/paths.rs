//! Follows risks along every path of a program.
//!
//! A risk is something that an instruction leaves behind, such as a load in flight. Each one changes by itself from
//! step to step, so nothing is merged where paths join: a block is walked again only for risks that are new to it.

use std::collections::BTreeMap;
use std::hash::Hash;

use hashbrown::HashMap;

use super::Finding;
use super::program::{Program, Step};
use crate::isa::Op;
use crate::target::Target;

/// What a step does to a risk.
pub enum Fate<R> {
    Ends,
    Stays,
    Becomes(R),
    /// Goes on as the first, and gives rise to the second.
    Forks(R, R),
    /// The step is unsafe, for this reason.
    Strikes(&'static str),
}

pub trait Risk: Copy + Eq + Hash {
    fn arising_from(step: &Step, target: &Target, add: &mut impl FnMut(Self));

    fn fate(self, step: &Step, target: &Target) -> Fate<Self>;

    /// The risk as it arose, and how far it has worn off since. It strikes wherever a more worn one would.
    fn wear(self) -> (Self, u8) {
        (self, 0)
    }
}

/// Each risk with the step that it arose from.
type Risks<R> = Vec<(R, Option<usize>)>;

pub fn follow<R: Risk>(program: &Program, on_entry: &[R]) -> Result<(), Finding> {
    let steps = &program.steps;
    let mut is_join = vec![false; steps.len() + 1];
    steps.iter().filter_map(|step| step.destination).for_each(|destination| is_join[destination] = true);
    let mut frontier =
        Frontier { waiting: BTreeMap::new(), seen: HashMap::new(), is_reached: vec![false; steps.len() + 1] };
    frontier.reach(0, &on_entry.iter().map(|&risk| (risk, None)).collect());
    let mut spare = Vec::new();
    while let Some((start, mut risks)) = frontier.waiting.pop_first() {
        risks.retain(|(risk, _)| frontier.is_least_worn(start, *risk));
        for (index, step) in steps.iter().enumerate().skip(start) {
            advance(program, index, &risks, &mut spare)?;
            std::mem::swap(&mut risks, &mut spare);
            if let Some(destination) = step.destination {
                frontier.reach(destination, &risks);
            }
            if !step.falls_through() {
                break;
            }
            if is_join[index + 1] {
                frontier.reach(index + 1, &risks);
                break;
            }
        }
    }
    Ok(())
}

struct Frontier<R> {
    /// The blocks to walk, each with the risks that it has not met before.
    waiting: BTreeMap<usize, Risks<R>>,
    /// The least wear with which each risk has come to each block.
    seen: HashMap<(usize, R), u8>,
    is_reached: Vec<bool>,
}

impl<R: Risk> Frontier<R> {
    fn is_least_worn(&self, start: usize, risk: R) -> bool {
        let (fresh, wear) = risk.wear();
        self.seen.get(&(start, fresh)) == Some(&wear)
    }

    fn reach(&mut self, start: usize, risks: &Risks<R>) {
        let is_new = |&(risk, _): &(R, _)| {
            let (fresh, wear) = risk.wear();
            let least = self.seen.entry((start, fresh)).or_insert(u8::MAX);
            wear < std::mem::replace(least, wear.min(*least))
        };
        let new: Risks<R> = risks.iter().copied().filter(is_new).collect();
        if !std::mem::replace(&mut self.is_reached[start], true) || !new.is_empty() {
            self.waiting.entry(start).or_default().extend(new);
        }
    }
}

fn advance<R: Risk>(program: &Program, index: usize, before: &Risks<R>, after: &mut Risks<R>) -> Result<(), Finding> {
    let step = &program.steps[index];
    let add_once = |after: &mut Risks<R>, risk: R, cause: Option<usize>| {
        if after.iter().all(|&(other, _)| other != risk) {
            after.push((risk, cause));
        }
    };
    after.clear();
    for &(risk, cause) in before {
        match risk.fate(step, &program.target) {
            Fate::Ends => {}
            Fate::Stays => after.push((risk, cause)),
            Fate::Becomes(changed) => add_once(after, changed, cause),
            Fate::Forks(old, new) => [old, new].into_iter().for_each(|risk| add_once(after, risk, cause)),
            Fate::Strikes(problem) => return Err(Finding { step: index, cause, problem }),
        }
    }
    // A callee starts by waiting for everything.
    if step.inst.op == Op::s_swappc_b64 {
        after.clear();
    }
    R::arising_from(step, &program.target, &mut |risk| add_once(after, risk, Some(index)));
    Ok(())
}
