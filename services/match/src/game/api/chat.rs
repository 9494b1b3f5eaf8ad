use hoshi_proto::v1::{
    ChatMessage, ListChatMessagesRequest, ListChatMessagesResponse, SendChatMessageRequest,
};
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;

use super::Write;
use super::view::View;
use crate::club::Club;
use crate::game::Record;
use crate::game::domain::{Action, Event};

const MAX_CHARACTERS: usize = 500;

impl Club {
    pub(super) async fn say(
        &self,
        caller: &Caller,
        request: &SendChatMessageRequest,
    ) -> Result<(), Refusal> {
        let said = Some(field::text(&request.text, MAX_CHARACTERS, "text")?);
        self.check_may_write(caller.player()?).await?;
        let write = Write {
            said,
            ..Write::new(caller, "SendChatMessage", &request.game_id, &request.request_id)
        };
        self.write(write, |_| Ok(Action::Say)).await.map(drop)
    }

    pub(super) async fn list_chat(
        &self,
        caller: &Caller,
        request: &ListChatMessagesRequest,
    ) -> Result<ListChatMessagesResponse, Refusal> {
        let page_size = field::page_size(request.page_size)?;
        let skipped: usize =
            field::page_token(&request.page_token, |token| token.parse().ok())?.unwrap_or(0);
        let all = self.chat_messages(&*self.read_game(caller, &request.game_id).await?).await?;
        let next = Some(skipped.saturating_add(page_size)).filter(|&next| next < all.len());
        Ok(ListChatMessagesResponse {
            chat_messages: all.into_iter().skip(skipped).take(page_size).collect(),
            next_page_token: next.map(|next| next.to_string()).unwrap_or_default(),
        })
    }

    /// The whole chat up to a record's head: the texts, joined with who said each and when.
    pub async fn chat_messages(&self, latest: &Record) -> Result<Vec<ChatMessage>, Refusal> {
        let texts = self.games.store.chat(latest).await?;
        let log = self.games.log(latest.id).await?;
        let (mut record, rest) = log.start()?;
        let mut messages = Vec::new();
        for element in rest.iter().take(latest.head.length as usize - 1) {
            let entry = record.extend(element)?;
            if let Event::Said { by } = entry.event {
                messages
                    .push(View { record: &record, stamp: entry.stamp }.last_message(by, &texts));
            }
        }
        Ok(messages)
    }
}
