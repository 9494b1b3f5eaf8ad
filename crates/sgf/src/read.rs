//! From a file's bytes to a record, and what the file says of the game as a whole.

use hoshi_go::{Color, HalfPoints, Move, Preset, Size};

use crate::komi::{self, Writer};
use crate::number::integer;
use crate::source::{Source, Value};
use crate::text::{excerpt, unescape};
use crate::{
    Cause, Defect, Encoding, Limit, ReadError, Record, Step, encoding, rules, steps, time, tree,
};

impl Record {
    /// Reads the main line (always the first variation) of a file's first game.
    ///
    /// A defect with one reading is listed in [`Record::warnings`]; any other is an error. Moves
    /// are not judged here: see [`Record::replay`].
    ///
    /// The encoding is that of the byte-order mark, else that of `CA`, else a guess.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        Self::read_as(bytes, None)
    }

    /// Does what [`Record::read`] does, but in this encoding, if any, whatever the file says.
    ///
    /// ```
    /// let record = hoshi_sgf::Record::read_as(b"(;PB[\xe4\xe4\xe4])", Some("latin1".parse()?))?;
    /// assert_eq!(record.players.black.name.as_deref(), Some("äää"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read_as(bytes: &[u8], encoding: Option<Encoding>) -> Result<Self, ReadError> {
        Source::new("").limit(0, bytes.len(), Limit::Bytes)?;
        let (text, doubts) = encoding::decode(bytes, encoding);
        let mut source = Source::new(&text);
        for doubt in &doubts {
            source.warn(0, doubt.clone());
        }
        let mut record = tree::main_line(&mut source)
            .and_then(|values| Reader { source: &mut source, values: &values }.record())
            .map_err(|error| ReadError {
                encoding: doubts.first().cloned().map(Box::new),
                ..error
            })?;
        record.warnings = source.into_warnings();
        Ok(record)
    }
}

/// Looks for the game's properties on the whole main line, since not all files keep to the root.
struct Reader<'s, 'a> {
    source: &'s mut Source<'a>,
    values: &'s [Value<'a>],
}

impl<'s, 'a> Reader<'s, 'a> {
    fn record(&mut self) -> Result<Record, ReadError> {
        if let Some(game) = self.all("GM").find(|game| !is_go(game.raw)) {
            return Err(self.source.error(game.at, Cause::NotGo { value: excerpt(game.raw) }));
        }
        let mut record = Record::empty(self.size()?);
        steps::read(self.source, self.values, &mut record)?;
        self.handicap(&mut record)?;
        self.rules(&mut record)?;
        record.komi = self.komi(&record)?;

        record.players.black.name = self.text("PB");
        record.players.black.rank = self.text("BR");
        record.players.white.name = self.text("PW");
        record.players.white.rank = self.text("WR");
        record.name = self.text("GN");
        record.place = self.text("PC");
        record.result = self.text("RE");
        record.overtime = self.text("OT");
        record.main_time =
            self.all("TM").find_map(|value| steps::optional(self.source, value, time::read));
        // Cyberoro and the Nihon Ki-in write RD for the date, and beside it TE for the event.
        record.date = self.text("DT").or_else(|| self.text("RD"));
        record.event = self.text("EV").or_else(|| self.text("RD").and_then(|_| self.text("TE")));
        Ok(record)
    }

    fn size(&mut self) -> Result<Size, ReadError> {
        let sides = |text: &str| match text.split_once([':', 'x', 'X', '×']) {
            Some((width, height)) => integer(width).zip(integer(height)),
            None => integer(text).map(|side| (side, side)),
        };
        match self.agreed("SZ", sides)? {
            None => Ok(Size::STANDARD),
            Some((value, None)) => Err(steps::bad_value(self.source, value)),
            Some((value, Some((width, height)))) => Size::new(width, height)
                .map_err(|error| self.source.error(value.at, Cause::Size { error })),
        }
    }

