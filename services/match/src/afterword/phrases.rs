//! The stock phrases that an afterword can name.

use hoshi_proto::Language;

/// Afterwords store its id, so a phrase is never removed.
pub struct Phrase {
    pub id: &'static str,
    english: &'static str,
    russian: &'static str,
}

/// Every phrase, in the order in which clients list them.
pub const PHRASES: &[Phrase] = &[
    Phrase {
        id: "thank_you", english: "Thank you for the game!", russian: "Спасибо за партию!"
    },
    Phrase { id: "well_played", english: "Well played!", russian: "Отличная игра!" },
    Phrase {
        id: "close_game", english: "What a close game!", russian: "Какая упорная партия!"
    },
    Phrase {
        id: "learned",
        english: "I learned a lot from you.",
        russian: "Эта партия многому меня научила.",
    },
    Phrase {
        id: "fine_move",
        english: "You found a beautiful move.",
        russian: "Вы нашли красивый ход.",
    },
    Phrase {
        id: "again", english: "I hope we play again.", russian: "Надеюсь, сыграем ещё."
    },
];

impl Phrase {
    /// The phrase that has this id.
    pub fn find(id: &str) -> Option<&'static Self> {
        PHRASES.iter().find(|phrase| phrase.id == id)
    }

    /// Its words in a language.
    pub fn text(&self, language: Language) -> &'static str {
        match language {
            Language::English => self.english,
            Language::Russian => self.russian,
        }
    }
}
