use hoshi_go::Color;
use hoshi_proto::time::timestamp;
use hoshi_proto::v1::{self, Reason, SendAfterwordRequest};
use hoshi_proto::{Language, Refusal, field};
use hoshi_server::Caller;

use super::Phrase;
use crate::club::Club;
use crate::game::Record;
use crate::game::api::seat;
use crate::game::domain::Outcome;
use crate::stored::Afterword;

impl Club {
    pub async fn leave_afterword(
        &self,
        caller: &Caller,
        request: SendAfterwordRequest,
    ) -> Result<Option<v1::Afterword>, Refusal> {
        let SendAfterwordRequest { game_id, text, phrase_id } = request;
        if phrase_id.is_empty() || !text.is_empty() {
            field::text(&text, self.config.max_afterword_length.into(), "text")?;
        }
        if !phrase_id.is_empty() && Phrase::find(&phrase_id).is_none() {
            return Err(field::invalid("phrase_id", "is not one that ListPhrases gives"));
        }
        let record = self.read_game(caller, &game_id).await?;
        let author = seat(caller, &record)?;
        let (Some(outcome), Some(ended_ms)) = (record.game.outcome(), record.ended_ms()) else {
            return Err(Refusal::new(Reason::WrongPhase, "an afterword follows a finished game"));
        };

        if self.afterword(record.id, author).await?.is_none() {
            let create_time_ms = self.now_ms(record.id.shard());
            if create_time_ms > ended_ms + self.config.afterword_window.0 {
                return Err(Reason::AfterwordTooLate.into());
            }
            if !text.is_empty() {
                self.check_may_write(&record.players[author]).await?;
            }
            let eligible = !matches!(outcome, Outcome::Abort(_) | Outcome::Annulment);
            let afterword = Afterword {
                phrase_id: phrase_id.clone(),
                text: text.clone(),
                create_time_ms,
                eligible,
                removed: false,
            };
            self.add_afterword(record.id, author, &afterword, ended_ms).await?;
        }
        let same = |stored: &Afterword| stored.text == text && stored.phrase_id == phrase_id;
        let afterword =
            self.afterword(record.id, author).await?.filter(same).ok_or(Reason::AfterwordExists)?;
        // The outbox would do it too, but the author expects to see it at once.
        if afterword.eligible {
            self.grant_authority(&record, author, afterword.create_time_ms).await?;
        }
        self.show_afterword(&record, author, Language::current()).await
    }

    pub async fn show_afterwords(
        &self,
        record: &Record,
        language: Language,
    ) -> Result<Vec<v1::Afterword>, Refusal> {
        let black = self.show_afterword(record, Color::Black, language).await?;
        Ok(black
            .into_iter()
            .chain(self.show_afterword(record, Color::White, language).await?)
            .collect())
    }

    pub async fn show_afterword(
        &self,
        record: &Record,
        author: Color,
        language: Language,
    ) -> Result<Option<v1::Afterword>, Refusal> {
        let Some(afterword) = self.afterword(record.id, author).await? else { return Ok(None) };
        let phrase = Phrase::find(&afterword.phrase_id).map_or("", |phrase| phrase.text(language));
        Ok(Some(v1::Afterword {
            game_id: record.id.to_string(),
            author: record.players[author].clone(),
            recipient: record.players[author.opponent()].clone(),
            phrase_id: afterword.phrase_id,
            phrase: phrase.to_owned(),
            text: afterword.text,
            create_time: Some(timestamp(afterword.create_time_ms)),
            earned_authority: !afterword.removed && self.has_authority_from(record, author).await?,
            removed: afterword.removed,
        }))
    }
}
