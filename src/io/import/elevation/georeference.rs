//! What a GeoTIFF's tags say about the size of its pixels and the scale of its heights.

use std::io::Cursor;

use glam::DVec2;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::io::import::text::quote;

pub type TiffFile<'a> = Decoder<Cursor<&'a [u8]>>;

// The GeoTIFF keys that are read, and some of their values.
const MODEL_TYPE: u16 = 1024;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const PROJECTION: u16 = 3072;
const WORLD_MERCATORS: [u16; 3] = [3857, 3785, 3395];
const PROJECTION_METHOD: u16 = 3075;
const MERCATOR: u16 = 7;
const PIXEL_UNIT: u16 = 3076;
const HEIGHT_SYSTEM: u16 = 4096;
const HEIGHT_UNIT: u16 = 4099;

const GDAL_METADATA: Tag = Tag::Unknown(42_112);

/// Along a meridian, averaged over the Earth.
const METRES_PER_DEGREE: f64 = 111_195.0;
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const METRES_PER_FOOT: f64 = 0.3048;

/// Each unit's EPSG code, names and length in metres.
const UNITS: [(u16, &[&str], f64); 5] = [
    (9001, &["m", "metre", "metres", "meter", "meters"], 1.0),
    (9002, &["ft", "foot", "feet"], METRES_PER_FOOT),
    (9003, &["us survey foot", "ftus", "us-ft"], 1200.0 / 3937.0),
    (1033, &["cm", "centimetre", "centimeter"], 0.01),
    (1025, &["mm", "millimetre", "millimeter"], 0.001),
];

pub struct Georeference {
    keys: Vec<u16>,
    /// The names of its coordinate systems.
    citation: String,
    pixel_scale: Vec<f64>,
    tie_point: Vec<f64>,
    matrix: Vec<f64>,
    metadata: String,
}

