//! ROS occupancy maps: a YAML file that names an image and places it in the map frame.

use std::path::{Path, PathBuf};

use glam::DVec2;
use serde::Deserialize;

use super::raster::{Pixel, Raster};
use super::text::{finite_number, quote};
use super::{ImportOptions, file};
use crate::values::error::{Error, Result};
use crate::values::scene::{Occupancy, Placement};

/// What map savers write for a cell that the robot never saw.
const UNKNOWN_SHADE: f64 = 205.0 / 255.0;

/// Numbers are kept as text, because ROS also accepts them in quotes.
#[derive(Deserialize)]
struct Description {
    image: String,
    resolution: String,
    origin: Vec<String>,
    free_thresh: String,
    occupied_thresh: String,
    negate: Option<String>,
    mode: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// A shade between the thresholds is unknown.
    Trinary,
    /// A shade between the thresholds is partly occupied.
    Scale,
    /// A value up to 100 is the percentage occupied, and any other is unknown.
    Raw,
}

/// How a pixel becomes a cell.
struct Legend {
    mode: Mode,
    negate: bool,
    free_below: f64,
    occupied_above: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum RosCell {
    Free,
    Blocked,
    Unknown,
    /// The unknown grey, in a map whose thresholds call it free.
    UnknownBelowThreshold,
}

pub(super) fn parse(
    text: &str,
    folder: &Path,
    options: &ImportOptions,
    notes: &mut Vec<String>,
) -> Result<Occupancy> {
    // Text pasted from a web page has no-break spaces, which YAML takes as part of the key.
    let description: Description = serde_saphyr::from_str(&text.replace(":\u{A0}", ": "))
        .map_err(|error| Error::invalid(format!("not a valid ROS map: {}", error.without_snippet())))?;
    let placement = description.placement()?;
    let legend = description.legend(notes)?;
    let image = find_image(folder, &description.image, notes);
    let raster = Raster::decode(&file::read_named(&image)?, notes)
        .map_err(|cause| Error::invalid(format!("{}: {cause}", image.display())))?;

    let cells: Vec<_> = raster.pixels().map(|pixel| legend.cell(pixel)).collect();
    let doubtful = cells.iter().filter(|&&cell| cell == RosCell::UnknownBelowThreshold).count();
    if doubtful > 0 && !options.unknown_is_free {
        notes.push(format!(
            "free_thresh {} would free the {doubtful} cells of grey 205, but map savers write that grey for \
             unknown, so they are blocked; --unknown-is-free makes unknown cells walkable.",
            legend.free_below
        ));
    }
    let is_free = |cell: &RosCell| match cell {
        RosCell::Free => true,
        RosCell::Blocked => false,
        RosCell::Unknown | RosCell::UnknownBelowThreshold => options.unknown_is_free,
    };
    // The image's top row has the highest y.
    let free = cells.rchunks(raster.size[0] as usize).flatten().map(is_free).collect();
    Occupancy::new(raster.size, free, Some(placement))
}

/// Map savers record the image's path on the robot, and the two files are then copied elsewhere.
fn find_image(folder: &Path, name: &str, notes: &mut Vec<String>) -> PathBuf {
    let named = file::resolve(folder, name);
    let beside = folder.join(name.rsplit(['/', '\\']).next().unwrap_or(name));
    if named.exists() || !beside.is_file() {
        return named;
    }
    notes.push(format!("The image {name:?} does not exist, so {} was read instead.", beside.display()));
    beside
}

fn number(key: &str, word: &str) -> Result<f64> {
    finite_number(word.trim()).map_err(|cause| Error::invalid(format!("{key}: {cause}")))
}

impl Description {
    fn placement(&self) -> Result<Placement> {
        let cell = number("resolution", &self.resolution)?;
        if cell <= 0.0 {
            return Err(Error::invalid(format!(
                "resolution must be a positive number of metres, not {cell}"
            )));
        }
        let [x, y, yaw] = &self.origin[..] else {
            return Err(Error::invalid("origin must be three numbers: [x, y, yaw]"));
        };
        let [x, y, yaw] = [x, y, yaw].map(|word| number("origin", word));
        Ok(Placement { cell, origin: DVec2::new(x?, y?), yaw: yaw? })
    }

