//! Watching the featured game.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use tokio::time::timeout;

use super::stream::{CheckedStream, Seen};
use crate::featured::FeaturedGame;
use crate::recorder::TO_SPECTATOR;
use crate::user::User;

/// Follows one featured game to its end.
pub async fn watch(user: &mut User<'_>) -> Result<()> {
    let run = user.run;
    let mut featured_games = run.featured.subscribe();
    let is_on = |featured: &Arc<FeaturedGame>| !featured.has_ended.load(Relaxed);
    let next =
        async { featured_games.wait_for(|it| it.as_ref().is_some_and(is_on)).await.ok()?.clone() };
    let featured = tokio::select! {
        featured = timeout(run.plan.time_limit(), next) => featured.ok().flatten().context("no game was featured")?,
        _ = run.closed.wait() => return Ok(()),
    };

    let starting = run.starting.acquire().await?;
    let client = user.backend()?.acting_for(&format!("{}-{}", run.name, user.index));
    let script = run.plan.scripts.pick(featured.script);
    let mut stream = CheckedStream::open(user, &client, &featured.game_id, script).await?;
    drop(starting);
    user.ready();

    while stream.seen.result.is_none() {
        let index = stream.seen.moves;
        let moved = |seen: &Seen<'_>| seen.moves > index || seen.result.is_some();
        let arrived = stream.until_after(run.plan.move_time, moved).await?;
        if let Some(from) = featured.due(index) {
            ensure!(stream.seen.moves > index, "a spectator missed the last move");
            user.record(TO_SPECTATOR, arrived - from).await;
        }
    }
    featured.has_ended.store(true, Relaxed);
    Ok(())
}
