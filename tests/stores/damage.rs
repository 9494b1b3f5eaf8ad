//! A damaged record harms only itself. There is one shard, so that every game shares its timers
//! and its outbox with the damaged ones.

use super::*;

const FLAGS: &[&str] = &["--shards", "1", "--lag-wait", "0s", "--min-rated-move-time", "1s"];
const NOT_TEXT: &[u8] = b"\xff\xfe";

/// A command, and the arguments after its key. `SET` also changes the kind of a list or a hash.
type Harm = (&'static str, &'static [&'static [u8]]);

async fn harm(club: &Club, key: &str, (command, arguments): Harm) {
    club.redis.nodes[0].query::<()>((command, key, arguments)).await;
}

fn key(name: &str) -> String {
    format!("hoshi:match:{{s0}}:{name}")
}

/// Lets a game whose deadline comes last run out, and checks all that should follow.
async fn a_sound_game_ends_and_is_rated(club: &Club, sound: &Table) {
    let mut watch = spectate(club, sound).await;
    resume(club).await;
    assert_eq!(the_result(&mut watch).await, "W+T");
    until_rated(club, "shiro").await;
}

#[tokio::test]
async fn a_damaged_log_list_of_players_note_or_profile_harms_only_its_own_game() {
    let harms: [(&str, Harm); 13] = [
        ("game:ID:log", ("RPUSH", &[b"not an entry"])),
        ("game:ID:log", ("LSET", &[b"0", b""])),
        ("game:ID:log", ("SET", &[b"junk"])),
        ("game:ID:players", ("RPOP", &[])),
        ("game:ID:players", ("LSET", &[b"0", NOT_TEXT])),
        ("game:ID:players", ("SET", &[b"junk"])),
        ("game:ID:notes", ("HSET", &[b"told", b"junk"])),
        ("game:ID:notes", ("HSET", &[b"rating", b"\x01\x07"])),
        ("game:ID:notes", ("SET", &[b"junk"])),
        ("player:WHITE", ("HSET", &[b"rating", b"junk"])),
        ("player:WHITE", ("SET", &[b"junk"])),
        ("ledger:WHITE", ("SET", &[b"junk"])),
        ("feed:WHITE", ("SET", &[b"junk"])),
    ];
    let mut club = Club::on(RedisSetup::default(), 1, FLAGS).await;
    pause(&club).await;
    let mut damaged = Vec::new();
    for index in 0..harms.len() {
        damaged.push(opened(&club, &format!("victim-{index}"), 1).await);
    }
    let sound = opened(&club, "shiro", 2).await;
    // The next process has no sound copy in its cache.
    club.pods[0].process.kill();
    for (index, (name, how)) in harms.into_iter().enumerate() {
        let name = name.replace("WHITE", &format!("victim-{index}"));
        harm(&club, &key(&name.replace("ID", &damaged[index].id)), how).await;
    }
    club.pods[0].restart().await;
    pause(&club).await;

    let kuro = club.pod().player("kuro");
    let lobby = kuro.lobby().list_games(ListGamesRequest::default()).await.unwrap().into_inner();
    assert!(lobby.games.iter().any(|game| game.id == sound.id));
    kuro.lobby().list_public_games(ListPublicGamesRequest::default()).await.unwrap();
    a_sound_game_ends_and_is_rated(&club, &sound).await;
    let history = async || {
        let listed = kuro.lobby().list_finished_games(ListFinishedGamesRequest::default()).await;
        listed.unwrap().into_inner().games.into_iter().find(|game| game.id == sound.id)
    };
    eventually("the game in Kuro's history", history).await;

    // Damage is named as such. Were it taken for an outage, clients would try again for ever.
    for (index, table) in damaged.iter().enumerate() {
        let read = kuro.matches().get_game(GetGameRequest { game_id: table.id.clone() }).await;
        let profile = profile(&club, &format!("victim-{index}")).await;
        let refusals: Vec<_> = read.err().into_iter().chain(profile.err()).collect();
        assert!(index >= 6 || !refusals.is_empty(), "{:?} went unnoticed", harms[index]);
        for status in refusals {
            assert_eq!(reason::<()>(Err(status)), Reason::RecordDamaged, "{:?}", harms[index]);
        }
    }
}

#[tokio::test]
async fn junk_at_the_head_of_a_timer_set_or_an_outbox_blocks_nothing_behind_it() {
    let flags = [FLAGS, &["--presence-lease", "500ms"]].concat();
    let club = Club::on(RedisSetup::default(), 1, &flags).await;
    pause(&club).await;
    let (sound, leased) = (opened(&club, "shiro", 1).await, opened(&club, "midori", 600).await);
    let mut presence = spectate(&club, &leased).await;
    for set in ["deadlines", "leases", "outbox"] {
        let odd: Harm = ("ZADD", &[b"-inf", b"junk", b"0.5", NOT_TEXT, b"inf", b"never"]);
        harm(&club, &key(set), odd).await;
        // More than one batch of work.
        let many: Vec<_> = (0..100).map(|number| (1, format!("junk {number}"))).collect();
        club.redis.nodes[0].query::<()>(("ZADD", key(set), many)).await;
    }
    harm(&club, &key("pods"), ("HSET", &[b"junk", b"junk", b"7", b"0 0"])).await;
    harm(&club, &key("streams"), ("ZADD", &[b"0", b"7 junk"])).await;
    let report = ReportPresenceRequest { game_id: leased.id.clone(), gone: false };
    leased.clients.black.matches().report_presence(report).await.unwrap();

    a_sound_game_ends_and_is_rated(&club, &sound).await;
    let black = |event: &GameEvent| event.clock.unwrap().black.unwrap();
    presence.events_until(|event| black(event).presence() == Presence::Dropped).await;
}

#[tokio::test]
async fn a_damaged_challenge_hides_no_other_and_keeps_none_from_expiring() {
    let club = Club::on(RedisSetup::default(), 1, FLAGS).await;
    let (kuro, shiro) = (club.pod().player("kuro"), club.pod().player("shiro"));
    let offer = async |ttl| {
        let request = CreateChallengeRequest {
            opponent: "shiro".into(),
            ttl: seconds(ttl),
            ..Default::default()
        };
        kuro.challenges()
            .create_challenge(request)
            .await
            .unwrap()
            .into_inner()
            .challenge
            .unwrap()
            .id
    };
    let harms: [&[Harm]; 2] = [&[("SET", &[b"\x01\x07"])], &[("DEL", &[]), ("RPUSH", &[b"junk"])]];
    for steps in harms {
        let id = offer(600).await;
        for &step in steps {
            harm(&club, &key(&format!("challenge:{id}")), step).await;
        }
        club.redis.query::<()>(&["ZADD", &key("outbox"), "0", &format!("challenge {id}")]).await;
        let request = AcceptChallengeRequest { challenge_id: id };
        assert_eq!(
            reason(shiro.challenges().accept_challenge(request).await),
            Reason::RecordDamaged
        );
    }
    let (lasting, brief) = (offer(600).await, offer(1).await);

    let mut feed = kuro.feed().watch_feed(WatchFeedRequest::default()).await.unwrap().into_inner();
    let expired = eventually("news of the expiry", async || {
        match feed.message().await.unwrap().unwrap().event?.kind {
            Some(feed_event::Kind::Challenge(news)) => Some(news),
            _ => None,
        }
    });
    assert_eq!(expired.await.challenge_id, brief);
    let listed = shiro.challenges().list_challenges(ListChallengesRequest::default()).await;
    let listed = listed.unwrap().into_inner().challenges;
    assert_eq!(listed.iter().map(|challenge| &challenge.id).collect::<Vec<_>>(), [&lasting]);
}

#[tokio::test]
async fn a_damaged_case_or_junk_among_moderations_jobs_stops_no_alarm_and_no_verdict() {
    let club = Club::on(RedisSetup::default(), 1, FLAGS).await;
    let moderation = club.moderation(&["--warn-after", "1s"]).await;
    let key = |name: &str| format!("hoshi:moderation:{{s0}}:{name}");
    let harms: [&[Harm]; 2] = [&[("SET", &[b"\x01\x07"])], &[("DEL", &[]), ("RPUSH", &[b"junk"])]];
    for steps in harms {
        let id = complain(&moderation, &opened(&club, "midori", 600).await).await.id;
        for &step in steps {
            harm(&club, &key(&format!("case:{id}")), step).await;
        }
    }
    for set in ["deadlines", "top-ups", "outbox"] {
        harm(&club, &key(set), ("ZADD", &[b"-inf", b"junk", b"0.5", NOT_TEXT])).await;
    }
    let id = complain(&moderation, &opened(&club, "shiro", 600).await).await.id;

    let (ann, audit) = (moderation.client("ann", Role::Moderator), key(&format!("audit:{id}")));
    let is_warned = async || club.redis.query::<u32>(&["XLEN", &audit]).await == 2;
    eventually("the alarm", async || is_warned().await.then_some(())).await;
    let open = ann.moderation().list_cases(ListCasesRequest::default()).await.unwrap().into_inner();
    assert_eq!(open.moderation_cases.iter().map(|case| &case.id).collect::<Vec<_>>(), [&id]);
    let claimed = ann.moderation().claim_next_case(ClaimNextCaseRequest::default()).await;
    assert_eq!(claimed.unwrap().into_inner().moderation_case.unwrap().id, id);
    let mute = SanctionOrder { kind: SanctionKind::Mute.into(), duration: seconds(3600) };
    let verdict = ResolveCaseRequest {
        case_id: id,
        verdict: Verdict::Upheld.into(),
        answer: Some(ModeratorAnswer { text: "You are right".into(), ..Default::default() }),
        sanctions: vec![mute],
        ..Default::default()
    };
    ann.moderation().resolve_case(verdict).await.unwrap();
    let is_muted =
        async || club.redis.query::<Vec<String>>(&["KEYS", "*:restrictions:shiro"]).await.pop();
    eventually("the mute", is_muted).await;
}
