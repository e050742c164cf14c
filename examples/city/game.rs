//! The frame loop: take a finished map, move the crowd, start the next bake, draw.

use clearway::wgpu31::{Baker, Source};
use clearway::{BakeOptions, Map};

use crate::crowd::Crowd;
use crate::renderer::{BOUNDS, Frame, Renderer};
use crate::town::{self, Block, DOOR};
use crate::{Outcome, wgpu};

const AGENTS: usize = 300;
const PATHS_SHOWN: usize = 12;
/// Positions are `f32`, so this much overlap, in metres, is rounding.
const ROUNDING: f32 = 1e-3;

#[derive(Debug, Default)]
pub struct Tally {
    pub bakes: usize,
    pub doors_shut: usize,
    pub rerouted_at_the_door: usize,
    /// Of an agent with a building, or with a mover that has stood still since the map was baked.
    pub overlaps: usize,
}

/// A map, with the movers as it saw them and the crowd that it steers.
struct Living {
    map: Map,
    movers: Vec<Block>,
    crowd: Crowd,
}

pub struct Game {
    pub renderer: Renderer,
    pub tally: Tally,
    /// How many frames the bake in flight has taken.
    pub frames_waited: u32,
    baker: Baker,
    buildings: Vec<Block>,
    /// The movers in the bake in flight.
    baking: Vec<Block>,
    living: Option<Living>,
    seconds: f32,
}

impl Game {
    pub fn new(renderer: Renderer) -> Outcome<Self> {
        let options = BakeOptions::new().reachable_from([2.0, 0.0, 2.0]);
        let baker = Baker::new(&renderer.device, &renderer.queue, &options)?;
        let (tally, buildings) = (Tally::default(), town::buildings());
        Ok(Self {
            renderer,
            tally,
            frames_waited: 0,
            baker,
            buildings,
            baking: Vec::new(),
            living: None,
            seconds: 0.0,
        })
    }

    /// Swaps in a new map if one is ready. Until then the old one serves.
    pub fn take_map(&mut self) -> Outcome<()> {
        let Some(map) = self.baker.poll().transpose()? else { return Ok(()) };
        let (movers, old) = (std::mem::take(&mut self.baking), self.living.take());
        let has_shut = movers.contains(&DOOR) && old.as_ref().is_some_and(|old| !old.movers.contains(&DOOR));
        let mut crowd = old.map_or_else(|| Crowd::new(&map, AGENTS), |old| old.crowd);
        let rerouted = crowd.reroute(&map);
        self.tally.bakes += 1;
        self.tally.doors_shut += usize::from(has_shut);
        self.tally.rerouted_at_the_door += if has_shut { rerouted } else { 0 };
        (self.living, self.frames_waited) = (Some(Living { map, movers, crowd }), 0);
        Ok(())
    }

    /// Moves the city on by some seconds, and draws it if there is a target.
    pub fn frame(&mut self, seconds: f32, target: Option<&wgpu::Texture>) -> Outcome<()> {
        self.take_map()?;
        self.seconds += seconds;
        let movers = town::movers(self.seconds);
        let blocks = [&self.buildings[..], &movers].concat();
        let mut encoder = self.renderer.device.create_command_encoder(&Default::default());
        if self.baker.is_idle() {
            self.renderer.draw_from_above(&mut encoder, &blocks);
            self.baker.record(&mut encoder, Source::depth(&self.renderer.top_down, BOUNDS))?;
            self.baking.clone_from(&movers);
        }
        self.frames_waited += 1;

        if let Some(Living { map, movers: baked, crowd }) = &mut self.living {
            crowd.step(map, seconds);
            for block in self.buildings.iter().chain(movers.iter().filter(|mover| baked.contains(mover))) {
                let overlapping = crowd
                    .agents
                    .iter()
                    .filter(|agent| block.distance(agent.position) < agent.radius - ROUNDING);
                self.tally.overlaps += overlapping.count();
            }
            if let (Some(target), Some(fields)) = (target, self.baker.fields()) {
                let mut debug = map.debug_mesh();
                crowd
                    .agents
                    .iter()
                    .filter_map(|agent| agent.path.as_ref())
                    .take(PATHS_SHOWN)
                    .for_each(|path| debug.add_path(path));
                let frame = Frame {
                    blocks: &blocks,
                    agents: &crowd.agents,
                    lines: &debug.lines,
                    distances: &fields.distance,
                };
                self.renderer.draw(&mut encoder, target, &frame);
            }
        }
        self.renderer.queue.submit([encoder.finish()]);
        Ok(())
    }
}
