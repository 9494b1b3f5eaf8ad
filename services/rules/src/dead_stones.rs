use hoshi_go::Score;
use hoshi_proto::v1::{self, ProposeDeadStonesRequest, ProposeDeadStonesResponse, Reason};
use hoshi_proto::{Refusal, points};
use hoshi_referee::dead;

use crate::position::Described;

pub(crate) fn propose(
    request: &ProposeDeadStonesRequest,
    cancelled: &dyn Fn() -> bool,
) -> Result<ProposeDeadStonesResponse, Refusal> {
    let described = Described::new(request.settings, request.setup.as_ref(), &request.moves)?;
    // Nobody is left to read the refusal of a cancelled call.
    let proposal = dead::propose(&described.position, &described.settings, cancelled)
        .ok_or(Reason::Overloaded)?;

    // The referee knows nothing of captures from before a set-up, so they can change its winner.
    let mut ending = described.ending();
    ending.dead = proposal.dead;
    let score = Score::count(&ending, &described.settings)?;
    let confidence_holds =
        score.winner() == proposal.score.winner() && score.margin() >= proposal.score.margin();

    let verdict = |chain: &dead::ChainVerdict| v1::ChainVerdict {
        color: v1::Color::number(chain.color),
        stones: points(&chain.stones),
        dead: chain.dead,
        confidence: chain.confidence,
    };
    Ok(ProposeDeadStonesResponse {
        dead: points(&proposal.dead),
        score: Some(v1::Score::new(&score, described.settings.size())),
        sure_of_winner: proposal.sure && confidence_holds,
        winner_confidence: if confidence_holds { proposal.winner_confidence } else { 0.5 },
        unsettled: points(&proposal.unsettled),
        chains: proposal.chains.iter().map(verdict).collect(),
    })
}
