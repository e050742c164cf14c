//! The source of every shader.

const COMMON: &str = include_str!("../../shaders/common.wgsl");
const FLOORS: &str = include_str!("../../shaders/floors.wgsl");

/// Each shader, after any that it builds on.
pub const SHADERS: [&[&str]; 11] = [
    &[COMMON, include_str!("../../shaders/scan.wgsl")],
    &[COMMON, include_str!("../../shaders/totals.wgsl")],
    &[COMMON, include_str!("../../shaders/capture.wgsl")],
    &[COMMON, include_str!("../../shaders/raster.wgsl")],
    &[COMMON, include_str!("../../shaders/heightfield.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/borders.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/runs.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/outline.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/straighten.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/flood.wgsl")],
    &[COMMON, FLOORS, include_str!("../../shaders/axis.wgsl"), include_str!("../../shaders/publish.wgsl")],
];

#[cfg(test)]
mod tests {
    use naga::back::{hlsl, msl};
    use naga::valid::{ValidationFlags, Validator};

    use super::SHADERS;

    #[test]
    fn every_entry_point_translates_to_msl_and_hlsl() {
        for source in SHADERS.map(<[&str]>::concat) {
            let module = naga::front::wgsl::parse_str(&source).unwrap();
            let info = Validator::new(ValidationFlags::all(), Default::default()).validate(&module).unwrap();
            let count = module.entry_points.len();

            let options = msl::Options { lang_version: (2, 0), ..Default::default() };
            let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
            assert_eq!(metal.entry_point_names.iter().flatten().count(), count);

            let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
            let direct_x =
                hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
            assert_eq!(direct_x.entry_point_names.iter().flatten().count(), count);
        }
    }
}
