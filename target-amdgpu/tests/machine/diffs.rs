//! Tests written as a diff: `+` marks a line that finishing adds, and `-` one that it takes away.

use crate::listings::{finished, listing, text};
use crate::target;

fn side(diff: &str, kept: char, dropped: char) -> String {
    let lines = diff.lines().map(str::trim).filter(|line| !line.starts_with(dropped));
    lines.map(|line| line.trim_start_matches(kept)).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_diff(chips: &str, diff: &str, optimise: bool) {
    for target in chips.split(' ').map(target) {
        let ours = text(&finished(&side(diff, '-', '+'), &target, optimise), &target, false);
        let expected = text(&listing(&side(diff, '+', '-'), &target), &target, false);
        assert!(ours == expected, "{} {:?} gave\n{ours}\nand not\n{expected}", target.chip.name, target.wave);
    }
}

#[track_caller]
pub fn plainly(chips: &str, diff: &str) {
    assert_diff(chips, diff, false);
}

#[track_caller]
pub fn optimised(chips: &str, diff: &str) {
    assert_diff(chips, diff, true);
}

/// The diff holds on `chips`, and `others` need none of its additions.
#[track_caller]
pub fn only_on(chips: &str, others: &str, diff: &str) {
    plainly(chips, diff);
    plainly(others, &side(diff, '-', '+'));
}
