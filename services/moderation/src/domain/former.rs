//! Players who have left the club. A case goes on without their id and their words.
//!
//! In place of the id it has a keyed hash. So a sanction still holds if they come back, and a
//! moderator who leaves as a player still never sees a case that they were a party to.

use hoshi_proto::former::redact;

use super::Mask;
use crate::stored::{Case, Event, Evidence};

/// No player's id has a control character.
const MARK: char = '\n';

/// The id that stands for a former player.
pub fn id(hash: &str) -> String {
    format!("{MARK}{hash}")
}

/// The hash in such an id, or `None` for any other id.
pub fn hash(id: &str) -> Option<&str> {
    id.strip_prefix(MARK)
}

/// A party's id as the API shows it, which is empty if they have left.
pub fn shown(id: &str) -> String {
    if hash(id).is_some() { String::new() } else { id.to_owned() }
}

impl Case {
    /// Whether the reporter or the accused has left.
    pub fn has_former_party(&self) -> bool {
        hash(&self.reporter).or(hash(&self.accused)).is_some()
    }

    /// Erases a party's id and words, and puts `former` in the id's place.
    pub fn forget(&mut self, player: &str, former: &str) {
        let before = self.clone();
        let writer = if self.appeal.is_some() { &self.accused } else { &self.reporter };
        for said in &mut self.messages {
            let is_theirs = !said.is_answer() && writer == player;
            said.text = if is_theirs { String::new() } else { before.without(player, &said.text) };
        }
        for (id, name) in [
            (&mut self.reporter, &mut self.reporter_name),
            (&mut self.accused, &mut self.accused_name),
        ] {
            if id == player {
                former.clone_into(id);
                name.clear();
            }
        }
    }

    /// A text of this case that no longer names a party. A reporter is masked for good, since
    /// nothing can be masked once their id is gone.
    fn without(&self, player: &str, text: &str) -> String {
        match self.reporter == player {
            true => Mask::of(self).apply(text),
            false => redact(text, &[player, &self.accused_name]),
        }
    }
}

impl Evidence {
    /// Erases what one party to a case said, and their id and name from what the other said.
    pub fn forget(&mut self, case: &Case, player: &str) {
        self.remarks.retain(|remark| remark.by_accused != (case.accused == player));
        self.remarks.iter_mut().for_each(|it| it.text = case.without(player, &it.text));
    }
}

impl Event {
    /// As [`Case::forget`].
    pub fn forget(&mut self, case: &Case, player: &str, former: &str) {
        self.note = case.without(player, &self.note);
        self.parties.iter_mut().filter(|it| *it == player).for_each(|it| former.clone_into(it));
    }
}
