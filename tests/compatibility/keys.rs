//! Redis's contents as the plain commands that make them, one a line, which `redis-cli` reads too.

use crate::harness::*;

/// Keys that are about to expire are a running process's own.
const SHORTEST_LIFE_MS: i64 = 60_000;

pub async fn dump(node: &Node) -> Vec<Words> {
    let mut keys: Vec<String> = node.query(&["KEYS", "*"]).await;
    keys.sort();
    let mut commands = Vec::new();
    for key in &keys {
        let life_ms: i64 = node.query(&["PTTL", key]).await;
        if life_ms != -1 && life_ms < SHORTEST_LIFE_MS {
            continue;
        }
        let (verb, calls) = contents(node, key).await;
        let command =
            |verb: &str, rest: Words| [vec![verb.into(), key.as_str().into()], rest].concat();
        commands.extend(calls.into_iter().map(|rest| command(verb, rest)));
        // Counted from the loading, so that the data does not wither.
        commands
            .extend((life_ms > 0).then(|| command("PEXPIRE", vec![life_ms.to_string().into()])));
    }
    commands
}

/// The command that writes a key's type, and the arguments of each call to it.
async fn contents(node: &Node, key: &str) -> (&'static str, Vec<Words>) {
    match node.query::<String>(&["TYPE", key]).await.as_str() {
        "string" => ("SET", vec![vec![node.query(&["GET", key]).await]]),
        "list" => ("RPUSH", vec![node.query(&["LRANGE", key, "0", "-1"]).await]),
        "hash" => ("HSET", vec![node.query(&["HGETALL", key]).await]),
        "zset" => {
            let mut words: Words = node.query(&["ZRANGE", key, "0", "-1", "WITHSCORES"]).await;
            words.chunks_mut(2).for_each(<[_]>::reverse);
            ("ZADD", vec![words])
        }
        "stream" => {
            let entries: Vec<(String, Words)> = node.query(&["XRANGE", key, "-", "+"]).await;
            (
                "XADD",
                entries.into_iter().map(|(id, rest)| [vec![id.into()], rest].concat()).collect(),
            )
        }
        other => panic!("{key} is a {other}"),
    }
}

pub async fn load(redis: &RedisServer, commands: &[Words]) {
    // Redis trims whole nodes off a stream. With one node to a feed, its old items stay.
    for limit in ["stream-node-max-bytes", "stream-node-max-entries"] {
        redis.query::<()>(&["CONFIG", "SET", limit, "0"]).await;
    }
    for of_one_key in commands.chunk_by(|one, next| key(one) == key(next)) {
        let node = &redis.nodes[redis.owner(key(&of_one_key[0])).await];
        for command in of_one_key {
            node.query::<()>(command).await;
        }
    }
}

pub fn key(command: &Words) -> &str {
    str::from_utf8(&command[1]).unwrap()
}

pub fn write(commands: &[Words]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !br#""'\"#.contains(byte);
    let escape = |byte: &u8| match is_plain(byte) {
        true => char::from(*byte).to_string(),
        false => format!("\\x{byte:02x}"),
    };
    let quote = |word: &Vec<u8>| {
        let text: String = word.iter().map(escape).collect();
        if !word.is_empty() && word.iter().all(is_plain) { text } else { format!("\"{text}\"") }
    };
    commands
        .iter()
        .map(|words| words.iter().map(quote).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

pub fn parse(text: &str) -> Vec<Words> {
    let unquote = |word: &str| {
        let mut pieces = word.trim_matches('"').split("\\x");
        let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
        for (digits, plain) in pieces.map(|piece| piece.split_at(2)) {
            bytes.push(u8::from_str_radix(digits, 16).unwrap());
            bytes.extend(plain.bytes());
        }
        bytes
    };
    text.lines().map(|line| line.split(' ').map(unquote).collect()).collect()
}

/// The scores and members of the sorted sets whose keys end so.
pub fn members<'a>(commands: &'a [Words], ending: &str) -> Vec<(&'a str, f64, &'a [u8])> {
    let mut found = Vec::new();
    for command in
        commands.iter().filter(|&words| words[0] == b"ZADD" && key(words).ends_with(ending))
    {
        for pair in command[2..].chunks(2) {
            let score = str::from_utf8(&pair[0]).unwrap().parse().unwrap();
            found.push((key(command), score, &pair[1][..]));
        }
    }
    found
}
