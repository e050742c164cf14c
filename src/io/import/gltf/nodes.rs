//! Walking the node tree to find where each mesh stands.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat4, DQuat, DVec4};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Document, NodeJson, item};
use crate::values::error::{Error, Result};

/// The most nodes in a scene, counting a shared one each time: sharing can double them at each level.
const MAX_NODES: usize = 2_000_000;

/// The walk keeps its own stack, so that a deep tree cannot overflow the thread's.
enum WalkStep {
    Enter(usize, DAffine3),
    Leave(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum WalkState {
    NotYet,
    Inside,
    Done,
}

/// A node that shows a mesh.
pub(super) struct Placed<'a> {
    pub mesh: usize,
    pub instances: u32,
    pub node: &'a NodeJson,
    to_world: DAffine3,
}

/// The meshes of the default scene, sorted so that the copies of each are together.
///
/// The specification gives a node one parent, but exporters share them, so only cycles are refused.
pub(super) fn place_meshes<'a>(document: &'a Document, notes: &mut Vec<String>) -> Result<Vec<Placed<'a>>> {
    let mut placed = Vec::new();
    let mut visits = vec![WalkState::NotYet; document.nodes.len()];
    let mut first_shared = None;
    let mut steps: Vec<_> =
        roots(document, notes)?.iter().rev().map(|&root| WalkStep::Enter(root, DAffine3::IDENTITY)).collect();
    let mut reached = steps.len();
    while let Some(step) = steps.pop() {
        let (index, parent_to_world) = match step {
            WalkStep::Enter(index, parent_to_world) => (index, parent_to_world),
            WalkStep::Leave(index) => {
                visits[index] = WalkState::Done;
                continue;
            }
        };
        let node = item(&document.nodes, index, "node")?;
        match std::mem::replace(&mut visits[index], WalkState::Inside) {
            WalkState::NotYet => {}
            WalkState::Inside => return Err(Error::invalid(format!("node {index} is in a cycle"))),
            WalkState::Done => first_shared = first_shared.or(Some(index)),
        }
        reached += node.children.len();
        if reached > MAX_NODES {
            return Err(Error::invalid(format!("the scene has more than the limit of {MAX_NODES} nodes")));
        }
        let in_node = |cause| Error::invalid(format!("node {index}: {cause}"));
        let to_world = parent_to_world * local_transform(node).map_err(in_node)?;
        if let Some(mesh) = node.mesh {
            let instances = count_instances(document, node).map_err(in_node)?;
            // The specification places a skinned mesh by its joints alone.
            let to_world = if node.skin.is_some() { DAffine3::IDENTITY } else { to_world };
            placed.push(Placed { mesh, instances, node, to_world });
        }
        steps.push(WalkStep::Leave(index));
        steps.extend(node.children.iter().rev().map(|&child| WalkStep::Enter(child, to_world)));
    }
    if document.scenes.is_empty()
        && let Some(index) = visits.iter().position(|&visit| visit == WalkState::NotYet)
    {
        return Err(Error::invalid(format!("node {index} is in or below a cycle")));
    }
    if let Some(index) = first_shared {
        notes.push(format!("Node {index} has several parents; a copy was placed under each."));
    }
    placed.sort_by_key(|placed| (placed.mesh, placed.node.skin));
    Ok(placed)
}

/// Where every node is, in any scene. One that is in a cycle or has no valid transform is nowhere.
pub(super) fn world_transforms(document: &Document) -> Vec<Option<DAffine3>> {
    let mut transforms = vec![None; document.nodes.len()];
    let mut open: Vec<_> = orphans(document).into_iter().map(|root| (root, DAffine3::IDENTITY)).collect();
    while let Some((index, parent_to_world)) = open.pop() {
        if let Some(slot @ None) = transforms.get_mut(index)
            && let Ok(local) = local_transform(&document.nodes[index])
        {
            let to_world = *slot.insert(parent_to_world * local);
            open.extend(document.nodes[index].children.iter().map(|&child| (child, to_world)));
        }
    }
    transforms
}

