//! The IR to IR transforms of comber.