impl Georeference {
    pub fn read(file: &mut TiffFile) -> Self {
        let [pixel_scale, tie_point, matrix] =
            [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
                .map(|tag| file.get_tag_f64_vec(tag).unwrap_or_default());
        let [citation, metadata] = [Tag::GeoAsciiParamsTag, GDAL_METADATA]
            .map(|tag| file.get_tag_ascii_string(tag).unwrap_or_default());
        let keys = file.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        Self { keys, citation, pixel_scale, tie_point, matrix, metadata }
    }

    fn key(&self, id: u16) -> Option<u16> {
        self.keys.chunks_exact(4).skip(1).find(|key| key[..2] == [id, 0]).map(|key| key[3])
    }

    /// The text of one of GDAL's flat `<Item sample="0" role="…">` elements for the first band.
    fn band_item(&self, role: &str) -> Option<&str> {
        let role = format!("role=\"{role}\"");
        let mut items = self.metadata.split('<').filter_map(|element| element.split_once('>'));
        items
            .find(|(tag, _)| tag.contains(&role) && tag.contains("sample=\"0\""))
            .map(|(_, text)| text.trim())
    }

    /// The scale and offset that turn a stored value into a height, unless it is one already.
    pub fn height_transform(&self) -> Option<[f64; 2]> {
        let item = |role| self.band_item(role).and_then(|text| text.parse::<f64>().ok());
        let transform = match (item("scale"), item("offset"), &self.pixel_scale[..], &self.tie_point[..]) {
            // Where heights have a coordinate system, GDAL writes these as the third axis of the placement.
            (None, None, &[_, _, scale], &[_, _, stored, _, _, height])
                if scale != 0.0 && self.key(HEIGHT_SYSTEM).is_some() =>
            {
                [scale, height - stored * scale]
            }
            (scale, offset, ..) => [scale.unwrap_or(1.0), offset.unwrap_or(0.0)],
        };
        (transform != [1.0, 0.0] && transform.iter().all(|number| number.is_finite())).then_some(transform)
    }

    /// The step from one column to the next, the step from one row to the next, and the image's corner.
    fn placement(&self) -> Option<([DVec2; 2], Option<DVec2>)> {
        let Some(&[width, height]) = self.pixel_scale.first_chunk() else {
            let [a, b, _, x, c, d, _, y] = *self.matrix.first_chunk()?;
            return Some(([DVec2::new(a, c), DVec2::new(b, d)], Some(DVec2::new(x, y))));
        };
        let corner = |&[column, row, _, x, y]: &[f64; 5]| DVec2::new(x - column * width, y + row * height);
        Some(([DVec2::X * width, DVec2::NEG_Y * height], self.tie_point.first_chunk().map(corner)))
    }

    /// A pixel's width and height on the ground at the middle of the image, in the unit of the heights.
    pub fn pixel_size(&self, [columns, rows]: [u32; 2], notes: &mut Vec<String>) -> Option<[f64; 2]> {
        let (steps @ [across, down], corner) = self.placement()?;
        let middle =
            corner.map(|corner| corner + (across * f64::from(columns) + down * f64::from(rows)) / 2.0);
        let (to_ground, unit) = if self.key(MODEL_TYPE) == Some(GEOGRAPHIC) {
            (DVec2::new(middle?.y.to_radians().cos(), 1.0) * METRES_PER_DEGREE, Some(1.0))
        } else if self.key(PROJECTION).is_some_and(|code| WORLD_MERCATORS.contains(&code)) {
            let scale = (middle?.y / EQUATORIAL_RADIUS).cosh().recip();
            notes.push(format!(
                "The file is in a Mercator projection, so its distances were multiplied by {scale:.4}."
            ));
            (DVec2::splat(scale), Some(1.0))
        } else {
            if self.key(PROJECTION_METHOD) == Some(MERCATOR) {
                notes.push("The file's own Mercator projection may stretch distances; --cell sets a pixel's true size.".into());
            }
            (DVec2::ONE, self.unit_in(PIXEL_UNIT))
        };
        if across.y != 0.0 || down.x != 0.0 || across.x < 0.0 || down.y > 0.0 {
            notes
                .push("The file is rotated or mirrored from north-up; its pixels are read as stored.".into());
        }
        let size = steps.map(|step| (step * to_ground).length());
        let ratio = self.unit_ratio(unit, (size[0] * size[1]).sqrt(), notes);
        Some(size.map(|side| side * ratio)).filter(|size| size.iter().all(|side| (1e-9..1e9).contains(side)))
    }

    fn unit_in(&self, key: u16) -> Option<f64> {
        UNITS.iter().find(|(code, ..)| self.key(key) == Some(*code)).map(|&(.., metres)| metres)
    }

    /// How many units of height make a unit of the pixel size, whose length in metres may be known.
    fn unit_ratio(&self, pixel_unit: Option<f64>, side: f64, notes: &mut Vec<String>) -> f64 {
        let name = self.band_item("unittype").unwrap_or_default().to_lowercase();
        let named =
            UNITS.iter().find(|(_, names, _)| names.contains(&name.as_str())).map(|&(.., metres)| metres);
        match (pixel_unit, self.unit_in(HEIGHT_UNIT).or(named)) {
            (Some(pixel), Some(height)) => {
                if height != 1.0 {
                    notes.push(format!("The heights are in units of {height:.4} m, and so is every other distance."));
                }
                return pixel / height;
            }
            (Some(1.0), None) if self.key(HEIGHT_SYSTEM).is_none() => {}
            (None, _) if self.key(MODEL_TYPE) != Some(PROJECTED) => {}
            // The units are in the EPSG register, under the codes that the file gives.
            _ => notes.push(format!(
                "The file is in {} and does not give the units of both pixels and heights, so they are taken to \
                 be the same. For pixels in feet and heights in metres give --cell {:.4}, and for the reverse \
                 --height-scale {METRES_PER_FOOT}.",
                quote(self.citation.split('|').next().unwrap_or_default()),
                side * METRES_PER_FOOT
            )),
        }
        1.0
    }
}
