//! Runs the city with no window, saving a picture every second.

use std::path::Path;

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::game::{Game, Tally};
use crate::renderer::{Renderer, texture};
use crate::{Outcome, open_device, wgpu};

const FRAME_RATE: u32 = 30;
/// Rows of 1280 pixels are a multiple of the 256 bytes that a copy needs.
const SIZE: [u32; 2] = [1280, 768];
/// With no display to pace the frames, time would run away from the bakes.
const MOST_FRAMES_PER_BAKE: u32 = 5;

pub fn run(folder: &Path, seconds: u32) -> Outcome<Tally> {
    std::fs::create_dir_all(folder)?;
    let (_, device, queue) = open_device(&wgpu::Instance::default(), None)?;
    let target = texture(&device, SIZE, TextureFormat::Rgba8UnormSrgb, 1, TextureUsages::COPY_SRC);
    let mut game = Game::new(Renderer::new(device, queue, target.format()))?;
    for frame in 1..=seconds * FRAME_RATE {
        while game.frames_waited >= MOST_FRAMES_PER_BAKE {
            std::thread::sleep(std::time::Duration::from_millis(1));
            game.take_map()?;
        }
        let is_saved = frame % FRAME_RATE == 0;
        game.frame(1.0 / FRAME_RATE as f32, is_saved.then_some(&target))?;
        if is_saved {
            save(&game.renderer, &target, &folder.join(format!("city-{:03}.png", frame / FRAME_RATE)))?;
        }
    }
    Ok(game.tally)
}

fn save(Renderer { device, queue, .. }: &Renderer, target: &wgpu::Texture, file: &Path) -> Outcome<()> {
    let (size, usage) = (u64::from(SIZE[0] * SIZE[1] * 4), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE[0] * 4), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        target.size(),
    );
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(image::save_buffer(file, &buffer.get_mapped_range(..)?, SIZE[0], SIZE[1], image::ColorType::Rgba8)?)
}
