//! Every way to reach another player, with and without a block.

use futures_util::future::join_all;
use hoshi_go::Color::{Black, White};

use super::*;

#[derive(Clone, Copy, Debug)]
enum Way {
    Challenge,
    Rematch,
    OpenChallenge,
    TakingUpAnOpenChallenge,
    LiveSeek,
    CorrespondenceSeek,
    Chat,
    Afterword,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Block {
    None,
    BySender,
    ByRecipient,
}

async fn block(player: &Client, other: &str) {
    player.players().block_player(BlockPlayerRequest { player_id: other.into() }).await.unwrap();
}

/// Tries one way between two new players. Gives all that the sender sees of it, or their refusal, and
/// whether anything reaches the recipient.
async fn attempt(club: &Club, way: Way, blocked: Block) -> (Result<String, Reason>, bool) {
    // A prefix of their own keeps each pair's seeks and open challenges apart.
    let prefix = format!("{way:?}{blocked:?}:");
    let (from, to, app) = (format!("{prefix}from"), format!("{prefix}to"), confined(club, &prefix));
    let (sender, recipient) = (app.acting_for(&from), app.acting_for(&to));
    let earlier = match way {
        Way::Chat => Some(club.table(by_post(between(&from, &to))).await),
        Way::Rematch | Way::Afterword => Some(lost_by(club, between(&from, &to), Black).await),
        _ => None,
    };
    let mut watch = match &earlier {
        Some(table) => Some(table.watch(&recipient, &table.get().await.cursor).await),
        None => None,
    };
    match blocked {
        Block::None => {}
        Block::BySender => block(&sender, &to).await,
        Block::ByRecipient => block(&recipient, &from).await,
    }
    let game_id = earlier.as_ref().map(|table| table.id.clone()).unwrap_or_default();
    let pending = async |player: &Client| {
        let listed = player.challenges().list_challenges(ListChallengesRequest::default()).await;
        listed.unwrap().into_inner().challenges.len()
    };
    let open = async |player: &Client| {
        let listed =
            player.challenges().list_open_challenges(ListOpenChallengesRequest::default()).await;
        listed.unwrap().into_inner().challenges.len()
    };
    let mut reached = false;
    let seen: Result<String, Status> = async {
        Ok(match way {
            Way::Challenge | Way::Rematch | Way::OpenChallenge => {
                let rematch = OfferRematchRequest { game_id, ..Default::default() };
                let made = match way {
                    Way::Challenge => challenge(&sender, &to).await?,
                    Way::OpenChallenge => challenge(&sender, "").await?,
                    _ => sender
                        .challenges()
                        .offer_rematch(rematch)
                        .await?
                        .into_inner()
                        .challenge
                        .unwrap(),
                };
                let seen = format!("{:?} {}", made.state(), pending(&sender).await);
                reached = pending(&recipient).await + open(&recipient).await > 0;
                reached |= take_up(&recipient, &made).await.is_ok();
                seen
            }
            Way::TakingUpAnOpenChallenge => {
                let made = challenge(&recipient, "").await.unwrap();
                reached = open(&sender).await > 0;
                take_up(&sender, &made).await.map(|()| String::new())?
            }
            Way::LiveSeek | Way::CorrespondenceSeek => {
                let pace =
                    if matches!(way, Way::LiveSeek) { Pace::Live } else { Pace::Correspondence };
                let seen = format!("{:?}", start_seek(&sender, pace).await?.state());
                reached = start_seek(&recipient, pace).await.unwrap().state() == SeekState::Paired;
                seen
            }
            Way::Chat => {
                let table = earlier.as_ref().unwrap();
                say(table, Black, "Psst").await?;
                let event = watch.as_mut().unwrap().events_until(|_| true).await.remove(0);
                reached = event.kind.is_some() || !chat(table, White).await.is_empty();
                chat(table, Black).await.concat()
            }
            Way::Afterword => {
                let sent = afterword(earlier.as_ref().unwrap(), Black, "Psst").await?;
                let listed =
                    recipient.players().list_afterwords(ListAfterwordsRequest { game_id }).await;
                reached = !listed.unwrap().into_inner().afterwords.is_empty();
                format!("{} {}", sent.text, sent.earned_authority)
            }
        })
    }
    .await;
    (seen.map_err(|status| reason::<()>(Err(status))), reached)
}

#[tokio::test]
async fn a_block_closes_every_way_in_both_directions_and_only_its_maker_can_tell() {
    use Way::*;
    let club = Club::start().await;
    for way in [
        Challenge,
        Rematch,
        OpenChallenge,
        TakingUpAnOpenChallenge,
        LiveSeek,
        CorrespondenceSeek,
        Chat,
        Afterword,
    ] {
        let blocks = [Block::None, Block::BySender, Block::ByRecipient];
        let [free, by_sender, by_recipient] =
            join_all(blocks.map(|it| attempt(&club, way, it))).await.try_into().unwrap();
        assert_eq!([free.1, by_sender.1, by_recipient.1], [true, false, false], "{way:?}");
        let (to_blocker, to_blocked) = match way {
            // Exactly as for a challenge that has been cancelled.
            TakingUpAnOpenChallenge => (Err(Reason::ChallengeClosed), Err(Reason::ChallengeClosed)),
            OpenChallenge | LiveSeek | CorrespondenceSeek => (free.0.clone(), free.0),
            _ => (Err(Reason::PlayerBlocked), free.0),
        };
        assert_eq!((by_sender.0, by_recipient.0), (to_blocker, to_blocked), "{way:?}");
    }

    let is_due = async |outbox: &String| {
        let (now_s, _): (i64, i64) = club.redis.nodes[0].query("TIME").await;
        club.redis.query::<u32>(&["ZCOUNT", outbox, "0", &(now_s * 1000 + 3000).to_string()]).await
            > 0
    };
    let is_idle =
        async || !join_all(outboxes(&club).await.iter().map(is_due)).await.contains(&true);
    eventually("the jobs", async || is_idle().await.then_some(())).await;
    let mut told = Feed::all(&club.pod().backend()).await;
    told.retain(|event| event.player_id.ends_with(":to"));
    let names =
        told.iter().zip(kinds(&told)).map(|(event, kind)| format!("{} {kind}", event.player_id));
    let mut heard: Vec<_> =
        names.filter(|it| !it.contains(" Game") && !it.contains("YourTurn")).collect();
    heard.sort();
    assert_eq!(
        heard,
        [
            "AfterwordNone:to Afterword",
            "ChallengeNone:to Challenge",
            "ChatNone:to ChatMessage",
            "RematchNone:to Challenge"
        ]
    );
}

#[tokio::test]
async fn a_block_ends_pending_challenges_as_an_answer_would_and_a_backend_can_still_seat_the_two() {
    let club = Club::start().await;
    let [kuro, shiro] = ["kuro", "shiro"].map(|id| club.pod().player(id));
    let made = [challenge(&kuro, "shiro").await.unwrap(), challenge(&shiro, "kuro").await.unwrap()];
    let open = challenge(&kuro, "").await.unwrap();
    let before = shiro.players().get_player(GetPlayerRequest { player_id: "kuro".into() }).await;
    block(&kuro, "shiro").await;
    for (made, state) in made.into_iter().chain([open]).zip([
        ChallengeState::Cancelled,
        ChallengeState::Declined,
        ChallengeState::Cancelled,
    ]) {
        let read =
            shiro.challenges().get_challenge(GetChallengeRequest { challenge_id: made.id }).await;
        assert_eq!(read.unwrap().into_inner().challenge.unwrap().state(), state);
    }
    let after = shiro.players().get_player(GetPlayerRequest { player_id: "kuro".into() }).await;
    assert_eq!(before.unwrap().into_inner(), after.unwrap().into_inner());
    lost_by(&club, game(9), Black).await;

    let listed = kuro.players().list_blocked_players(ListBlockedPlayersRequest {}).await.unwrap();
    assert_eq!(listed.into_inner().players[0].player_id, "shiro");
    kuro.players()
        .unblock_player(UnblockPlayerRequest { player_id: "shiro".into() })
        .await
        .unwrap();
    take_up(&kuro, &challenge(&shiro, "kuro").await.unwrap()).await.unwrap();
}

#[tokio::test]
async fn a_muted_chat_is_hidden_from_that_player_alone() {
    let club = Club::start().await;
    let table = club.table(game(9)).await;
    let mute = async |muted| {
        let request = MuteChatRequest { game_id: table.id.clone(), muted };
        table.clients.white.matches().mute_chat(request).await.unwrap();
    };
    mute(true).await;
    say(&table, Black, "Hurry").await.unwrap();
    say(&table, White, "Hello").await.unwrap();
    assert_eq!(chat(&table, White).await, ["Hello"]);
    assert_eq!(chat(&table, Black).await, ["Hurry", "Hello"]);
    mute(false).await;
    assert_eq!(chat(&table, White).await, ["Hurry", "Hello"]);
}
