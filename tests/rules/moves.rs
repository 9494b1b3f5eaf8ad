//! What may be played.

use hoshi_proto::v1::*;
use tonic::Code;

use super::*;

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
async fn every_empty_point_is_legal_or_forbidden_for_a_reason() {
    let (_server, client) = start().await;
    let request =
        ListLegalMovesRequest { setup: setup(KO), moves: moves(&[at(2, 1)]), settings: None };
    let listed = client.rules().list_legal_moves(request).await.unwrap().into_inner();

    let forbidden: Vec<_> = listed.forbidden.iter().map(|it| (it.point, it.reason())).collect();
    assert_eq!(forbidden, [(Some(point(0, 0)), Reason::Suicide), (Some(point(1, 1)), Reason::Ko)]);
    assert_eq!((listed.to_move(), listed.may_pass, listed.points.len()), (Color::White, true, 7));
}

#[tokio::test]
async fn black_may_not_pass_while_placing() {
    let (_server, client) = start().await;
    let settings = Some(Settings { handicap: 2, ..under(RulesPreset::Chinese, 5) });
    let request = ListLegalMovesRequest { settings, moves: moves(&[at(1, 1)]), setup: None };
    let listed = client.rules().list_legal_moves(request).await.unwrap().into_inner();
    assert_eq!((listed.to_move(), listed.may_pass, listed.points.len()), (Color::Black, false, 24));
}

#[tokio::test]
async fn the_presets_are_listed_with_their_choices() {
    let (_server, client) = start().await;
    let listed = client.rules().list_rulesets(ListRulesetsRequest {}).await.unwrap().into_inner();

    let komis: Vec<_> = listed.rulesets.iter().map(|it| (it.name.as_str(), it.komi)).collect();
    assert_eq!(
        komis[..4],
        [("club", 7.5), ("traditional", 5.5), ("chinese", 7.5), ("japanese", 6.5)]
    );
    assert_eq!(
        komis[4..],
        [("korean", 6.5), ("aga", 7.5), ("new_zealand", 7.0), ("tromp_taylor", 7.5)]
    );
    let new_zealand = &listed.rulesets[6];
    let rules = new_zealand.rules.unwrap();
    assert_eq!(
        (rules.repetition(), rules.suicide_allowed, rules.placement(), new_zealand.handicap_komi),
        (Repetition::Situational, Some(true), Placement::Free, 0.0)
    );
}

#[tokio::test]
async fn a_bad_position_is_refused_alike_by_every_call() {
    let (_server, client) = start().await;
    let handicap = |handicap| Some(Settings { handicap, ..square(5) });
    for (settings, setup, moves, expected) in [
        (Some(square(26)), None, vec![], Reason::InvalidBoardSize),
        (handicap(2), None, vec![], Reason::InvalidHandicap),
        (handicap(1), setup("..... ..... ..... ..... ....."), vec![], Reason::InvalidHandicap),
        (Some(square(9)), setup(KO), vec![], Reason::InvalidField),
        (None, setup("XO O."), vec![], Reason::InvalidField),
        (None, setup("X? .."), vec![], Reason::InvalidField),
        (None, Some(Setup::default()), vec![], Reason::MissingField),
        (None, None, vec![Move::default()], Reason::MissingField),
        (None, None, moves(&[at(1, 1), at(1, 1)]), Reason::IllegalHistory),
        (None, None, moves(&[PASS; 5001]), Reason::InvalidField),
    ] {
        macro_rules! refused {
            ($call:ident, $request:ident) => {{
                let mut request = $request::default();
                (request.settings, request.setup, request.moves) =
                    (settings, setup.clone(), moves.clone());
                reason(client.rules().$call(request).await)
            }};
        }
        let reasons = [
            refused!(list_legal_moves, ListLegalMovesRequest),
            refused!(score_position, ScorePositionRequest),
            refused!(propose_dead_stones, ProposeDeadStonesRequest),
            refused!(estimate_score, EstimateScoreRequest),
            refused!(analyze_position, AnalyzePositionRequest),
            refused!(render_board, RenderBoardRequest),
        ];
        assert_eq!(reasons, [expected; 6]);
    }
}
