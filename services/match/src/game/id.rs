use std::fmt;

use hoshi_store::{Shard, Shards};

/// Crockford's base 32, which has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// Two characters that name the shard, then 80 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GameId([u8; Self::LENGTH]);

impl GameId {
    pub const LENGTH: usize = 18;

    pub fn new(bits: u128, shards: Shards) -> Self {
        let shard = shards.of(bits.to_le_bytes());
        let number = u128::from(shard.0) << 80 | bits >> 48;
        Self(std::array::from_fn(|place| ALPHABET[(number >> (85 - 5 * place)) as usize % 32]))
    }

    pub fn parse(text: impl AsRef<[u8]>) -> Option<Self> {
        let characters: [u8; Self::LENGTH] = text.as_ref().try_into().ok()?;
        characters.iter().all(|character| ALPHABET.contains(character)).then_some(Self(characters))
    }

    pub fn shard(self) -> Shard {
        let digit = |place: usize| ALPHABET.partition_point(|&other| other < self.0[place]) as u16;
        Shard(digit(0) * 32 + digit(1))
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
