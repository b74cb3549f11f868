//! The unpacker as a module of its own, which `www/start.js` calls.

use alloc::boxed::Box;
use alloc::vec;
use core::alloc::{GlobalAlloc, Layout};
use core::arch::wasm32;

use crate::coder::Decoder;
use crate::walk::Walk;

/// The packed bytes, which the page copies in.
struct Input(Box<[u8]>);

#[unsafe(no_mangle)]
extern "C" fn new_input(length: usize) -> Box<Input> {
    Box::new(Input(vec![0; length].into()))
}

#[unsafe(no_mangle)]
extern "C" fn input_address(input: &mut Input) -> *mut u8 {
    input.0.as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn start(input: Box<Input>) -> Box<Walk<Decoder>> {
    Box::new(crate::start_unpacking(input.0.into()))
}

#[unsafe(no_mangle)]
extern "C" fn advance(walk: &mut Walk<Decoder>) -> bool {
    walk.advance()
}

#[unsafe(no_mangle)]
extern "C" fn output_address(walk: &Walk<Decoder>) -> *const u8 {
    walk.bytes.as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn output_length(walk: &Walk<Decoder>) -> usize {
    walk.bytes.len()
}

/// Gives each allocation new pages. There are only a few, and the instance is then thrown away.
struct FreshPages;

const PAGE: usize = 1 << 16;

// SAFETY: new pages belong to nothing else, and are aligned for every type here.
unsafe impl GlobalAlloc for FreshPages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match wasm32::memory_grow::<0>(layout.size().div_ceil(PAGE)) {
            usize::MAX => core::ptr::null_mut(),
            first_page => (first_page * PAGE) as *mut u8,
        }
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static ALLOCATOR: FreshPages = FreshPages;

#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    wasm32::unreachable()
}
