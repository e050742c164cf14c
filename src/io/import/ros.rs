//! ROS occupancy maps: a YAML file that names an image and places it in the map frame.
//!
//! Pixels become cells as in Nav2's `map_io.cpp`, except that grey 205 is never free.

use std::path::{Path, PathBuf};

use glam::DVec2;
use serde::Deserialize;

use super::raster::{Pixel, Raster};
use super::text::{self, finite_number, quote};
use super::{ImportOptions, file};
use crate::values::error::{Error, Result};
use crate::values::scene::{Occupancy, Placement};

/// What map savers write for a cell that the robot never saw.
const UNKNOWN_GREY: f64 = 205.0;

/// Numbers are kept as text, because ROS also accepts them in quotes.
#[derive(Deserialize)]
struct Description {
    image: Option<String>,
    resolution: Option<String>,
    origin: Vec<String>,
    free_thresh: Option<String>,
    occupied_thresh: Option<String>,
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
    /// Both thresholds are inclusive.
    free_up_to: f64,
    occupied_from: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RosCell {
    Free,
    Occupied,
    /// Nav2 gives it a cost, and lets a robot in.
    PartlyOccupied,
    Unknown,
    /// The unknown grey, in a map whose thresholds call it free.
    UnknownBelowThreshold,
}

pub(super) struct RosMap {
    pub size: [u32; 2],
    pub placement: Placement,
    /// Row by row in order of rising y.
    pub cells: Vec<RosCell>,
    /// What Nav2 publishes for each, from 0 to 100, unless it is unknown.
    pub values: Vec<Option<u8>>,
    pub is_raw: bool,
    free_up_to: f64,
}

impl RosMap {
    pub fn read(path: &Path, notes: &mut Vec<String>) -> Result<Self> {
        let (bytes, folder) = (file::read(path)?, path.parent().unwrap_or(Path::new("")));
        text::decode(&bytes)
            .and_then(|text| Self::parse(&text, folder, notes))
            .map_err(|error| error.in_file(path))
    }

    pub fn parse(text: &str, folder: &Path, notes: &mut Vec<String>) -> Result<Self> {
        // Text pasted from a web page has no-break spaces, which YAML takes as part of the key.
        let description: Description = serde_saphyr::from_str(&text.replace(":\u{A0}", ": "))
            .map_err(|error| Error::invalid(format!("not a valid ROS map: {}", error.without_snippet())))?;
        let placement = description.placement(notes)?;
        let legend = description.legend(notes)?;
        let image = find_image(folder, required("image", &description.image)?, notes);
        let raster = Raster::decode(&file::read_named(&image)?, notes)
            .map_err(|cause| Error::invalid(format!("{}: {cause}", image.display())))?;
        let cells: Vec<_> = raster.pixels().map(|pixel| (legend.cell(pixel), legend.value(pixel))).collect();
        // The image's top row has the highest y.
        let (cells, values) = cells.rchunks(raster.size[0] as usize).flatten().copied().unzip();
        Ok(Self {
            size: raster.size,
            placement,
            cells,
            values,
            is_raw: legend.mode == Mode::Raw,
            free_up_to: legend.free_up_to,
        })
    }

