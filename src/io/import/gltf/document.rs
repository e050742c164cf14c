//! The part of glTF's JSON that describes geometry.
//!
//! The `gltf` crate is not used because it holds transforms in `f32`, which moves a scene far from
//! the origin by whole cells.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::io::import::text::{self, quote};
use crate::values::error::{Error, Result};

/// How the names of extensions start that are read, or that cannot change a triangle.
const HARMLESS_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_animation_",
    "KHR_audio",
    "KHR_interactivity",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_structural_metadata",
    "KHR_materials_",
    "KHR_techniques_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "MSFT_packing_",
    "KHR_lights_",
    "EXT_lights_",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub scene: Option<usize>,
    pub scenes: Vec<SceneJson>,
    pub nodes: Vec<NodeJson>,
    pub meshes: Vec<MeshJson>,
    pub skins: Vec<SkinJson>,
    pub materials: Vec<MaterialJson>,
    pub accessors: Vec<AccessorJson>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
}

/// Read first, so that another version or an unknown extension is refused as that.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Requirements {
    asset: Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asset {
    version: String,
    min_version: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct SceneJson {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NodeJson {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f64>>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: Option<NodeExtensions>,
}

#[derive(Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SkinJson {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct MaterialJson {
    pub name: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct MeshJson {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub weights: Vec<f64>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: BTreeMap<String, usize>,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    pub extensions: Option<PrimitiveExtensions>,
}

#[derive(Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<DracoJson>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DracoJson {
    pub buffer_view: usize,
    /// The id of each attribute in the compressed mesh.
    pub attributes: BTreeMap<String, u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct AccessorJson {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: u32,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: u32,
    pub indices: SparseIndices,
    pub values: SparseValues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseIndices {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseValues {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    pub extensions: Option<ViewExtensions>,
}

#[derive(Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<MeshoptJson>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MeshoptJson {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}

impl Document {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let json = text::decode(json)?;
        let malformed = |error| Error::invalid(format!("not valid glTF: {error}"));
        serde_json::from_str::<Requirements>(&json).map_err(malformed)?.check()?;
        // The direct route is faster and its errors have line numbers, so it goes first.
        serde_json::from_str(&json).or_else(|error| {
            let mut value = serde_json::from_str(&json).map_err(malformed)?;
            make_whole_numbers_integers(&mut value);
            serde_json::from_value(value).map_err(|_| malformed(error))
        })
    }
}

/// Some writers have one kind of number, and spell an index `3.0`.
fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = (whole as u32).into();
            }
        }
    }
}

impl Requirements {
    fn check(&self) -> Result<()> {
        if self.asset.version.split('.').next() != Some("2") {
            let version = quote(&self.asset.version);
            return Err(Error::invalid(format!("this is glTF version {version}; only version 2 is read")));
        }
        if let Some(least) =
            self.asset.min_version.as_ref().filter(|least| least.parse().is_ok_and(|it: f64| it > 2.0))
        {
            return Err(Error::invalid(format!(
                "the file needs glTF version {}; only 2.0 is read",
                quote(least)
            )));
        }
        let is_harmless = |name: &str| HARMLESS_EXTENSIONS.iter().any(|start| name.starts_with(start));
        let Some(name) = self.extensions_required.iter().find(|name| !is_harmless(name)) else {
            return Ok(());
        };
        Err(Error::invalid(format!(
            "the file needs the extension {}, which is not read; export without it",
            quote(name)
        )))
    }
}

/// Follows one of the file's references.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    items
        .get(index)
        .ok_or_else(|| Error::invalid(format!("there is no {kind} {index}: the file has {}", items.len())))
}
