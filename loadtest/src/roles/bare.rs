//! The same moves at the same pace, sent to the baseline server.

use anyhow::Result;
use hoshi_proto::v1::PlayMoveRequest;
use hoshi_proto::v1::match_service_client::MatchServiceClient;
use tokio::time::Instant;

use super::player::starting_age;
use crate::recorder::MOVE;
use crate::run::Service;
use crate::user::User;

pub async fn play(user: &mut User<'_>) -> Result<()> {
    let run = user.run;
    let client = MatchServiceClient::new(run.channel(Service::Match(0), user.index)?);
    let game_id = format!("{}-{}-{}", run.name, user.index, user.round);
    let script = run.plan.scripts.pick(user.index + user.round);
    let age = starting_age(user, script);
    for count in 0..script.len() {
        let from = if count < age { Some(Instant::now()) } else { user.turn().await };
        let Some(from) = from else { break };
        let request = PlayMoveRequest {
            game_id: game_id.clone(),
            move_number: count as i32 + 1,
            next_move: Some(script.next(count).into()),
            ..Default::default()
        };
        user.call_from(from, MOVE, || async { client.clone().play_move(request.clone()).await })
            .await?;
    }
    Ok(())
}
