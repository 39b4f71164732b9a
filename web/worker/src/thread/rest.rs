//! A long job stands still for a moment when the page asks, and so leaves it the processor.

use std::cell::Cell;

use gloo::timers::future::TimeoutFuture;

thread_local! {
    static OWED_MS: Cell<u32> = const { Cell::new(0) };
}

/// Replaces any rest that has not been taken.
pub fn ask(milliseconds: u32) {
    OWED_MS.set(milliseconds);
}

pub async fn take() {
    while let milliseconds @ 1.. = OWED_MS.take() {
        TimeoutFuture::new(milliseconds).await;
    }
}
