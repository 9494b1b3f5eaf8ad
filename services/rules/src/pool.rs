//! Runs heavy work off the async threads, within a bound.

use std::num::NonZeroUsize;
use std::sync::Arc;

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

pub(crate) struct Pool {
    /// A permit for each call that runs or waits.
    admitted: Semaphore,
    running: Arc<Semaphore>,
}

impl Pool {
    pub(crate) fn new(threads: NonZeroUsize, queue: u16) -> Self {
        let threads = threads.get().min(usize::from(u16::MAX));
        Self {
            admitted: Semaphore::new(threads + usize::from(queue)),
            running: Arc::new(Semaphore::new(threads)),
        }
    }

    /// Gives `work` a function that turns true once this future is dropped, as it is when the
    /// caller hangs up.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let _admitted = self.admitted.try_acquire().map_err(|_| Reason::Overloaded)?;
        let thread =
            Arc::clone(&self.running).acquire_owned().await.map_err(|_| Reason::ShuttingDown)?;
        let abandoned = CancellationToken::new();
        let _on_drop = abandoned.clone().drop_guard();
        let task = tokio::task::spawn_blocking(move || {
            // The thread stays taken until the work has really stopped.
            let _thread = thread;
            work(&|| abandoned.is_cancelled())
        });
        task.await.map_err(|_| Reason::Internal.into())
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn a_full_pool_sheds_work_and_a_dropped_call_frees_its_thread() {
        let pool = Arc::new(Pool::new(NonZeroUsize::MIN, 0));
        let (started, running) = oneshot::channel();
        let endless = |cancelled: &dyn Fn() -> bool| {
            started.send(()).unwrap();
            while !cancelled() {
                std::thread::yield_now();
            }
        };
        let call = tokio::spawn({
            let pool = Arc::clone(&pool);
            async move { pool.run(endless).await }
        });
        running.await.unwrap();
        assert_eq!(pool.run(|_| 1).await, Err(Reason::Overloaded.into()));

        call.abort();
        assert!(call.await.unwrap_err().is_cancelled());
        assert_eq!(pool.run(|_| 2).await, Ok(2));
    }
}
