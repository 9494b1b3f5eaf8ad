use std::fs;
use std::path::Path;

use anyhow::Context;
use hoshi_go::{Board, Color, Move, Size};
use hoshi_sgf::{Record, Step};

/// As much of a record as `board-game` can play: up to a move out of turn, a late set-up or a
/// second pass in a row.
pub struct Game {
    pub name: String,
    pub board: Board,
    pub first: Color,
    pub moves: Vec<Move>,
}

/// The 19x19 games in the folders under `games`.
pub fn load(corpus: &Path) -> anyhow::Result<Vec<Game>> {
    let root = corpus.join("games");
    let mut games = Vec::new();
    for folder in fs::read_dir(&root).with_context(|| root.display().to_string())? {
        let folder = folder?.path();
        if !folder.is_dir() {
            continue;
        }
        for file in fs::read_dir(folder)? {
            let path = file?.path();
            let name = path.display().to_string();
            let record = Record::read(&fs::read(&path)?).with_context(|| name.clone())?;
            if record.size == Size::STANDARD {
                games.push(Game::new(name, &record));
            }
        }
    }
    games.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(games)
}

impl Game {
    fn new(name: String, record: &Record) -> Self {
        let first = record.moves().next().map_or(Color::Black, |(color, _)| color);
        let mut game = Self { name, board: Board::new(record.size), first, moves: Vec::new() };
        let mut to_move = first;
        for step in &record.steps {
            match step {
                Step::Setup(setup) if game.moves.is_empty() => setup.apply(&mut game.board),
                Step::Turn(turn) if turn.color == to_move && !game.ends_with(turn.played) => {
                    game.moves.push(turn.played);
                    to_move = to_move.opponent();
                }
                _ => break,
            }
        }
        game
    }

    fn ends_with(&self, next: Move) -> bool {
        next == Move::Pass && self.moves.last() == Some(&Move::Pass)
    }
}
