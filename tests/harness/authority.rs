use std::fs;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;

/// A private authority, and one certificate that it has signed.
pub struct Authority {
    folder: TempDir,
}

impl Authority {
    pub fn of(host: &str) -> Self {
        let mut terms = CertificateParams::default();
        terms.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        terms.distinguished_name.push(DnType::CommonName, "a test's authority");
        let issuer = CertifiedIssuer::self_signed(terms, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let terms = CertificateParams::new([host.to_owned()]).unwrap();
        let certificate = terms.signed_by(&key, &issuer).unwrap();

        let authority = Self { folder: TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap() };
        for (name, pem) in
            [("ca", issuer.pem()), ("cert", certificate.pem()), ("key", key.serialize_pem())]
        {
            fs::write(authority.file(name), pem).unwrap();
        }
        authority
    }

    /// `ca`, `cert` or `key`.
    pub fn file(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().to_owned()
    }
}
