//! The names of the stored messages.

use std::fmt;

use crate::id::digest;
use crate::stored::Case;

/// The name of one stored message.
#[derive(Clone, Copy)]
pub enum Record<'a> {
    Case(&'a str),
    /// By the complaint's id.
    Evidence(&'a str),
    /// A reporter's recent filings.
    Filings(&'a str),
    /// Points to the complaint that a reporter made of a game.
    Filed {
        reporter: &'a str,
        game_id: &'a str,
    },
    /// Points to the complaint that holds a sanction.
    Sanction(&'a str),
    /// Points to the case that a request claimed.
    Claimed(&'a str),
    /// The receipt of a request that changed a case, by the receipt's id.
    Request(&'a str),
    /// A moderator's count of repeatable actions.
    Actions(&'a str),
    /// Marks an action in the match service as audited, by the action's id.
    Collected(&'a str),
}

impl<'a> Record<'a> {
    /// The records that go to the archive with a case, the case first.
    pub(super) fn all_of(case: &'a Case) -> Vec<Self> {
        let mut all = vec![Self::Case(&case.id)];
        if case.appeal.is_none() {
            all.push(Self::Evidence(&case.id));
            all.push(Self::Filed { reporter: &case.reporter, game_id: &case.game_id });
        }
        all.extend(case.sanctions.iter().map(|sanction| Self::Sanction(&sanction.id)));
        all.extend(case.receipts.iter().map(|receipt| Self::Request(&receipt.id)));
        all
    }

    /// Whether records of this kind go to the archive. The others expire.
    pub(super) fn is_archived(self) -> bool {
        !matches!(self, Self::Filings(_) | Self::Claimed(_) | Self::Actions(_) | Self::Collected(_))
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Case(id) => write!(f, "case:{id}"),
            Self::Evidence(id) => write!(f, "evidence:{id}"),
            Self::Filings(reporter) => write!(f, "filings:{}", digest(&[reporter])),
            Self::Filed { reporter, game_id } => {
                write!(f, "filed:{}", digest(&[reporter, game_id]))
            }
            Self::Sanction(id) => write!(f, "sanction:{id}"),
            Self::Claimed(request) => write!(f, "claimed:{request}"),
            Self::Request(id) => write!(f, "request:{id}"),
            Self::Actions(moderator) => write!(f, "actions:{}", digest(&[moderator])),
            Self::Collected(id) => write!(f, "collected:{id}"),
        }
    }
}
