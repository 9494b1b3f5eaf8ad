use std::path::PathBuf;
use std::sync::LazyLock;

use crate::harness::Authority;

static AUTHORITY: LazyLock<Authority> = LazyLock::new(|| Authority::of("127.0.0.1"));

/// The authority that vouches for every Redis with TLS.
pub fn redis_ca_file() -> PathBuf {
    AUTHORITY.file("ca").into()
}

pub(super) fn server_args() -> Vec<PathBuf> {
    let files =
        [("--tls-ca-cert-file", "ca"), ("--tls-cert-file", "cert"), ("--tls-key-file", "key")];
    let files =
        files.into_iter().flat_map(|(flag, name)| [flag.into(), AUTHORITY.file(name).into()]);
    let rest = ["--tls-auth-clients", "no", "--tls-replication", "yes", "--tls-cluster", "yes"];
    files.chain(rest.map(PathBuf::from)).collect()
}
