use hoshi_go::Color::{Black, White};
use tonic::Request;

use super::*;

async fn mood(club: &Club) -> (f64, i64) {
    let mood =
        club.pod().player("aka").players().get_mood(GetMoodRequest {}).await.unwrap().into_inner();
    (mood.mood, mood.seats)
}

#[tokio::test]
async fn an_afterword_raises_authority_and_the_mood_and_its_removal_takes_both_back() {
    let club = Club::start().await;
    let table = lost_by(&club, game(9), White).await;
    assert_eq!(mood(&club).await, (0.0, 2));

    let sent = afterword(&table, White, "Thank you").await.unwrap();
    assert!(sent.earned_authority);
    assert_eq!((profile(&club, "shiro").await.authority, mood(&club).await), (1, (50.0, 2)));
    assert_eq!(afterword(&table, White, "Thank you").await.unwrap(), sent);
    assert_eq!(reason(afterword(&table, White, "And again").await), Reason::AfterwordExists);
    settled(&club).await;
    assert_eq!(
        Feed::all(&table.clients.black).await.pop().unwrap().kind,
        Some(feed_event::Kind::Afterword(sent))
    );

    for _ in 0..2 {
        let removal = RemoveAfterwordRequest { game_id: table.id.clone(), author: "shiro".into() };
        enforcement(&club).remove_afterword(removal).await.unwrap();
    }
    settled(&club).await;
    assert_eq!((profile(&club, "shiro").await.authority, mood(&club).await), (0, (0.0, 2)));
    assert!(!format!("{:?}", Feed::all(&table.clients.black).await).contains("Thank you"));
    assert_eq!(reason(afterword(&table, White, "Thank you").await), Reason::AfterwordExists);
}

#[tokio::test]
async fn authority_comes_once_a_day_with_one_partner_and_never_from_an_abort() {
    let club = Club::start().await;
    let aborted = club.table(between("kuro", "ao")).await;
    aborted.resign(Black).await.unwrap();

    let mut earned = vec![afterword(&aborted, Black, "Sorry").await.unwrap().earned_authority];
    for partner in ["shiro", "shiro", "aka"] {
        let table = lost_by(&club, between("kuro", partner), Black).await;
        earned.push(afterword(&table, Black, "Thanks").await.unwrap().earned_authority);
    }
    settled(&club).await;
    assert_eq!(
        (earned, profile(&club, "kuro").await.authority),
        (vec![false, true, false, true], 2)
    );
}

#[tokio::test]
async fn text_in_any_script_comes_back_unchanged_and_the_limit_counts_characters() {
    let club = Club::start().await;
    let table = lost_by(&club, game(9), White).await;
    let mixed = " Спасибо, 谢谢, شكرا 👨‍👩‍👧 e\u{301} <b>]\\\0\r\n";
    let longest = "🙏".repeat(280);

    assert_eq!(
        reason(afterword(&table, Black, &format!("{longest}!")).await),
        Reason::InvalidField
    );
    assert_eq!(reason(afterword(&table, Black, "").await), Reason::MissingField);
    afterword(&table, Black, &longest).await.unwrap();
    afterword(&table, White, mixed).await.unwrap();

    let request = ListAfterwordsRequest { game_id: table.id.clone() };
    let listed =
        table.clients.white.players().list_afterwords(request.clone()).await.unwrap().into_inner();
    assert_eq!(
        listed.afterwords.iter().map(|afterword| &afterword.text).collect::<Vec<_>>(),
        [&longest, mixed]
    );
    assert_eq!(
        reason(club.pod().player("aka").players().list_afterwords(request).await),
        Reason::NotAPlayer
    );
}

#[tokio::test]
async fn a_stock_phrase_is_shown_in_the_callers_language() {
    let club = Club::start().await;
    let table = lost_by(&club, game(9), White).await;
    let mut players = table.clients.black.players();
    let mut listing = Request::new(ListPhrasesRequest {});
    listing.metadata_mut().insert("accept-language", "ru".parse().unwrap());
    let phrase = players.list_phrases(listing).await.unwrap().into_inner().phrases.remove(0);
    let with = |id: &str| SendAfterwordRequest {
        game_id: table.id.clone(),
        phrase_id: id.into(),
        ..Default::default()
    };

    assert_eq!(reason(players.send_afterword(with("no_such_phrase")).await), Reason::InvalidField);
    let mut request = Request::new(with(&phrase.id));
    request.metadata_mut().insert("accept-language", "ru".parse().unwrap());
    assert_eq!(
        players.send_afterword(request).await.unwrap().into_inner().afterword.unwrap().phrase,
        phrase.text
    );
    assert_eq!(phrase.text, "Спасибо за партию!");
}

#[tokio::test]
async fn afterwords_and_the_mood_have_their_windows() {
    let club = Club::with(1, &["--afterword-window", "1s", "--mood-window", "1s"]).await;
    let running = club.table(game(9)).await;
    assert_eq!(reason(afterword(&running, Black, "Too early").await), Reason::WrongPhase);

    let table = lost_by(&club, game(9), White).await;
    let closed = table.get().await.result.unwrap().end_time.unwrap().seconds + 2;
    table
        .until("the windows to close", |game| {
            game.clock.unwrap().server_time.unwrap().seconds > closed
        })
        .await;
    assert_eq!(reason(afterword(&table, Black, "Too late").await), Reason::AfterwordTooLate);
    assert_eq!(mood(&club).await, (0.0, 0));
}
