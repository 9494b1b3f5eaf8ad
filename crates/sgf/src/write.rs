//! From a record to FF[4] text.

use hoshi_go::{Color, Move, PointSet, Preset};

use crate::text::escape;
use crate::{Record, Setup, Step, Turn, point_text, rules, time};

const APPLICATION: &str = concat!("Hoshi:", env!("CARGO_PKG_VERSION"));

/// A line is ended at the first property or point after this many bytes.
const LINE_BYTES: usize = 72;

impl Record {
    /// The record as an `FF[4]` file, to be stored as UTF-8.
    ///
    /// SGF has no line ends or tabs in these texts, so control characters become spaces.
    pub fn write(&self) -> String {
        let mut file = File::default();
        file.push("(;");
        file.header(self);
        let mut steps = self.steps.iter().peekable();
        // Many programs look for handicap stones in the root alone.
        if let Some(Step::Setup(setup)) = steps.next_if(|step| matches!(step, Step::Setup(_))) {
            file.setup(setup);
        }
        file.end_line();
        for step in steps {
            file.wrap();
            file.push(";");
            match step {
                Step::Setup(setup) => file.setup(setup),
                Step::Turn(turn) => file.turn(turn),
            }
        }
        file.points("TB", &self.territory.black);
        file.points("TW", &self.territory.white);
        file.push(")\n");
        file.text
    }
}

#[derive(Default)]
struct File {
    text: String,
    line_start: usize,
}

impl File {
    fn header(&mut self, record: &Record) {
        let (width, height) = (record.size.width(), record.size.height());
        let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
        self.push(&format!("FF[4]GM[1]CA[UTF-8]AP[{APPLICATION}]SZ[{size}]"));
        self.end_line();

        let preset = record.preset.unwrap_or_default();
        let exact = record.rules.or(record.preset.map(Preset::rules)).map(|rules| (preset, rules));
        let name = exact.map(|(preset, rules)| rules::public_name(preset, rules, record.handicap));
        self.property("RU", name.or(record.rules_name.as_deref()));
        self.property("KM", record.komi);
        self.property("HA", Some(record.handicap).filter(|&stones| stones > 0));
        if let Some((preset, rules)) = exact {
            self.list(rules::PROPERTY, rules::private_values(preset, rules));
        }
        self.property("TM", record.main_time.map(time::write));
        self.property("OT", record.overtime.as_ref());
        self.end_line();

        for (name, text) in [
            ("PB", &record.players.black.name),
            ("BR", &record.players.black.rank),
            ("PW", &record.players.white.name),
            ("WR", &record.players.white.rank),
            ("GN", &record.name),
            ("EV", &record.event),
            ("PC", &record.place),
            ("DT", &record.date),
            ("RE", &record.result),
        ] {
            self.wrap();
            self.property(name, text.as_ref());
        }
        self.end_line();
    }

    fn setup(&mut self, setup: &Setup) {
        self.points("AB", &setup.stones.black);
        self.points("AW", &setup.stones.white);
        self.points("AE", &setup.cleared);
        self.property("PL", setup.to_move.map(Color::initial));
    }

    fn turn(&mut self, turn: &Turn) {
        let [name, main, overtime] = match turn.color {
            Color::Black => ["B", "BL", "OB"],
            Color::White => ["W", "WL", "OW"],
        };
        let point = match turn.played {
            Move::Play(point) => point_text(point),
            Move::Pass => String::new(),
        };
        self.property(name, Some(point));
        self.property(main, turn.time_left.map(time::write));
        self.property(overtime, turn.overtime_left);
    }

    fn points(&mut self, name: &str, points: &PointSet) {
        self.list(name, points.iter().map(point_text));
    }

    fn property(&mut self, name: &str, value: Option<impl ToString>) {
        self.list(name, value);
    }

    fn list(&mut self, name: &str, values: impl IntoIterator<Item = impl ToString>) {
        for (index, value) in values.into_iter().enumerate() {
            if index == 0 {
                self.push(name);
            } else {
                self.wrap();
            }
            self.push(&format!("[{}]", escape(&value.to_string())));
        }
    }

    fn wrap(&mut self) {
        if self.text.len() - self.line_start >= LINE_BYTES {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        if self.text.len() > self.line_start {
            self.push("\n");
            self.line_start = self.text.len();
        }
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }
}
