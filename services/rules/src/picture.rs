//! A board as SVG.
//!
//! It uses no style sheet, filter or image, so it looks the same in a browser, an app and a
//! converter. Each `id` means the same in every picture, so several can be inlined in one page.

use std::fmt::{self, Display, Formatter};

use hoshi_go::{Board, ByColor, Color, Move, Point, PointSet, Position};

/// From one line to the next. The shapes in [`SHAPES`] are drawn to this scale.
const CELL: i32 = 40;
const MARGIN: i32 = 28;
const MARGIN_WITH_COORDINATES: i32 = 54;
/// From the outer line to the middle of a coordinate.
const LABEL_DISTANCE: i32 = 35;
/// An estimate below this is too faint to draw.
const LEAST_OWNERSHIP: f32 = 0.2;
const INK: &str = "#4a3413";

const SHAPES: &str = r##"<defs>
<linearGradient id="hw" x2="1" y2="1"><stop stop-color="#efcd8a"/><stop offset=".55" stop-color="#e4b96b"/><stop offset="1" stop-color="#d8a755"/></linearGradient>
<radialGradient id="hs"><stop offset=".78" stop-color="#321" stop-opacity=".5"/><stop offset="1" stop-color="#321" stop-opacity="0"/></radialGradient>
<radialGradient id="hx" cx=".36" cy=".3" r=".7"><stop stop-color="#686c72"/><stop offset=".45" stop-color="#25272b"/><stop offset="1" stop-color="#08090a"/></radialGradient>
<radialGradient id="ho" cx=".36" cy=".3" r=".8"><stop offset=".2" stop-color="#fff"/><stop offset=".65" stop-color="#eeece6"/><stop offset="1" stop-color="#bdbab2"/></radialGradient>
<circle id="hx0" r="19.2" fill="url(#hx)"/>
<circle id="ho0" r="19" fill="url(#ho)" stroke="#8f8a7e" stroke-width=".5"/>
<circle id="hs0" cx="1.4" cy="2" r="21" fill="url(#hs)"/>
<g id="hX"><use href="#hs0"/><use href="#hx0"/></g>
<g id="hO"><use href="#hs0"/><use href="#ho0"/></g>
<path id="hd" d="M-6-6 6 6M6-6-6 6" stroke-width="3.5" stroke-linecap="round"/>
<g id="hXd"><use href="#hx0" opacity=".5"/><use href="#hd" stroke="#fff"/></g>
<g id="hOd"><use href="#ho0" opacity=".6"/><use href="#hd" stroke="#1c1d20"/></g>
<rect id="hXt" x="-7" y="-7" width="14" height="14" rx="2" fill="#1c1d20"/>
<rect id="hOt" x="-7" y="-7" width="14" height="14" rx="2" fill="#fff" stroke="#8f8a7e" stroke-width=".7"/>
<circle id="hp" r="4" fill="#4a3413"/>
<circle id="hXl" r="9" fill="none" stroke="#fff" stroke-width="2.6"/>
<circle id="hOl" r="9" fill="none" stroke="#1c1d20" stroke-width="2.6"/>
</defs>"##;

/// What to draw. It prints as SVG.
#[derive(Clone, Debug)]
pub struct Picture {
    pub board: Board,
    /// It is marked if it holds a living stone.
    pub last_move: Option<Point>,
    pub dead: PointSet,
    pub territory: ByColor<PointSet>,
    /// An estimate of each point, row by row, from 1 for Black to -1 for White. Empty for none.
    pub ownership: Vec<f32>,
    pub coordinates: bool,
}

/// A column as players name it: from A, with no I.
pub fn column_letter(x: u8) -> char {
    "ABCDEFGHJKLMNOPQRSTUVWXYZ".chars().nth(x.into()).unwrap_or('?')
}

impl Picture {
    /// How every picture begins.
    pub const SIGNATURE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" class="hoshi-board""#;

    /// The stones, the last move and the coordinates.
    pub fn of(position: &Position) -> Self {
        let last_move = match position.moves().last() {
            Some(&(_, Move::Play(point))) => Some(point),
            _ => None,
        };
        Self {
            board: *position.board(),
            last_move,
            dead: PointSet::EMPTY,
            territory: ByColor::default(),
            ownership: Vec::new(),
            coordinates: true,
        }
    }

    /// Where the last column and the last row are. The first of each is at 0.
    fn extent(&self) -> (i32, i32) {
        let size = self.board.size();
        (offset(size.width() - 1), offset(size.height() - 1))
    }

