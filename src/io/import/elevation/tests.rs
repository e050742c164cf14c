use std::io::Cursor;
use std::path::Path;

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::io::import::tests::mutation::scene_survives;
use crate::io::import::{ByteOrder, Format, ImageKind, ImportOptions, parse};
use crate::values::error::Result;
use crate::values::scene::{Heightmap, Shape};

fn read(format: Format, bytes: &[u8], options: ImportOptions) -> Result<Heightmap> {
    match parse(format, bytes, Path::new(""), &options)?.shape {
        Shape::Heightmap(heightmap) => Ok(heightmap),
        other => panic!("{other:?}"),
    }
}

/// With gaps as −1, so that they compare equal.
fn heights(heightmap: Result<Heightmap>) -> Vec<f32> {
    heightmap.unwrap().heights.iter().map(|&height| if height.is_nan() { -1.0 } else { height }).collect()
}

fn survey(values: &[i16], no_data: Option<&str>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = file.new_image::<colortype::GrayI16>(values.len() as u32, 1).unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[2.0, 2.0, 0.0][..]).unwrap();
    no_data.into_iter().for_each(|text| image.encoder().write_tag(Tag::GdalNodata, text).unwrap());
    image.write_data(values).unwrap();
    bytes.into_inner()
}

fn exr(channels: &[(&str, [f32; 3])]) -> Vec<u8> {
    let channels =
        channels.iter().map(|&(name, values)| AnyChannel::new(name, FlatSamples::F32(values.into())));
    let mut bytes = Cursor::new(Vec::new());
    Image::from_channels((3, 1), AnyChannels::sort(channels.collect()))
        .write()
        .to_buffered(&mut bytes)
        .unwrap();
    bytes.into_inner()
}

#[test]
fn raw_heights_read_the_same_in_either_byte_order_once_it_is_given() {
    let ramp = || (0..36_u16).map(|index| index * 37 + 500);
    let expected: Vec<f32> = ramp().map(|value| f32::from(value) / 65_535.0).collect();
    let [little, big] =
        [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| ramp().flat_map(bytes).collect::<Vec<u8>>());
    let raw = |bytes: &[u8], byte_order, columns| {
        read(Format::Raw(None), bytes, ImportOptions { byte_order, columns, ..Default::default() })
    };
    assert_eq!(heights(raw(&little, None, None)), expected);
    assert_eq!(heights(raw(&big, Some(ByteOrder::Big), None)), expected);
    assert!(raw(&big, None, None).unwrap_err().to_string().contains("--byte-order"));
    assert_eq!(raw(&little[..60], None, Some(10)).unwrap().size, [10, 3]);
    for columns in [None, Some(0), Some(7)] {
        assert!(raw(&little[..60], None, columns).unwrap_err().to_string().contains("--columns"));
    }
    assert_eq!(heights(raw(&[0, 51, 102, 255], None, None)), [0.0, 0.2, 0.4, 1.0]);
    assert_eq!(
        heights(read(Format::Raw(Some(4)), &70.5_f32.to_le_bytes(), ImportOptions::default())),
        [70.5]
    );
}

#[test]
fn no_data_has_no_floor() {
    let tiff = |declared, no_data| {
        read(
            Format::Image,
            &survey(&[-9999, 0, -5, 80], declared),
            ImportOptions { no_data, ..Default::default() },
        )
    };
    assert_eq!(heights(tiff(None, None)), [-1.0, 0.0, -5.0, 80.0]);
    assert_eq!(heights(tiff(Some("-5"), None)), [-9999.0, 0.0, -1.0, 80.0]);
    assert_eq!(heights(tiff(Some("-9999"), Some(0.0))), [-1.0, -1.0, -5.0, 80.0]);
    assert_eq!(tiff(None, None).unwrap().pixel, Some([2.0, 2.0]));
    let options = ImportOptions { no_data: Some(51.0), ..Default::default() };
    assert_eq!(heights(read(Format::Image, b"P2 3 1 255 0 51 102", options)), [0.0, -1.0, 0.4]);
}

