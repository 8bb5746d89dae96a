//! A function's quoted attributes, read once into numbers and flags.

use comber_core::{Error, Global, GlobalKind, Result};

use super::{FeatureChoices, Inputs, PixelInputs, ShaderAttributes};

const ABSENT_INPUTS: &[(&str, Inputs)] = &[
    ("dispatch-ptr", Inputs::DISPATCH_PTR),
    ("queue-ptr", Inputs::QUEUE_PTR),
    ("dispatch-id", Inputs::DISPATCH_ID),
    ("flat-scratch-init", Inputs::FLAT_SCRATCH_INIT),
    ("workgroup-id-x", Inputs::WORKGROUP_ID_X),
    ("workgroup-id-y", Inputs::WORKGROUP_ID_Y),
    ("workgroup-id-z", Inputs::WORKGROUP_ID_Z),
    ("workitem-id-x", Inputs::WORK_ITEM_ID_X),
    ("workitem-id-y", Inputs::WORK_ITEM_ID_Y),
    ("workitem-id-z", Inputs::WORK_ITEM_ID_Z),
    ("implicitarg-ptr", Inputs::IMPLICIT_ARG_PTR),
    ("hostcall-ptr", Inputs::HOSTCALL_BUFFER),
    ("multigrid-sync-arg", Inputs::MULTIGRID_SYNC),
    ("heap-ptr", Inputs::HEAP),
    ("default-queue", Inputs::DEFAULT_QUEUE),
    ("completion-action", Inputs::COMPLETION_ACTION),
];

/// Where there are no clusters, a cluster's id is the work-group's, so that register stays unless both are unused.
const ABSENT_CLUSTER_IDS: &[(&str, Inputs)] = &[
    ("cluster-id-x", Inputs::WORKGROUP_ID_X),
    ("cluster-id-y", Inputs::WORKGROUP_ID_Y),
    ("cluster-id-z", Inputs::WORKGROUP_ID_Z),
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Declared {
    /// What the `"amdgpu-no-*"` attributes leave.
    pub inputs: Inputs,
    pub features: FeatureChoices,
    /// The least and the most, here and for `waves_per_simd`.
    pub work_group_sizes: Option<[u32; 2]>,
    pub waves_per_simd: Option<[u32; 2]>,
    pub max_work_groups: Option<[u32; 3]>,
    pub vgprs: Option<u32>,
    pub sgprs: Option<u32>,
    pub hidden_argument_bytes: Option<u32>,
    pub lds_bytes: Option<u32>,
    pub shader: ShaderAttributes,
}

impl Declared {
    pub fn of(global: &Global) -> Result<Self> {
        let mut declared = Self::default();
        let GlobalKind::Function(function) = &global.kind else { return Ok(declared) };
        let (mut absent, mut absent_clusters) = (Inputs::KERNARG_PTR, Inputs::empty());
        for (key, value) in function.attributes.target.iter() {
            if let Some(input) = key.strip_prefix("amdgpu-no-") {
                absent |= look_up(ABSENT_INPUTS, input);
                absent_clusters |= look_up(ABSENT_CLUSTER_IDS, input);
            } else if declared.read(key, value).is_none() {
                return Err(Error::new(global.position, format!("the attribute \"{key}\" cannot be \"{value}\"")));
            }
        }
        let ids = Inputs::WORKGROUP_ID_X | Inputs::WORKGROUP_ID_Y | Inputs::WORKGROUP_ID_Z;
        declared.inputs = !absent | (ids - absent_clusters);
        Ok(declared)
    }

    /// `None` for a malformed value.
    fn read(&mut self, key: &str, value: &str) -> Option<()> {
        let first = || numbers(value, [0; 2]).map(|[first, _]| first);
        match key {
            "target-features" => self.features = FeatureChoices::parse(value),
            "amdgpu-flat-work-group-size" => self.work_group_sizes = Some(numbers(value, [0; 2])?),
            "amdgpu-waves-per-eu" => self.waves_per_simd = Some(numbers(value, [0, u32::MAX])?),
            "amdgpu-max-num-workgroups" => self.max_work_groups = Some(numbers(value, [0; 3])?),
            "amdgpu-num-vgpr" => self.vgprs = Some(first()?),
            "amdgpu-num-sgpr" => self.sgprs = Some(first()?),
            "amdgpu-implicitarg-num-bytes" => self.hidden_argument_bytes = Some(first()?),
            "amdgpu-lds-size" => self.lds_bytes = Some(first()?),
            "InitialPSInputAddr" => self.shader.placed_inputs = first().filter(|it| it >> PixelInputs::COUNT == 0)?,
            "amdgpu-git-ptr-high" => self.shader.table_high = Some(first()?).filter(|&high| high != u32::MAX),
            "amdgpu-color-export" => self.shader.exports_no_colour = first()? == 0,
            "amdgpu-depth-export" => self.shader.exports_depth = first()? != 0,
            "amdgpu-ps-wqm-outputs" => self.shader.returns_helpers = true,
            _ => {}
        }
        Some(())
    }
}

fn look_up(table: &[(&str, Inputs)], name: &str) -> Inputs {
    table.iter().find(|(key, _)| *key == name).map_or(Inputs::empty(), |&(_, input)| input)
}

/// Up to `N` numbers between commas, over their defaults.
fn numbers<const N: usize>(text: &str, mut values: [u32; N]) -> Option<[u32; N]> {
    for (index, word) in text.split(',').map(str::trim).enumerate() {
        *values.get_mut(index)? = match word.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => word.parse().ok()?,
        };
    }
    Some(values)
}
