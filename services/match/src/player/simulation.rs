//! A club whose players' true strengths are known, to see how soon ranks find them.

use hoshi_go::{ByColor, Color, Settings};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::rating::changes;
use super::{Rating, head_start, suggest};

const CLUBS: u64 = 10;
const PLAYERS: usize = 2000;
/// The newcomers in each round, in which every member has one game.
const JOINING: usize = 50;
/// From 25 kyu to 3 dan, where 30 is 1 dan.
const STRENGTHS: std::ops::Range<f64> = 5.0..33.0;

struct Member {
    strength: f64,
    declared: u32,
    rating: Rating,
    /// Whether they won each of their games.
    wins: Vec<bool>,
    /// How far their rank was from the truth after 20 games.
    error: f64,
}

impl Member {
    fn seek_rank(&self) -> f64 {
        self.rating.seek_rank(Some(self.declared), self.wins.len() as i32)
    }
}

/// A strength on a scale on which a difference is the log of the odds of winning.
type Model = fn(f64) -> f64;

#[test]
fn newcomers_win_about_half_their_games_and_soon_have_their_true_rank() {
    check(|rank| Rating::of_rank(0) * ((rank - 0.5) / 23.15).exp() / 173.7178);
}

/// In the European Go Federation's model a rank means more among the strong than ratings assume.
#[test]
fn so_they_do_where_games_follow_another_model() {
    check(|rank| -7.0 * (3300.0 - (2100.0 + 100.0 * (rank - 30.5))).ln());
}

fn check(model: Model) {
    // One club has 70 players of each rank, whose share of wins would vary by 2 points from luck alone.
    let mut all: Vec<_> = (0..CLUBS).flat_map(|seed| club(seed, model)).collect();
    all.sort_by(|one, other| one.strength.total_cmp(&other.strength));
    let mut errors: Vec<_> = all.iter().map(|it| it.error).collect();
    errors.sort_by(f64::total_cmp);
    println!("median error {:.2} ranks", errors[all.len() / 2]);
    assert!(errors[all.len() / 2] <= 1.5);
    let is_lopsided =
        |it: &&Member| !(3..=7).contains(&it.wins[..10].iter().filter(|&&won| won).count());
    println!(
        "{} in 100 win under 3 or over 7",
        100 * all.iter().filter(is_lopsided).count() / all.len()
    );
    for rank in all.chunk_by(|one, other| one.strength.floor() == other.strength.floor()) {
        let wins = rank.iter().flat_map(|it| &it.wins[..10]).filter(|&&won| won).count();
        let percent = 10.0 * wins as f64 / rank.len() as f64;
        println!("{}: {percent:.1}% won", super::rank_text(rank[0].strength as u32));
        assert!((35.0..=65.0).contains(&percent));
    }
}

/// A club that has grown from nothing, once its last newcomers have had 20 games.
fn club(seed: u64, model: Model) -> Vec<Member> {
    let mut random = StdRng::seed_from_u64(seed);
    let newcomer = |_| {
        let strength = random.random_range(STRENGTHS);
        let declared = (strength as i32 + random.random_range(-5..=5)).clamp(5, 30);
        Member {
            strength,
            declared: declared as u32,
            rating: Rating::declared(declared as u32),
            wins: Vec::new(),
            error: 0.0,
        }
    };
    let mut waiting: Vec<_> = (0..PLAYERS).map(newcomer).collect();
    let mut club: Vec<Member> = Vec::new();
    while !waiting.is_empty() || club.iter().any(|it| it.wins.len() < 20) {
        club.extend(waiting.drain(..waiting.len().min(JOINING)));
        // A hundred seek at a time, and each gets a neighbour in rank.
        club.shuffle(&mut random);
        for seeking in club.chunks_mut(100) {
            seeking.sort_by(|one, other| one.seek_rank().total_cmp(&other.seek_rank()));
            seeking.as_chunks_mut().0.iter_mut().for_each(|pair| play(pair, model, &mut random));
        }
    }
    club
}

fn play([black, white]: &mut [Member; 2], model: Model, random: &mut StdRng) {
    let even = Settings::builder().build().unwrap();
    let settings = suggest(&even, white.seek_rank() - black.seek_rank());
    let lead = model(black.strength + head_start(&settings)) - model(white.strength);
    let winner =
        if random.random_bool(1.0 / (1.0 + (-lead).exp())) { Color::Black } else { Color::White };
    let changes =
        changes(ByColor { black: black.rating, white: white.rating }, &settings, Some(winner));
    for (color, member) in [(Color::Black, black), (Color::White, white)] {
        let (mut sum, change) = (member.rating.sum(), changes[color]);
        sum.rating += change.rating;
        sum.certainty += change.certainty;
        sum.volatility += change.volatility;
        member.rating = Rating::after(sum);
        member.wins.push(color == winner);
        if member.wins.len() == 20 {
            member.error = (member.rating.rank() - member.strength).abs();
        }
    }
}
