//! The IR's tables and analyses, each against a plain model of it.

mod graphs;
mod random;
mod sets;
mod tables;
