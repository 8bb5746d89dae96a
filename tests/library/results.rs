//! What an output says beside its bytes.

use comber::{Emit, ErrorKind};

use crate::harness::{SAXPY, compiler};

#[test]
fn a_kernel_comes_with_its_layout() {
    let output = compiler(|_| {}).compile("saxpy.ll", SAXPY).unwrap();
    let kernel = &output.kernels[0];
    let layout: Vec<_> = kernel.arguments.iter().map(|it| (&*it.name, it.kind, it.offset, it.size)).collect();
    let explicit = [
        ("a", "by_value", 0, 4),
        ("x", "global_buffer", 8, 8),
        ("y", "global_buffer", 16, 8),
        ("n", "by_value", 24, 4),
    ];
    assert_eq!(layout[..4], explicit);
    assert!(layout.contains(&("", "hidden_group_size_x", 44, 2)), "{layout:?}");
    assert_eq!((kernel.kernarg_bytes, kernel.kernarg_align, kernel.max_work_group_size), (288, 8, 1024));
    assert_eq!((kernel.wave_size, kernel.occupancy, kernel.lds_bytes, kernel.scratch_bytes), (32, 16, 0, 0));
}

#[test]
fn an_error_has_a_kind_and_a_place() {
    let error = compiler(|_| {}).read("bad.ll", b"\ndefine void @f() {\n  stow\n}").unwrap_err();
    assert_eq!((error.kind(), error.location().map(|it| (it.line, it.column))), (ErrorKind::Input, Some((3, 3))));
}

#[test]
fn a_function_is_printed_as_each_named_pass_leaves_it() {
    let source = include_bytes!("../../examples/collatz.ll");
    let printed = |pass: &str| compiler(|it| it.print_after = vec![pass.into()]).compile("k", source).unwrap().printed;
    let (before, after) = (printed("globalopt"), printed("mem2reg"));
    assert!(before.starts_with("; after globalopt\ndefine") && before.contains("alloca"), "{before}");
    assert!(after.starts_with("; after sroa\ndefine") && !after.contains("alloca"), "{after}");
    let all = printed("all");
    assert!(all.contains("; after instcombine\n") && !all.contains("; after globalopt\n"), "{all}");
}

#[test]
fn the_graph_has_an_edge_for_each_branch_target() {
    let graph = compiler(|options| options.emit = Emit::Graph).compile("saxpy.ll", SAXPY).unwrap().bytes;
    let graph = String::from_utf8(graph).unwrap();
    let edges: Vec<_> =
        graph.lines().filter(|line| line.contains(" -> ")).filter_map(|it| it.split('"').nth(1)).collect();
    assert_eq!(edges, ["true", "false", ""], "{graph}");
    assert!(graph.starts_with("digraph") && graph.contains("[label=\"update:\\l"), "{graph}");
}
