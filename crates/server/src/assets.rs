//! Files built into the binary, served beside the RPCs so that a page calls its own origin.

use axum::body::Bytes;
use http::Response;
use http::header::{self, HeaderName, HeaderValue};
use tonic::body::Body;

/// Nothing inline and nothing from elsewhere, and no way for a script to turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// A file that needs no token.
pub struct Asset {
    pub path: String,
    pub content_type: &'static str,
    pub body: Bytes,
}

impl Asset {
    pub(crate) fn response(&self) -> Response<Body> {
        let headers: [(HeaderName, &'static str); 5] = [
            (header::CONTENT_TYPE, self.content_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "no-referrer"),
            // The files of two versions must not meet in a browser.
            (header::CACHE_CONTROL, "no-store"),
        ];
        let mut response = Response::new(Body::new(axum::body::Body::from(self.body.clone())));
        response
            .headers_mut()
            .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
