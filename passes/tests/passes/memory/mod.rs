//! Tests of the passes that reason about addresses and memory. Their IR has short names for the pointer types.

mod address_spaces;
mod dse;
mod gvn;
mod loop_reduce;
mod offsets;
mod vectorizer;

const POINTERS: [(&str, &str); 4] = [
    ("global*", "ptr addrspace(1)"),
    ("lds*", "ptr addrspace(3)"),
    ("constant*", "ptr addrspace(4)"),
    ("private*", "ptr addrspace(5)"),
];

/// The result of one pass and dead-code removal, which the harness has compared with the input.
struct Output(String);

fn run(pass: &str, source: &str) -> Output {
    let source = POINTERS.iter().fold(source.to_owned(), |text, (short, long)| text.replace(short, long));
    let text = crate::harness::transform(&format!("{pass},dce"), &source);
    Output(POINTERS.iter().fold(text, |text, (short, long)| text.replace(long, short)))
}

impl Output {
    #[track_caller]
    fn has(&self, count: usize, text: &str) -> &Self {
        assert_eq!(self.0.matches(text).count(), count, "`{text}` in\n{}", self.0);
        self
    }
}