/// The nodes that have no parent.
fn orphans(document: &Document) -> Vec<usize> {
    let mut children: Vec<_> = document.nodes.iter().flat_map(|node| &node.children).collect();
    children.sort_unstable();
    (0..document.nodes.len()).filter(|node| children.binary_search(&node).is_err()).collect()
}

fn roots(document: &Document, notes: &mut Vec<String>) -> Result<Vec<usize>> {
    if document.scenes.is_empty() {
        return Ok(orphans(document));
    }
    let (index, count) = (document.scene.unwrap_or(0), document.scenes.len());
    if count > 1 {
        notes.push(format!("The file has {count} scenes; only scene {index} was read."));
    }
    Ok(item(&document.scenes, index, "scene")?.nodes.clone())
}

fn local_transform(node: &NodeJson) -> Result<DAffine3> {
    match node.matrix.map(|columns| DMat4::from_cols_array(&columns)) {
        Some(matrix) if matrix.row(3).abs_diff_eq(DVec4::W, 1e-5) => Ok(DAffine3::from_mat4(matrix)),
        Some(_) => Err(Error::invalid("its matrix is not affine; it must be written column by column")),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> Result<DAffine3> {
    // A rounded or quantised quaternion is not of unit length, and would scale the mesh.
    let rotation = rotation.map_or(DVec4::W, DVec4::from).try_normalize();
    let rotation = rotation.ok_or_else(|| Error::invalid("a rotation is zero or not finite"))?;
    let (scale, translation) = (scale.unwrap_or([1.0; 3]), translation.unwrap_or([0.0; 3]));
    Ok(DAffine3::from_scale_rotation_translation(
        scale.into(),
        DQuat::from_vec4(rotation),
        translation.into(),
    ))
}

fn instance_attributes(node: &NodeJson) -> Option<&BTreeMap<String, usize>> {
    Some(&node.extensions.as_ref()?.instancing.as_ref()?.attributes)
}

fn count_instances(document: &Document, node: &NodeJson) -> Result<u32> {
    let mut instances = None;
    for &accessor in instance_attributes(node).into_iter().flat_map(BTreeMap::values) {
        let count = item(&document.accessors, accessor, "accessor")?.count;
        if *instances.get_or_insert(count) != count {
            return Err(Error::invalid("its instance attributes differ in length"));
        }
    }
    Ok(instances.unwrap_or(1))
}

impl Placed<'_> {
    /// Whether a morph target would move the vertices.
    pub fn is_morphed(&self, document: &Document) -> bool {
        let weights = self.node.weights.as_ref().or(document.meshes.get(self.mesh).map(|mesh| &mesh.weights));
        weights.into_iter().flatten().any(|&weight| weight != 0.0)
    }

    /// Gives the transform from mesh to world of each instance.
    pub fn for_each_instance(
        &self,
        document: &Document,
        buffers: &Buffers,
        mut visit: impl FnMut(DAffine3),
    ) -> Result<()> {
        let attribute =
            |name| instance_attributes(self.node).and_then(|attributes| attributes.get(name).copied());
        let translations =
            attribute("TRANSLATION").map(|index| Accessor::open(document, buffers, index)).transpose()?;
        let rotations =
            attribute("ROTATION").map(|index| Accessor::open(document, buffers, index)).transpose()?;
        let scales = attribute("SCALE").map(|index| Accessor::open(document, buffers, index)).transpose()?;
        for instance in 0..self.instances {
            let to_node = compose(
                translations.as_ref().map(|accessor| accessor.get(instance)),
                rotations.as_ref().map(|accessor| accessor.get(instance)),
                scales.as_ref().map(|accessor| accessor.get(instance)),
            )?;
            visit(self.to_world * to_node);
        }
        Ok(())
    }
}