    pub fn count(&self, kind: RosCell) -> usize {
        self.cells.iter().filter(|&&cell| cell == kind).count()
    }
}

pub(super) fn parse(
    text: &str,
    folder: &Path,
    options: &ImportOptions,
    notes: &mut Vec<String>,
) -> Result<Occupancy> {
    let map = RosMap::parse(text, folder, notes)?;
    let doubtful = map.count(RosCell::UnknownBelowThreshold);
    if doubtful > 0 && !options.unknown_is_free {
        notes.push(format!(
            "free_thresh {} would free the {doubtful} cells of grey 205, but map savers write that grey for \
             unknown, so they are blocked; --unknown-is-free makes unknown cells walkable.",
            map.free_up_to
        ));
    }
    let is_free = |cell: &RosCell| match cell {
        RosCell::Free => true,
        RosCell::Occupied | RosCell::PartlyOccupied => false,
        RosCell::Unknown | RosCell::UnknownBelowThreshold => options.unknown_is_free,
    };
    Occupancy::new(map.size, map.cells.iter().map(is_free).collect(), Some(map.placement))
}

/// Map savers record the image's path on the robot, and the two files are then copied elsewhere.
fn find_image(folder: &Path, name: &str, notes: &mut Vec<String>) -> PathBuf {
    let named = file::resolve(folder, name);
    let beside = folder.join(name.rsplit(['/', '\\']).next().unwrap_or(name));
    if file::exists(&named) || !file::is_file(&beside) {
        return named;
    }
    notes.push(format!("The image {name:?} does not exist, so {} was read instead.", beside.display()));
    beside
}

fn required<'a>(key: &str, value: &'a Option<String>) -> Result<&'a str> {
    value.as_deref().ok_or_else(|| Error::invalid(format!("the map gives no value for {key}")))
}

fn required_number(key: &str, value: &Option<String>) -> Result<f64> {
    number(key, required(key, value)?)
}

fn number(key: &str, word: &str) -> Result<f64> {
    finite_number(word.trim()).map_err(|cause| Error::invalid(format!("{key}: {cause}")))
}

impl Description {
    fn placement(&self, notes: &mut Vec<String>) -> Result<Placement> {
        let cell = required_number("resolution", &self.resolution)?;
        if cell <= 0.0 {
            return Err(Error::invalid(format!(
                "resolution must be a positive number of metres, not {cell}"
            )));
        }
        let [x, y, yaw] = &self.origin[..] else {
            return Err(Error::invalid("origin must be three numbers: [x, y, yaw]"));
        };
        // Map savers write this for a map whose orientation was never set.
        let is_unset = yaw.trim().trim_start_matches(['-', '+', '.']).eq_ignore_ascii_case("nan");
        let yaw = if is_unset { 0.0 } else { number("origin", yaw)? };
        if is_unset {
            notes.push("The origin's yaw is not a number, so 0 is assumed.".into());
        } else if yaw != 0.0 {
            notes.push(format!(
                "The map was turned by its origin's yaw of {yaw}, which Nav2 ignores; set the yaw to 0 to match Nav2."
            ));
        }
        let origin = DVec2::new(number("origin", x)?, number("origin", y)?);
        Ok(Placement { cell, origin, yaw, y_is_down: false })
    }

