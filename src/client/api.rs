//! One player's connection to the club, and what every call through it needs.

use hoshi_client::Client;
use hoshi_proto::{Refusal, v1};
use tonic::Status;

/// The club's API, called as one player. Clones share the connection.
#[derive(Clone)]
pub struct Api {
    pub client: Client,
    /// The player's id.
    pub me: String,
}

/// Makes a call, and repeats it while it fails for a passing reason.
macro_rules! call {
    ($api:expr, $service:ident.$method:ident, $request:expr) => {{
        let (client, request) = (&$api.client, $request);
        hoshi_client::retry(|| async { client.$service().$method(Clone::clone(&request)).await })
            .await
    }};
}
pub(crate) use call;

/// Returns a fresh id, which makes a write safe to repeat.
pub fn request_id() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// Returns why Hoshi refused a call, or `None` if the call failed on its way.
pub fn reason(status: &Status) -> Option<v1::Reason> {
    Refusal::from_status(status).map(|refusal| refusal.reason)
}

/// Whether calling again, however much later, would fail in the same way.
pub fn is_final(status: &Status) -> bool {
    use tonic::Code::*;
    matches!(
        status.code(),
        Unauthenticated | PermissionDenied | NotFound | InvalidArgument | Unimplemented | DataLoss
    )
}
