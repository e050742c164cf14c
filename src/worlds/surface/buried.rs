//! Whether a place on a face is inside other geometry.
//!
//! Levels are seldom closed, so no one ray can tell. A place is buried when some rays from it meet the
//! backs of faces, and none reaches open air or an exposed face.

use std::sync::LazyLock;

use glam::{DVec2, DVec3};

use super::face_tree::{FacePoint, FaceTree};

const RAYS: u32 = 12;

/// A golden-angle spiral over the hemisphere about z, from the horizon, where open air is likeliest.
static DIRECTIONS: LazyLock<Vec<DVec3>> = LazyLock::new(|| {
    let direction = |ray: f64| {
        let rise = (ray + 0.5) / f64::from(RAYS);
        (DVec2::from_angle(ray * 2.399_963 + 0.3) * (1.0 - rise * rise).sqrt()).extend(rise)
    };
    (0..RAYS).map(f64::from).map(direction).collect()
});

pub fn is_buried(face_tree: &FaceTree, face_point: &FacePoint) -> bool {
    is_enclosed(face_tree, face_point, true)
}

/// Inside a solid there may be fronts too: of other buried solids, or of the floor that it stands on.
/// So the first look asks whether each front that it sees is enclosed, and the second goes by majority.
fn is_enclosed(face_tree: &FaceTree, face_point: &FacePoint, is_first: bool) -> bool {
    let (across, along) = face_point.normal.any_orthonormal_pair();
    let (from, mut backs, mut fronts) = (face_point.position + face_point.normal * face_tree.skin, 0, 0);
    for local in DIRECTIONS.iter().step_by(if is_first { 1 } else { 2 }) {
        let direction = across * local.x + along * local.y + face_point.normal * local.z;
        let ((front, normal), back) = face_tree.cast(from, direction);
        if front.min(back).is_infinite() {
            return false;
        } else if back < front - face_tree.skin {
            backs += 1;
        } else if front < back - face_tree.skin {
            fronts += 1;
            let seen = FacePoint { position: from + direction * front, normal };
            if if is_first { !is_enclosed(face_tree, &seen, false) } else { fronts > backs + 1 } {
                return false;
            }
        }
        // A front and a back together say nothing: a wall with two sides, or a solid standing on a floor.
    }
    backs > 0 && (is_first || backs >= fronts)
}
