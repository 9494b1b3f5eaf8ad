//! Keeps every reply under the 4 MiB that gRPC clients accept by default.
//!
//! A list ends its page early. A single record is split too: each reply has its plain fields and
//! the next part of its lists, and a token that says how much of each list has been sent.

use hoshi_proto::{Refusal, field};
use prost::Message;

/// The room for a reply's lists. The last MiB is for all that is not counted: plain fields, a
/// game's moves, and an item that is let in because it is the first.
const LIST_BYTES: usize = 3 << 20;
/// At least the tag and the length that go before an item.
const FRAMING_BYTES: usize = 8;

/// What is left of one reply's room.
#[derive(Default)]
pub struct Budget {
    used: usize,
}

impl Budget {
    /// Counts an item, and says whether it fits. The first always does, so that paging advances,
    /// and none does after one that did not.
    pub fn admits(&mut self, item: &impl Message) -> bool {
        let is_first = self.used == 0;
        self.used += item.encoded_len() + FRAMING_BYTES;
        is_first || self.used <= LIST_BYTES
    }
}

/// One reply's part of a record. The record's lists must only ever grow at their ends.
#[derive(Default)]
pub struct RecordPage {
    /// How many items of each list have been sent.
    sent: [usize; 5],
    budget: Budget,
    has_more: bool,
}

/// The lists that a case or a complaint can have.
#[derive(Clone, Copy)]
pub enum List {
    UpheldCases,
    Sanctions,
    Messages,
    ComplaintMessages,
    Remarks,
}

impl RecordPage {
    /// The part that a request's `page_token` asks for.
    pub fn parse(token: &str) -> Result<Self, Refusal> {
        let parse = |token: &str| {
            let counts =
                token.split('.').map(|count| count.parse::<u32>().ok().map(|n| n as usize));
            counts.collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        Ok(Self { sent: field::page_token(token, parse)?.unwrap_or_default(), ..Self::default() })
    }

    /// Shows as many of a list's unsent items as there is room for.
    pub fn take<T, Shown: Message>(
        &mut self,
        list: List,
        items: &[T],
        show: impl Fn(&T) -> Shown,
    ) -> Vec<Shown> {
        let sent = &mut self.sent[list as usize];
        let unsent = items.iter().skip(*sent).map(show);
        let shown: Vec<_> = unsent.take_while(|item| self.budget.admits(item)).collect();
        *sent += shown.len();
        self.has_more |= *sent < items.len();
        shown
    }

    /// The token for the rest, or empty if all has been taken.
    pub fn next_token(&self) -> String {
        if self.has_more {
            self.sent.map(|count| count.to_string()).join(".")
        } else {
            String::new()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_of_a_record_hold_each_item_once_and_in_order() {
        let texts = |letter: &str, count| -> Vec<String> {
            (0..count).map(|number| letter.repeat(400_000 + number)).collect()
        };
        let lists = [(List::Messages, texts("m", 10)), (List::Remarks, texts("r", 9))];
        let (mut read, mut token, mut sizes) = ([vec![], vec![]], String::new(), Vec::new());
        while sizes.is_empty() || !token.is_empty() {
            let mut page = RecordPage::parse(&token).unwrap();
            let parts = lists.each_ref().map(|(list, all)| page.take(*list, all, String::clone));
            sizes.push(parts.each_ref().map(Vec::len));
            read.iter_mut().zip(parts).for_each(|(read, part)| read.extend(part));
            token = page.next_token();
        }
        assert_eq!(sizes, [[7, 0], [3, 4], [0, 5]]);
        assert!(read == lists.map(|(_, all)| all));
    }
}
