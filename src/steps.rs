//! Turns a choice of pipeline, or a list in the syntax of `opt -passes=`, into steps for the optimiser.

use comber_passes::{Level as PassLevel, Printer};

use crate::{Error, Level, Options, Pipeline};

pub const PRINT_COSTS: &str = "print<cost-model>";
/// LLVM's pass managers. Each pass here knows what it runs on, so only their contents count.
const MANAGERS: &[&str] = &["module", "cgscc", "function", "loop", "loop-mssa"];
/// Parameters that only steer LLVM's checks of itself, or ask for what the pass does anyway.
const IDLE_PARAMETERS: &[&str] = &["no-verify-fixpoint", "verify-fixpoint", "modify-cfg", "preserve-cfg"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Optimise(PassLevel),
    Prepare(PassLevel),
    Run(Vec<&'static str>),
    PrintCosts,
}

pub fn plan(options: &Options) -> Result<Vec<Step>, Error> {
    if let Some(name) = options.print_after.iter().find(|name| *name != Printer::ALL && find(name).is_none()) {
        return Err(Error::options(format!("there is no pass named '{name}' to print after")));
    }
    let level = match options.level {
        Level::O0 => PassLevel::O0,
        Level::O1 => PassLevel::O1,
        Level::O2 => PassLevel::O2,
        Level::O3 => PassLevel::O3,
    };
    match &options.pipeline {
        Pipeline::Full => Ok(vec![Step::Optimise(level), Step::Prepare(level)]),
        Pipeline::Late => Ok(vec![Step::Prepare(level)]),
        Pipeline::Passes(list) => parse(list),
    }
}

fn parse(list: &str) -> Result<Vec<Step>, Error> {
    if list.matches('(').count() != list.matches(')').count() {
        return Err(Error::options(format!("the parentheses in '{list}' do not match")));
    }
    let mut steps = Vec::new();
    for word in list.split_inclusive([',', '(', ')']) {
        let name = word.trim_end_matches([',', '(', ')']).trim();
        if word.ends_with('(') && !MANAGERS.contains(&name) {
            return Err(Error::options(format!("there is no pass manager named '{name}'")));
        }
        // Analyses are computed when they are needed.
        if word.ends_with('(') || name.is_empty() || name.starts_with("require<") || name.starts_with("invalidate<") {
            continue;
        }
        match (step_named(name)?, steps.last_mut()) {
            (Step::Run(passes), Some(Step::Run(earlier))) => earlier.extend(passes),
            (step, _) => steps.push(step),
        }
    }
    Ok(steps)
}

fn find(name: &str) -> Option<&'static str> {
    comber_passes::Pipeline::pass_names().find(|&known| known == name)
}

fn step_named(name: &str) -> Result<Step, Error> {
    let without_parameters = || {
        let (pass, parameters) = name.strip_suffix('>')?.split_once('<')?;
        find(pass).filter(|_| parameters.split(';').all(|parameter| IDLE_PARAMETERS.contains(&parameter)))
    };
    Ok(match name {
        "default<O0>" => Step::Optimise(PassLevel::O0),
        "default<O1>" => Step::Optimise(PassLevel::O1),
        "default<O2>" => Step::Optimise(PassLevel::O2),
        "default<O3>" => Step::Optimise(PassLevel::O3),
        PRINT_COSTS => Step::PrintCosts,
        _ => match find(name).or_else(without_parameters) {
            Some(pass) => Step::Run(vec![pass]),
            None => return Err(Error::options(format!("the pass '{name}' is not supported"))),
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn managers_are_flattened_and_neighbouring_passes_run_together() {
        let steps =
            parse("default<O1>,function(dce,loop(verify)),require<aa>,print<cost-model>,dce<no-verify-fixpoint>");
        let expected =
            [Step::Optimise(PassLevel::O1), Step::Run(vec!["dce", "verify"]), Step::PrintCosts, Step::Run(vec!["dce"])];
        assert_eq!(steps.unwrap(), expected);
    }

    #[test]
    fn what_is_not_understood_is_refused_by_name() {
        for (list, name) in [
            ("dce,polly", "'polly'"),
            ("dce<hard>", "'dce<hard>'"),
            ("repeat(dce)", "'repeat'"),
            ("function(dce", "parentheses"),
        ] {
            assert!(parse(list).unwrap_err().message().contains(name), "{list}");
        }
    }
}
