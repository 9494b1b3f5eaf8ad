use hoshi_go::{ByColor, Ending, Position, Score, Settings};
use hoshi_proto::v1::{self, ProposeDeadStonesRequest, ProposeDeadStonesResponse, Reason};
use hoshi_proto::{Refusal, points};
use hoshi_referee::dead::{self, Proposal};

use crate::position::Described;

/// The referee's proposal, counted with all of a game's `captures`: a position knows only of those
/// since its set-up. `None` if `cancelled` said so.
pub fn judge(
    position: &Position,
    settings: &Settings,
    captures: ByColor<u32>,
    cancelled: &dyn Fn() -> bool,
) -> Option<Proposal> {
    let mut proposal = dead::propose(position, settings, cancelled)?;
    let mut ending = Ending::new(*position.board());
    (ending.dead, ending.captures) = (proposal.dead, captures);
    // The referee has counted the same stones, so this count cannot be refused.
    let score = Score::count(&ending, settings).ok()?;
    if score.winner() != proposal.score.winner() || score.margin() < proposal.score.margin() {
        (proposal.sure, proposal.winner_confidence) = (false, 0.5);
    }
    proposal.score = score;
    Some(proposal)
}

pub(crate) fn propose(
    request: &ProposeDeadStonesRequest,
    cancelled: &dyn Fn() -> bool,
) -> Result<ProposeDeadStonesResponse, Refusal> {
    let described = Described::new(request.settings, request.setup.as_ref(), &request.moves)?;
    let captures = described.ending().captures;
    // Nobody is left to read the refusal of a cancelled call.
    let proposal = judge(&described.position, &described.settings, captures, cancelled)
        .ok_or(Reason::Overloaded)?;

    let verdict = |chain: &dead::ChainVerdict| v1::ChainVerdict {
        color: v1::Color::number(chain.color),
        stones: points(&chain.stones),
        dead: chain.dead,
        confidence: chain.confidence,
    };
    Ok(ProposeDeadStonesResponse {
        dead: points(&proposal.dead),
        score: Some(v1::Score::new(&proposal.score, described.settings.size())),
        sure_of_winner: proposal.sure,
        winner_confidence: proposal.winner_confidence,
        unsettled: points(&proposal.unsettled),
        chains: proposal.chains.iter().map(verdict).collect(),
    })
}
