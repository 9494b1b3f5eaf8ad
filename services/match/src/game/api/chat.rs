use hoshi_proto::v1::{ListChatMessagesRequest, ListChatMessagesResponse, SendChatMessageRequest};
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;

use super::view::View;
use super::{MatchApi, Write};
use crate::game::domain::{Action, Event};

const MAX_CHARACTERS: usize = 500;

impl MatchApi {
    pub(super) async fn say(
        &self,
        caller: &Caller,
        request: &SendChatMessageRequest,
    ) -> Result<(), Refusal> {
        let said = Some(field::text(&request.text, MAX_CHARACTERS, "text")?);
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
        let skipped: u32 = match request.page_token.as_str() {
            "" => 0,
            token => {
                token.parse().map_err(|_| field::invalid("page_token", "is not from this list"))?
            }
        };
        let latest = self.read(caller, &request.game_id).await?;
        let texts = self.games.store.chat(&latest).await?;
        let log = self.games.log(latest.id).await?;

        let (mut record, rest) = log.start()?;
        let mut page = ListChatMessagesResponse::default();
        for element in rest.iter().take(latest.head.length as usize - 1) {
            let entry = record.extend(element)?;
            let Event::Said { by } = entry.event else { continue };
            if page.chat_messages.len() == page_size {
                page.next_page_token = (record.game.message_count() - 1).to_string();
                break;
            }
            if record.game.message_count() > skipped {
                page.chat_messages
                    .push(View { record: &record, stamp: entry.stamp }.last_message(by, &texts));
            }
        }
        Ok(page)
    }
}
