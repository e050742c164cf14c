//! The ways from one end of a query to the doors of its room.

use super::Planner;
use super::doors::{Lanes, lanes};
use crate::base::NONE;
use crate::mesh::{Portal, Scratch, Spot};

#[derive(Default)]
pub struct Exit {
    pub port: u32,
    /// The gates on the way, the door last.
    pub portals: Vec<Portal>,
    /// To each of the door's samples.
    pub costs: Lanes,
}

/// Kept between queries for its memory.
#[derive(Default)]
pub struct Exits {
    exits: [Exit; 3],
    count: usize,
    sleeve: Vec<u32>,
    to_junction: Vec<Portal>,
}

impl Exits {
    pub fn find(
        &mut self,
        Planner { mesh, rooms, tables, .. }: Planner,
        scratch: &mut Scratch,
        spot: Spot,
        radius: f64,
    ) {
        self.to_junction.clear();
        self.to_junction.extend(rooms.climb(mesh, spot.triangle).map(|gate| mesh.portal(gate)));
        let own_arm = self.to_junction.last().map(|&[left, right]| [right, left]);
        self.count = 0;
        for port in
            rooms.ports_of(rooms.room_of(spot.triangle)).filter(|&port| tables.door(port).fits(radius))
        {
            let (exit, arm) = (&mut self.exits[self.count], tables.arms.of(port));
            (exit.port, self.count) = (port, self.count + 1);
            exit.portals.clear();
            if own_arm == Some(arm[0]) {
                self.sleeve.clear();
                rooms.extend_through(mesh, &mut self.sleeve, spot.triangle, port);
                exit.portals.extend(self.sleeve.iter().map(|&gate| mesh.portal(gate)));
            } else {
                exit.portals.extend(self.to_junction.iter().chain(arm));
            }
            scratch.channel.restart().extend(mesh, &exit.portals).pull(&mut scratch.funnel, spot.position);
            let (door, [from, to]) = (tables.door(port), mesh.ends(rooms.gate(port & !1)));
            let shares = door.shares(radius);
            let position = |sample: usize| from.lerp(to, shares[sample].into());
            exit.costs = lanes(|sample| scratch.funnel.cost_to(position(sample)) as f32);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Exit> {
        self.exits[..self.count].iter()
    }

    /// Padded with [`NONE`].
    pub fn ports(&self) -> [u32; 3] {
        std::array::from_fn(|index| if index < self.count { self.exits[index].port } else { NONE })
    }

    pub fn through(&self, port: u32) -> Option<&Exit> {
        self.iter().find(|exit| exit.port == port)
    }
}