#[test]
fn exr_heights_come_from_whichever_channel_has_them() {
    let (ramp, none) = ([0.25, 0.5, 7.0], [0.0; 3]);
    let exr = |channels: &[(&str, [f32; 3])], image| {
        heights(read(Format::Image, &exr(channels), ImportOptions { image, ..Default::default() }))
    };
    for channels in [
        &[("Y", ramp)][..],
        &[("height", ramp)],
        &[("R", ramp), ("G", none), ("B", none)],
        &[("R", ramp), ("G", ramp), ("B", ramp)],
    ] {
        assert_eq!(exr(channels, None), ramp);
    }
    assert_eq!(exr(&[("Y", ramp), ("A", [1.0, 0.0, 1.0])], None), [0.25, -1.0, 7.0]);
    assert_eq!(exr(&[("Z", [0.25, 0.5, 1.0])], Some(ImageKind::Depth)), [0.75, 0.5, -1.0]);
}

#[test]
fn damage_gives_an_error_or_a_scene() {
    scene_survives(Format::Raw(None), &[7; 18], Path::new(""));
    scene_survives(Format::Image, &survey(&[1, 2, 3], Some("2")), Path::new(""));
    scene_survives(Format::Image, &exr(&[("Y", [0.0; 3]), ("A", [1.0; 3])]), Path::new(""));
}

#[test]
fn a_raw_file_whose_depth_or_order_is_in_doubt_is_not_guessed_at() {
    let raw = |bytes: &[u8], columns, bits| {
        read(Format::Raw(None), bytes, ImportOptions { columns, bits, ..Default::default() })
    };
    let wide: Vec<u8> = (0..32 * 16_u16).flat_map(|index| (index * 97).to_le_bytes()).collect();
    assert!(raw(&wide, None, None).unwrap_err().to_string().contains("--bits"));
    assert_eq!(raw(&wide, Some(32), Some(16)).unwrap().size, [32, 16]);
    let doubled: Vec<u8> = (0..32 * 16).flat_map(|index| [(index % 32) as u8; 2]).collect();
    assert_eq!([&wide, &doubled].map(|bytes| raw(bytes, Some(32), None).unwrap().size), [[32, 16]; 2]);
    let wall: Vec<u8> = (0..64 * 64).map(|index| if index % 64 == 9 { 255 } else { 0 }).collect();
    assert_eq!(raw(&wall, None, None).unwrap().size, [64, 64]);
    let bell: Vec<u8> = (0..64_u8).flat_map(|x| (-f32::from(x).powi(2) / 50.0).exp().to_le_bytes()).collect();
    assert_eq!(raw(&bell, None, Some(32)).unwrap().size, [8, 8]);
    assert_eq!(raw(&[9; 64], Some(8), None).unwrap().size, [8, 8]);
    assert_eq!(raw(&[9; 48], Some(8), Some(8)).unwrap().size, [8, 6]);
    assert!(raw(&wide, None, Some(12)).unwrap_err().to_string().contains("8, 16 or 32"));
    for values in [[3.0_f32, 4.0, 18.0, 0.0], [3.1, 4.7, 18.3, 0.2]] {
        let [little, big] = [f32::to_le_bytes, f32::to_be_bytes]
            .map(|bytes| raw(values.map(bytes).as_flattened(), None, Some(32)));
        assert!(heights(little) == values && big.unwrap_err().to_string().contains("--byte-order"));
    }
}

#[test]
fn an_exr_depth_image_is_its_z_channel() {
    let file =
        exr(&[("R", [0.1; 3]), ("G", [0.2; 3]), ("B", [0.9; 3]), ("N.Z", [1.0; 3]), ("Z", [4.0, 5.0, 9.0])]);
    let options = ImportOptions { image: Some(ImageKind::Depth), ..Default::default() };
    assert_eq!(heights(read(Format::Image, &file, options)), [-4.0, -5.0, -9.0]);
    let notes = parse(Format::Image, &file, Path::new(""), &ImportOptions::default()).unwrap().notes;
    assert!(notes[0].contains("--image depth"), "{notes:?}");
}
