//! Requests to Linux and glibc for what the standard library cannot do, or not as fast.

use std::ffi::CString;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

const HUGE_PAGE: usize = 2 << 20;
/// Address space only: a page costs nothing until it is touched.
const HEAP_RESERVE: usize = 256 << 20;
/// A block that makes the heap grow, and so by the reserve.
const MORE_THAN_FIRST_HEAP: usize = 256 << 10;
const HEADER_ROOM: usize = 64;
/// The largest block that glibc can be told to take from its heap.
const MAX_HEAP_BLOCK: i32 = 32 << 20;

/// Moves the heap onto huge pages. A fresh process otherwise takes a fault for every 4 KiB that it touches, and in a
/// virtual machine 2 MiB of those cost ten times as much as one huge page. Call it before any thread starts.
pub fn use_huge_pages() {
    // SAFETY: `mallopt` only tunes the allocator, and no other thread is using it.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, MAX_HEAP_BLOCK);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        libc::mallopt(libc::M_TOP_PAD, HEAP_RESERVE as i32);
    }
    let mut probe = Vec::<u8>::new();
    let has_grown = probe.try_reserve_exact(MORE_THAN_FIRST_HEAP).is_ok();
    // SAFETY: as above.
    unsafe { libc::mallopt(libc::M_TOP_PAD, HUGE_PAGE as i32) };
    if !has_grown {
        return;
    }
    // A huge page is only given where nothing is mapped yet, and glibc has just written its header after the probe.
    let untouched = probe.as_mut_ptr().wrapping_add(MORE_THAN_FIRST_HEAP + HEADER_ROOM);
    let gap = untouched.align_offset(HUGE_PAGE);
    // SAFETY: this advice changes no memory's contents or protection, and is refused where nothing is mapped.
    unsafe { libc::madvise(untouched.wrapping_add(gap).cast(), HEAP_RESERVE - HUGE_PAGE, libc::MADV_HUGEPAGE) };
    // With the gap taken, later blocks start on the first huge page.
    std::mem::forget(std::hint::black_box((probe, Vec::<u8>::with_capacity(gap))));
}

/// Swaps two files in one step, and says whether it could. A rename over an old file is as atomic, but makes ext4 start
/// writing the new one to disk before it returns.
pub fn exchange_files(first: &Path, second: &Path) -> bool {
    let [Ok(first), Ok(second)] = [first, second].map(|path| CString::new(path.as_os_str().as_bytes())) else {
        return false;
    };
    // SAFETY: both paths are NUL-terminated and outlive the call.
    unsafe {
        libc::renameat2(libc::AT_FDCWD, first.as_ptr(), libc::AT_FDCWD, second.as_ptr(), libc::RENAME_EXCHANGE) == 0
    }
}

/// Writes a file that has no name until it is whole. Any old one at `path` is removed just before.
pub fn write_unnamed_then_link(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut file = OpenOptions::new().write(true).custom_flags(libc::O_TMPFILE).open(folder)?;
    file.write_all(bytes)?;
    let unnamed = CString::new(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
    let name = CString::new(path.as_os_str().as_bytes())?;
    let link = || {
        let (here, follow) = (libc::AT_FDCWD, libc::AT_SYMLINK_FOLLOW);
        // SAFETY: both paths are NUL-terminated and outlive the call.
        let status = unsafe { libc::linkat(here, unnamed.as_ptr(), here, name.as_ptr(), follow) };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    match link() {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => fs::remove_file(path).and_then(|()| link()),
        other => other,
    }
}
