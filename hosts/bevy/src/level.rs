//! Finds the level's meshes, and asks for a bake when they change.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Affine3A;
use bevy_mesh::{Indices, Mesh, Mesh3d, MeshAccessError, PrimitiveTopology};
use bevy_transform::prelude::*;
use clearway::Scene;

use crate::building::{Builder, WorldSource};
use crate::{NavError, NavFile, NavSettings};

/// Marks this entity's mesh and its descendants' as floors and walls, except from an agent, an obstacle or a [`NavIgnore`] down.
///
/// Any change to them bakes the level again, so give things that move a [`NavObstacle`](crate::NavObstacle) instead.
#[derive(Clone, Copy, Component, Debug, Default)]
#[require(Transform)]
pub struct NavLevel;

/// Keeps this entity and its descendants out of the level, as for grass or a pickup. An obstacle has it too.
#[derive(Clone, Copy, Component, Debug, Default)]
pub struct NavIgnore;

type PlacedMesh = (Entity, AssetId<Mesh>, Affine3A);
type NotLevel = With<NavIgnore>;
type MayHaveMoved = (With<Mesh3d>, Or<(Changed<Mesh3d>, Changed<GlobalTransform>)>);
type ChangedRole =
    (Or<(Added<NavLevel>, Added<NavIgnore>, Added<Disabled>, Changed<ChildOf>)>, Allow<Disabled>);

/// A copy of a mesh, and a place where the bake's thread is to put it.
pub type LevelPart = (Arc<MeshCopy>, Affine3A);

pub struct MeshCopy {
    positions: Vec<[f32; 3]>,
    indices: Option<Indices>,
    is_strip: bool,
}

#[derive(SystemParam)]
pub struct LevelEntities<'w, 's> {
    roots: Query<'w, 's, Entity, With<NavLevel>>,
    others: Query<'w, 's, (), NotLevel>,
    meshes: Query<'w, 's, (&'static Mesh3d, &'static GlobalTransform)>,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    moved: Query<'w, 's, Entity, MayHaveMoved>,
    recast: Query<'w, 's, Entity, ChangedRole>,
    unmarked: RemovedComponents<'w, 's, NavLevel>,
    unmeshed: RemovedComponents<'w, 's, Mesh3d>,
    unignored: RemovedComponents<'w, 's, NavIgnore>,
    enabled: RemovedComponents<'w, 's, Disabled>,
    orphaned: RemovedComponents<'w, 's, ChildOf>,
}

#[derive(Default)]
pub struct WatchedLevel {
    /// In order of entity.
    meshes: Vec<PlacedMesh>,
    is_due: bool,
}

impl LevelEntities<'_, '_> {
    /// A quick test, which spares most frames from listing the level.
    fn may_differ_from(&mut self, known: &[PlacedMesh]) -> bool {
        let is_level = |entity: Entity| {
            let lineage = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
            lineage
                .take_while(|&entity| !self.others.contains(entity))
                .any(|entity| self.roots.contains(entity))
        };
        let matters =
            |entity: Entity| known.binary_search_by_key(&entity, |mesh| mesh.0).is_ok() || is_level(entity);
        let removed = self
            .unmeshed
            .read()
            .chain(self.unignored.read())
            .chain(self.enabled.read())
            .chain(self.orphaned.read());
        let recast = Vec::from_iter(removed.chain(&self.recast));
        let mut affected = recast
            .iter()
            .flat_map(|&entity| [entity].into_iter().chain(self.children.iter_descendants(entity)));
        self.unmarked.read().count() > 0 || affected.any(matters) || self.moved.iter().any(matters)
    }

    fn list(&self) -> Vec<PlacedMesh> {
        let (mut pending, mut meshes): (Vec<Entity>, _) = (self.roots.iter().collect(), Vec::new());
        while let Some(entity) = pending.pop() {
            if !self.others.contains(entity) {
                meshes.extend(
                    self.meshes.get(entity).map(|(mesh, transform)| (entity, mesh.id(), transform.affine())),
                );
                pending.extend(
                    self.children
                        .get(entity)
                        .into_iter()
                        .flatten()
                        .filter(|&&child| !self.roots.contains(child)),
                );
            }
        }
        meshes.sort_unstable_by_key(|mesh| mesh.0);
        meshes
    }
}

