//! The settings for TLS, and for tokens that others issue.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::NonEmptyStringValueParser;
use hoshi_server::{Authorities, Identity, Jwks, Trust, time_setting};

const TLS: &str = "TLS";
const TOKENS: &str = "Tokens that others issue";

#[derive(clap::Args)]
#[group(id = "security")]
pub struct Args {
    /// Serve TLS with this certificate chain, in PEM. A renewal is taken up without a restart
    #[arg(long, env = "HOSHI_TLS_CERT_FILE", value_name = "FILE", requires = "tls_key_file", help_heading = TLS)]
    tls_cert_file: Option<PathBuf>,
    /// That certificate's private key, in PEM
    #[arg(long, env = "HOSHI_TLS_KEY_FILE", value_name = "FILE", requires = "tls_cert_file", help_heading = TLS)]
    tls_key_file: Option<PathBuf>,
    /// The authorities to trust, in PEM: for other services in place of the system's, and for
    /// --jwks-url as well as them
    #[arg(long, env = "HOSHI_CA_FILE", value_name = "FILE", help_heading = TLS)]
    ca_file: Option<PathBuf>,
    /// Also take tokens that are signed with a key of this JSON Web Key Set
    #[arg(long, env = "HOSHI_JWKS_FILE", value_name = "FILE", help_heading = TOKENS)]
    jwks_file: Option<PathBuf>,
    /// The same, fetched from an identity provider
    #[arg(long, env = "HOSHI_JWKS_URL", value_name = "URL", conflicts_with = "jwks_file", help_heading = TOKENS)]
    jwks_url: Option<String>,
    /// How often that set is read again. A token that names an unknown key has it read at once
    #[arg(long, env = "HOSHI_JWKS_REFRESH", value_name = "TIME", default_value = "1m", value_parser = time_setting, help_heading = TOKENS)]
    jwks_refresh: Duration,
    /// The "iss" that a token must have, unless Hoshi made it
    #[arg(long, env = "HOSHI_TOKEN_ISSUER", value_name = "ISSUER", value_parser = NonEmptyStringValueParser::new(), help_heading = TOKENS)]
    token_issuer: Option<String>,
    /// An "aud" that a token may have, unless Hoshi made it. Give several by repeating the flag,
    /// or with commas between them
    #[arg(long, env = "HOSHI_TOKEN_AUDIENCE", value_name = "AUDIENCE", value_delimiter = ',', value_parser = NonEmptyStringValueParser::new(), help_heading = TOKENS)]
    token_audience: Vec<String>,
    /// The claim in which the identity provider grants "backend", "moderator" or "admin", as a
    /// string or in a list, such as "realm_access.roles". Without it, all its users are players
    #[arg(long, env = "HOSHI_ROLE_CLAIM", value_name = "NAME", value_parser = NonEmptyStringValueParser::new(), help_heading = TOKENS)]
    role_claim: Option<String>,
}

pub struct Security {
    pub identity: Option<Identity>,
    pub authorities: Option<Authorities>,
    pub trust: Trust,
}

impl Args {
    pub fn read(&self) -> Result<Security> {
        let files = self.tls_cert_file.as_deref().zip(self.tls_key_file.as_deref());
        let identity = files.map(|(certificate, key)| Identity::read(certificate, key));
        let identity = identity.transpose().context("cannot serve TLS")?;
        let authorities = self.ca_file.as_deref().map(Authorities::read);
        let authorities = authorities.transpose().context("cannot use --ca-file")?;
        let refresh = self.jwks_refresh;
        let jwks = match (&self.jwks_file, &self.jwks_url) {
            (Some(file), _) => Some(
                Jwks::from_file(file, refresh)
                    .with_context(|| format!("cannot use the JWKS {}", file.display()))?,
            ),
            (None, Some(url)) => Some(
                Jwks::from_url(url, authorities.as_ref(), refresh)
                    .context("cannot use --jwks-url")?,
            ),
            (None, None) => None,
        };
        let trust = Trust {
            issuer: self.token_issuer.clone(),
            audiences: self.token_audience.iter().map(|name| name.trim().to_owned()).collect(),
            role_claim: self.role_claim.clone(),
            jwks,
        };
        Ok(Security { identity, authorities, trust })
    }
}
