use hoshi_go::{Board, Color, Point, PointSet, Position, Preset, Settings};
use hoshi_referee::dead::{Proposal, propose};

/// A board drawn in `.XO`, with dead stones in lower case and `?` on empty points to single out.
pub struct Diagram {
    pub board: Board,
    pub dead: PointSet,
}

impl Diagram {
    pub fn new(text: &str) -> Self {
        let board = text.to_uppercase().replace('?', ".").parse().unwrap();
        Self { board, dead: marked(text, "xo") }
    }

    pub fn judge(&self, to_move: Color, preset: Preset, komi: f64) -> Proposal {
        let settings =
            Settings::builder().size(self.board.size()).preset(preset).komi(komi).build().unwrap();
        let position = Position::new(self.board, to_move, settings.rules()).unwrap();
        propose(&position, &settings, &|| false).unwrap()
    }
}

/// The points drawn with one of `signs`.
pub fn marked(text: &str, signs: &str) -> PointSet {
    let mut points = PointSet::EMPTY;
    for (row, y) in text.split_whitespace().zip(0..) {
        for (_, x) in row.chars().zip(0..).filter(|&(sign, _)| signs.contains(sign)) {
            points.insert(Point::new(x, y));
        }
    }
    points
}

/// Checks the dead stones with either player to move, and with the colours swapped.
#[track_caller]
pub fn assert_dead_as_drawn(text: &str) {
    let swap = |sign| match sign {
        'X' => 'O',
        'O' => 'X',
        'x' => 'o',
        'o' => 'x',
        other => other,
    };
    for text in [text.to_owned(), text.chars().map(swap).collect()] {
        let diagram = Diagram::new(&text);
        for to_move in Color::BOTH {
            let proposal = diagram.judge(to_move, Preset::Club, 7.5);
            assert_eq!(proposal.dead, diagram.dead, "{to_move} to move on {:?}", diagram.board);
        }
    }
}
