use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::{ATTEMPTS, Desk, contended};
use crate::domain::{Docket, Filing};
use crate::id;
use crate::store::Record;
use crate::stored::{Case, Evidence, Filings, Pointer, Receipt};
use crate::time::DAY_MS;

impl Desk {
    /// The complaint that this very request has filed. Any other of the same game is a refusal.
    pub(crate) async fn already_filed(
        &self,
        reporter: &str,
        game_id: &str,
        receipt: Option<&Receipt>,
    ) -> Result<Option<Case>, Refusal> {
        let filed = self.store.get(Record::Filed { reporter, game_id }).await?;
        let Some(Pointer { case_id }) = filed else { return Ok(None) };
        let mut docket = self.read(&case_id, Reason::RecordDamaged).await?;
        if docket.is_repeat(receipt)? {
            return Ok(Some(docket.case));
        }
        Err(Refusal::from(Reason::AlreadyComplained).with("complaint_id", case_id))
    }

    pub async fn file(
        &self,
        filing: &Filing,
        evidence: &Evidence,
        receipt: Option<&Receipt>,
    ) -> Result<Case, Refusal> {
        let Filing { reporter, game_id, .. } = filing;
        let (filed, recent) = (Record::Filed { reporter, game_id }, Record::Filings(reporter));
        for _ in 0..ATTEMPTS {
            let mut transaction = self.store.begin();
            if transaction.read::<Pointer>(filed).await?.is_some() {
                let found = self.already_filed(reporter, game_id, receipt).await?;
                return found.ok_or_else(contended);
            }
            let mut filings: Filings = transaction.read(recent).await?.unwrap_or_default();
            let (now, pseudonym) = (transaction.now(), pseudonym());
            let mut docket = Docket::file(filing, id::random(), pseudonym, self.policy, now)?;
            filings.count(&self.policy, now)?;
            docket.case.receipts.extend(receipt.cloned());

            transaction.put(filed, &Pointer { case_id: docket.case.id.clone() });
            transaction.put_for(recent, &filings, DAY_MS);
            transaction.put(Record::Evidence(&docket.case.id), evidence);
            if self.commit(transaction, &[], &docket).await? {
                return Ok(docket.case);
            }
        }
        Err(contended())
    }
}

fn pseudonym() -> String {
    format!("reporter-{}", id::hex(&rand::random::<[u8; 3]>()))
}
