use std::num::NonZeroUsize;

/// The rules service's settings.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Rules service")]
#[group(id = "rules")]
pub struct Config {
    /// Calls that may do each kind of heavy work, such as judging dead stones, at once [default: all cores but one]
    #[arg(long, env = "HOSHI_RULES_THREADS", value_name = "N")]
    pub rules_threads: Option<NonZeroUsize>,
    /// Calls of each kind that may wait for such a thread. More are refused
    #[arg(long, env = "HOSHI_RULES_QUEUE", value_name = "N", default_value_t = 64)]
    pub rules_queue: u16,
}

impl Config {
    pub(crate) fn threads(&self) -> NonZeroUsize {
        // The last core is left for the calls that are quick.
        let spare = || NonZeroUsize::new(std::thread::available_parallelism().ok()?.get() - 1);
        self.rules_threads.or_else(spare).unwrap_or(NonZeroUsize::MIN)
    }
}
