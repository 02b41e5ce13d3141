use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::middleware::{from_fn_with_state, map_request_with_state};
use axum::serve::ListenerExt;
use clap::Args;
use model::time::Time;
use skymarshal_shared::cases::progress::DEFAULT_APPROVAL_SECONDS;
use skymarshal_shared::cases::{Clock, DEFAULT_RETENTION_DAYS};
use skymarshal_shared::run::Settings;
use skymarshal_shared::{CaseService, Store};
use tokio::net::TcpListener;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::{models, seconds};
use crate::driver::{self, Watch};
use crate::embedded::{self, Upkeep};
use crate::exit::{Exit, Failure};
use crate::machine::{block_on, cores, give_way};
use crate::output;
use crate::remote::{self, TOKEN};
use crate::service::folder::{DataFolder, Mark};
use crate::service::runs::{Runs, keep_time};
use crate::service::seed::{self, Seed};
use crate::service::shredder::{self, Shredder};
use crate::service::tokens::{self, Tokens};

#[derive(Args)]
pub struct Arguments {
    /// A network folder [default: the network in --data, or the sample airline, with its own clock]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
    /// A folder that keeps the network and the cases between runs [default: the airline's own in your data folder; none for the sample]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Keep nothing: every case and decision ends with the process
    #[arg(long, conflicts_with = "data")]
    in_memory: bool,
    /// Start afresh on --network, which drops approved plans and messages from the store's schedule
    #[arg(long, requires = "network", conflicts_with = "in_memory")]
    replace_network: bool,
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// Stop the operation's clock at this time, such as 2026-12-14T09:00:00Z
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    /// A TOML file of further users, each with a token and roles
    #[arg(long, value_name = "FILE")]
    tokens: Option<PathBuf>,
    /// The longest that a search may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = Settings::DEFAULT.time_limit)]
    time_limit: f64,
    /// How many cases are solved at once [default: one for each core, up to 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    cases: Option<u8>,
    /// How long a case waits for a person before it expires
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_APPROVAL_SECONDS, value_parser = clap::value_parser!(u32).range(1..))]
    approval_timeout: u32,
    /// How long names, reports and reasons are kept
    #[arg(long, value_name = "DAYS", default_value_t = DEFAULT_RETENTION_DAYS, value_parser = clap::value_parser!(u16).range(1..))]
    retention: u16,
    #[command(flatten)]
    models: models::Choice,
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    let given = remote::token();
    let token = given.clone().map_or_else(tokens::random, Ok)?;
    let tokens = Arc::new(Tokens::new(&token, arguments.tokens.as_deref())?);
    let models = arguments.models.with_encoder()?;
    let seed = arguments.network.as_deref().map(Seed::read).transpose()?;
    let data = match (arguments.data, &seed) {
        (None, Some(seed)) if !arguments.in_memory => Some(DataFolder::usual(seed.fresh.network.airline_code())?),
        (data, _) => data,
    };
    let folder = data.as_deref().map(DataFolder::open).transpose()?;
    block_on(async {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, arguments.port)).await.map_err(|error| {
            Failure::new(format_args!("cannot listen on port {}: {error}; choose another with --port", arguments.port))
        })?;
        let address = listener.local_addr().map_err(Failure::new)?;
        let (store, shredder) = open_store(folder.as_ref()).await?;
        let clock = match seed {
            Some(seed) => {
                seed.sow(
                    &store,
                    folder.as_ref(),
                    arguments.now.map_or(Clock::Wall, Clock::Fixed),
                    arguments.replace_network,
                )
                .await?
            }
            None => seed::own_or_sample(&store, folder.as_ref()).await?,
        };
        match &folder {
            Some(folder) => {
                output::note(format_args!("The network and the cases are kept in {}", folder.path().display()))
            }
            None => output::note("The network and the cases are in memory only; --data DIR keeps them."),
        }
        let (runs, asked) = tokio::sync::mpsc::unbounded_channel();
        let cases = CaseService::local(store.clone(), runs, arguments.now.map_or(clock, Clock::Fixed))
            .keeping(arguments.retention);
        let cases = crate::analyst::driven(crate::desk::driven(cases.with_models(models.clone())));

        log_as_json();
        let top_tier_searches = driver::searches_at_once().min(Settings::DEFAULT.top_tier_searches.into()) as u8;
        let runs = Runs {
            store,
            settings: Settings { time_limit: arguments.time_limit, top_tier_searches, ..Settings::DEFAULT },
            approval_seconds: arguments.approval_timeout,
            at_once: arguments.cases.map_or(cores().min(8), usize::from),
            watch: Watch::default().with_models(models),
        };
        let ((stop, stopped), timed) = (tokio::sync::oneshot::channel::<()>(), cases.clone());
        // On threads of their own, so that searches and sweeps hold up no request.
        let mut background = tokio::task::spawn_blocking(move || {
            give_way();
            block_on(async {
                tokio::select! {
                    () = runs.work(asked) => Ok(()),
                    () = keep_time(timed) => Ok(()),
                    _ = stopped => Ok(()),
                }
            })
        });
        let mut router = skymarshal_api::router(cases).layer(map_request_with_state(tokens, tokens::identify));
        if let Some((folder, shredder)) = folder.as_ref().zip(shredder.clone()) {
            folder.set(Mark::Shredded, false)?;
            tokio::spawn(shredder.clone().keep_up());
            router = router.layer(from_fn_with_state(shredder, shredder::before_answering));
        }
        output::print(&match given {
            Some(_) => format!("Listening on http://{address}\nSign in with the token in {TOKEN}."),
            None => format!("Listening on http://{address}\nToken: {token}\nConsole: http://{address}/#token={token}"),
        })?;
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        // Every change is stored before it is answered, so no work is waited for.
        tokio::select! {
            served = axum::serve(listener, router) => served.map_err(Failure::new)?,
            ended = &mut background => return ended.map_err(Failure::new)?.map(|()| Exit::Failed),
            () = told_to_stop() => {}
        }
        drop(stop);
        background.await.map_err(Failure::new)??;
        if let Some((folder, shredder)) = folder.as_ref().zip(shredder) {
            shredder.finish().await?;
            folder.set(Mark::Shredded, true)?;
        }
        Ok(Exit::Done)
    })
}

async fn open_store(folder: Option<&DataFolder>) -> Result<(Store, Option<Arc<Shredder>>), Failure> {
    let Some(folder) = folder else { return Ok((Store::new(embedded::table().await?), None)) };
    let upkeep = Arc::new(Upkeep { has_remains: (!folder.has(Mark::Shredded)).into(), ..Upkeep::default() });
    let table = embedded::table_in(&folder.store(), upkeep.clone()).await;
    let unusable = |error| Failure::input(folder.store().display(), format_args!("{error}; give another --data"));
    let store = Store::new(table.map_err(unusable)?);
    Ok((store.clone(), Some(Arc::new(Shredder::new(folder.store(), store, upkeep)))))
}

/// What each agent and request did is in the audit trail, so the terminal gets only what needs attention, unless
/// SKYMARSHAL_LOG asks for more.
fn log_as_json() {
    let level = std::env::var("SKYMARSHAL_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(Level::WARN);
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_span_list(false);
    let own = Targets::new().with_target("skymarshal", level);
    tracing_subscriber::registry().with(lines.with_writer(std::io::stderr)).with(own).init();
}

async fn told_to_stop() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! { _ = terminate.recv() => {}, _ = tokio::signal::ctrl_c() => {} };
    }
    tokio::signal::ctrl_c().await.ok();
}
