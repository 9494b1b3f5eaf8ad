//! The `board-game` crate, driven through its own types so that no conversion is timed.

use std::hint::black_box;

use anyhow::ensure;
use board_game::board::{Board as _, BoardMoves, Player};
use board_game::games::go::{self, Chains, FlatTile, GoBoard, Komi, Rules, State, Tile};
use hoshi_go::{Board, Color, Move, Point, PointSet, Size};
use internal_iterator::InternalIterator;

use crate::games;

const LINES: u8 = Size::STANDARD.width();

pub struct Game {
    setup: Vec<(FlatTile, Player)>,
    first: Player,
    moves: Vec<go::Move>,
}

impl From<&games::Game> for Game {
    fn from(game: &games::Game) -> Self {
        let stone = |at: Point| Some((tile(at).to_flat(LINES), player(game.board.get(at)?)));
        Self {
            setup: game.board.occupied().iter().filter_map(stone).collect(),
            first: player(game.first),
            moves: game.moves.iter().copied().map(to_move).collect(),
        }
    }
}

impl Game {
    pub fn start(&self) -> GoBoard {
        let mut chains = Chains::new(LINES);
        for &(tile, player) in &self.setup {
            // A board has one stone a point, so the tile is free.
            let _ = chains.place_stone(tile, player);
        }
        // CGOS rules are positional superko with no suicide, as the club's are.
        let (rules, history) = (Rules::cgos(), Default::default());
        GoBoard::from_parts(rules, chains, self.first, State::Normal, history, Komi::zero())
    }
}

pub fn replay<T>(games: &[Game], before_move: impl Fn(&GoBoard) -> T) -> anyhow::Result<()> {
    for game in games {
        let mut board = game.start();
        for &next in &game.moves {
            black_box(before_move(&board));
            ensure!(board.play(next).is_ok(), "board-game refused {next:?}");
        }
        black_box(&board);
    }
    Ok(())
}

pub fn legal_points(board: &GoBoard) -> PointSet {
    let mut points = PointSet::EMPTY;
    if let Ok(moves) = board.available_moves() {
        moves.for_each(|next| {
            if let go::Move::Place(tile) = next {
                points.insert(Point::new(tile.x(), tile.y()));
            }
        });
    }
    points
}

pub fn board(theirs: &GoBoard) -> Board {
    let mut board = Board::new(Size::STANDARD);
    for point in Size::STANDARD.points().iter() {
        let stone = theirs.stone_at(tile(point));
        board.set(point, Color::BOTH.into_iter().find(|&color| stone == Some(player(color))));
    }
    board
}

pub fn to_move(next: Move) -> go::Move {
    match next {
        Move::Play(point) => go::Move::Place(tile(point)),
        Move::Pass => go::Move::Pass,
    }
}

fn tile(point: Point) -> Tile {
    Tile::new(point.x, point.y)
}

fn player(color: Color) -> Player {
    match color {
        Color::Black => Player::A,
        Color::White => Player::B,
    }
}