    fn komi(&mut self, record: &Record) -> Result<Option<HalfPoints>, ReadError> {
        let written_by = |name| self.all("AP").any(|program| program.raw.starts_with(name));
        let writer = if written_by("Hoshi:") || self.all(rules::PROPERTY).next().is_some() {
            Writer::Hoshi
        } else if written_by("foxwq") {
            Writer::Fox
        } else {
            Writer::Other
        };
        // In the dialect that has RD for the date, KO is the komi.
        let in_dialect = self.all("KM").next().is_none() && self.all("RD").next().is_some();
        let name = if in_dialect { "KO" } else { "KM" };
        let found = self.agreed(name, |text| komi::read(text, writer).map(|(komi, _)| komi))?;
        let Some((value, komi)) = found else { return Ok(None) };
        // On Fox, HA[1] is how a game with no komi is written.
        let is_even = self.all("HA").all(|stones| integer(stones.raw) == Some(0))
            && opening_stones(&record.steps) < 2;
        if writer == Writer::Fox && komi == Some(HalfPoints::ZERO) && is_even {
            let komi = record.preset.unwrap_or(Preset::Japanese).komi();
            self.source.warn(value.at, Defect::FoxKomi { komi });
            return Ok(Some(komi));
        }
        match komi::read(&unescape(value.raw), writer) {
            None => self.ignore(value),
            Some((komi, true)) => {
                self.source.warn(value.at, Defect::KomiUnit { value: excerpt(value.raw), komi })
            }
            Some((_, false)) => {}
        }
        Ok(komi)
    }

    fn handicap(&mut self, record: &mut Record) -> Result<(), ReadError> {
        // One stone is just Black's first move.
        let stones =
            |text: &str| u8::try_from(integer(text)?).ok().map(|n| if n == 1 { 0 } else { n });
        match self.agreed("HA", stones)? {
            None | Some((_, Some(0))) => {}
            Some((value, None)) => self.ignore(value),
            Some((value, Some(handicap))) => {
                record.handicap = handicap;
                let stones = opening_stones(&record.steps);
                if stones < usize::from(handicap) {
                    self.source.warn(value.at, Defect::HandicapStones { handicap, stones });
                }
            }
        }
        Ok(())
    }

    fn rules(&mut self, record: &mut Record) -> Result<(), ReadError> {
        record.rules_name = self.text("RU");
        let public = self.agreed("RU", rules::preset_named)?;
        let mut chosen =
            public.and_then(|(_, preset)| preset).map(|preset| (preset, preset.rules()));
        if let Some((value, None)) = public {
            self.source.warn(value.at, Defect::UnknownRules { value: excerpt(value.raw) });
        }
        if let Some(first) = self.all(rules::PROPERTY).next() {
            // An editor that changes RU keeps the private property, which is then out of date.
            let current = |&(preset, rules): &_| {
                let written =
                    rules::preset_named(rules::public_name(preset, rules, record.handicap));
                public.is_none_or(|(_, named)| named == written)
            };
            let values = self.all(rules::PROPERTY).map(|value| value.raw.trim());
            match rules::from_private(values) {
                None => self.ignore(first),
                Some(exact) if !current(&exact) => self.source.warn(first.at, Defect::StaleRules),
                exact => chosen = exact,
            }
        }
        (record.preset, record.rules) = chosen.unzip();
        Ok(())
    }

    /// A property's value and its meaning, which every repeat of the property must share.
    #[allow(clippy::type_complexity)]
    fn agreed<T: PartialEq>(
        &self,
        name: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<(&'s Value<'a>, Option<T>)>, ReadError> {
        let mut meanings = self.all(name).map(|value| (value, parse(&unescape(value.raw))));
        let Some(first) = meanings.next() else { return Ok(None) };
        match meanings.find(|(_, meaning)| *meaning != first.1) {
            Some((other, _)) => {
                Err(self.source.error(other.at, Cause::Conflict { property: name }))
            }
            None => Ok(Some(first)),
        }
    }

    fn text(&self, name: &'static str) -> Option<String> {
        self.all(name).map(|value| unescape(value.raw)).find(|text| !text.is_empty())
    }

    /// A property's values. A blank one says nothing.
    fn all(&self, name: &'static str) -> impl Iterator<Item = &'s Value<'a>> + use<'s, 'a> {
        self.values.iter().filter(move |value| value.name == name && !value.raw.trim().is_empty())
    }

    fn ignore(&mut self, value: &Value) {
        self.source
            .warn(value.at, Defect::Ignored { property: value.name, value: excerpt(value.raw) });
    }
}

fn is_go(game: &str) -> bool {
    integer(game) == Some(1) || game.trim().eq_ignore_ascii_case("go")
}

/// Black's stones before White's first move: free placement is often written as moves.
fn opening_stones(steps: &[Step]) -> usize {
    let stones = steps.iter().map_while(|step| match step {
        Step::Setup(setup) => Some(setup.stones.black.len()),
        Step::Turn(turn) if turn.color == Color::Black => Some(1),
        Step::Turn(turn) => (turn.played == Move::Pass).then_some(0),
    });
    stones.sum()
}