    fn legend(&self, notes: &mut Vec<String>) -> Result<Legend> {
        let free_up_to = required_number("free_thresh", &self.free_thresh)?;
        let occupied_from = required_number("occupied_thresh", &self.occupied_thresh)?;
        if ![0.0, free_up_to, occupied_from, 1.0].is_sorted() {
            return Err(Error::invalid(format!(
                "free_thresh ({free_up_to}) and occupied_thresh ({occupied_from}) must be from 0 to 1, in that order"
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
        Ok(Legend { mode, negate, free_up_to, occupied_from })
    }
}

impl Legend {
    fn value(&self, Pixel { luma, opacity, .. }: Pixel) -> Option<u8> {
        let grey = (luma * 255.0).round();
        let occupancy = if self.negate { grey } else { 255.0 - grey } / 255.0;
        let share = (occupancy - self.free_up_to) / (self.occupied_from - self.free_up_to);
        match self.mode {
            Mode::Raw => (grey <= 100.0).then_some(grey as u8),
            _ if opacity < 1.0 => None,
            Mode::Trinary if share > 0.0 && share < 1.0 => None,
            _ => Some((100.0 * share.clamp(0.0, 1.0)).round() as u8),
        }
    }

    fn cell(&self, Pixel { luma, opacity, is_grey, .. }: Pixel) -> RosCell {
        let grey = (luma * 255.0).round();
        if self.mode == Mode::Raw {
            return match grey {
                100.0 => RosCell::Occupied,
                100.0.. => RosCell::Unknown,
                _ if grey / 100.0 <= self.free_up_to => RosCell::Free,
                _ => RosCell::PartlyOccupied,
            };
        }
        let occupancy = if self.negate { grey } else { 255.0 - grey } / 255.0;
        let is_unseen = is_grey && grey == UNKNOWN_GREY;
        match self.mode {
            _ if opacity < 1.0 => RosCell::Unknown,
            _ if occupancy <= self.free_up_to && is_unseen => RosCell::UnknownBelowThreshold,
            _ if occupancy <= self.free_up_to => RosCell::Free,
            _ if occupancy >= self.occupied_from => RosCell::Occupied,
            Mode::Scale if !is_unseen => RosCell::PartlyOccupied,
            _ => RosCell::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const YAML: &str = "image: map.pgm\nresolution: 0.5\norigin: [10, 20.0, 0]\nnegate: 0\n\
                        occupied_thresh: 0.65\nfree_thresh: 0.196\n";

    fn read(yaml: &str, pgm: impl AsRef<[u8]>, unknown_is_free: bool) -> Result<(Occupancy, String)> {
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
            Some(Placement { cell: 0.5, origin: DVec2::new(500_000.001, 20.0), yaw: 1.5, y_is_down: false })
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
            (" 0.196", "", "no value for free_thresh"),
            ("negate: 0", "negate: 2", "negate must be"),
            ("negate: 0", "mode: binary", "mode must be"),
            ("map.pgm", "lost.pgm", "lost.pgm"),
            ("map.pgm", ".", "not a regular file"),
        ] {
            let message = read(&YAML.replace(good, bad), "P2 1 1 255 0", false).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn thresholds_are_inclusive() {
        let pgm = "P2 4 1 255 255 204 153 0";
        for (free, occupied, unknown_is_free, expected) in [
            ("0.196", "1.0", true, [1, 1, 1, 0]),
            ("0.0", "0.65", false, [1, 0, 0, 0]),
            ("0.2", "0.4", false, [1, 1, 0, 0]),
            ("0.1", "0.4", true, [1, 1, 0, 0]),
        ] {
            let yaml = YAML.replace("0.65", occupied).replace("0.196", free);
            let (map, _) = read(&yaml, pgm, unknown_is_free).unwrap();
            assert_eq!(map.free, expected.map(|flag| flag == 1), "{free} to {occupied}");
        }
        let raw = YAML.replace("0.196", "0.2\nmode: raw");
        assert_eq!(read(&raw, "P2 2 1 255 20 21", true).unwrap().0.free, [true, false]);
    }

    #[test]
    fn colours_count_by_luma_and_anything_translucent_is_unknown() {
        // The first two have the same mean, but the eye is far more sensitive to green than to blue.
        let pixels =
            [[255, 140, 255, 255], [255, 255, 140, 255], [0, 0, 0, 0], [255, 255, 255, 254], [0, 0, 0, 255]];
        let mut png = std::io::Cursor::new(Vec::new());
        let picture = image::RgbaImage::from_vec(5, 1, pixels.concat()).unwrap();
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        assert_eq!(read(YAML, png.get_ref(), false).unwrap().0.free, [false, true, false, false, false]);
        assert_eq!(read(YAML, png.get_ref(), true).unwrap().0.free, [true, true, true, true, false]);
    }

    #[test]
    fn a_yaw_that_is_not_0_gets_a_note() {
        for (written, yaw, note) in [
            ("-nan", 0.0, "0 is assumed"),
            (".NaN", 0.0, "0 is assumed"),
            ("nan", 0.0, "0 is assumed"),
            ("1.5", 1.5, "Nav2 ignores"),
            ("-0.0", 0.0, ""),
        ] {
            let (map, notes) =
                read(&YAML.replace(", 0]", &format!(", {written}]")), "P2 1 1 255 0", false).unwrap();
            assert_eq!(map.placement.unwrap().yaw, yaw);
            assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{notes}");
        }
    }
}
