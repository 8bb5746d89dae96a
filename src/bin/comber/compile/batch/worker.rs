//! One thread of a batch: brings a job's outputs up to date, by the cheapest way that gives the right bytes.

use std::fs;
use std::path::{Path, PathBuf};

use comber::{Compiler, Module, Output};
use serde_json::Value;

use super::jobs::Job;
use super::{Plan, lock};
use crate::compile::digest::digest;
use crate::failure::Failure;
use crate::{files, reports};

pub struct Worker<'a> {
    plan: &'a Plan,
    /// One for each chip.
    compilers: Vec<Compiler>,
}

/// How an output came to be up to date.
pub enum Outcome {
    Unchanged,
    Cached { kernels: Vec<Value> },
    Compiled { kernels: Vec<Value>, output: Box<Output> },
}

/// What the chips of one job share.
struct Input {
    name: String,
    source: Vec<u8>,
    module: Option<Result<Module, comber::Error>>,
}

impl<'a> Worker<'a> {
    pub fn new(plan: &'a Plan) -> Result<Self, Failure> {
        let compilers = plan.chips.iter().map(|chip| Compiler::new(chip.options.clone())).collect::<Result<_, _>>()?;
        Ok(Self { plan, compilers })
    }

    /// For each chip, the output's path and what became of it.
    pub fn run(&mut self, job: &Job) -> Vec<(PathBuf, Result<Outcome, Failure>)> {
        let (plan, name) = (self.plan, job.input.display().to_string());
        let mut input = files::read_file(&job.input).map(|source| Input { name, source, module: None });
        let update = |chip: usize| {
            let path = plan.chips[chip].folder.join(&job.name);
            let outcome =
                input.as_mut().map_err(|failure| failure.clone()).and_then(|input| self.update(chip, input, &path));
            (path, outcome)
        };
        (0..plan.chips.len()).map(update).collect()
    }

    fn update(&mut self, chip: usize, input: &mut Input, path: &Path) -> Result<Outcome, Failure> {
        let plan = self.plan;
        let key = plan.chips[chip].key(&input.source);
        let name = digest(&[path.strip_prefix(&plan.out_dir).unwrap_or(path).as_os_str().as_encoded_bytes()]);
        let stamp = |output: &[u8]| digest(&[&key.to_le_bytes(), output]);
        if let Some(ledger) = plan.ledger.as_ref().filter(|_| plan.may_skip && path.is_file())
            && fs::read(path)
                .map(|old| stamp(&old))
                .and_then(|stamp| lock(ledger).holds(name, stamp))
                .is_ok_and(|holds| holds)
        {
            return Ok(Outcome::Unchanged);
        }
        let (bytes, outcome) = match plan.cache.as_ref().and_then(|cache| cache.get(key)) {
            Some((bytes, kernels)) => (bytes, Outcome::Cached { kernels }),
            None => {
                let mut output = self.compile(chip, input)?;
                let (bytes, kernels) = (std::mem::take(&mut output.bytes), reports::describe_kernels(&output));
                if let Some(cache) = &plan.cache {
                    cache.put(key, &bytes, &kernels);
                }
                (bytes, Outcome::Compiled { kernels, output: output.into() })
            }
        };
        // The entry goes first, as it means nothing until the file matches it.
        let stamp = stamp(&bytes);
        plan.ledger.iter().for_each(|ledger| drop(lock(ledger).record(name, stamp)));
        files::write_in_folders(path, &bytes).map(|()| outcome)
    }

    fn compile(&mut self, chip: usize, Input { name, source, module }: &mut Input) -> Result<Output, comber::Error> {
        if let [compiler] = &mut self.compilers[..] {
            return compiler.compile(name, source);
        }
        let compiler = &mut self.compilers[chip];
        let module = module.get_or_insert_with(|| compiler.read(name, source)).as_ref().map_err(Clone::clone)?;
        compiler.compile_module(module, &[])
    }
}
