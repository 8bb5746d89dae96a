//! A fresh folder for each test, and the command run inside it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const COMBER: &str = env!("CARGO_BIN_EXE_comber");
pub const CHIPS: [&str; 3] = ["gfx1010", "gfx1030", "gfx1100"];
/// Stores 7 through its argument.
pub const KERNEL: &str = "define amdgpu_kernel void @seven(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}
";

pub struct Sandbox(PathBuf);

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Sandbox {
    /// Named for the running test. It starts with [`KERNEL`] as `k.ll`.
    pub fn new() -> Self {
        let test = std::thread::current().name().expect("a test's thread has its name").replace("::", "-");
        let sandbox = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(test));
        let _ = fs::remove_dir_all(&sandbox.0);
        sandbox.write("k.ll", KERNEL);
        sandbox
    }

    /// With a file of the repository as `k.ll`.
    pub fn with(project_file: &str) -> Self {
        let sandbox = Self::new();
        fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(project_file), sandbox.path("k.ll")).unwrap();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The sorted names in a folder.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn run_program(&self, program: &Path, words: &str, input: &str) -> Outcome {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(&self.0);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Outcome { status: output.status.code().expect("no signal ends it"), stdout: output.stdout, stderr }
    }

    pub fn pipe(&self, words: &str, input: &str) -> Outcome {
        self.run_program(Path::new(COMBER), words, input)
    }

    pub fn run(&self, words: &str) -> Outcome {
        self.pipe(words, "")
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn ok(&self, words: &str) -> String {
        self.run(words).text()
    }

    #[track_caller]
    pub fn fails(&self, words: &str, status: i32, message: &str) {
        let outcome = self.run(words);
        assert!(outcome.status == status && outcome.stderr.contains(message), "{words}: {outcome:?}");
        assert!(outcome.stdout.is_empty(), "{words}: {outcome:?}");
    }

    /// Compiles `k.ll`, and gives a figure of each kernel from `--stats`.
    #[track_caller]
    pub fn figure(&self, flags: &str, key: &str) -> Vec<u64> {
        let json = self.ok(&format!("compile k.ll -o k.hsaco --stats - {flags}"));
        let statistics: serde_json::Value = serde_json::from_str(&json).unwrap();
        statistics["kernels"].as_array().unwrap().iter().map(|kernel| kernel[key].as_u64().unwrap()).collect()
    }
}

impl Outcome {
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        String::from_utf8_lossy(&self.stdout).into_owned()
    }
}
