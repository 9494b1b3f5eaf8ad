//! An archive of the run's own, of either kind.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use hoshi_archive::{Database, Sql};
use tempfile::TempDir;

use crate::process::{Process, free_port};

pub(super) struct Store {
    pub url: String,
    pub database: Database,
    postgres: Option<Process>,
    _folder: TempDir,
}

impl Store {
    pub(super) fn sqlite() -> Result<Self> {
        let _folder = TempDir::new()?;
        let url = format!("sqlite:{}", _folder.path().join("archive.db").display());
        Ok(Self { database: Database::new(&url)?, url, postgres: None, _folder })
    }

    /// A server with its default settings.
    pub(super) async fn postgres() -> Result<Self> {
        let (_folder, port) = (TempDir::new()?, free_port()?);
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/postgres"));
        command.arg(_folder.path()).arg(port.to_string()).stderr(Stdio::null());
        let postgres = Some(Process::listening(&mut command, &format!("127.0.0.1:{port}")).await?);
        let url = format!("postgres://hoshi@127.0.0.1:{port}/postgres");
        Ok(Self { database: Database::new(&url)?, url, postgres, _folder })
    }

    /// An expression for a random id of a game.
    pub(super) fn random_id(&self) -> &'static str {
        match self.postgres {
            Some(_) => "'00' || substr(md5(random()::text), 1, 16)",
            None => "'00' || lower(hex(randomblob(8)))",
        }
    }

    /// The bytes that the games take with their indexes, once PostgreSQL has done what it soon would by itself.
    pub(super) async fn settled_bytes(&self) -> Result<i64> {
        let query = match self.postgres {
            Some(_) => {
                let vacuum = Command::new("psql")
                    .args([&self.url, "-qc", "VACUUM ANALYZE", "-c", "CHECKPOINT"])
                    .status()?;
                ensure!(vacuum.success(), "psql failed");
                "SELECT pg_total_relation_size('games')"
            }
            None => "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
        };
        Ok(self.database.rows::<(i64,)>(Sql::new(query)).await?.pop().unwrap_or_default().0)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.postgres.iter_mut().for_each(Process::interrupt);
    }
}
