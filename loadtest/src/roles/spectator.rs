//! Watching the featured game.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use tokio::time::{Instant, timeout};

use super::eyes::{Eyes, Seen};
use super::table::Table;
use crate::tally::TO_SPECTATOR;
use crate::user::User;

/// What the featured game's players tell its spectators, outside the club.
pub struct Show {
    game_id: String,
    script: usize,
    /// When each move was due.
    sent: Vec<OnceLock<Instant>>,
    has_ended: OnceLock<()>,
}

impl Show {
    pub fn begin(user: &User<'_>, table: &Table<'_>) -> Arc<Self> {
        let show = Arc::new(Self {
            game_id: table.id.clone(),
            script: user.index + user.round,
            sent: vec![OnceLock::new(); table.script.len()],
            has_ended: OnceLock::new(),
        });
        user.run.show.send_replace(Some(Arc::clone(&show)));
        show
    }

    pub fn note_move(&self, index: usize, from: Instant) {
        let _ = self.sent[index].set(from);
    }
}

/// Follows one featured game to its end.
pub async fn watch(user: &mut User<'_>) -> Result<()> {
    let run = user.run;
    let mut shows = run.show.subscribe();
    let is_on = |show: &Arc<Show>| show.has_ended.get().is_none();
    let next = async { shows.wait_for(|it| it.as_ref().is_some_and(is_on)).await.ok()?.clone() };
    let show = tokio::select! {
        show = timeout(run.plan.patience(), next) => show.ok().flatten().context("no game was featured")?,
        _ = run.closed.wait() => return Ok(()),
    };

    let starting = run.starting.acquire().await?;
    let client = user.backend()?.acting_for(&format!("{}-{}", run.name, user.index));
    let script = run.plan.scripts.pick(show.script);
    let mut eyes = Eyes::open(user, &client, &show.game_id, script).await?;
    drop(starting);
    user.ready();

    while eyes.seen.result.is_none() {
        let index = eyes.seen.moves;
        let moved = |seen: &Seen<'_>| seen.moves > index || seen.result.is_some();
        let arrived = eyes.until_after(run.plan.move_time, moved).await?;
        if let Some(&from) = show.sent.get(index).and_then(OnceLock::get) {
            ensure!(eyes.seen.moves > index, "a spectator missed the last move");
            user.record(TO_SPECTATOR, arrived - from).await;
        }
    }
    let _ = show.has_ended.set(());
    Ok(())
}
