//! `EstimateScore`.

use hoshi_go::{ByColor, Counting, Position, Settings};
use hoshi_proto::Refusal;
use hoshi_proto::v1::{EstimateScoreRequest, EstimateScoreResponse, Reason};
use hoshi_referee::estimate::Estimate;

use crate::position::Described;

/// The referee's estimate, counted with all of a game's `captures`: a position knows only of those
/// since its set-up. `None` if `cancelled` said so.
pub fn estimate(
    position: &Position,
    settings: &Settings,
    captures: ByColor<u32>,
    cancelled: &dyn Fn() -> bool,
) -> Option<Estimate> {
    let mut estimate = hoshi_referee::estimate::estimate(position, settings, cancelled)?;
    if settings.rules().counting == Counting::Territory {
        let lead = |captures: ByColor<u32>| captures.black as f32 - captures.white as f32;
        estimate.black_lead += lead(captures) - lead(position.captures());
    }
    Some(estimate)
}

/// The estimate for the position of a request.
pub(crate) fn of(described: &Described, cancelled: &dyn Fn() -> bool) -> Result<Estimate, Refusal> {
    let captures = described.ending().captures;
    // Nobody is left to read the refusal of a cancelled call.
    estimate(&described.position, &described.settings, captures, cancelled)
        .ok_or_else(|| Reason::Overloaded.into())
}

pub(crate) fn estimate_score(
    request: &EstimateScoreRequest,
    cancelled: &dyn Fn() -> bool,
) -> Result<EstimateScoreResponse, Refusal> {
    let described = Described::new(request.settings, request.setup.as_ref(), &request.moves)?;
    let (black_lead, ownership) = of(&described, cancelled)?.rounded();
    Ok(EstimateScoreResponse { black_lead, ownership })
}
