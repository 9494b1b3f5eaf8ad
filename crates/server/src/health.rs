//! The states of the standard health service.

use tokio::sync::watch;
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;

/// The name that is serving for as long as the process answers.
const LIVENESS: &str = "liveness";

pub(crate) struct Health<'a> {
    pub reporter: HealthReporter,
    pub services: &'a [&'a str],
}

impl Health<'_> {
    pub async fn begin(&self) {
        self.reporter.set_service_status(LIVENESS, ServingStatus::Serving).await;
        self.set(false).await;
    }

    /// Never returns. With nobody left to report a change, the last state holds.
    pub async fn follow(&self, mut ready: watch::Receiver<bool>) {
        while ready.changed().await.is_ok() {
            let serving = *ready.borrow_and_update();
            self.set(serving).await;
        }
        std::future::pending().await
    }

    pub async fn set(&self, serving: bool) {
        let status = if serving { ServingStatus::Serving } else { ServingStatus::NotServing };
        for name in self.services.iter().chain(&[""]) {
            self.reporter.set_service_status(name, status).await;
        }
    }

    /// Ends the streams that watch the health, which would hold up the drain.
    pub async fn end(&self) {
        self.set(false).await;
        for name in self.services.iter().chain(&["", LIVENESS]) {
            self.reporter.clone().clear_service_status(name).await;
        }
        // A probe of the admin port can still ask.
        self.begin().await;
    }
}
