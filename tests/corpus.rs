//! Real games, played move by move by two clients.

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

use futures_util::{StreamExt, stream};
use hoshi_proto::v1::*;
use hoshi_sgf::Record;

use crate::harness::*;

type Row<'a> = HashMap<&'a str, &'a str>;

/// Every game with an illegal move and one in twenty of the rest, or with `HOSHI_CORPUS_ALL=1` all.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs HOSHI_CORPUS"]
async fn plain_records_play_as_expected() {
    let folder = Path::new(&env::var("HOSHI_CORPUS").unwrap()).join("games");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut lines = table.lines().map(|line| line.split('\t'));
    let header = lines.next().unwrap();
    let rows = lines
        .map(|cells| header.clone().zip(cells).collect::<Row>())
        .filter(|row| row["plain"] == "1");
    let all = env::var("HOSHI_CORPUS_ALL").is_ok_and(|value| value == "1");
    let chosen = rows
        .enumerate()
        .filter(|(index, row)| all || index % 20 == 0 || row["first_illegal_positional"] != "-");

    let club = Club::with(2, &[]).await;
    let games = stream::iter(chosen).map(|(_, row)| play(&club, &folder, row)).buffer_unordered(8);
    let outcomes: Vec<(i32, bool)> = games.collect().await;
    let refused = outcomes.iter().filter(|(_, legal)| !legal).count();
    let moves: i32 = outcomes.iter().map(|(moves, _)| moves).sum();
    println!("{} games, {moves} moves, {refused} refused as expected", outcomes.len());
    assert!(refused > 0 && refused < outcomes.len());
}

/// The moves that were taken, and whether that was all of them.
async fn play(club: &Club, folder: &Path, row: Row<'_>) -> (i32, bool) {
    let (file, number) = (row["file"], |column: &str| row[column].parse::<i32>().unwrap());
    let record = Record::read(&fs::read(folder.join(file)).unwrap()).unwrap();
    let board_size = Some(BoardSize { width: number("width"), height: number("height") });
    let settings =
        Some(Settings { board_size, handicap: number("handicap"), ..Default::default() });
    let mut table = club.table(CreateGameRequest { settings, ..game(0) }).await;

    for (color, played) in record.moves() {
        assert_eq!(color, table.to_move, "{file}");
        if let Err(status) = table.try_play(played).await {
            let refused = format!(
                "{}:{}",
                table.move_count + 1,
                reason::<()>(Err(status)).wire_name().to_lowercase()
            );
            assert_eq!(refused, row["first_illegal_positional"], "{file}");
            assert_eq!(table.get().await.move_count, table.move_count, "{file}");
            return (table.move_count, false);
        }
    }
    let game = table.get().await;
    let captures = game.captures.unwrap();
    assert_eq!(
        ("-", game.move_count),
        (row["first_illegal_positional"], number("moves")),
        "{file}"
    );
    assert_eq!(game.board.unwrap().rows.concat(), row["board"], "{file}");
    assert_eq!(
        [captures.by_black, captures.by_white].map(|count| count as i32),
        ["black_captures", "white_captures"].map(number),
        "{file}"
    );
    (game.move_count, true)
}
