//! Replays the corpus' 19x19 games under positional superko, in Hoshi and in the `board-game`
//! crate, checks that the two agree, and times a move and a map of the legal moves.

mod games;
mod rival;

use std::hint::black_box;

use anyhow::{Context, ensure};
use board_game::board::Board as _;
use hoshi_go::{Position, Preset};
use rustix::time::{ClockId, clock_gettime};

use games::Game;

/// The engines take turns, so that a busy spell of the machine falls on both.
const MOVE_ROUNDS: usize = 41;
const MAP_ROUNDS: usize = 5;

fn main() -> anyhow::Result<()> {
    let mut games = games::load(&hoshi_bench::corpus()?)?;
    for game in &mut games {
        agree(game).with_context(|| game.name.clone())?;
    }
    let rivals: Vec<rival::Game> = games.iter().map(rival::Game::from).collect();
    let moves: usize = games.iter().map(|game| game.moves.len()).sum();
    ensure!(moves > 0, "the corpus has no 19x19 games");
    println!("{} games, {moves} moves: every board and legal map agrees", games.len());

    let [our_move, their_move] =
        race(MOVE_ROUNDS, || replay(&games, |_| ()), || rival::replay(&rivals, |_| ()))?
            .map(|ns| ns / moves as f64);
    let [our_both, their_both] = race(
        MAP_ROUNDS,
        || replay(&games, Position::legal_points),
        || rival::replay(&rivals, rival::legal_points),
    )?
    .map(|ns| ns / moves as f64);
    let (our_map, their_map) = (our_both - our_move, their_both - their_move);

    println!("{:<12}{:>10}{:>12}", "CPU ns", "Hoshi", "board-game");
    println!("{:<12}{our_move:>10.1}{their_move:>12.1}", "a move");
    println!("{:<12}{our_map:>10.1}{their_map:>12.1}", "a legal map");
    let rounded = |figure: f64| (figure * 100.0).round() / 100.0;
    let figures = serde_json::json!({
        "games": games.len(),
        "moves": moves,
        "move_ns": rounded(our_move),
        "map_ns": rounded(our_map),
        "board_game_move_ns": rounded(their_move),
        "board_game_map_ns": rounded(their_map),
        "move_speedup": rounded(their_move / our_move),
        "map_speedup": rounded(their_map / our_map),
    });
    println!("{figures}");
    Ok(())
}

/// Compares the engines at every move, and cuts the game at a move that both refuse.
fn agree(game: &mut Game) -> anyhow::Result<()> {
    let mut ours = start(game)?;
    let mut theirs = rival::Game::from(&*game).start();
    for (&next, number) in game.moves.iter().zip(1..) {
        ensure!(ours.legal_points() == rival::legal_points(&theirs), "maps differ at {number}");
        let legal = ours.play(next).is_ok();
        ensure!(legal == theirs.play(rival::to_move(next)).is_ok(), "verdicts differ at {number}");
        ensure!(*ours.board() == rival::board(&theirs), "boards differ at {number}");
        if !legal {
            break;
        }
    }
    game.moves.truncate(ours.moves().len());
    Ok(())
}

fn start(game: &Game) -> anyhow::Result<Position> {
    Ok(Position::new(game.board, game.first, Preset::Club.rules())?)
}

fn replay<T>(games: &[Game], before_move: impl Fn(&Position) -> T) -> anyhow::Result<()> {
    for game in games {
        let mut position = start(game)?;
        for &next in &game.moves {
            black_box(before_move(&position));
            ensure!(black_box(&position.play(next)).is_ok(), "Hoshi refused {next:?}");
        }
        black_box(&position);
    }
    Ok(())
}

/// The median CPU nanoseconds of each.
fn race(
    rounds: usize,
    ours: impl Fn() -> anyhow::Result<()>,
    theirs: impl Fn() -> anyhow::Result<()>,
) -> anyhow::Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..rounds {
        times[0].push(cpu_ns(&ours)?);
        times[1].push(cpu_ns(&theirs)?);
    }
    Ok(times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[rounds / 2]
    }))
}

fn cpu_ns(work: impl Fn() -> anyhow::Result<()>) -> anyhow::Result<f64> {
    let before = clock_gettime(ClockId::ThreadCPUTime);
    work()?;
    let spent = clock_gettime(ClockId::ThreadCPUTime) - before;
    Ok(spent.tv_sec as f64 * 1e9 + spent.tv_nsec as f64)
}
