//! Wraps a few lines of assembly in a kernel, and runs it on one buffer of dwords.
//!
//! The lines start with these registers: `s[0:3]` the scratch resource, `s[4:5]` the dispatch packet, `s[6:7]` the
//! kernel arguments, `s[8:9]` the flat scratch base, `s10` the work-group, `s11` the wave's scratch offset,
//! `s[12:13]` the buffer, `v0` the work-item and `v1` four times that. `name:` is a label and `@name` refers to it.

use comber_emulator::{Argument, CodeObject, Fault, FaultKind, Launch, Statistics};
use comber_target_amdgpu::isa;
use comber_target_amdgpu::target::{Chip, Features, Generation, Target, WaveSize};
use rmpv::Value;

use super::elf;

pub const GCN5: &str = "gfx900";
pub const CDNA1: &str = "gfx908";
pub const CDNA2: &str = "gfx90a";
pub const CDNA3: &str = "gfx942";
pub const CDNA4: &str = "gfx950";
pub const RDNA1: &str = "gfx1010";
pub const RDNA2: &str = "gfx1030";
pub const RDNA3: &str = "gfx1100";
pub const RDNA3_5: &str = "gfx1150";
pub const RDNA4: &str = "gfx1200";
/// The generations that run the same lines in wave32.
pub const CHIPS: [&str; 3] = [RDNA1, RDNA2, RDNA3];

const PROLOGUE: &str = "s_load_dwordx2 s[12:13], s[6:7], 0\n v_lshlrev_b32 v1, 2, v0";
const BUFFER_DWORDS: usize = 256;
/// What `evaluate` finds in a result register that nothing wrote.
pub const UNTOUCHED: u32 = 0xaaaa_bbbb;
/// And what `assert_lanes` finds.
pub const OLD: u32 = 99;

#[derive(Clone)]
pub struct Kernel {
    pub target: Target,
    pub lines: String,
    pub launch: Launch,
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
    /// Dwords of the arguments that follow the user SGPRs, and so move the work-group's id.
    pub preloaded: u32,
    pub sramecc: bool,
    pub lds_bytes: u32,
    pub private_bytes: u32,
    pub dynamic_stack: bool,
    pub ieee: bool,
    /// After the buffer: each one's kind, offset and size.
    pub parameters: Vec<(&'static str, u32, u32)>,
}

impl Kernel {
    /// One full wave of the chip's default size that keeps denormals.
    pub fn new(chip: &str, lines: &str) -> Self {
        let chip = Chip::by_name(chip).unwrap();
        let wave = chip.wave_sizes()[0];
        Self {
            target: Target { chip, wave, cu_mode: false },
            lines: lines.to_owned(),
            launch: Launch::new([wave.lanes(), 1, 1], [wave.lanes(), 1, 1]),
            vgprs: 48,
            agprs: 0,
            sgprs: 112,
            preloaded: 0,
            sramecc: false,
            lds_bytes: 1024,
            private_bytes: 32,
            dynamic_stack: false,
            ieee: true,
            parameters: Vec::new(),
        }
    }

    pub fn wave64(mut self) -> Self {
        self.target.wave = WaveSize::Wave64;
        self.items(64, 64)
    }

    pub fn items(mut self, grid: u32, block: u32) -> Self {
        self.launch = Launch { instruction_limit: 1_000_000, ..Launch::new([grid, 1, 1], [block, 1, 1]) };
        self
    }

    pub fn try_run(&self, input: &[u32]) -> Result<(Vec<u32>, Statistics), Fault> {
        let mut arguments = [buffer(input)];
        let statistics = CodeObject::load(&self.file())?.run("k", &self.launch, &mut arguments)?;
        Ok((dwords(&arguments[0]), statistics))
    }

    #[track_caller]
    pub fn run_on(&self, input: &[u32]) -> Vec<u32> {
        self.try_run(input).unwrap_or_else(|fault| panic!("{fault}\n{}", self.lines)).0
    }

    /// The buffer after a run on zeros.
    #[track_caller]
    pub fn run(&self) -> Vec<u32> {
        self.run_on(&[0; BUFFER_DWORDS])
    }

    #[track_caller]
    pub fn assert_faults(&self, kind: FaultKind) -> String {
        let fault = self.try_run(&[0; BUFFER_DWORDS]).err().unwrap_or_else(|| panic!("no fault in\n{}", self.lines));
        assert_eq!(fault.kind(), kind, "{fault}");
        fault.to_string()
    }

    /// Faults as it is, and runs once `remedy` stands where the lines have `FIX`.
    #[track_caller]
    pub fn assert_needs(&self, remedy: &str, kind: FaultKind) {
        self.with_fix("").assert_faults(kind);
        self.with_fix(remedy).run();
    }

    pub fn with_fix(&self, remedy: &str) -> Self {
        Self { lines: self.lines.replace("FIX", remedy), ..self.clone() }
    }

    pub fn file(&self) -> Vec<u8> {
        const SRAMECC_ANY: usize = 0x400;
        let flags = usize::from(self.target.chip.elf_machine) | if self.sramecc { SRAMECC_ANY } else { 0 };
        elf::code_object(flags, &self.descriptor(), &self.metadata(), &self.assemble())
    }

    fn scalar_and_lds_wait(&self) -> &'static str {
        if self.target.has(Features::SPLIT_COUNTERS) {
            "s_wait_kmcnt 0\n s_wait_dscnt 0"
        } else {
            "s_waitcnt lgkmcnt(0)"
        }
    }

