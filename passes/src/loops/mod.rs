//! The loop passes. Each starts from a [`Nest`], and leaves a function with irreducible cycles alone.

mod counter;
pub mod delete;
mod effects;
pub mod licm;
mod nest;
mod no_wrap;
mod promote;
mod remainder;
pub mod rotate;
mod trip_count;
pub mod unroll;
mod unrolled_size;

use nest::{Nest, Shape};
