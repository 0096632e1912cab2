//! Long work that is done a little at a time, so that the window stays alive.
//!
//! The work is written as an `async fn` only so that it can stop at [`pause`]. It waits for nothing.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

pub struct Task<T>(Pin<Box<dyn Future<Output = T>>>);

impl<T> Task<T> {
    pub fn new(work: impl Future<Output = T> + 'static) -> Task<T> {
        Task(Box::pin(work))
    }

    /// Does one piece of the work, such as running a frame or compiling. After the last it gives
    /// the result, and must not be called again.
    pub fn advance(&mut self) -> Option<T> {
        match self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }

    /// Does all the work that is left, however long that takes.
    pub fn finish(mut self) -> T {
        loop {
            if let Some(result) = self.advance() {
                return result;
            }
        }
    }
}

/// Ends a piece of a task's work.
pub async fn pause() {
    let mut has_paused = false;
    poll_fn(|_| {
        let poll = if has_paused { Poll::Ready(()) } else { Poll::Pending };
        has_paused = true;
        poll
    })
    .await
}
