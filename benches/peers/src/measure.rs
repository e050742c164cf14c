//! Time, heap memory, and tables of them.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_void;
use std::hint::black_box;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};
use std::time::Instant;

/// Every time is the least of this many, since other work on the machine only ever adds to it.
pub const REPEATS: usize = 3;

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(bytes: isize) {
    if IS_COUNTING.load(Relaxed) {
        PEAK.fetch_max(HELD.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}

/// C++ frees without saying the size, so each block keeps it in a header this long.
const HEADER: usize = 16;

unsafe extern "C" fn allocate(size: usize, _hint: u32) -> *mut c_void {
    // SAFETY: the block is aligned for, and longer than, its header.
    unsafe {
        let block = std::alloc::alloc(Layout::from_size_align_unchecked(size + HEADER, HEADER));
        assert!(!block.is_null(), "out of memory");
        block.cast::<usize>().write(size + HEADER);
        block.add(HEADER).cast()
    }
}

unsafe extern "C" fn release(data: *mut c_void) {
    // SAFETY: Recast and Detour free only what `allocate` gave them, and never null.
    unsafe {
        let block = data.cast::<u8>().sub(HEADER);
        std::alloc::dealloc(block, Layout::from_size_align_unchecked(block.cast::<usize>().read(), HEADER));
    }
}

/// Sends Recast's and Detour's allocations through the same counter as Rust's.
pub fn count_foreign_allocations() {
    unsafe extern "C" {
        // The bindings leave this one out. This is its name under GCC and Clang on 64-bit Unix.
        #[link_name = "_Z16rcAllocSetCustomPFPvm11rcAllocHintEPFvS_E"]
        fn set_recast_allocator(
            allocate: unsafe extern "C" fn(usize, u32) -> *mut c_void,
            release: unsafe extern "C" fn(*mut c_void),
        );
    }
    // SAFETY: neither library has allocated anything yet.
    unsafe {
        set_recast_allocator(allocate, release);
        recastnavigation_sys::dtAllocSetCustom(Some(allocate), Some(release));
    }
}

/// The most heap that some work held at once and what it still held at the end, in MB, and its result.
pub fn memory<T>(work: impl FnOnce() -> T) -> ([f64; 2], T) {
    [&HELD, &PEAK].into_iter().for_each(|counter| counter.store(0, Relaxed));
    IS_COUNTING.store(true, Relaxed);
    let result = work();
    IS_COUNTING.store(false, Relaxed);
    ([&PEAK, &HELD].map(|counter| counter.load(Relaxed) as f64 / 1e6), result)
}

/// The processor time that this thread has had, in milliseconds. Other programs do not add to it.
pub fn thread_clock() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

/// For work on several threads. In milliseconds.
pub fn wall_clock() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64() * 1e3
}

pub type Clock = fn() -> f64;

/// Leaves out the time to drop the result.
pub fn once<T>(clock: Clock, work: impl FnOnce() -> T) -> (f64, T) {
    let started = clock();
    let result = black_box(work());
    (clock() - started, result)
}

pub fn least<T>(clock: Clock, mut work: impl FnMut() -> T) -> f64 {
    (0..REPEATS).map(|_| once(clock, &mut work).0).fold(f64::INFINITY, f64::min)
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .expect("threads can be started")
        .install(work)
}

/// Starts a Markdown table whose columns are separated by ` | `.
pub fn table(title: &str, columns: &str) {
    println!("\n### {title}\n\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}
