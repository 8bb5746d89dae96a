//! The `comber` command, run as a user runs it: its flags and files, and what its code computes or contains.

mod batches;
mod buffers;
mod calls;
mod chips;
mod code_quality;
mod compile;
mod examples;
mod fused_code;
mod fuzzing;
mod inline_assembly;
mod inspect;
mod intrinsics;
mod kernel_abi;
mod kernels;
mod limits;
mod linking;
mod llvm_tools;
mod loops;
mod manual_rules;
mod matrix;
mod memory_model;
mod objects;
mod packed;
mod run;
mod sandbox;
mod scheduling;
