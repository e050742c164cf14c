//! A crowd in a city whose lorries and door are live obstacles, and whose ground is re-baked from a depth pass.
//!
//! ```text
//! cargo run --release --example city                            in a window
//! cargo run --release --example city -- --frames out            headless, to pictures
//! cargo run --release --example city -- --frames out --seconds 60
//! ```
//!
//! `game.rs` has the part to copy. The run fails if an agent overlaps a wall.

mod game;
mod headless;
mod people;
mod renderer;
mod town;
mod window;

use wgpu_31 as wgpu;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn open_device(
    instance: &wgpu::Instance,
    compatible_surface: Option<&wgpu::Surface>,
) -> Outcome<(wgpu::Adapter, wgpu::Device, wgpu::Queue)> {
    let wanted = wgpu::RequestAdapterOptions { compatible_surface, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    Ok((adapter, device, queue))
}

fn main() -> Outcome<()> {
    let (mut arguments, mut folder, mut seconds) = (std::env::args().skip(1), None, None);
    while let Some(flag) = arguments.next() {
        match (flag.as_str(), arguments.next()) {
            ("--frames", Some(value)) => folder = Some(value),
            ("--seconds", Some(value)) => seconds = Some(value.parse()?),
            _ => return Err("usage: city [--frames FOLDER] [--seconds N]".into()),
        }
    }
    let tally = match folder {
        Some(folder) => headless::run(folder.as_ref(), seconds.unwrap_or(12))?,
        None => window::run(seconds)?,
    };
    println!("{tally:?}");
    if tally.overlaps > 0 {
        return Err("an agent overlapped something".into());
    }
    Ok(())
}