    /// `.long` gives a dword that the assembler would refuse.
    fn assemble(&self) -> Vec<u8> {
        let skipped = if self.preloaded == 0 { String::new() } else { "s_trap 2\n".repeat(64) };
        let text = format!("{skipped}{PROLOGUE}\n{}\n{}\n s_endpgm", self.scalar_and_lds_wait(), self.lines);
        let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let encode = |line: &str| {
            let mut bytes = Vec::new();
            if let Some(word) = line.strip_prefix(".long 0x") {
                bytes.extend(u32::from_str_radix(word, 16).unwrap().to_le_bytes());
            } else if !line.ends_with(':') {
                isa::encode(&isa::parse_lines(line, &self.target).unwrap(), &self.target, &mut bytes);
            }
            bytes
        };
        let size = |line: &&str| if line.contains('@') { 4 } else { encode(line).len() as i64 };
        let offset = |index: usize| lines[..index].iter().map(size).sum::<i64>();
        let resolved = lines.iter().enumerate().map(|(index, &line)| match line.split_once('@') {
            Some((branch, label)) => {
                let target = lines.iter().position(|line| line.strip_suffix(':') == Some(label)).unwrap();
                encode(&format!("{branch} {}", (offset(target) - offset(index + 1)) / 4))
            }
            None => encode(line),
        });
        resolved.flatten().collect()
    }

    fn descriptor(&self) -> Vec<u8> {
        const KEEPS_DENORMALS_AND_CLAMPS_NAN: u32 = 0xf << 16 | 1 << 21;
        const USER_SGPRS: u32 = 0b10_1011;
        let mut words = [0; 16];
        (words[0], words[1], words[4]) = (self.lds_bytes, self.private_bytes, elf::ENTRY_OFFSET);
        let mut granules = self.vgprs * self.target.wave.mask_dwords() / 8 - 1;
        if self.target.has(Features::UNIFIED_REGISTER_FILE) {
            (granules, words[11]) = ((self.vgprs + self.agprs) / 8 - 1, self.vgprs / 4 - 1);
        }
        if self.target.generation().is_gcn() {
            granules |= (self.sgprs / 8 - 1) << 6;
        }
        words[12] = granules
            | KEEPS_DENORMALS_AND_CLAMPS_NAN
            | u32::from(self.ieee) << 23
            | u32::from(!self.target.cu_mode) << 29;
        let group_ids = if self.target.generation() == Generation::Gfx12 { 0b111 } else { 1 };
        words[13] = 1 | (10 + self.preloaded) << 1 | group_ids << 7 | (u32::from(self.launch.dimensions) - 1) << 11;
        words[14] = USER_SGPRS
            | self.preloaded << 16
            | u32::from(self.target.wave == WaveSize::Wave32) << 10
            | u32::from(self.dynamic_stack) << 11;
        words.map(u32::to_le_bytes).concat()
    }

    fn metadata(&self) -> Vec<u8> {
        let map = |entries: &[(&str, Value)]| {
            Value::Map(entries.iter().map(|(key, value)| ((*key).into(), value.clone())).collect())
        };
        let parameters = [("global_buffer", 0, 8)].iter().chain(&self.parameters).map(|&(kind, offset, size)| {
            map(&[
                (".value_kind", kind.into()),
                (".offset", offset.into()),
                (".size", size.into()),
                (".pointee_align", 16.into()),
            ])
        });
        let kernel = map(&[
            (".name", "k".into()),
            (".symbol", "k.kd".into()),
            (".args", parameters.collect()),
            (".kernarg_segment_size", 64.into()),
            (".max_flat_workgroup_size", 256.into()),
        ]);
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &map(&[("amdhsa.kernels", vec![kernel].into())])).unwrap();
        bytes
    }
}

pub fn buffer(dwords: &[u32]) -> Argument {
    Argument::Buffer(dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect())
}

pub fn dwords(argument: &Argument) -> Vec<u32> {
    let Argument::Buffer(bytes) = argument else { panic!("not a buffer") };
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// Lines that put `inputs` in `v2` and on and in `s20` and on, run `lines`, and store `v[10:11]`.
pub fn evaluation(lines: &str, inputs: &[u32]) -> String {
    let set = |(index, value): (usize, &u32)| {
        format!("v_mov_b32 v{}, {value:#x}\n s_mov_b32 s{}, {value:#x}\n", 2 + index, 20 + index)
    };
    let setup: String = inputs.iter().enumerate().map(set).collect();
    format!(
        "{setup} v_mov_b32 v10, {UNTOUCHED:#x}\n v_mov_b32 v11, v10\n {lines}\n global_store_dwordx2 v1, v[10:11], s[12:13]"
    )
}

/// Checks the first of `v10` and `v11` for each case of lines, inputs and results, in one lane.
#[track_caller]
pub fn assert_evaluates(chip: &str, cases: &[(&str, &[u32], &[u32])]) {
    for &(lines, inputs, expected) in cases {
        let found = Kernel::new(chip, &evaluation(lines, inputs)).items(1, 1).run();
        let found = &found[..expected.len()];
        assert!(found == expected, "{chip}: `{lines}` on {inputs:x?} gives {found:x?}, not {expected:x?}");
    }
}

/// Runs the kernel with `v10` set to `OLD`, and compares each lane's `v10` with `expected` of its number.
#[track_caller]
pub fn assert_lanes(kernel: Kernel, expected: impl Fn(u32) -> u32) {
    let (lanes, wait) = (kernel.target.wave.lanes(), kernel.scalar_and_lds_wait());
    let lines = format!(
        "v_mov_b32 v10, {OLD}\n {}\n {wait}\n s_mov_b64 exec, -1\n s_nop 4\n global_store_dword v1, v10, s[12:13]",
        kernel.lines
    );
    assert_eq!(Kernel { lines, ..kernel }.run()[..lanes as usize], (0..lanes).map(expected).collect::<Vec<_>>());
}
