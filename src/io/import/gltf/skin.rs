//! Skinned meshes, in the pose that their joints' nodes have in the file.

use std::cell::OnceCell;

use glam::{DAffine3, DMat4, DVec3};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Document, item};
use super::nodes;
use crate::values::error::{Error, Result};

/// Works out each skin when it is first used.
pub(super) struct Skins<'a> {
    document: &'a Document,
    nodes_to_world: OnceCell<Vec<Option<DAffine3>>>,
    joints: Vec<OnceCell<Vec<DAffine3>>>,
}

impl<'a> Skins<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            nodes_to_world: OnceCell::new(),
            joints: vec![OnceCell::new(); document.skins.len()],
        }
    }

    /// For each joint, the transform from the mesh to the world.
    pub fn joints(&self, index: usize, buffers: &Buffers) -> Result<&[DAffine3]> {
        let skin = item(&self.document.skins, index, "skin")?;
        if let Some(joints) = self.joints[index].get() {
            return Ok(joints);
        }
        let unbind = skin
            .inverse_bind_matrices
            .map(|it| Accessor::<16>::open(self.document, buffers, it))
            .transpose()?;
        if unbind.as_ref().is_some_and(|matrices| (matrices.count as usize) < skin.joints.len()) {
            return Err(Error::invalid(format!("skin {index} has fewer inverse bind matrices than joints")));
        }
        let nodes_to_world = self.nodes_to_world.get_or_init(|| nodes::world_transforms(self.document));
        let joint = |(number, &node): (u32, &usize)| {
            let to_world = item(nodes_to_world, node, "node")?.ok_or_else(|| {
                Error::invalid(format!("node {node} is a joint with no valid place in the scene"))
            })?;
            let unbind =
                unbind.as_ref().map_or(DMat4::IDENTITY, |it| DMat4::from_cols_array(&it.get(number)));
            Ok(to_world * DAffine3::from_mat4(unbind))
        };
        let joints = (0..).zip(&skin.joints).map(joint).collect::<Result<_>>()?;
        Ok(self.joints[index].get_or_init(|| joints))
    }
}

/// Moves a vertex by its joints. Each influence is a `JOINTS_n` and a `WEIGHTS_n` that are long enough.
pub(super) fn pose(
    position: DVec3,
    vertex: u32,
    influences: &[[Accessor<4>; 2]],
    joints: &[DAffine3],
) -> Result<DVec3> {
    let pairs = influences
        .iter()
        .flat_map(|[joints, weights]| joints.get(vertex).into_iter().zip(weights.get(vertex)));
    let (mut sum, mut total) = (DVec3::ZERO, 0.0);
    for (joint, weight) in pairs.filter(|&(_, weight)| weight != 0.0) {
        sum += item(joints, joint as usize, "joint")?.transform_point3(position) * weight;
        total += weight;
    }
    // Rounded weights do not add up to 1, which would pull a distant vertex towards the origin.
    Ok(if total == 0.0 { position } else { sum / total })
}
