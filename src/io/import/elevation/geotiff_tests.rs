//! GeoTIFFs with the tags that GDAL writes, built byte by byte because the encoder has no tiles or masks.

use std::collections::BTreeMap;
use std::path::Path;

use crate::io::import::tests::mutation::scene_survives;
use crate::io::import::{Format, ImportOptions, parse};
use crate::values::scene::Shape;

/// One image of a file. Each tag has its type, its count and its bytes.
#[derive(Clone, Default)]
struct TestImage {
    tags: BTreeMap<u16, (u16, usize, Vec<u8>)>,
    chunks: Vec<Vec<u8>>,
}

impl TestImage {
    /// One strip of signed 16-bit numbers, in pixels of 2.
    fn new([columns, rows]: [u16; 2], values: &[i16]) -> Self {
        let image = Self { chunks: vec![bytemuck::cast_slice(values).to_vec()], ..Self::default() };
        let image = image.shorts(256, &[columns]).shorts(257, &[rows]).shorts(258, &[16]).shorts(262, &[1]);
        image.shorts(339, &[2]).doubles(33_550, &[2.0, 2.0, 0.0])
    }

    fn tag<T: bytemuck::Pod>(mut self, tag: u16, kind: u16, values: &[T]) -> Self {
        self.tags.insert(tag, (kind, values.len(), bytemuck::cast_slice(values).to_vec()));
        self
    }

    fn shorts(self, tag: u16, values: &[u16]) -> Self {
        self.tag(tag, 3, values)
    }

    fn doubles(self, tag: u16, values: &[f64]) -> Self {
        self.tag(tag, 12, values)
    }

    fn text(self, tag: u16, text: &str) -> Self {
        self.tag(tag, 2, format!("{text}\0").as_bytes())
    }

