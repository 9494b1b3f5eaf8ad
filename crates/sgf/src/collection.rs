//! Where the first game ends, in a file whose parentheses are wrong.

use crate::frame::{Token, tokens};
use crate::names::{self, is_move, is_root, is_stones};
use crate::source::{Source, Value};
use crate::{Cause, Defect, ReadError};

/// A game with no `)` would take the next game for its continuation. If a `(` starts that game and
/// a `)` is indeed missing, it is dropped. Otherwise nothing says whether it is another game.
pub(crate) fn drop_next_game(
    source: &mut Source,
    values: &mut Vec<Value>,
    unclosed: bool,
) -> Result<(), ReadError> {
    let is_step = |value: &Value| is_move(value.name) || is_stones(value.name);
    let last_step = values.iter().rfind(|value| is_step(value)).map_or(0, |value| value.node);
    let mut header: Vec<&Value> = Vec::new();
    let (mut moved, mut stepped, mut next_game) = (false, false, None);
    for node in values.chunk_by(|one, next| one.node == next.node) {
        let has_move = node.iter().any(|value| is_move(value.name));
        // TE and KO are also a move's annotations.
        let is_header = |value: &&Value| {
            is_root(value.name) && !matches!(value.name, "TE" | "KO") && !value.raw.is_empty()
        };
        for value in node.iter().filter(is_header) {
            let earlier = header.iter().find(|it| it.name == value.name).copied();
            let repeated = earlier.filter(|earlier| earlier.node < value.node);
            let differs = repeated.is_some_and(|earlier| earlier.raw != value.raw);
            let opens = matches!(value.name, "GM" | "FF") || (value.name == "SZ" && !has_move);
            let other_player = differs && matches!(value.name, "PB" | "PW");
            let restarts = other_player || (opens && repeated.is_some());

            if unclosed && value.branches {
                let is_new = opens || (repeated.is_some() && !has_move);
                if other_player || (stepped && is_new) {
                    next_game = next_game.or(Some(*value));
                }
            } else if restarts && value.node <= last_step && (moved || stepped && value.branches) {
                return Err(source.error(value.at, Cause::SecondRoot { property: value.name }));
            }
            if earlier.is_none() {
                header.push(value);
            }
        }
        if next_game.is_some() {
            break;
        }
        moved |= has_move;
        stepped |= node.iter().any(is_step);
    }
    if let Some(root) = next_game {
        source.warn(root.at, Defect::MoreGames);
        values.retain(|value| value.node < root.node);
    }
    Ok(())
}

/// The known properties in the first node of a tree.
pub(crate) fn first_node(tree: &str) -> impl Iterator<Item = &'static str> {
    tokens(tree)
        .map(|(_, token)| token)
        .skip_while(|token| matches!(token, Token::Open | Token::Node))
        .map_while(|token| match token {
            Token::Value { name } => Some(names::known(name)),
            _ => None,
        })
        .flatten()
}

/// Whether some `)` closes nothing.
pub(crate) fn closes_too_often(text: &str) -> bool {
    let depth = tokens(text).try_fold(0_usize, |depth, (_, token)| match token {
        Token::Open => Some(depth + 1),
        Token::Close => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth.is_none()
}
