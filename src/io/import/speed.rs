//! Nav2 speed masks: ROS maps whose values are speed limits, in per cent of the robot's top speed.

use std::path::Path;

use super::ros::RosMap;
use crate::values::error::Result;
use crate::values::scene::SpeedMask;

/// A mask's file does not say how its values become limits, so this follows Nav2's tutorial. There a raw value is
/// the limit, and any other is taken from 100. A limit of 0 is none.
pub(super) fn read(path: &Path, notes: &mut Vec<String>) -> Result<SpeedMask> {
    let mut own_notes = Vec::new();
    let mask = RosMap::read(path, &mut own_notes)?;
    let limit = |&value: &Option<u8>| {
        let limit = value.map(|value| if mask.is_raw { value } else { 100 - value });
        limit.filter(|&limit| limit > 0).unwrap_or(100)
    };
    let limits: Vec<u8> = mask.values.iter().map(limit).collect();
    if limits.iter().all(|&limit| limit == 100) {
        own_notes.push(
            "The mask limits no cell's speed; it needs shades of grey, and \"mode: scale\" or raw.".into(),
        );
    }
    notes.extend(own_notes.iter().map(|note| format!("{}: {note}", path.display())));
    Ok(SpeedMask { columns: mask.size[0], placement: mask.placement, limits })
}
