//! Whether decoded text looks like words, or like the bytes of another encoding.

/// The letters outside ASCII, by the kind of word that they are in. Words too short to tell count
/// for neither.
#[derive(Default)]
pub(crate) struct Letters {
    /// In words of one alphabet.
    pub(crate) likely: usize,
    /// In words that mix alphabets, have very rare letters, or have only accented ones.
    pub(crate) unlikely: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    Latin,
    Greek,
    Cyrillic,
    Armenian,
    Hebrew,
    Arabic,
}

impl Letters {
    /// For text with no character beyond U+07FF, or in Latin-1.
    pub(crate) fn of(text: &str) -> Self {
        let mut letters = Self::default();
        for word in text.split(|next: char| next.is_ascii() && !next.is_ascii_alphabetic()) {
            let foreign = || word.chars().filter(|&letter| !letter.is_ascii() && !is_sign(letter));
            let Some(first) = foreign().next().map(alphabet) else { continue };
            let count = foreign().count();
            let plain = word.bytes().filter(u8::is_ascii).count();
            let length = word.chars().count();
            match first.filter(|_| foreign().all(|letter| alphabet(letter) == first)) {
                None => letters.unlikely += count,
                Some(Alphabet::Latin) if plain >= 2 => letters.likely += count,
                Some(Alphabet::Latin) if plain == 0 && length >= 3 => letters.unlikely += count,
                Some(Alphabet::Latin) => {}
                Some(_) if count >= 3 => letters.likely += count,
                Some(_) => {}
            }
        }
        letters
    }

    pub(crate) fn are_garbled(&self) -> bool {
        self.unlikely > self.likely
    }
}

/// Latin-1's signs, accents that combine, and typographers' punctuation.
fn is_sign(character: char) -> bool {
    matches!(character, '\u{a0}'..='¿' | '×' | '÷' | '\u{300}'..='\u{30c}' | '–'..='™')
}

fn alphabet(letter: char) -> Option<Alphabet> {
    Some(match letter {
        'À'..='ž' | 'Ơ' | 'ơ' | 'Ư' | 'ư' | 'Ǎ'..='ǜ' | 'Ș'..='ț' | 'Ə' | 'ə' => {
            Alphabet::Latin
        }
        'Ά'..='ώ' => Alphabet::Greek,
        'Ѐ'..='џ' | 'Ґ'..='ғ' | 'Қ' | 'қ' | 'ң' | 'Ү'..='ұ' | 'Ә' | 'ә' | 'Ө' | 'ө' => {
            Alphabet::Cyrillic
        }
        'Ա'..='և' => Alphabet::Armenian,
        '\u{5d0}'..='\u{5ea}' => Alphabet::Hebrew,
        '\u{621}'..='\u{652}' | '\u{67e}' | '\u{686}' | '\u{6a9}' | '\u{6af}' | '\u{6cc}' => {
            Alphabet::Arabic
        }
        _ => return None,
    })
}
