//! A function at a limit is read, and one beyond it is refused with the numbers.

fn refusal(body: &str) -> Option<String> {
    let text = format!("define void @f(i1 %c) {{\nbr label %start\nstart:\n{body}ret void\n}}");
    comber_formats::read(text.as_bytes(), &Default::default()).err().map(|error| error.to_string())
}

fn chain(length: usize) -> String {
    (1..=length).map(|block| format!("br label %b{block}\nb{block}:\n")).collect()
}

#[test]
fn loop_depth() {
    let nest = |depth: usize| {
        let latch = |header: usize| format!("br i1 %c, label %b{header}, label %after{header}\nafter{header}:\n");
        chain(depth) + &(1..=depth).rev().map(latch).collect::<String>()
    };
    assert_eq!(refusal(&nest(256)), None);
    assert_eq!(refusal(&nest(257)).unwrap(), "'f' has 257 loops inside one another; the limit is 256");
}

#[test]
fn blocks() {
    assert_eq!(refusal(&chain(499_999)).unwrap(), "'f' has 500001 blocks; the limit is 500000");
}

#[test]
fn instructions() {
    let body = "fence acquire\n".repeat(1_999_999);
    assert_eq!(refusal(&body).unwrap(), "'f' has 2000001 instructions; the limit is 2000000");
}
