//! The Authority that afterwords earn.

use hoshi_go::Color;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{StoreError, Transaction};

use super::Players;
use super::ledger::{APPLIED, AUTHORITY, Entry, WITHHELD};
use crate::clock::Millis;
use crate::game::Summary;
use crate::request;
use crate::shard::{Field, MAX_ATTEMPTS};

/// How late an afterword's job can be, and still find the last Authority with that partner.
const MARGIN: Millis = Millis::hours(1);

impl Players {
    /// Gives an afterword's author one Authority, unless they have had one with this partner
    /// within the interval.
    pub async fn grant_authority(
        &self,
        game: &Summary,
        author: Color,
        sent_ms: i64,
    ) -> Result<(), Refusal> {
        let (entry, partner) = (entry(game, author), self.partner_key(game, author));
        for _ in 0..MAX_ATTEMPTS {
            let (state, mut transaction) = self.begin(&entry).await?;
            if !state.is_empty() {
                return Ok(());
            }
            let earlier_ms = self.partner_field(game, author).get(&self.store).await?;
            let last: Option<String> = self.store.query(redis::cmd("GET").arg(&partner)).await?;
            let last_ms = last.as_ref().and_then(|it| it.parse::<i64>().ok()).max(earlier_ms);
            transaction.check("GET", &partner, None::<u8>, last.unwrap_or_default());
            let is_due =
                last_ms.is_none_or(|ms| (sent_ms - ms).abs() >= self.config.authority_interval.0);
            if is_due {
                let latest_ms = sent_ms.max(last_ms.unwrap_or(0));
                transaction.write("SET", &partner, (latest_ms, "PX", self.partner_life_ms()));
            }
            if self
                .commit(&entry, transaction, if is_due { APPLIED } else { WITHHELD }, is_due.into())
                .await?
            {
                return Ok(());
            }
        }
        Err(Reason::Contended.into())
    }

    /// Takes back the Authority from an afterword, and keeps it from being granted later.
    pub async fn revoke_authority(&self, game: &Summary, author: Color) -> Result<(), Refusal> {
        self.undo(&entry(game, author)).await
    }

    /// Whether the author's afterword in this game has earned them Authority.
    pub async fn has_authority_from(
        &self,
        game: &Summary,
        author: Color,
    ) -> Result<bool, StoreError> {
        Ok(self.begin(&entry(game, author)).await?.0 == APPLIED)
    }

    /// Where version 0.1 kept the time of a player's last Authority with their opponent, for ever.
    pub(super) fn partner_field(&self, game: &Summary, seat: Color) -> Field {
        self.ledger(&game.players[seat], format!("p{}", game.players[seat.opponent()]))
    }

    /// Has a transaction move that time to a key that expires.
    pub(super) fn move_partner(
        &self,
        transaction: &mut Transaction<'_>,
        game: &Summary,
        seat: Color,
        last_ms: i64,
    ) {
        let field = self.partner_field(game, seat);
        transaction.write("HDEL", &field.key, &field.name);
        let life_ms = self.partner_life_ms() - (self.store.now_ms(game.id.shard()) - last_ms);
        if life_ms > 0 {
            transaction.write("SET", &self.partner_key(game, seat), (last_ms, "PX", life_ms, "NX"));
        }
    }

    fn partner_key(&self, game: &Summary, seat: Color) -> String {
        let kind = format!("partner:{:032x}", request::digest(&[&game.players[seat.opponent()]]));
        self.store.player_key(&kind, &game.players[seat])
    }

    fn partner_life_ms(&self) -> i64 {
        (self.config.authority_interval + MARGIN).0
    }
}

fn entry(game: &Summary, seat: Color) -> Entry<'_> {
    Entry { game, seat, kind: AUTHORITY, amounts: &[("authority", 1)] }
}
