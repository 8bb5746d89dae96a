//! Checks the properties on generated programs at length, and runs, shows or shrinks what it finds.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::Parser;
use clap::builder::PossibleValuesParser;
use comber::Emit;
use comber_programs::Program;
use comber_properties::{Case, Configuration, Finding, Kind, Property};
use comber_target_amdgpu::target::CHIPS;

/// One program that takes longer than this counts as a hang.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Parser)]
enum Command {
    /// Check one family of properties on the programs of successive seeds.
    Search(Search),
    /// Check a property on one file, or every configuration if none is given.
    Check { file: PathBuf, property: Option<Property> },
    /// Print the smallest form of a file on which a property fails in the same way.
    Reduce { file: PathBuf, property: Property },
    /// Print the IR and the assembly that a `run` property makes of a file.
    Show { file: PathBuf, property: Property },
}

#[derive(clap::Args)]
struct Search {
    #[arg(value_parser = Property::FAMILIES)]
    family: String,
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    from: u64,
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// The most random bytes for a program; 200 give about a dozen statements.
    #[arg(long)]
    bytes: Option<usize>,
    /// Configurations, or passes, for each program.
    #[arg(long, default_value_t = 8)]
    each: usize,
    /// Stop at the first finding.
    #[arg(long)]
    stop: bool,
    /// Compile only for this chip; may repeat [default: one of each kind].
    #[arg(long, value_parser = PossibleValuesParser::new(CHIPS.iter().map(|chip| chip.name)))]
    chip: Vec<String>,
    /// Where to write the shortest program for each kind of finding.
    #[arg(long, default_value = "target/findings")]
    out: PathBuf,
}

type Verdict = Result<bool, Box<dyn Error>>;

fn main() -> ExitCode {
    let verdict = match Command::parse() {
        Command::Search(search) => search.run(),
        Command::Check { file, property } => check(&file, property),
        Command::Reduce { file, property } => reduce(&file, property),
        Command::Show { file, property } => show(&file, &property),
    };
    verdict.map(|holds| ExitCode::from(u8::from(!holds))).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

/// The shortest program with one kind of finding, and how many had it.
struct Example {
    seed: u64,
    program: Program,
    property: Property,
    finding: Finding,
    count: usize,
}

impl Search {
    fn run(&self) -> Verdict {
        let (started, watchdog) = (Instant::now(), start_watchdog(self.out.clone()));
        let (mut examples, mut seed) = (BTreeMap::<String, Example>::new(), self.from);
        while started.elapsed().as_secs() < self.seconds && (examples.is_empty() || !self.stop) {
            let program = Program::from_seed_within(seed, self.bytes.unwrap_or(usize::MAX));
            watchdog.send((seed, program.text().to_owned()))?;
            if let Err((property, finding)) = self.check(&program, seed) {
                let earlier = examples.remove(&finding.signature());
                let count = earlier.as_ref().map_or(1, |earlier| earlier.count + 1);
                let example = earlier.filter(|earlier| earlier.program.text().len() <= program.text().len());
                let example = example.unwrap_or(Example { seed, program, property, finding, count });
                examples.insert(example.finding.signature(), Example { count, ..example });
            }
            seed += 1;
        }
        for Example { seed, program, property, finding, count } in examples.values() {
            let file = keep(&self.out, *seed, program.text())?;
            println!(
                "{count} like {} {property}\n  {}",
                file.display(),
                finding.to_string().lines().next().unwrap_or_default()
            );
        }
        let failed: usize = examples.values().map(|example| example.count).sum();
        println!("{} programs from seed {}, {failed} with findings", seed - self.from, self.from);
        Ok(failed == 0)
    }

    fn check(&self, program: &Program, seed: u64) -> Result<(), (Property, Finding)> {
        let case = Case::new(program.text()).map_err(|finding| (Property::Print, finding))?;
        let check = |property: Property| property.check(&case).map_err(|finding| (property, finding));
        Property::sample_among(self.configurations(), &self.family, seed, self.each).into_iter().try_for_each(check)
    }

    fn configurations(&self) -> Vec<Configuration> {
        if self.chip.is_empty() {
            Configuration::all()
        } else {
            self.chip.iter().flat_map(|it| Configuration::on(it)).collect()
        }
    }
}

fn keep(folder: &Path, seed: u64, text: &str) -> std::io::Result<PathBuf> {
    let file = folder.join(format!("{seed}.ll"));
    std::fs::create_dir_all(folder)?;
    std::fs::write(&file, text).map(|()| file)
}

/// Keeps a program and ends the process, if that program is not followed by another in time.
fn start_watchdog(out: PathBuf) -> mpsc::Sender<(u64, String)> {
    let (sender, programs) = mpsc::channel();
    std::thread::spawn(move || {
        let mut current = (0, String::new());
        loop {
            match programs.recv_timeout(PATIENCE) {
                Ok(program) => current = program,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    match keep(&out, current.0, &current.1) {
                        Ok(file) => println!("{} hangs", file.display()),
                        Err(error) => println!("seed {} hangs, and cannot be kept: {error}", current.0),
                    }
                    std::process::exit(1);
                }
            }
        }
    });
    sender
}

fn load(file: &Path) -> Result<(String, Case), Box<dyn Error>> {
    let text = std::fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?;
    let case = Case::new(&text)?;
    case.check_race_free()?;
    Ok((text, case))
}

fn check(file: &Path, property: Option<Property>) -> Verdict {
    let (_, case) = load(file)?;
    let properties = property.map_or_else(|| Property::sample("run", 0, usize::MAX), |property| vec![property]);
    let findings = properties.iter().filter_map(|property| Some((property, property.check(&case).err()?)));
    Ok(findings.inspect(|(property, finding)| println!("{property}: {finding}")).count() == 0)
}

fn reduce(file: &Path, mut property: Property) -> Verdict {
    let (text, case) = load(file)?;
    let finding =
        property.check(&case).err().filter(|finding| finding.kind != Kind::BadCase).ok_or("the property holds")?;
    std::panic::set_hook(Box::new(|_| {}));
    let fails =
        |property: &Property, case: &Case| property.check(case).is_err_and(|it| it.signature() == finding.signature());
    let steps = 2 * case.expected(32)?.steps();
    let mut index = 0;
    while let Property::Passes(names) = &property
        && index < names.len()
    {
        let fewer = Property::Passes([&names[..index], &names[index + 1..]].concat());
        if fails(&fewer, &case) { property = fewer } else { index += 1 }
    }
    let mut still_fails = |text: &str| {
        Case::new(text).is_ok_and(|mut case| {
            case.limit_steps(steps);
            fails(&property, &case) && case.expected(32).is_ok() && case.check_race_free().is_ok()
        })
    };
    let reduced =
        comber_programs::reduce(text.as_bytes(), &mut still_fails)?.ok_or("printing the module hides the finding")?;
    print!("{reduced}");
    if let Err(finding) = property.check(&Case::new(&reduced)?) {
        eprintln!("{property}: {finding}");
    }
    Ok(true)
}

fn show(file: &Path, property: &Property) -> Verdict {
    let (Property::Run(configuration), (_, case)) = (property, load(file)?) else {
        return Err("that is no `run` property".into());
    };
    for emit in [Emit::Ir, Emit::Assembly] {
        let mut options = configuration.options();
        (options.emit, options.verify) = (emit, false);
        std::io::stdout().write_all(&case.compile(options)?)?;
    }
    Ok(true)
}
