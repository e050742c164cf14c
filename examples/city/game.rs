//! The frame loop: re-bake if the ground has changed, move the obstacles, step the crowd, draw.

use clearway::wgpu31::{Baker, Source};
use clearway::{BakeOptions, Edit, Map, Obstacle};

use crate::people::People;
use crate::renderer::{BOUNDS, Frame, Renderer};
use crate::town::{self, Block};
use crate::{Outcome, wgpu};

const PEOPLE: usize = 2500;
/// Positions are `f32`, so this much overlap, in metres, is rounding.
const ROUNDING: f32 = 1e-3;
/// Those whom something lands on have stepped out within this many seconds.
const STEPPING_OUT: f32 = 3.0;

#[derive(Debug, Default)]
pub struct Tally {
    pub bakes: usize,
    pub edits: usize,
    pub arrivals: usize,
    /// Of an agent with something that has stood still for a while.
    pub overlaps: usize,
}

pub struct Game {
    pub renderer: Renderer,
    pub tally: Tally,
    /// How many frames the bake in flight has taken.
    pub frames_waited: u32,
    baker: Baker,
    /// The ground in the latest bake to be started.
    baked: Vec<Block>,
    map: Option<Map>,
    people: Option<People>,
    seconds: f32,
}

/// The edit that gives a map these obstacles and no others. One that has not moved costs nothing.
fn edit_for(map: &Map, movers: &[(&str, Block)]) -> Edit {
    let gone = map.obstacles().map(|(id, _)| id).filter(|id| movers.iter().all(|mover| mover.0 != *id));
    movers.iter().fold(gone.fold(Edit::new(), Edit::remove), |edit, &(id, block)| {
        let shape = Obstacle::cuboid(block.size.as_dvec2().into(), block.height.into());
        edit.obstacle(id, shape.at([block.centre.x, 0.0, block.centre.y]))
    })
}

impl Game {
    pub fn new(renderer: Renderer) -> Outcome<Self> {
        let options = BakeOptions::new().reachable_from([2.0, 0.0, 2.0]);
        let baker = Baker::new(&renderer.device, &renderer.queue, &options)?;
        let (tally, baked) = (Tally::default(), Vec::new());
        Ok(Self { renderer, tally, frames_waited: 0, baker, baked, map: None, people: None, seconds: 0.0 })
    }

    /// Swaps in a new map if one is ready. Until then the old one serves.
    pub fn take_map(&mut self) -> Outcome<()> {
        if let Some(map) = self.baker.poll().transpose()? {
            (self.map, self.frames_waited) = (Some(map), 0);
            self.tally.bakes += 1;
        }
        Ok(())
    }

    /// Moves the city on by some seconds, and draws it if there is a target.
    pub fn frame(&mut self, seconds: f32, target: Option<&wgpu::Texture>) -> Outcome<()> {
        self.take_map()?;
        self.seconds += seconds;
        let mut encoder = self.renderer.device.create_command_encoder(&Default::default());
        let ground = town::ground(self.seconds);
        if self.baker.is_idle() && ground != self.baked {
            self.renderer.draw_from_above(&mut encoder, &ground);
            self.baker.record(&mut encoder, Source::depth(&self.renderer.top_down, BOUNDS))?;
            self.baked = ground;
        }
        self.frames_waited += u32::from(!self.baker.is_idle());

        if let Some(map) = &mut self.map {
            let change = map.edit(&edit_for(map, &town::movers(self.seconds)))?;
            self.tally.edits += usize::from(change.bounds.is_some());
            let people = match &mut self.people {
                Some(people) => people,
                nobody => nobody.insert(People::new(map, PEOPLE)?),
            };
            self.tally.arrivals += people.step(map, seconds)?;

            let blocks = town::everything(self.seconds);
            self.tally.overlaps += overlaps(people, &blocks, self.seconds);
            if let (Some(target), Some(fields)) = (target, self.baker.fields()) {
                let lines = &map.debug_mesh().lines;
                let frame =
                    Frame { blocks: &blocks, people: &people.all, lines, distances: &fields.distance };
                self.renderer.draw(&mut encoder, target, &frame);
            }
        }
        self.renderer.queue.submit([encoder.finish()]);
        Ok(())
    }
}

fn overlaps(people: &People, blocks: &[Block], seconds: f32) -> usize {
    let earlier = town::everything((seconds - STEPPING_OUT).max(0.0));
    let inside = |block: &Block| {
        people.all.iter().filter(|person| block.distance(person.position) < person.radius - ROUNDING).count()
    };
    blocks.iter().filter(|block| earlier.contains(block)).map(inside).sum()
}
