//! Gathers the chains in doubt into groups that live or die together, each with its arena.

use hoshi_go::{Board, ByColor, Color, PointSet};

use super::areas::{self, Areas};
use super::survey::{Playouts, Survey};

/// A chain that the survey loses, or keeps, more rarely than this is not read out.
const NOISE: f32 = 0.08;
/// Chains whose fates differ in no more playouts than this may be one group.
const SAME_FATE: u32 = 3;
const SHORT_OF_LIBERTIES: usize = 4;
/// The largest area behind a wall that is read out whole.
const POCKET: usize = 8;
const WIDE: usize = 10;
/// Reading is all but exact among so few empty points.
pub(super) const CRAMPED: usize = 12;

/// A chain, with what is known of its fate.
pub(super) struct Chain {
    pub(super) color: Color,
    pub(super) stones: PointSet,
    /// How often the survey lost it.
    pub(super) loss: f32,
    pub(super) is_in_doubt: bool,
    lost_in: Playouts,
}

pub(super) struct Group {
    pub(super) color: Color,
    pub(super) stones: PointSet,
    /// How often the survey lost it.
    pub(super) loss: f32,
    /// Where its fight takes place.
    pub(super) arena: PointSet,
    /// The empty points there.
    pub(super) room: usize,
    /// Whether it borders a wide area that only its own colour surrounds.
    pub(super) is_roomy: bool,
    /// `None` unless it was read out.
    pub(super) outlook: Option<Outlook>,
    /// Whether it is left on the board however untidy that looks, because it may live.
    pub(super) is_spared: bool,
}

/// What reading found: the share of a group that is lost, by who starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outlook {
    pub(super) attacked: f32,
    pub(super) defended: f32,
}

impl Group {
    /// What play alone says, never quite 0 or 1.
    pub(super) fn chance_of_death(&self) -> f32 {
        let loss = self.outlook.map_or(self.loss, |Outlook { attacked, defended }| {
            let trust = if self.room <= CRAMPED { 0.8 } else { 0.5 };
            trust * (attacked + defended) / 2.0 + (1.0 - trust) * self.loss
        });
        sharpened(loss)
    }

    /// Whether its fate hangs on who plays first.
    pub(super) fn is_unsettled(&self) -> bool {
        self.outlook.is_some_and(|outlook| outlook.attacked > 0.8 && outlook.defended < 0.2)
    }
}

/// Blunders pull the results of playouts towards a half. This pushes them back out.
pub(super) fn sharpened(loss: f32) -> f32 {
    let loss = loss.clamp(0.02, 0.98);
    let kept = 1.0 - loss;
    loss * loss / (loss * loss + kept * kept)
}

impl Chain {
    pub(super) fn all(board: &Board, survey: &Survey) -> Vec<Self> {
        let of = |color: Color| {
            board.stones(color).components().map(move |stones| {
                let loss = survey.share(color.opponent(), &stones);
                let lost_in = |all, point| all & survey.owned(color.opponent(), point);
                Self {
                    color,
                    stones,
                    loss,
                    is_in_doubt: (NOISE..=1.0 - NOISE).contains(&loss),
                    lost_in: stones.iter().fold(Playouts::MAX, lost_in),
                }
            })
        };
        let mut chains: Vec<Self> = Color::BOTH.into_iter().flat_map(of).collect();

        // In playouts, the side with more forcing moves gets to every weak spot first. So a lost
        // chain that is not inside the opponent's territory may only have needed one move. Nor
        // is a vast area to be trusted as territory.
        let is_lost = |chain: &Self| chain.loss > 0.5;
        let lost = chains.iter().filter(|chain| is_lost(chain));
        let cleared = board.without(&lost.fold(PointSet::EMPTY, |all, chain| all | chain.stones));
        let Areas { enclosed, .. } = Areas::of(&cleared, &cleared.empty());
        let vast = areas::vast(&cleared);
        for chain in chains.iter_mut().filter(|chain| is_lost(chain)) {
            let territory = enclosed[chain.color.opponent()] - vast;
            chain.is_in_doubt |= !chain.stones.is_subset(&territory);
        }
        chains
    }
}

/// The groups in doubt, largest first.
pub(super) fn in_doubt(board: &Board, chains: &[Chain], survey: &Survey) -> Vec<Group> {
    let walls = chains.iter().filter(|chain| chain.loss < NOISE);
    let walls: Vec<PointSet> = walls.map(|chain| chain.stones).collect();
    let loose = walls.iter().fold(board.size().points(), |rest, wall| rest - *wall);
    let mut doubtful: Vec<&Chain> = chains.iter().filter(|chain| chain.is_in_doubt).collect();
    doubtful.sort_by_key(|chain| chain.stones.len());

    let wide = ByColor::from_fn(|color| wide_territory(board, chains, color));

    let mut groups = Vec::new();
    while let Some(leader) = doubtful.pop() {
        let region = leader.stones.spread(&loose);
        let joins = |chain: &mut &Chain| {
            chain.color == leader.color
                && chain.stones.intersects(&region)
                && (chain.lost_in ^ leader.lost_in).count_ones() <= SAME_FATE
        };
        let stones =
            doubtful.extract_if(.., joins).fold(leader.stones, |all, chain| all | chain.stones);
        let arena = arena(board, &region, &walls, &loose);
        groups.push(Group {
            color: leader.color,
            stones,
            loss: survey.share(leader.color.opponent(), &stones),
            arena,
            room: (arena & board.empty()).len(),
            is_roomy: stones.adjacent().intersects(&wide[leader.color]),
            outlook: None,
            is_spared: false,
        });
    }
    groups
}

/// The areas of [`WIDE`] empty points or more that `color` would have if all its stones lived.
fn wide_territory(board: &Board, chains: &[Chain], color: Color) -> PointSet {
    let captives = chains.iter().filter(|chain| chain.color != color && chain.loss > 0.5);
    let cleared = board.without(&captives.fold(PointSet::EMPTY, |all, chain| all | chain.stones));
    let areas = Areas::of(&cleared, &cleared.empty()).enclosed[color].components();
    let wide = areas.filter(|area| (*area & board.empty()).len() >= WIDE);
    wide.fold(PointSet::EMPTY, |all, area| all | area)
}

/// A wall short of liberties takes part in the fight, and so does what lies just behind it.
pub(super) fn arena(
    board: &Board,
    region: &PointSet,
    walls: &[PointSet],
    loose: &PointSet,
) -> PointSet {
    let rim = region.adjacent();
    let is_involved = |wall: &&PointSet| {
        wall.intersects(&rim) && board.liberties(wall).len() <= SHORT_OF_LIBERTIES
    };
    let involved = walls.iter().filter(is_involved).fold(PointSet::EMPTY, |all, wall| all | *wall);
    let behind = (involved.adjacent() & *loose) - *region;
    let captives = board.chains_at(&behind);
    let near = *region | involved | behind | captives | board.liberties(&captives);
    let pockets = behind.spread(loose).components().filter(|pocket| pocket.len() <= POCKET);
    let near = pockets.fold(near, |all, pocket| all | pocket);
    // A capture just outside would give a chain inside more liberties.
    let beside = near.adjacent();
    let chains = Color::BOTH.map(|color| beside.spread(&board.stones(color)).components());
    let with_liberties = chains.into_iter().flatten().map(|chain| (chain, board.liberties(&chain)));
    let in_atari = with_liberties.filter(|(_, liberties)| liberties.len() == 1);
    in_atari.fold(near, |all, (chain, liberty)| all | chain | liberty)
}
