//! Sets a run's users going.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use goose::GooseAttack;
use goose::client::GooseClientBuilder;
use goose::config::GooseConfiguration;
use goose::goose::{Scenario, Transaction};
use tokio::task::JoinSet;

use crate::club::Club;
use crate::report::Report;
use crate::roles;
use crate::run::Run;
use crate::user::User;

/// Each goose user plays its role once, for the whole run, and reports every call to goose.
pub async fn with_goose(
    run: &Arc<Run>,
    club: Option<&Club>,
    html: Option<&Path>,
) -> Result<Report> {
    let mut attack = GooseAttack::initialize_with_config(configuration(run, html)?)?
        .set_client_builder_without_cookies(GooseClientBuilder::new().without_cookies())?;
    for &(role, count) in &run.plan.population {
        let run = Arc::clone(run);
        let play = Transaction::new(Arc::new(move |goose| {
            let run = Arc::clone(&run);
            Box::pin(async move {
                roles::play(role, User::join(&run, Some(goose))).await;
                Ok(())
            })
        }));
        let scenario = Scenario::new(role.name()).set_weight(count)?.register_transaction(play);
        attack = attack.register_scenario(scenario);
    }
    let attacking = async { attack.execute().await.map_err(|error| anyhow!("goose: {error:?}")) };
    let (_, measured) = tokio::try_join!(attacking, run.supervise(club))?;
    Ok(run.report(measured))
}

/// The same users as bare tasks, for benchmarks, which make many runs and need no HTML.
pub async fn bare(run: &Arc<Run>, club: &Club) -> Result<Report> {
    let mut users = JoinSet::new();
    for &(role, count) in &run.plan.population {
        for _ in 0..count {
            let run = Arc::clone(run);
            users.spawn(async move { roles::play(role, User::join(&run, None)).await });
        }
    }
    let measured = run.supervise(Some(club)).await?;
    users.join_all().await;
    Ok(run.report(measured))
}

fn configuration(run: &Run, html: Option<&Path>) -> Result<GooseConfiguration> {
    let mut goose = GooseConfiguration::default();
    // goose wants a URL, though its HTTP client is never used.
    let address = &run.target.matches;
    goose.host =
        Some(if address.contains("://") { address.clone() } else { format!("http://{address}") });
    goose.users = Some(run.plan.users());
    goose.increase_rate = Some("1000000".to_owned());
    goose.iterations = Some(1);
    goose.quiet = 1;
    goose.no_telnet = true;
    (goose.no_print_metrics, goose.no_status_codes) = (true, true);
    (goose.no_transaction_metrics, goose.no_scenario_metrics) = (true, true);
    if let Some(html) = html {
        ensure!(html.extension().is_some_and(|it| it == "html"), "--html must end in .html");
        goose.report_file.push(html.to_str().context("--html is not UTF-8")?.to_owned());
    }
    Ok(goose)
}
