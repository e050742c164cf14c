//! DetourCrowd with the options that its demo starts with.

use glam::Vec3;
use recastnavigation_sys::*;

use crate::Result;
use crate::detour::Detour;
use crate::recast::Owned;

/// The divisions, rings and depth with which avoidance samples velocities: the demo's default, and its cheapest.
pub const HIGH_QUALITY: [u8; 3] = [7, 3, 3];
pub const LOW_QUALITY: [u8; 3] = [5, 2, 1];

pub struct DetourCrowd {
    // Dropped before the mesh that it points to.
    crowd: Owned<dtCrowd>,
    _detour: Detour,
    count: i32,
}

impl DetourCrowd {
    pub fn new(
        mut detour: Detour,
        trips: &[[[f32; 3]; 2]],
        [radius, speed]: [f32; 2],
        [divisions, rings, depth]: [u8; 3],
    ) -> Result<Self> {
        let count = trips.len() as i32;
        // SAFETY: the mesh outlives the crowd, which copies every parameter.
        unsafe {
            let crowd = Owned(dtAllocCrowd(), dtFreeCrowd);
            if !(*crowd.0).init(count, radius, detour.mesh()) {
                return Err("DetourCrowd refused the mesh".into());
            }
            let avoidance = dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: divisions,
                adaptiveRings: rings,
                adaptiveDepth: depth,
                ..*(*crowd.0).getObstacleAvoidanceParams(0)
            };
            (*crowd.0).setObstacleAvoidanceParams(0, &avoidance);
            let flags = UpdateFlags_DT_CROWD_ANTICIPATE_TURNS
                | UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE
                | UpdateFlags_DT_CROWD_OPTIMIZE_VIS
                | UpdateFlags_DT_CROWD_OPTIMIZE_TOPO;
            let parameters = dtCrowdAgentParams {
                radius,
                height: 2.0,
                maxAcceleration: 5.0 * speed,
                maxSpeed: speed,
                collisionQueryRange: 12.0 * radius,
                pathOptimizationRange: 30.0 * radius,
                updateFlags: flags as u8,
                ..std::mem::zeroed()
            };
            for &[from, to] in trips {
                let (agent, (polygon, goal)) =
                    ((*crowd.0).addAgent(from.as_ptr(), &parameters), detour.nearest(to));
                if !(*crowd.0).requestMoveTarget(agent, polygon, goal.as_ptr()) {
                    return Err("DetourCrowd refused a goal".into());
                }
            }
            Ok(Self { crowd, _detour: detour, count })
        }
    }

    pub fn step(&mut self, seconds: f32) {
        // SAFETY: the crowd was set up, and takes null for no debugging.
        unsafe { (*self.crowd.0).update(seconds, std::ptr::null_mut()) }
    }

    pub fn positions(&self) -> Vec<Vec3> {
        // SAFETY: every agent up to the count was added.
        (0..self.count).map(|agent| unsafe { (*(*self.crowd.0).getAgent(agent)).npos.into() }).collect()
    }
}
