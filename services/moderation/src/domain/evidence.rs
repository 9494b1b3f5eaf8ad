//! How later copies of a game are merged into the evidence that is kept.

use super::Mask;
use crate::stored::{Case, Evidence, Remark};

impl Evidence {
    /// Takes in a later copy. Nothing that was said is lost, even if the game no longer has it.
    pub fn top_up(&mut self, mut later: Self) {
        let mut remarks = std::mem::take(&mut self.remarks);
        for remark in std::mem::take(&mut later.remarks) {
            let is_same = |kept: &Remark| {
                (kept.number, kept.by_accused) == (remark.number, remark.by_accused)
            };
            if !remarks.iter().any(is_same) {
                remarks.push(remark);
            }
        }
        remarks.sort_by_key(|remark| remark.elapsed_ms);
        // An annulment wipes the result that the complaint was about.
        let annulled = !self.result.is_empty() && later.result != self.result;
        if later.sequence > self.sequence && !annulled {
            *self = later;
        }
        self.remarks = remarks;
    }

    /// Takes the reporter's present display name out of a later copy, given Black's and White's. The
    /// case knows only the one that they had at the filing.
    pub fn replace_names(&mut self, case: &Case, [black, white]: [&str; 2]) {
        let (reporter, accused) =
            if self.accused_is_white { (black, white) } else { (white, black) };
        let mask = Mask::of_display_names(case, reporter, accused);
        self.remarks.iter_mut().for_each(|remark| remark.text = mask.apply(&remark.text));
    }

    /// Whether the accused has left an afterword, even one that was later removed.
    pub fn has_afterword_by_accused(&self) -> bool {
        self.remarks.iter().any(|remark| remark.by_accused && remark.is_afterword())
    }
}

impl Remark {
    /// Whether this is an afterword and not a chat message.
    pub fn is_afterword(&self) -> bool {
        self.number == 0
    }
}
