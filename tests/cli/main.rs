//! The `comber` command, run as a user runs it.

mod batches;
mod chips;
mod code_quality;
mod compile;
mod examples;
mod fused_code;
mod fuzzing;
mod inspect;
mod kernel_abi;
mod limits;
mod linking;
mod llvm_tools;
mod loops;
mod manual_rules;
mod matrix;
mod objects;
mod operations;
mod packed;
mod run;
mod sandbox;
mod selection;