    fn keys(self, keys: &[[u16; 2]]) -> Self {
        let entries = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
        self.shorts(34_735, &[1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect::<Vec<_>>())
    }

    fn matrix(mut self, [a, b, c, d]: [f64; 4]) -> Self {
        self.tags.remove(&33_550);
        self.doubles(34_264, &[[a, b, 0.0, 5e5], [c, d, 0.0, 4e6], [0.0; 4], [0.0, 0.0, 0.0, 1.0]].concat())
    }
}

fn file(images: &[TestImage]) -> Vec<u8> {
    fn append(file: &mut Vec<u8>, bytes: &[u8]) -> u32 {
        file.extend(bytes);
        (file.len() - bytes.len()) as u32
    }
    let (mut file, mut next) = (b"II*\0....".to_vec(), 0_u32);
    for image in images.iter().rev() {
        let offsets: Vec<u32> = image
            .chunks
            .iter()
            .map(|chunk| if chunk.is_empty() { 0 } else { append(&mut file, chunk) })
            .collect();
        let lengths: Vec<u32> = image.chunks.iter().map(|chunk| chunk.len() as u32).collect();
        let [offsets_tag, lengths_tag] = if image.tags.contains_key(&322) { [324, 325] } else { [273, 279] };
        let tags = image.clone().tag(offsets_tag, 4, &offsets).tag(lengths_tag, 4, &lengths).tags;
        let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
        for (tag, (kind, count, mut bytes)) in tags {
            if bytes.len() > 4 {
                bytes = append(&mut file, &bytes).to_le_bytes().into();
            }
            bytes.resize(4, 0);
            directory.extend(
                [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &(count as u32).to_le_bytes(), &bytes].concat(),
            );
        }
        directory.extend(next.to_le_bytes());
        next = append(&mut file, &directory);
    }
    file[4..8].copy_from_slice(&next.to_le_bytes());
    file
}

/// The heights with gaps as −1, the pixel size to three places, and the notes.
fn read(images: &[TestImage]) -> (Vec<f32>, [f64; 2], String) {
    let scene = parse(Format::Image, &file(images), Path::new(""), &ImportOptions::default()).unwrap();
    let Shape::Heightmap(map) = scene.shape else { panic!("it is not a heightmap") };
    let heights = map.heights.iter().map(|&height| if height.is_nan() { -1.0 } else { height }).collect();
    (heights, map.pixel.unwrap().map(|side| (side * 1e3).round() / 1e3), scene.notes.join(" "))
}

fn masked() -> [TestImage; 3] {
    let mask = |size, rows: &[u8], kind| {
        let image = TestImage { chunks: vec![rows.into()], ..TestImage::new(size, &[]) };
        image.shorts(254, &[kind]).shorts(258, &[1]).shorts(262, &[4]).shorts(339, &[1])
    };
    // The second is the mask of an overview.
    [
        TestImage::new([3, 2], &[5, 6, 7, 8, 9, 10]),
        mask([1, 1], &[0], 5),
        mask([3, 2], &[0b1010_0000, 0b0110_0000], 4),
    ]
}

#[test]
fn missing_tiles_and_masked_pixels_have_no_floor() {
    let tile = |value: i16| bytemuck::cast_slice(&[value; 256]).to_vec();
    let tiled = TestImage::new([20, 18], &[]).shorts(322, &[16]).shorts(323, &[16]);
    let sparse = [TestImage { chunks: vec![tile(3), Vec::new(), Vec::new(), tile(4)], ..tiled }];
    let quarter = |index: usize| [[3.0, -1.0], [-1.0, 4.0]][index / 20 / 16][index % 20 / 16];
    assert_eq!(read(&sparse).0, (0..360).map(quarter).collect::<Vec<f32>>());
    assert_eq!(read(&masked()).0, [5.0, -1.0, 7.0, -1.0, 9.0, 10.0]);
}

#[test]
fn the_first_band_is_the_heights_and_an_alpha_band_hides_them() {
    let packed = TestImage::new([3, 1], &[5, 255, 6, 0, 7, 255]).shorts(277, &[2]);
    let planes = [[5_i16, 6, 7], [255, 0, 255]].map(|plane| bytemuck::cast_slice(&plane).to_vec());
    let planar = TestImage { chunks: planes.into(), ..packed.clone().shorts(284, &[2]) };
    for image in [packed, planar] {
        assert_eq!(read(&[image.clone().shorts(338, &[2])]).0, [5.0, -1.0, 7.0]);
        let (heights, _, notes) = read(&[image.shorts(338, &[0])]);
        assert!(heights == [5.0, 6.0, 7.0] && notes.contains("2 bands"), "{notes}");
    }
}

#[test]
fn pixels_are_measured_on_the_ground_in_the_unit_of_the_heights() {
    let plain = TestImage::new([2, 1], &[5, 6]);
    let sized = |side: f64| plain.clone().doubles(33_550, &[side, side, 0.0]);
    let at_60_north = sized(4.0).doubles(33_922, &[0.0, 0.0, 0.0, 1e6, 8_399_738.0, 0.0]);
    let in_feet =
        r#"<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">ft</Item></GDALMetadata>"#;
    for (image, note) in [
        (plain.clone().matrix([1.6, 1.2, 1.2, -1.6]), "rotated"),
        (plain.clone().matrix([2.0, 0.0, 0.0, 2.0]), "mirrored"),
        (at_60_north.keys(&[[1024, 1], [3072, 3857], [3076, 9001]]), "Mercator"),
        (sized(2.0 / 0.3048).keys(&[[1024, 1], [3076, 9002], [4099, 9001]]), "heights in world units"),
        (sized(0.6096).keys(&[[1024, 1], [3076, 9001]]).text(42_112, in_feet), "units of 0.3048 m"),
    ] {
        let (_, pixel, notes) = read(&[image]);
        assert!(pixel == [2.0; 2] && notes.contains(note), "{pixel:?} {notes}");
    }
    let only_codes =
        sized(2.0 / 0.3048).keys(&[[1024, 1], [3072, 2227], [4096, 5703]]).text(34_737, "Zone 3 (ftUS)|");
    let notes = read(&[only_codes]).2;
    assert!(notes.contains("Zone 3 (ftUS)") && notes.contains("--cell 2.0000"), "{notes}");
    assert!(!read(&[plain.keys(&[[1024, 1], [3072, 32_633], [3076, 9001]])]).2.contains("feet"));
}

#[test]
fn a_scale_and_offset_apply_after_no_data_is_found() {
    let stored = TestImage::new([3, 1], &[50, 75, 9]).text(42_113, "9");
    let items = r#"<GDALMetadata><Item name="OFFSET" sample="0" role="offset">100</Item>
        <Item name="SCALE" sample="1" role="scale">7</Item><Item name="SCALE" sample="0" role="scale">0.01</Item></GDALMetadata>"#;
    let as_an_axis =
        stored.clone().doubles(33_550, &[2.0, 2.0, 0.01]).doubles(33_922, &[0.0, 0.0, 0.0, 0.0, 0.0, 100.0]);
    for image in [stored.text(42_112, items), as_an_axis.keys(&[[4096, 5703]])] {
        assert_eq!(read(&[image]).0, [100.5, 100.75, -1.0]);
    }
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    let plain = TestImage::new([1, 1], &[5]);
    for (tag, value, cause) in
        [(259, 50_000, "Zstandard"), (259, 34_887, "LERC"), (262, 3, "palette"), (258, 12, "not read")]
    {
        let bytes = file(&[plain.clone().shorts(tag, &[value])]);
        let message =
            parse(Format::Image, &bytes, Path::new(""), &ImportOptions::default()).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains("damaged"), "{message}");
    }
}

#[test]
fn damage_gives_an_error_or_a_scene() {
    scene_survives(Format::Image, &file(&masked()), Path::new(""));
    let bands = TestImage::new([2, 1], &[5, 255, 6, 0]).shorts(277, &[2]).shorts(338, &[2]);
    scene_survives(
        Format::Image,
        &file(&[bands.matrix([2.0, 0.0, 0.0, 2.0]).keys(&[[1024, 2]])]),
        Path::new(""),
    );
}
