//! Checks of requests.

use hoshi_proto::v1::{self, SanctionKind, Verdict};
use hoshi_proto::{Refusal, field};
use hoshi_server::{Caller, Role};
use prost::Message;
use tonic::Request;

use super::Api;
use crate::domain::{Answer, Charge, Moderator, Order, Ruling, former};
use crate::store::Place;
use crate::stored::Receipt;
use crate::time::{DAY_MS, SECOND_MS};
use crate::{id, time};

const MAX_TEXT: usize = 2000;
const MAX_NOTE: usize = 500;
const LONGEST_SANCTION_MS: i64 = 3650 * DAY_MS;

impl Api {
    /// Splits a request into the moderator or admin who made it and its message.
    pub(super) fn of_moderator<T>(&self, request: Request<T>) -> Result<(Moderator, T), Refusal> {
        let (caller, request) = Caller::of(request)?;
        Ok((self.moderator(&caller), request))
    }

    /// The caller as a moderator. The access table has already checked their role.
    pub(super) fn moderator(&self, caller: &Caller) -> Moderator {
        let (id, admin) = (caller.subject().to_owned(), caller.role() == Role::Admin);
        Moderator { former_id: self.former_id(&id), id, admin }
    }

    /// What stands for a player in the cases from before they left, if they ever did.
    pub(super) fn former_id(&self, player: &str) -> String {
        former::id(&self.cases.store.archive.keyed_hash(player))
    }
}

/// Splits a request into the player whom it acts for and its message.
pub fn of_player<T>(request: Request<T>) -> Result<(String, T), Refusal> {
    let (caller, request) = Caller::of(request)?;
    Ok((caller.player()?.to_owned(), request))
}

/// A required id.
pub fn id<'a>(id: &'a str, name: &str) -> Result<&'a str, Refusal> {
    field::required(Some(id).filter(|id| !id.is_empty()), name)
}

/// A required message, trimmed.
pub fn text<'a>(text: &'a str, name: &str) -> Result<&'a str, Refusal> {
    field::text(text.trim(), MAX_TEXT, name)
}

/// A required reason for the audit log, trimmed.
pub fn note(note: &str) -> Result<&str, Refusal> {
    field::text(note.trim(), MAX_NOTE, "note")
}

/// A required enum.
pub fn chosen<E: TryFrom<i32>>(value: i32, name: &str) -> Result<E, Refusal> {
    field::known(field::required(Some(value).filter(|&value| value != 0), name)?, name)
}

/// The digests by which a repeat is recognised, if the request has an id.
pub fn receipt(
    caller: &str,
    rpc: &str,
    request_id: &str,
    request: &impl Message,
) -> Result<Option<Receipt>, Refusal> {
    Ok(field::request_id(request_id)?.map(|request_id| Receipt {
        id: id::digest(&[caller, rpc, request_id]),
        content: id::digest(&[request.encode_to_vec()]),
    }))
}

/// A list's page size, and the position after which the page begins.
pub fn page(size: i32, token: &str) -> Result<(usize, Option<Place>), Refusal> {
    let parse = |token: &str| Place::from_token(token).filter(|place| id::is_valid(place.id()));
    Ok((field::page_size(size)?, field::page_token(token, parse)?))
}

/// A required answer, which has a stock id, a text or both.
pub fn answer(answer: Option<&v1::ModeratorAnswer>, name: &str) -> Result<Answer, Refusal> {
    let v1::ModeratorAnswer { stock_id, text: written } = field::required(answer, name)?;
    let written = match written.trim() {
        "" if !stock_id.is_empty() => "",
        written => text(written, &format!("{name}.text"))?,
    };
    Ok(Answer { stock_id: stock_id.clone(), text: written.to_owned() })
}

/// A verdict with its answer and sanctions. Each sanction gets a new id.
pub fn ruling(request: &v1::ResolveCaseRequest) -> Result<Ruling, Refusal> {
    Ok(Ruling {
        orders: orders(&request.sanctions)?,
        verdict: chosen::<Verdict>(request.verdict, "verdict")?,
        answer: answer(request.answer.as_ref(), "answer")?,
        message_count: request.message_count.map(|count| count as usize),
    })
}

/// Sanctions without a complaint. Each gets a new id.
pub fn charge(request: &v1::SanctionPlayerRequest) -> Result<Charge, Refusal> {
    Ok(Charge {
        accused: field::player_id(&request.player_id, "player_id")?.to_owned(),
        category: chosen(request.category, "category")?,
        orders: orders(&request.sanctions)?,
        note: note(&request.note)?.to_owned(),
    })
}

fn orders(sanctions: &[v1::SanctionOrder]) -> Result<Vec<Order>, Refusal> {
    let mut orders: Vec<Order> = Vec::new();
    for asked in sanctions {
        let order = order(asked)?;
        if orders.iter().any(|earlier| earlier.kind == order.kind) {
            return Err(field::invalid("sanctions", "has one kind twice"));
        }
        orders.push(order);
    }
    Ok(orders)
}

fn order(asked: &v1::SanctionOrder) -> Result<Order, Refusal> {
    const DURATION: &str = "sanctions.duration";
    let kind = chosen(asked.kind, "sanctions.kind")?;
    let duration_ms = asked.duration.map(time::duration_ms);
    match (matches!(kind, SanctionKind::Mute | SanctionKind::Suspension), duration_ms) {
        (true, None) => Err(field::missing(DURATION)),
        (true, Some(ms)) if !(SECOND_MS..=LONGEST_SANCTION_MS).contains(&ms) => {
            Err(field::invalid(DURATION, "is from 1 second to 3650 days"))
        }
        (false, Some(_)) => Err(field::invalid(DURATION, "is only for a mute or a suspension")),
        _ => Ok(Order { id: id::random(), kind, duration_ms }),
    }
}
