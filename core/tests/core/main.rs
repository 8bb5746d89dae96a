//! The IR's tables and analyses, each against a plain model of it.

mod random;
mod sets;