    fn grid(&self, f: &mut Formatter) -> fmt::Result {
        let (size, (right, bottom)) = (self.board.size(), self.extent());
        write!(f, r#"<g fill="none" stroke="{INK}"><path stroke-width="1.1" d="M0 0"#)?;
        for x in 1..size.width() - 1 {
            write!(f, "M{} 0V{bottom}", offset(x))?;
        }
        for y in 1..size.height() - 1 {
            write!(f, "M0 {}H{right}", offset(y))?;
        }
        writeln!(f, r#""/><rect width="{right}" height="{bottom}" stroke-width="2.2"/></g>"#)?;
        place(f, "hp", size.star_points())
    }

    fn labels(&self, f: &mut Formatter) -> fmt::Result {
        // Not every renderer can centre text vertically, so the baseline is lowered instead.
        const BASELINE: i32 = 5;
        let (size, (right, bottom)) = (self.board.size(), self.extent());
        write!(f, r#"<g font-family="Helvetica,Arial,sans-serif" font-size="15" "#)?;
        write!(f, r#"text-anchor="middle" fill="{INK}">"#)?;
        let mut label = |x: i32, y: i32, text: &dyn Display| {
            write!(f, r#"<text x="{x}" y="{}">{text}</text>"#, y + BASELINE)
        };
        for x in 0..size.width() {
            label(offset(x), -LABEL_DISTANCE, &column_letter(x))?;
            label(offset(x), bottom + LABEL_DISTANCE, &column_letter(x))?;
        }
        for y in 0..size.height() {
            label(-LABEL_DISTANCE, offset(y), &(size.height() - y))?;
            label(right + LABEL_DISTANCE, offset(y), &(size.height() - y))?;
        }
        writeln!(f, "</g>")
    }

    fn stones(&self, f: &mut Formatter) -> fmt::Result {
        let living = self.board.without(&self.dead);
        // Row by row, so that the shadow of a stone falls under those to its right and below.
        for point in living.occupied().iter() {
            let shape = if living.get(point) == Some(Color::Black) { "hX" } else { "hO" };
            place(f, shape, point.into())?;
        }
        let last = self.last_move.map_or(PointSet::EMPTY, PointSet::from);
        for (color, [dead, territory, last_move]) in
            [(Color::Black, ["hXd", "hXt", "hXl"]), (Color::White, ["hOd", "hOt", "hOl"])]
        {
            place(f, dead, self.board.stones(color) & self.dead)?;
            place(f, last_move, living.stones(color) & last)?;
            place(f, territory, self.territory[color] - self.dead)?;
        }
        Ok(())
    }

    /// Scales the mark of territory to the estimate. A stone gets one only if it is being lost.
    fn estimate(&self, f: &mut Formatter) -> fmt::Result {
        for (point, &owned) in self.board.size().points().iter().zip(&self.ownership) {
            let (owner, shape) =
                if owned > 0.0 { (Color::Black, "hXt") } else { (Color::White, "hOt") };
            if owned.abs() >= LEAST_OWNERSHIP && self.board.get(point) != Some(owner) {
                let (x, y, scale) = (offset(point.x), offset(point.y), 0.3 + owned.abs());
                write!(f, r##"<use href="#{shape}" "##)?;
                write!(f, r#"transform="translate({x} {y}) scale({scale:.1})"/>"#)?;
            }
        }
        Ok(())
    }
}

impl Display for Picture {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let margin = if self.coordinates { MARGIN_WITH_COORDINATES } else { MARGIN };
        let (right, bottom) = self.extent();
        let (width, height) = (right + 2 * margin, bottom + 2 * margin);
        let extent = format!(r#"width="{width}" height="{height}""#);
        write!(f, r#"{} viewBox="-{margin} -{margin} {width} {height}" "#, Self::SIGNATURE)?;
        writeln!(f, r#"{extent} role="img" aria-label="Go board, {}">"#, self.board.size())?;
        writeln!(f, "{SHAPES}")?;
        writeln!(f, r#"<rect x="-{margin}" y="-{margin}" {extent} rx="8" fill="url(#hw)"/>"#)?;
        self.grid(f)?;
        if self.coordinates {
            self.labels(f)?;
        }
        self.stones(f)?;
        self.estimate(f)?;
        writeln!(f, "\n</svg>")
    }
}

fn offset(line: u8) -> i32 {
    i32::from(line) * CELL
}

fn place(f: &mut Formatter, shape: &str, points: PointSet) -> fmt::Result {
    points.iter().try_for_each(|Point { x, y }| {
        write!(f, r##"<use href="#{shape}" x="{}" y="{}"/>"##, offset(x), offset(y))
    })
}
