//! A finished game to and from the columns of its row.

use std::collections::BTreeMap;

use hoshi_go::{ByColor, Size};
use hoshi_store::{StoreError, pack, unpack};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use prost::Message;

use super::log::{DIGEST_BYTES, Element};
use super::summary;
use crate::game::domain::Outcome;
use crate::game::{GameId, Head, Summary};
use crate::stored::entry::Kind;
use crate::stored::{self, ArchivedGame, ArchivedLog};

const DEFLATE_LEVEL: u8 = 6;
const MAX_INFLATED_BYTES: usize = 64 << 20;
const LINES: u32 = 25;
const PASS: u32 = LINES * LINES;

/// A finished game as lists need it.
pub struct Finished {
    pub summary: Summary,
    /// What features have noted on it, by name.
    pub notes: BTreeMap<String, Vec<u8>>,
}

/// The column `board`.
pub fn board_number(size: Size) -> i64 {
    i64::from(size.width()) * 100 + i64::from(size.height())
}

/// The column `winner`.
pub fn winner_number(outcome: &Outcome) -> i64 {
    match (outcome, outcome.winner()) {
        (Outcome::Count(_), None) => 3,
        (_, winner) => stored::seat(winner).into(),
    }
}

/// The column `record`. It fails unless the log would come back from it byte for byte.
pub(super) fn encode(game: &Finished, log: &[Element]) -> Result<Vec<u8>, StoreError> {
    let columns = to_columns(log).ok_or_else(damaged)?.encode_to_vec();
    if elements(&columns, game.summary.head).ok().is_none_or(|again| again != log) {
        return Err(StoreError::TooNew("an event"));
    }
    let nameless = Summary { players: ByColor::default(), ..game.summary.clone() };
    let summary = Some(summary::encode(&nameless));
    Ok(deflate(&ArchivedGame { summary, notes: game.notes.clone(), log: columns }))
}

/// Reads the column `record`. The bytes are for [`elements`].
pub(super) fn decode(
    id: GameId,
    players: ByColor<String>,
    record: &[u8],
) -> Result<(Finished, Vec<u8>), StoreError> {
    let ArchivedGame { summary, notes, log } = inflate(record)?;
    let summary = Summary { players, ..summary::decode(id, summary.ok_or_else(damaged)?)? };
    Ok((Finished { summary, notes }, log))
}

/// The log that some columns hold, which must end at this head.
pub(super) fn elements(columns: &[u8], end: Head) -> Result<Vec<Element>, StoreError> {
    let log = ArchivedLog::decode(columns).ok().and_then(from_columns);
    log.filter(|(_, head)| *head == end).map(|(elements, _)| elements).ok_or_else(damaged)
}

pub(super) fn deflate(message: &impl Message) -> Vec<u8> {
    compress_to_vec(&pack(message), DEFLATE_LEVEL)
}

pub(super) fn inflate<M: Message + Default>(bytes: &[u8]) -> Result<M, StoreError> {
    unpack(&decompress_to_vec_with_limit(bytes, MAX_INFLATED_BYTES).map_err(|_| damaged())?)
}

fn to_columns(log: &[Element]) -> Option<ArchivedLog> {
    let (mut columns, mut last_ms, mut mains_ms) = (ArchivedLog::default(), 0, [0_i64; 2]);
    for element in log {
        let mut entry = stored::Entry::decode(element.get(DIGEST_BYTES..)?).ok()?;
        let at_ms = std::mem::take(&mut entry.at_ms);
        let gap_ms = at_ms.wrapping_sub(std::mem::replace(&mut last_ms, at_ms));
        if let Some(Kind::Moved(moved)) = &mut entry.kind {
            let point = moved.point.take().unwrap_or(PASS);
            columns.points.extend([point % LINES, point / LINES]);
            columns.clocks.push(match moved.main_ms.wrapping_sub(mains_ms[0]) {
                0 => 0,
                change => change.wrapping_add(gap_ms).wrapping_mul(2) | 1,
            });
            mains_ms = [mains_ms[1], std::mem::take(&mut moved.main_ms)];
        }
        columns.gaps_ms.push(gap_ms);
        columns.entries.push(entry.encode_to_vec());
    }
    Some(columns)
}

fn from_columns(columns: ArchivedLog) -> Option<(Vec<Element>, Head)> {
    let mut moves = columns.points.as_chunks().0.iter().zip(columns.clocks);
    let (mut log, mut head, mut at_ms, mut mains_ms) =
        (Vec::new(), Head::default(), 0_i64, [0_i64; 2]);
    for (entry, gap_ms) in columns.entries.iter().zip(columns.gaps_ms) {
        at_ms = at_ms.wrapping_add(gap_ms);
        let mut entry = stored::Entry { at_ms, ..Message::decode(&entry[..]).ok()? };
        if let Some(Kind::Moved(moved)) = &mut entry.kind {
            let (&[x, y], clock) = moves.next()?;
            moved.point = Some(y.checked_mul(LINES)?.checked_add(x)?).filter(|&it| it != PASS);
            let change = if clock == 0 { 0 } else { (clock >> 1).wrapping_sub(gap_ms) };
            moved.main_ms = mains_ms[0].wrapping_add(change);
            mains_ms = [mains_ms[1], moved.main_ms];
        }
        log.push(head.append(&entry.encode_to_vec()));
    }
    Some((log, head))
}

fn damaged() -> StoreError {
    StoreError::Damaged("an archived game")
}

#[cfg(test)]
mod tests {
    use super::super::log::tests::logged;
    use super::*;

    fn read(record: &[u8], like: &Summary) -> Result<(Summary, Vec<Element>), StoreError> {
        let (Finished { summary, .. }, log) = decode(like.id, like.players.clone(), record)?;
        Ok((summary.clone(), elements(&log, summary.head)?))
    }

    fn archived(seed: u64) -> (Vec<u8>, Summary, Vec<Element>) {
        let (log, record, _) = logged(seed);
        let game = Finished { summary: Summary::of(&record).unwrap(), notes: BTreeMap::new() };
        (encode(&game, &log.elements).unwrap(), game.summary, log.elements)
    }

    #[test]
    fn every_simulated_game_comes_back_from_its_row() {
        for (record, summary, log) in (0..300).map(archived) {
            assert_eq!(read(&record, &summary).unwrap().1, log);
        }
    }

    #[test]
    fn no_change_to_a_row_passes_for_another_log() {
        let (record, summary, log) = archived(1);
        for index in 0..record.len() {
            let mut changed = record.clone();
            changed[index] ^= 2;
            assert!(!read(&changed, &summary).is_ok_and(|(_, read)| read != log));
        }
    }
}
