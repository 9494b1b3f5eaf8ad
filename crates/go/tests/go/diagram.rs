//! Boards drawn as text. Beside `.XO`, `x` and `o` are marked stones and any other character is a
//! marked empty point.

use hoshi_go::{Board, Color, Illegal, Move, Point, PointSet, Position, Preset, Repetition, Rules};

#[derive(Clone, Copy)]
pub struct Diagram(pub &'static str);

impl Diagram {
    pub fn board(self) -> Board {
        let plain = |mark: char| match mark {
            'X' | 'x' => 'X',
            'O' | 'o' => 'O',
            space if space.is_whitespace() => space,
            _ => '.',
        };
        self.0.chars().map(plain).collect::<String>().parse().unwrap()
    }

    /// The points drawn with any of these characters.
    pub fn points(self, marks: &str) -> PointSet {
        let cells = self.0.split_whitespace().zip(0..).flat_map(|(row, y)| {
            row.chars().zip(0..).map(move |(mark, x)| (mark, Point::new(x, y)))
        });
        cells.filter(|&(mark, _)| marks.contains(mark)).map(|(_, point)| point).collect()
    }

    pub fn position(self, to_move: Color, rules: Rules) -> Position {
        Position::new(self.board(), to_move, rules).unwrap()
    }
}

pub fn at(x: u8, y: u8) -> Move {
    Move::Play(Point::new(x, y))
}

pub fn with_repetition(repetition: Repetition) -> Rules {
    let mut rules = Preset::Club.rules();
    rules.repetition = repetition;
    rules
}

/// The first move that is refused, counted from 1, and why.
pub fn first_refusal(position: &mut Position, moves: &[Move]) -> Option<(usize, Illegal)> {
    moves.iter().zip(1..).find_map(|(&next, number)| Some((number, position.play(next).err()?)))
}
