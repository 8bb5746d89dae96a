//! A function of printed IR in one line: its labels, and the name of each instruction or callee.

/// For example `start: fmul br join: phi fma ret`.
pub fn outline(text: &str, function: &str) -> String {
    let header = format!(" @{function}(");
    let body = text.lines().skip_while(|line| !(line.starts_with("define") && line.contains(&header))).skip(1);
    body.take_while(|&line| line != "}").filter_map(word_for).collect::<Vec<_>>().join(" ")
}

fn word_for(line: &str) -> Option<&str> {
    let line = line.split_once(" = ").map_or(line, |(_, instruction)| instruction);
    let first = line.split_whitespace().next()?;
    if first == "call" {
        let callee = line.split_once('@')?.1.split('(').next()?;
        return Some(callee.strip_prefix("llvm.").and_then(|name| name.split('.').next()).unwrap_or(callee));
    }
    // The cases of a switch have lines of their own.
    (!line.starts_with("    ") && first != "]").then_some(first)
}
