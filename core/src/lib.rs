//! The IR tables, builder, verifier and analyses of comber.
