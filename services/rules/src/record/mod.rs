//! Game records: replayed, read from SGF and written to it.

mod from_api;
mod settings;
mod to_api;

use hoshi_proto::v1::{
    self, ReadSgfRequest, ReadSgfResponse, Reason, ReplayRecordRequest, ReplayRecordResponse,
    WriteSgfRequest, WriteSgfResponse,
};
use hoshi_proto::{Refusal, field};
use hoshi_sgf::{ReadError, Record, Warning};

use from_api::Draft;
pub use settings::{choose_rules, counting_settings};

use crate::position::{MAX_MOVES, at_most};

const MAX_EDITS: usize = 1000;
const MAX_EDITED_POINTS: usize = 20_000;

pub(crate) fn replay_record(
    request: &ReplayRecordRequest,
) -> Result<ReplayRecordResponse, Refusal> {
    let ReplayRecordRequest { settings, moves, setup, edits } = request;
    let draft = Draft::new(*settings, setup.as_ref(), moves, edits)?;
    let replay = draft
        .record
        .replay(draft.start.settings.rules())
        .map_err(|error| field::invalid("edits", error))?;
    Ok(ReplayRecordResponse { replay: Some(to_api::replay(&replay, draft.start.earlier_captures)) })
}

pub(crate) fn read_sgf(request: &ReadSgfRequest) -> Result<ReadSgfResponse, Refusal> {
    if request.sgf.is_empty() {
        return Err(field::missing("sgf"));
    }
    let chosen = request.rules.map(|rules| rules.resolve("rules")).transpose()?;
    let encoding = (!request.encoding.is_empty()).then(|| request.encoding.parse()).transpose();
    let encoding = encoding.map_err(|error| field::invalid("encoding", error))?;
    let mut record = Record::read_as(&request.sgf, encoding).map_err(unreadable)?;
    let (rules_known, komi_known) = (record.preset.is_some(), record.komi.is_some());
    let rules = choose_rules(&mut record, chosen);
    let (settings, changes) = counting_settings(&record).map_err(invalid)?;

    let mut game = to_api::game(&record, &settings)?;
    let info = game.info.get_or_insert_default();
    info.rules_assumed = !rules_known && chosen.is_none();
    info.komi_assumed = !komi_known && changes.is_empty();
    info.unknown_rules = record.rules_name.clone().filter(|_| !rules_known).unwrap_or_default();
    let replay = record.replay(rules).map_err(invalid)?;
    let changes = changes.into_iter().map(|text| v1::SgfWarning { text, line: 0, column: 0 });
    Ok(ReadSgfResponse {
        record: Some(game),
        replay: Some(to_api::replay(&replay, Default::default())),
        warnings: record.warnings.iter().map(warning).chain(changes).collect(),
        rules_known,
        komi_known,
    })
}

pub(crate) fn write_sgf(request: &WriteSgfRequest) -> Result<WriteSgfResponse, Refusal> {
    let game = field::required(request.record.as_ref(), "record")?;
    let Draft { mut record, start } =
        Draft::new(game.settings, game.setup.as_ref(), &game.moves, &game.edits)?;
    from_api::check_on_board(&record)?;
    if game.setup.is_none() && game.edits.is_empty() {
        record = Record::new(&start.settings, from_api::turns(&record));
    } else {
        from_api::set_up_handicap(&mut record);
    }
    if let Some(info) = &game.info {
        from_api::describe(&mut record, info)?;
        settings::leave_out_assumed(&mut record, info);
    }
    Ok(WriteSgfResponse { sgf: record.write() })
}

fn check_edits(edits: usize, points: usize) -> Result<(), Refusal> {
    at_most(MAX_EDITS, edits, "edits")?;
    at_most(MAX_EDITED_POINTS, points, "edits.points")
}

fn check_moves(moves: usize) -> Result<(), Refusal> {
    at_most(MAX_MOVES, moves, "moves")
}

fn invalid(why: impl ToString) -> Refusal {
    Refusal::new(Reason::InvalidSgf, why)
}

fn unreadable(error: ReadError) -> Refusal {
    invalid(&error).with("line", error.place.line).with("column", error.place.column)
}

fn warning(warning: &Warning) -> v1::SgfWarning {
    v1::SgfWarning {
        text: warning.defect.to_string(),
        line: warning.place.line as i32,
        column: warning.place.column as i32,
    }
}