    fn legend(&self, notes: &mut Vec<String>) -> Result<Legend> {
        let free_below = number("free_thresh", &self.free_thresh)?;
        let occupied_above = number("occupied_thresh", &self.occupied_thresh)?;
        if ![0.0, free_below, occupied_above, 1.0].is_sorted() {
            return Err(Error::invalid(format!(
                "free_thresh ({free_below}) and occupied_thresh ({occupied_above}) must be from 0 to 1, in that order"
            )));
        }
        let mode = match self.mode.as_deref().map(str::to_ascii_lowercase).as_deref() {
            None | Some("trinary") => Mode::Trinary,
            Some("scale") => Mode::Scale,
            Some("raw") => Mode::Raw,
            Some(other) => {
                return Err(Error::invalid(format!(
                    "mode must be trinary, scale or raw, not {}",
                    quote(other)
                )));
            }
        };
        let negate = match self.negate.as_deref().map(str::to_ascii_lowercase).as_deref() {
            None => {
                notes.push("The map does not give \"negate\", so 0 is assumed.".into());
                false
            }
            Some("0" | "0.0" | "false" | "no" | "off") => false,
            Some("1" | "1.0" | "true" | "yes" | "on") => true,
            Some(other) => {
                return Err(Error::invalid(format!("negate must be 0 or 1, not {}", quote(other))));
            }
        };
        if negate && mode == Mode::Raw {
            notes.push("\"negate\" is ignored in raw mode, as it is by Nav2.".into());
        }
        Ok(Legend { mode, negate, free_below, occupied_above })
    }
}

impl Legend {
    fn cell(&self, Pixel { shade, opacity, .. }: Pixel) -> RosCell {
        if self.mode == Mode::Raw {
            return match (shade * 255.0).round() / 100.0 {
                occupancy if occupancy > 1.0 => RosCell::Unknown,
                occupancy if occupancy == 0.0 || occupancy < self.free_below => RosCell::Free,
                _ => RosCell::Blocked,
            };
        }
        let occupancy = if self.negate { shade } else { 1.0 - shade };
        let is_opaque = opacity == 1.0;
        match self.mode {
            Mode::Scale if !is_opaque => RosCell::Unknown,
            _ if occupancy > self.occupied_above => RosCell::Blocked,
            _ if !is_opaque => RosCell::Unknown,
            _ if occupancy < self.free_below && shade == UNKNOWN_SHADE => RosCell::UnknownBelowThreshold,
            _ if occupancy < self.free_below => RosCell::Free,
            Mode::Scale if shade != UNKNOWN_SHADE => RosCell::Blocked,
            _ => RosCell::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const YAML: &str = "image: map.pgm\nresolution: 0.5\norigin: [10, 20.0, 0]\nnegate: 0\n\
                        occupied_thresh: 0.65\nfree_thresh: 0.196\n";

    fn read(yaml: &str, pgm: &str, unknown_is_free: bool) -> Result<(Occupancy, String)> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("map.pgm"), pgm).unwrap();
        let mut notes = Vec::new();
        let map =
            parse(yaml, folder.path(), &ImportOptions { unknown_is_free, ..Default::default() }, &mut notes)?;
        Ok((map, notes.join(" ")))
    }

    #[test]
    fn grey_205_is_unknown_whatever_the_threshold() {
        let pgm = "P2 3 1 255 254 205 254";
        for (threshold, warns) in [("0.196", false), ("0.25", true)] {
            let yaml = YAML.replace("0.196", threshold);
            let (map, notes) = read(&yaml, pgm, false).unwrap();
            assert_eq!(map.free, [true, false, true]);
            assert_eq!(notes.contains("--unknown-is-free"), warns, "{notes}");
            assert_eq!(read(&yaml, pgm, true).unwrap().0.free, [true; 3]);
        }
    }

    #[test]
    fn the_top_row_comes_last_and_the_pose_is_kept() {
        let yaml = YAML.replace("[10, 20.0, 0]", "[500000.001, 20, 1.5]");
        let (map, _) = read(&yaml, "P2 3 2 255 0 254 254 254 254 254", false).unwrap();
        assert_eq!(map.free, [true, true, true, false, true, true]);
        assert_eq!(
            map.placement,
            Some(Placement { cell: 0.5, origin: DVec2::new(500_000.001, 20.0), yaw: 1.5 })
        );
    }

    #[test]
    fn other_spellings_give_the_same_pose() {
        let placement = |yaml: &str| read(yaml, "P2 1 1 255 0", false).unwrap().0.placement;
        for (plain, other) in [
            ("0.5", "\"0.5\" # metres"),
            (" 0.5", "\u{A0}5e-1"),
            (" 0.5", "\t.5"),
            (" [10, 20.0, 0]", "\n- 10\n- 20\n- 0"),
        ] {
            assert_eq!(placement(&YAML.replace(plain, other)), placement(YAML), "{other}");
        }
    }

    #[test]
    fn modes_and_negate_decide_what_a_shade_means() {
        let pgm = "P2 5 1 255 0 10 100 128 255";
        for (setting, free, free_or_unknown) in [
            ("negate: 0", [0, 0, 0, 0, 1], [0, 0, 1, 1, 1]),
            ("negate: true", [1, 1, 0, 0, 0], [1, 1, 1, 1, 0]),
            ("negate: 0\nmode: Scale", [0, 0, 0, 0, 1], [0, 0, 0, 0, 1]),
            ("negate: 0\nmode: raw", [1, 1, 0, 0, 0], [1, 1, 0, 1, 1]),
        ] {
            for (unknown_is_free, expected) in [(false, free), (true, free_or_unknown)] {
                let (map, _) = read(&YAML.replace("negate: 0", setting), pgm, unknown_is_free).unwrap();
                assert_eq!(map.free, expected.map(|flag| flag == 1), "{setting}");
            }
        }
    }

    #[test]
    fn an_image_saved_on_another_machine_is_found_beside_the_map() {
        for name in ["/robot/maps/map.pgm", "C:\\maps\\map.pgm"] {
            let (map, notes) = read(&YAML.replace("map.pgm", name), "P2 1 1 255 254", false).unwrap();
            assert_eq!(map.free, [true]);
            assert!(notes.contains("was read instead"), "{notes}");
        }
    }

    #[test]
    fn errors_name_the_key() {
        for (good, bad, cause) in [
            ("0.5", "0", "resolution must be"),
            ("0.5", "0,5", "resolution: \"0,5\" is not a number"),
            ("0.5", "[0.5]", "line 2"),
            ("20.0", ".nan", "origin: "),
            ("20.0, 0]", "20.0]", "origin must be"),
            ("0.196", "19.6", "free_thresh (19.6)"),
            ("free_thresh: 0.196", "", "free_thresh"),
            ("negate: 0", "negate: 2", "negate must be"),
            ("negate: 0", "mode: binary", "mode must be"),
            ("map.pgm", "lost.pgm", "lost.pgm"),
            ("map.pgm", ".", "not a regular file"),
        ] {
            let message = read(&YAML.replace(good, bad), "P2 1 1 255 0", false).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
