//! std brings a panic handler, and two cannot coexist: this builds for wasm32 only while nothing links std.
#![no_std]

pub use kdscope_core;

#[cfg(target_arch = "wasm32")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
