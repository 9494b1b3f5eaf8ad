//! What may be played.

use hoshi_go::{Move, Preset};
use hoshi_proto::v1::{
    self, ListLegalMovesRequest, ListLegalMovesResponse, ListRulesetsResponse, Reason,
    ValidateMoveRequest, ValidateMoveResponse,
};
use hoshi_proto::{Refusal, field, points};

use crate::position::Described;

pub(crate) fn validate_move(
    request: &ValidateMoveRequest,
) -> Result<ValidateMoveResponse, Refusal> {
    let next = field::required(request.next_move, "next_move")?.to_move("next_move")?;
    let mut position =
        Described::new(request.settings, request.setup.as_ref(), &request.moves)?.position;
    let outcome = position.play(next);
    Ok(ValidateMoveResponse {
        legal: outcome.is_ok(),
        reason: outcome.err().map_or(Reason::Unspecified, Reason::from).into(),
        captured: points(&outcome.unwrap_or_default()),
        board: Some(position.board().into()),
        to_move: v1::Color::number(position.to_move()),
    })
}

pub(crate) fn list_legal_moves(
    request: &ListLegalMovesRequest,
) -> Result<ListLegalMovesResponse, Refusal> {
    let position =
        Described::new(request.settings, request.setup.as_ref(), &request.moves)?.position;
    let legal = position.legal_points();
    let forbidden = (position.board().empty() - legal).iter().filter_map(|point| {
        let reason = Reason::from(position.check(Move::Play(point)).err()?);
        Some(v1::ForbiddenPoint { point: Some(point.into()), reason: reason.into() })
    });
    Ok(ListLegalMovesResponse {
        to_move: v1::Color::number(position.to_move()),
        points: points(&legal),
        may_pass: position.check(Move::Pass).is_ok(),
        forbidden: forbidden.collect(),
    })
}

pub(crate) fn list_rulesets() -> ListRulesetsResponse {
    let ruleset = |&preset: &Preset| v1::Ruleset {
        name: preset.name().to_owned(),
        rules: Some(v1::Rules::new(preset, preset.rules())),
        komi: preset.komi().to_f64(),
        handicap_komi: preset.handicap_komi().to_f64(),
    };
    ListRulesetsResponse { rulesets: Preset::ALL.iter().map(ruleset).collect() }
}
