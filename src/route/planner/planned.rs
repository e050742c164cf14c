//! A mesh together with all that a planner needs to know of it, before and after shapes are cut out.

use std::sync::{Arc, OnceLock};

use super::Planner;
use super::doors::Door;
use super::exits::Exits;
use super::places::TriangleIndex;
use super::reach::RoomReach;
use super::redraw::Redrawn;
use super::rooms::Rooms;
use super::tables::{Tables, samples_of};
use crate::mesh::carve::{CarvedMesh, Cut, Overlay, Relief, TriangleTree};
use crate::mesh::{GateMesh, Scratch, Spot, TangentCache};
use crate::values::progress::Stages;

pub struct PlannedMesh {
    pub mesh: Arc<GateMesh>,
    pub rooms: Rooms,
    tables: Tables,
    reach: RoomReach,
    tangents: TangentCache,
    pub(super) index: TriangleIndex,
    /// Made by the first edit.
    tree: OnceLock<TriangleTree>,
}

/// A planned mesh with shapes cut out. It shares whatever they have not changed.
#[derive(Clone)]
pub struct CarvedPlan {
    pub mesh: CarvedMesh,
    rooms: Rooms,
    tables: Tables,
    /// Each change starts these afresh.
    caches: Arc<(RoomReach, TangentCache)>,
}

impl PlannedMesh {
    pub fn new(mesh: GateMesh, stages: &mut Stages) -> Self {
        let rooms = stages.time("rooms", || Rooms::new(&mesh));
        let (reach, tables) = stages.time("tables", || {
            let tables = Tables::new(&mesh, &rooms);
            (RoomReach::new(&rooms, &tables), tables)
        });
        let (tangents, index, tree) = Default::default();
        Self { mesh: mesh.into(), rooms, tables, reach, tangents, index, tree }
    }

    pub fn planner(&self) -> Planner<'_> {
        let Self { mesh, rooms, tables, reach, tangents, .. } = self;
        Planner { mesh, rooms, tables, reach, tangents, base: self, overlay: None }
    }

    pub fn tree(&self) -> &TriangleTree {
        self.tree.get_or_init(|| TriangleTree::new(&self.mesh))
    }
}

impl CarvedPlan {
    pub fn new(base: &PlannedMesh) -> Self {
        let (rooms, tables) = (base.rooms.clone(), base.tables.clone());
        Self { mesh: CarvedMesh::new(base.mesh.clone()), rooms, tables, caches: Arc::default() }
    }

    pub fn planner<'a>(&'a self, base: &'a PlannedMesh) -> Planner<'a> {
        let (Self { mesh, rooms, tables, .. }, (reach, tangents)) = (self, &*self.caches);
        Planner { mesh: &mesh.open, rooms, tables, reach, tangents, base, overlay: Some(&mesh.overlay) }
    }

    /// Puts back the first list of cuts, and makes the second.
    pub fn change(
        &mut self,
        scratch: &mut Scratch,
        base: &PlannedMesh,
        relief: &dyn Relief,
        cuts: [&[Arc<Cut>]; 2],
    ) {
        let changed = self.mesh.change(scratch, (base.tree(), relief), cuts);
        if changed.is_empty() {
            return;
        }
        let CarvedMesh { overlay, open, .. } = &self.mesh;
        let island_of = |triangle: u32| base.rooms.island_of(overlay.home(overlay.mesh.origin(triangle * 3)));
        let redrawn = self.rooms.redraw(open, &changed, island_of);
        hang_doors(scratch, (open, &self.rooms, &mut self.tables), (base, overlay), &redrawn);
        self.tables.remeasure(
            open,
            &self.rooms,
            redrawn.junctions.iter().map(|&junction| self.rooms.room_of(junction)),
        );
        self.caches = Arc::default();
    }
}

/// Enters the new doors in the tables. Many are old ones again, whose distances from the landmarks still hold.
fn hang_doors(
    scratch: &mut Scratch,
    (mesh, rooms, tables): (&GateMesh, &Rooms, &mut Tables),
    (base, overlay): (&PlannedMesh, &Overlay),
    Redrawn { junctions, old_doors, kept_ports }: &Redrawn,
) {
    let mut old: Vec<_> =
        old_doors.iter().map(|&port| (*tables.door(port), tables.landmarks[port as usize / 2])).collect();
    old.sort_unstable_by_key(|(door, _)| door.sites);
    tables.doors.grow(rooms.ports.len() / 2, Door::default());
    tables.landmarks.grow(rooms.ports.len() / 2, Default::default());
    let ports = junctions.iter().flat_map(|&junction| rooms.ports_of(rooms.room_of(junction)));
    let mut exits = Exits::default();
    for port in ports.filter(|port| port % 2 == 0 && kept_ports.binary_search(port).is_err()) {
        let (gate, samples) = (rooms.gate(port), samples_of(mesh, rooms, port));
        let door = Door::new(mesh, gate);
        let known = |gate: u32| {
            let door = Door::new(mesh, gate);
            let index = old.binary_search_by_key(&door.sites, |(door, _)| door.sites).ok()?;
            (old[index].0 == door).then_some(old[index].1)
        };
        let reversed = || known(mesh.twins[gate as usize]).map(|all| all.map(|[a, b, c, d]| [d, c, b, a]));
        tables.landmarks[port as usize / 2] = known(gate).or_else(reversed).unwrap_or_else(|| {
            let middle = overlay
                .to_base(scratch, Spot { triangle: gate / 3, position: samples[1].midpoint(samples[2]) });
            base.planner().bearings(scratch, &mut exits, middle, samples)
        });
        tables.doors[port as usize / 2] = door;
    }
}
