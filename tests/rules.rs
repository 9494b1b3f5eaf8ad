//! The rules service.

use hoshi_proto::v1::*;
use tonic::Code;

use crate::harness::*;

fn setup(diagram: &str) -> Option<Setup> {
    Some(Setup { board: Some(Board { rows: rows(diagram) }), ..Default::default() })
}

#[tokio::test]
async fn an_illegal_move_is_an_answer_and_an_illegal_history_is_an_error() {
    let server = Server::start(serve("rules")).await;
    let validate = async |moves: &[hoshi_go::Move], next: hoshi_go::Move| {
        let request = ValidateMoveRequest {
            setup: setup(".XO. XO.O .XO. ...."),
            moves: moves.iter().map(|&played| played.into()).collect(),
            next_move: Some(next.into()),
            settings: None,
        };
        server.player("kuro").rules().validate_move(request).await.map(tonic::Response::into_inner)
    };

    let take = validate(&[], at(2, 1)).await.unwrap();
    assert_eq!(
        (take.legal, take.reason(), take.to_move()),
        (true, Reason::Unspecified, Color::White)
    );
    assert_eq!(take.captured, [Point { x: Some(1), y: Some(1) }]);
    assert_eq!(take.board.unwrap().rows, rows(".XO. X.XO .XO. ...."));

    for (moves, next, reason) in [
        (&[at(2, 1)][..], at(1, 1), Reason::Ko),
        (&[at(2, 1), PASS, PASS], at(1, 1), Reason::Superko),
        (&[], at(3, 0), Reason::Suicide),
        (&[], at(1, 0), Reason::Occupied),
        (&[], at(4, 0), Reason::OffBoard),
    ] {
        let answer = validate(moves, next).await.unwrap();
        assert_eq!((answer.legal, answer.reason()), (false, reason));
    }
    let broken = validate(&[at(2, 1), at(1, 1)], PASS).await;
    assert_eq!(refusal(broken), (Code::InvalidArgument, Reason::IllegalHistory));
}

#[tokio::test]
async fn a_position_is_scored_with_its_dead_stones_lifted() {
    let server = Server::start(serve("rules")).await;
    let score = async |x, y| {
        let dead = vec![Point { x: Some(x), y: Some(y) }];
        let request = ScorePositionRequest {
            setup: setup("O.X.O. O.X.O. ..X.O."),
            dead,
            ..Default::default()
        };
        server
            .player("kuro")
            .rules()
            .score_position(request)
            .await
            .map(|answer| answer.into_inner().score.unwrap())
    };

    let counted = score(0, 0).await.unwrap();
    assert_eq!((counted.text.as_str(), counted.dead.len()), ("W+4.5", 2));
    assert_eq!(counted.ownership, rows("bbX.Ow bbX.Ow bbX.Ow"));
    let black = counted.black.unwrap();
    assert_eq!((black.stones, black.territory, black.shared, black.total), (3.0, 6.0, 1.5, 10.5));
    assert_eq!(reason(score(1, 0).await), Reason::NoStone);
    assert_eq!(reason(score(6, 0).await), Reason::OffBoard);
}
