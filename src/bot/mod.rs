//! `hoshi bot`.

mod count;
mod engine;
mod gtp;
mod table;

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use hoshi_proto::v1;
use tokio::task::{self, JoinSet};

use self::gtp::{Gtp, Program};
use crate::seat::feed::{self, News};
use crate::seat::{self, Seat, terms, text};

/// Makes up for a survey that failed, or a game that stopped with an error.
const SURVEY_EVERY: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
#[group(id = "bot")]
pub struct Args {
    /// The bot's player id [default: the token's, or the engine's file name]
    #[arg(long)]
    name: Option<String>,
    /// Send one challenge at the start, such as "shiro 9x9 h2" or "anyone 13"
    #[arg(long, value_name = "WHOM AND TERMS", value_parser = |words: &str| terms::parse(words).map(Box::new))]
    challenge: Option<Box<v1::CreateChallengeRequest>>,
    /// Stop after this many games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Accept challenges while playing fewer games than this. Each game runs its own engine
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    at_once: u32,
    /// Restart an engine that takes longer than this over one command
    #[arg(long, value_name = "TIME", default_value = "5m")]
    patience: humantime::Duration,
    /// The engine gives White a point for each handicap stone, as GNU Go does with
    /// --chinese-rules. The komi that it is sent makes up for that
    #[arg(long)]
    engine_compensates: bool,
    #[command(flatten)]
    seat: seat::Args,
    /// The engine's command, such as: gnugo --mode gtp --chinese-rules
    #[arg(last = true, required = true, value_name = "ENGINE")]
    engine: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // Returning, rather than dying of the signal, stops the engines too.
        let mut terminate =
            tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        tokio::select! {
            outcome = serve(args) => outcome,
            _ = tokio::signal::ctrl_c() => Ok(()),
            _ = terminate.recv() => Ok(()),
        }
    })
}

async fn serve(args: Args) -> Result<()> {
    let (path, arguments) = args.engine.split_first().context("name an engine")?;
    let program = Program {
        path: path.clone(),
        arguments: arguments.to_vec(),
        patience: args.patience.into(),
        compensates: args.engine_compensates,
    };
    let engine = Gtp::start(&program)?.ask("name").await;
    let engine = engine.with_context(|| format!("{path} does not speak GTP"))?.unwrap_or_default();
    let file_name = Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or("bot");
    let seat = args.seat.take(args.name.as_deref(), file_name).await?;
    log(&format!("{engine} is in the club as {}", seat.me));

    let mut feed = feed::watch(&seat);
    if let Some(challenge) = args.challenge {
        seat.challenge(*challenge).await.map_err(|status| anyhow!(text::explain(&status)))?;
    }
    let mut bot = Bot {
        seat,
        program,
        tables: JoinSet::new(),
        playing: HashMap::new(),
        done: HashSet::new(),
    };
    let mut left = args.games.unwrap_or(u32::MAX);
    while left > 0 {
        tokio::select! {
            news = feed.recv() => match news.context("the feed stopped")? {
                News::Refused(status) => bail!(text::explain(&status)),
                News::Disconnected => {
                    log("lost the club; reconnecting");
                    continue;
                }
                News::Event(event) => log_closed_challenge(&event),
                News::Connected => {}
            },
            Some(ended) = bot.tables.join_next_with_id() => {
                let (table, outcome) = ended?;
                let game_id = bot.playing.remove(&table).unwrap_or_default();
                if let Err(error) = outcome {
                    log(&format!("{game_id}: {error:#}"));
                    continue;
                }
                bot.done.insert(game_id);
                left -= 1;
            }
            () = tokio::time::sleep(SURVEY_EVERY) => {}
        }
        if left > 0
            && let Err(error) = bot.survey(args.at_once.min(left) as usize).await
        {
            log(&format!("{error:#}"));
        }
    }
    Ok(())
}

struct Bot {
    seat: Seat,
    program: Program,
    tables: JoinSet<Result<()>>,
    /// Each table's game.
    playing: HashMap<task::Id, String>,
    /// Games that have ended, until the lobby stops listing them.
    done: HashSet<String>,
}

impl Bot {
    /// Goes by the lobby rather than by the news, so that a restart misses nothing.
    async fn survey(&mut self, seats: usize) -> Result<()> {
        let explain = |status| anyhow!(text::explain(&status));
        let games = self.seat.games().await.map_err(explain)?;
        self.done.retain(|id| games.iter().any(|game| game.id == *id));
        // One seat for each opponent, so that nobody can take them all.
        let mut opponents = HashSet::new();
        for game in games {
            opponents.extend([game.black, game.white]);
            self.sit(game.id);
        }
        for challenge in self.seat.challenges().await.map_err(explain)?.into_iter().rev() {
            if challenge.opponent != self.seat.me
                || self.playing.len() >= seats
                || opponents.contains(&challenge.challenger)
            {
                continue;
            }
            let size = challenge.settings.unwrap_or_default().board_size.unwrap_or_default();
            let answered = if self.can_play(size).await? {
                opponents.insert(challenge.challenger.clone());
                self.seat.accept(challenge.id.clone()).await.map(|()| self.sit(challenge.id))
            } else {
                log(&format!(
                    "declining {}: the engine does not play {}x{}",
                    challenge.challenger, size.width, size.height
                ));
                self.seat.decline(challenge.id).await
            };
            if let Err(status) = answered {
                log(&format!("cannot answer {}: {}", challenge.challenger, text::explain(&status)));
            }
        }
        Ok(())
    }

    async fn can_play(&self, v1::BoardSize { width, height }: v1::BoardSize) -> Result<bool> {
        Ok(width == height
            && Gtp::start(&self.program)?.ask(&format!("boardsize {width}")).await?.is_some())
    }

    fn sit(&mut self, game_id: String) {
        if !self.done.contains(&game_id) && !self.playing.values().any(|id| *id == game_id) {
            let table = self.tables.spawn(table::play(
                self.seat.clone(),
                self.program.clone(),
                game_id.clone(),
            ));
            self.playing.insert(table.id(), game_id);
        }
    }
}

fn log_closed_challenge(event: &v1::feed_event::Kind) {
    if let v1::feed_event::Kind::Challenge(news) = event
        && matches!(news.state(), v1::ChallengeState::Declined | v1::ChallengeState::Expired)
    {
        let state = text::word(news.state().as_str_name(), "CHALLENGE_STATE_");
        log(&format!("a challenge from {} is {state}", news.challenger));
    }
}

fn log(line: &str) {
    // The games go on even if nobody reads this.
    let _ = writeln!(io::stdout(), "{}", text::harmless(line));
}
