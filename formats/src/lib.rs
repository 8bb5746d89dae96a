//! The readers and writers of comber's input formats.
