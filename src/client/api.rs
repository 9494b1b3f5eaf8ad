//! One player's connection to the club, and what every call through it needs.

use hoshi_client::Client;
use hoshi_proto::{Refusal, v1};
use tonic::metadata::MetadataValue;
use tonic::{Request, Status};

use super::pick;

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
        let request = || $crate::client::with_language(Clone::clone(&request));
        hoshi_client::retry(|| async { client.$service().$method(request()).await }).await
    }};
}
pub(crate) use call;

/// Makes a request that asks for refusals and stock phrases in the player's language.
pub fn with_language<T>(message: T) -> Request<T> {
    let mut request = Request::new(message);
    request.metadata_mut().insert("accept-language", MetadataValue::from_static(pick("en", "ru")));
    request
}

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