pub fn watch(
    mut entities: LevelEntities,
    (assets, server, mut events): (Res<Assets<Mesh>>, Res<AssetServer>, MessageReader<AssetEvent<Mesh>>),
    (settings, file): (Res<NavSettings>, Option<Res<NavFile>>),
    mut level: Local<WatchedLevel>,
    mut builder: ResMut<Builder>,
    mut errors: MessageWriter<NavError>,
) {
    if entities.may_differ_from(&level.meshes) {
        let meshes = entities.list();
        level.is_due |= meshes != level.meshes;
        level.meshes = meshes;
    }
    let mut changed: Vec<_> = events
        .read()
        .filter_map(|event| {
            if let AssetEvent::Modified { id } | AssetEvent::Added { id } = event { Some(*id) } else { None }
        })
        .collect();
    changed.sort_unstable();
    let is_reshaped =
        !changed.is_empty() && level.meshes.iter().any(|mesh| changed.binary_search(&mesh.1).is_ok());
    level.is_due |= is_reshaped || settings.is_changed() || file.is_some();
    let is_loading = |mesh: &PlacedMesh| !assets.contains(mesh.1) && server.load_state(mesh.1).is_loading();
    if file.is_some() {
        return;
    }
    // One bake runs at a time, but a level that has gone is not worth waiting for.
    builder.is_waiting = level.is_due
        && !level.meshes.is_empty()
        && (builder.is_busy() || level.meshes.iter().any(is_loading));
    if !level.is_due || builder.is_waiting {
        return;
    }
    level.is_due = false;
    let mut copies = HashMap::new();
    let copy = |&(entity, id, placement): &PlacedMesh| {
        let copy = copies.entry(id).or_insert_with(|| MeshCopy::new(assets.get(id)).map(Arc::new)).clone();
        let fault =
            |cause| NavError::invalid(Some(entity), format!("its mesh {cause}, so the level was not baked"));
        Ok::<_, NavError>((copy.map_err(fault)?, placement))
    };
    // To bake without one would send agents through it.
    match level.meshes.iter().map(copy).collect::<Result<Vec<_>, _>>() {
        Ok(parts) if parts.is_empty() => builder.replace_with(None),
        Ok(parts) => builder.replace_with(Some(WorldSource::Level(parts, settings.clone().into()))),
        Err(error) => error.report(&mut errors),
    }
}

impl MeshCopy {
    fn new(mesh: Option<&Mesh>) -> Result<Self, &'static str> {
        let mesh = mesh.ok_or("is missing or failed to load")?;
        let cause = |error: MeshAccessError| match error {
            MeshAccessError::ExtractedToRenderWorld => "lacks RenderAssetUsages::MAIN_WORLD",
            MeshAccessError::NotFound => "has no positions",
        };
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(cause)?;
        let positions = positions.as_float3().ok_or("has positions that are not three floats")?.to_vec();
        let indices = mesh.try_indices_option().map_err(cause)?.cloned();
        let is_strip = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => false,
            PrimitiveTopology::TriangleStrip => true,
            // Lines and points stop nobody.
            _ => return Ok(Self { positions: Vec::new(), indices: None, is_strip: false }),
        };
        Ok(Self { positions, indices, is_strip })
    }
}

pub fn scene_of(parts: &[LevelPart]) -> clearway::Result<Scene> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (mesh, placement) in parts {
        let MeshCopy { positions, indices, is_strip } = &**mesh;
        let corners: Vec<usize> = indices
            .as_ref()
            .map_or_else(|| (0..positions.len()).collect(), |indices| indices.iter().collect());
        let restart =
            if matches!(indices, Some(Indices::U16(_))) { u16::MAX.into() } else { u32::MAX as usize };
        for triangle in corners.array_windows::<3>().step_by(if *is_strip { 1 } else { 3 }) {
            if *is_strip && triangle.contains(&restart) {
                continue;
            } else if let Some(index) = triangle.iter().find(|&&index| index >= positions.len()) {
                return Err(clearway::Error::Invalid(format!(
                    "a mesh of {} vertices has the index {index}",
                    positions.len()
                )));
            }
            triangles.push(triangle.map(|index| (vertices.len() + index) as u32));
        }
        let placement = placement.as_daffine3();
        vertices.extend(
            positions
                .iter()
                .map(|position| placement.transform_point3(position.map(f64::from).into()).to_array()),
        );
    }
    Scene::mesh(&vertices, &triangles)
}
