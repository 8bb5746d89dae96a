//! Which threads do the work, and that it makes no difference.

use std::thread;

use crate::harness::{SAXPY, chains, compiler};
use crate::heap;

#[test]
fn threads_that_share_a_module_and_meet_bad_inputs_give_the_bytes_of_one_alone() {
    let module = compiler(|_| {}).read("saxpy.ll", SAXPY).unwrap();
    let variant =
        |compiler: &mut comber::Compiler, n: u32| compiler.compile_module(&module, &[("n", n.into())]).unwrap();
    let alone: Vec<_> = (0..4).map(|n| variant(&mut compiler(|_| {}), n).bytes).collect();
    let work = || {
        let mut compiler = compiler(|_| {});
        for n in 0..4 {
            compiler.compile("cut.ll", &SAXPY[..400 + 100 * n as usize]).unwrap_err();
            assert_eq!(variant(&mut compiler, n).bytes, alone[n as usize]);
        }
    };
    thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(work))));
}

#[test]
fn the_callers_pool_does_the_work_and_the_global_one_is_never_started() {
    let source = chains(6, 220);
    let compile = |threads| compiler(|options| options.threads = threads).compile("k.ll", &source).unwrap().bytes;
    let alone = compile(0);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    // Memory that one thread takes and another frees shows in both threads' counts.
    let before = pool.broadcast(|_| heap::held());
    let has_spread = (0..20).any(|_| {
        assert_eq!(pool.install(|| compile(usize::MAX)), alone);
        let after = pool.broadcast(|_| heap::held());
        before.iter().zip(after).filter(|&(before, after)| before.abs_diff(after) > 1000).count() > 1
    });
    assert!(has_spread);
    assert_eq!(compile(2), alone);
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("nothing has started it");
}
