//! The `clearway` command. It uses only the library's public API.

#[cfg(test)]
mod agreement;
mod answers;
mod areas;
mod bake;
mod changes;
mod crowd;
mod draw;
mod edit;
mod explain;
mod export;
mod flags;
mod info;
mod navmesh;
mod output;
mod path;
mod platformer;
mod progress;
mod session;
mod source;
mod surface;
mod trace;
mod unused;
mod values;
mod worlds;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::output::{Failure, Outcome, Output};

/// Navigation for games and robots: bake a level once, then find paths for agents of any size.
#[derive(Parser)]
#[command(
    name = "clearway",
    version,
    after_help = "Exit status: 0 done, 1 the query has no complete route, 2 bad usage or input."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Bake(bake::Bake),
    Navmesh(navmesh::BuildNavmesh),
    Areas(areas::BuildAreas),
    Platformer(platformer::BuildPlatformer),
    Surface(surface::BuildSurface),
    Edit(edit::EditWorld),
    Path(path::FindPath),
    Trace(trace::Trace),
    Crowd(crowd::WalkCrowd),
    Draw(draw::Draw),
    Export(export::Export),
    Info(info::Info),
    /// List the adapters that can run the shaders, best first
    #[command(after_help = "Example:\n  clearway adapters")]
    Adapters,
    /// Print a script that makes a shell complete these commands
    #[command(
        after_help = "Example:\n  clearway completions bash > ~/.local/share/bash-completion/completions/clearway"
    )]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

fn run(arguments: Arguments, output: &mut Output) -> Outcome {
    if let Some(threads) = arguments.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .build_global()
            .map_err(|error| Failure::Usage(format!("--threads: {error}")))?;
    }
    match arguments.command {
        Command::Bake(command) => command.run(output),
        Command::Navmesh(command) => command.run(output),
        Command::Areas(command) => command.run(output),
        Command::Platformer(command) => command.run(output),
        Command::Surface(command) => command.run(output),
        Command::Edit(command) => command.run(output),
        Command::Path(command) => command.run(output),
        Command::Trace(command) => command.run(output),
        Command::Crowd(command) => command.run(output),
        Command::Draw(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Info(command) => command.run(output),
        Command::Adapters => list_adapters(output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "clearway", &mut script);
            output.line(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

fn list_adapters(output: &mut Output) -> Outcome {
    let adapters = clearway::adapters();
    if adapters.is_empty() {
        output::note("No adapter was found, so bakes use the CPU backend.");
    }
    adapters.iter().try_for_each(|adapter| {
        let kind = if adapter.is_hardware { "hardware" } else { "software, used only with --backend gpu" };
        output.line(format_args!("{} ({}, {kind})", adapter.name, adapter.api))
    })
}

/// With no desktop session, Mesa's device-select layer prints errors about one. Nothing here needs the layer.
fn quieten_mesa() {
    if cfg!(target_os = "linux")
        && std::env::var_os("XDG_RUNTIME_DIR").is_none()
        && std::env::var_os("MESA_VK_DEVICE_SELECT").is_none()
    {
        // SAFETY: this is the first thing that `main` does, so no other thread is reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

fn main() -> ExitCode {
    quieten_mesa();
    let mut output = Output::new();
    let outcome = run(Arguments::parse(), &mut output);
    output.finish(outcome)
}
