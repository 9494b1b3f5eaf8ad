use hoshi_go::{Color, Point, UnconditionalLife};
use hoshi_proto::v1::{self, AnalyzePositionRequest, AnalyzePositionResponse, analysis};
use hoshi_proto::{Refusal, points};
use hoshi_referee::tactics::{Analysis, Chain, Eye, Ladder, LadderOutcome, Seki, Snapback};

use crate::position::Described;

pub(crate) fn analyze_position(
    request: &AnalyzePositionRequest,
) -> Result<AnalyzePositionResponse, Refusal> {
    let described = Described::new(request.settings, request.setup.as_ref(), &request.moves)?;
    let found = Analysis::of(&described.position);
    let analysis = v1::Analysis {
        chains: found.chains.iter().map(chain).collect(),
        ko: found.ko.map(v1::Point::from),
        ladders: found.ladders.iter().map(ladder).collect(),
        snapbacks: found.snapbacks.iter().map(snapback).collect(),
        eyes: found.eyes.iter().map(eye).collect(),
        black_life: Some(life(&found.life.black)),
        white_life: Some(life(&found.life.white)),
        sekis: found.sekis.iter().map(seki).collect(),
        star_points: points(&found.star_points),
        incomplete: found.incomplete,
    };
    Ok(AnalyzePositionResponse { analysis: Some(analysis) })
}

fn chain(chain: &Chain) -> analysis::Chain {
    analysis::Chain {
        color: v1::Color::number(chain.color),
        stones: points(&chain.stones),
        liberties: points(&chain.liberties),
        in_atari: chain.in_atari(),
    }
}

fn ladder(ladder: &Ladder) -> analysis::Ladder {
    let outcome = match ladder.outcome {
        LadderOutcome::Captured => v1::LadderOutcome::Captured,
        LadderOutcome::Escapes => v1::LadderOutcome::Escapes,
        LadderOutcome::Unknown => v1::LadderOutcome::Unknown,
    };
    let step = |&(color, point): &(Color, Point)| analysis::LadderMove {
        color: v1::Color::number(color),
        point: Some(point.into()),
    };
    analysis::Ladder {
        color: v1::Color::number(ladder.color),
        stones: points(&ladder.stones),
        outcome: outcome.into(),
        path: ladder.path.iter().map(step).collect(),
        breakers: points(&ladder.breakers),
    }
}

fn snapback(snapback: &Snapback) -> analysis::Snapback {
    analysis::Snapback {
        color: v1::Color::number(snapback.color),
        throw_in: Some(snapback.throw_in.into()),
        played: snapback.played,
        stones: points(&snapback.stones),
    }
}

fn eye(eye: &Eye) -> analysis::Eye {
    analysis::Eye {
        color: v1::Color::number(eye.color),
        points: points(&eye.points),
        real: eye.real,
    }
}

fn life(life: &UnconditionalLife) -> analysis::Life {
    analysis::Life { stones: points(&life.stones), territory: points(&life.territory) }
}

fn seki(seki: &Seki) -> analysis::Seki {
    analysis::Seki { stones: points(&seki.stones), shared: points(&seki.shared) }
}
