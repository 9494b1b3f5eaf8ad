//! The position that a request describes.

use hoshi_go::{Board, ByColor, Color, Ending, Position, Settings};
use hoshi_proto::v1::{self, Reason};
use hoshi_proto::{Refusal, field};

/// The highest move cap that the match service can be set to.
pub(crate) const MAX_MOVES: usize = 5000;
const MAX_CAPTURES: u32 = 100_000;

pub(crate) struct Described {
    pub settings: Settings,
    pub position: Position,
    pub earlier_captures: ByColor<u32>,
}

impl Described {
    pub(crate) fn new(
        settings: Option<v1::Settings>,
        setup: Option<&v1::Setup>,
        moves: &[v1::Move],
    ) -> Result<Self, Refusal> {
        at_most(MAX_MOVES, moves.len(), "moves")?;
        let mut described = Self::start(settings.unwrap_or_default(), setup)?;
        for (index, played) in moves.iter().enumerate() {
            let played = played.to_move(format_args!("moves[{index}]"))?;
            described.position.play(played).map_err(|illegal| {
                Refusal::new(Reason::IllegalHistory, format!("move {}: {illegal}", index + 1))
                    .with("move_number", index + 1)
                    .with("cause", Reason::from(illegal).wire_name())
            })?;
        }
        Ok(described)
    }

    /// The board and all captures, with no stone dead.
    pub(crate) fn ending(&self) -> Ending {
        let mut ending = Ending::new(*self.position.board());
        ending.captures = ByColor::from_fn(|color| {
            self.earlier_captures[color] + self.position.captures()[color]
        });
        ending
    }

    fn start(mut asked: v1::Settings, setup: Option<&v1::Setup>) -> Result<Self, Refusal> {
        let Some(setup) = setup else {
            let settings = asked.resolve()?;
            let position = Position::start(&settings);
            return Ok(Self { settings, position, earlier_captures: ByColor::default() });
        };
        let board: Board =
            field::required(setup.board.as_ref(), "setup.board")?.to_board("setup.board")?;
        if asked.board_size.get_or_insert(board.size().into()).to_size()? != board.size() {
            return Err(field::invalid("setup.board", "is not of settings.board_size"));
        }
        let settings = asked.resolve().or_else(|refusal| {
            if refusal.reason != Reason::InvalidHandicap {
                return Err(refusal);
            }
            // The stones are given, so the board needs no fixed layout for them.
            asked.rules.get_or_insert_default().set_placement(v1::Placement::Free);
            asked.resolve()
        })?;
        let first = if settings.handicap() == 0 { Color::Black } else { Color::White };
        let to_move = field::known::<v1::Color>(setup.to_move, "setup.to_move")?.to_color();
        let position = Position::new(board, to_move.unwrap_or(first), settings.rules())
            .map_err(|error| field::invalid("setup.board", error))?;
        let v1::Captures { by_black: black, by_white: white } = setup.captures.unwrap_or_default();
        if black.max(white) > MAX_CAPTURES {
            return Err(field::invalid("setup.captures", format_args!("at most {MAX_CAPTURES}")));
        }
        Ok(Self { settings, position, earlier_captures: ByColor { black, white } })
    }
}

pub(crate) fn at_most(most: usize, count: usize, field: &str) -> Result<(), Refusal> {
    if count > most {
        return Err(field::invalid(field, format_args!("at most {most} are taken, not {count}")));
    }
    Ok(())
}
