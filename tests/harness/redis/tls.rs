use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, "The tests' authority");
    let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    let certificate = params.signed_by(&key, &authority).unwrap();

    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
    for (name, pem) in
        [("ca", authority.pem()), ("cert", certificate.pem()), ("key", key.serialize_pem())]
    {
        fs::write(folder.join(name), pem).unwrap();
    }
    folder
});

/// The authority that vouches for every Redis with TLS.
pub fn redis_ca_file() -> PathBuf {
    FOLDER.join("ca")
}

pub(super) fn server_args() -> Vec<PathBuf> {
    let files =
        [("--tls-ca-cert-file", "ca"), ("--tls-cert-file", "cert"), ("--tls-key-file", "key")];
    let files = files.into_iter().flat_map(|(flag, name)| [flag.into(), FOLDER.join(name)]);
    let rest = ["--tls-auth-clients", "no", "--tls-replication", "yes", "--tls-cluster", "yes"];
    files.chain(rest.map(PathBuf::from)).collect()
}
