//! What the club says in its own words, in each language. An id is stored, so none is ever removed.

use hoshi_proto::Language;
use hoshi_proto::v1::{ComplaintCategory as Category, SanctionKind, Verdict};

/// An answer that a moderator can choose instead of writing one.
pub struct Stock {
    pub id: &'static str,
    /// Unspecified for a question.
    pub verdict: Verdict,
    pub for_appeal: bool,
    words: [&'static str; 2],
}

/// Every stock answer, in the order in which moderators are offered them.
#[rustfmt::skip]
pub const STOCK: &[Stock] = &[
    Stock { id: "upheld", verdict: Verdict::Upheld, for_appeal: false, words: ["Thank you for telling us. You were right, and we have acted.", "Спасибо, что сообщили. Вы правы, и мы приняли меры."] },
    Stock { id: "noted", verdict: Verdict::Upheld, for_appeal: false, words: ["We are sorry that this happened. It is on record, and will count if it happens again.", "Нам жаль, что так вышло. Мы это отметили и учтём, если повторится."] },
    Stock { id: "within_rules", verdict: Verdict::Dismissed, for_appeal: false, words: ["We have looked at the game and found nothing against the club's rules.", "Мы посмотрели партию и не нашли нарушений правил клуба."] },
    Stock { id: "unproven", verdict: Verdict::Dismissed, for_appeal: false, words: ["The game does not show enough for us to act. Please tell us if it happens again.", "По партии недостаточно оснований для мер. Напишите нам, если это повторится."] },
    Stock { id: "say_more", verdict: Verdict::Unspecified, for_appeal: false, words: ["Could you tell us a little more about what happened?", "Расскажите, пожалуйста, подробнее, что произошло."] },
    Stock { id: "which_moves", verdict: Verdict::Unspecified, for_appeal: false, words: ["Which moves or messages do you mean?", "О каких ходах или сообщениях идёт речь?"] },
    Stock { id: "appeal_upheld", verdict: Verdict::Upheld, for_appeal: true, words: ["We have looked again, and lifted the sanction.", "Мы пересмотрели решение и сняли взыскание."] },
    Stock { id: "appeal_dismissed", verdict: Verdict::Dismissed, for_appeal: true, words: ["We have looked again, and the sanction stands.", "Мы пересмотрели решение: взыскание остаётся в силе."] },
];

/// The stock answer with this id.
pub fn stock(id: &str) -> Option<&'static Stock> {
    STOCK.iter().find(|stock| stock.id == id)
}

impl Stock {
    /// The answer in one language.
    pub fn text(&self, language: Language) -> &'static str {
        pick(self.words, language)
    }
}

/// All that the accused is told. It takes no free text, which could give the reporter away.
#[rustfmt::skip]
pub fn explanation(kind: SanctionKind, category: Category, language: Language) -> String {
    let what = match kind {
        SanctionKind::Warning | SanctionKind::Unspecified => ["A moderator has warned you", "Модератор вынес вам предупреждение"],
        SanctionKind::Mute => ["A moderator has muted you", "Модератор отключил вам чат"],
        SanctionKind::Suspension => ["A moderator has suspended you", "Модератор отстранил вас от игры"],
        SanctionKind::AfterwordRemoval => ["A moderator has removed an afterword of yours", "Модератор удалил ваше послесловие"],
        SanctionKind::Annulment => ["A moderator has annulled a game of yours", "Модератор аннулировал вашу партию"],
    };
    let why = match category {
        Category::Rudeness => ["for rudeness or mockery", "за грубость или насмешки"],
        Category::Stalling => ["for stalling", "за затягивание партии"],
        Category::Escaping => ["for leaving a game unfinished", "за уход из партии"],
        Category::ScoreCheating => ["for cheating at the count", "за обман при подсчёте"],
        Category::EngineUse => ["for using an engine", "за подсказки программы"],
        Category::Sandbagging => ["for lowering your rating on purpose", "за намеренное занижение рейтинга"],
        Category::Other | Category::Unspecified => ["for breaking the club's rules", "за нарушение правил клуба"],
    };
    format!("{} {}.", pick(what, language), pick(why, language))
}

fn pick([english, russian]: [&'static str; 2], language: Language) -> &'static str {
    match language {
        Language::English => english,
        Language::Russian => russian,
    }
}
