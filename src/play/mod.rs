//! `hoshi play`.

mod board;
mod clock;
mod commands;
mod complaints;
mod input;
mod line;
mod lobby;
mod news;
mod screen;
mod session;
mod sight;

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Result, bail};

use self::input::Input;
use self::screen::Screen;
use self::session::Session;
use crate::seat::feed::{self, News};
use crate::seat::{self, Seat, text};

/// Often enough that a clock's seconds fall evenly.
const TICK: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[group(id = "play")]
pub struct Args {
    /// Your player id [default: the token's, or your login name]
    name: Option<String>,
    /// Print line by line, as when not in a terminal. Suits screen readers
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    seat: seat::Args,
}

pub fn run(args: Args) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let login = std::env::var("USER").unwrap_or_else(|_| "player".to_owned());
        let seat = args.seat.take(args.name.as_deref(), &login).await?;
        let plain = args.plain || !io::stdin().is_terminal() || !io::stdout().is_terminal();
        play(seat, plain).await
    })
}

async fn play(seat: Seat, plain: bool) -> Result<()> {
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    let mut screen = Screen::open(plain)?;
    let mut input = input::read(plain);
    let mut feed = feed::watch(&seat);
    let (mut session, mut reports) = Session::new(seat);
    loop {
        screen.show(&mut session)?;
        tokio::select! {
            // Piped lines wait for the answer to the one before. Keys never wait.
            input = input.recv(), if !(plain && session.is_busy()) => {
                let line = match input {
                    None => return Ok(()),
                    Some(Input::Line(line)) => Some(line),
                    Some(Input::Key(key)) => session.press(key),
                };
                match line.as_deref().map(str::trim) {
                    Some("quit" | "exit") => return Ok(()),
                    Some("") | None => {}
                    Some(line) => session.obey(line),
                }
            }
            Some(news) = feed.recv() => match news {
                News::Refused(status) => bail!(text::explain(&status)),
                news => session.hear(news),
            },
            Some(report) = reports.recv() => session.take(report),
            _ = terminate.recv() => return Ok(()),
            () = tokio::time::sleep(TICK) => {}
        }
    }
}
