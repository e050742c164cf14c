//! Typed elements of a buffer: packed or interleaved, float or quantised, dense or sparse.

use super::buffers::Buffers;
use super::document::{self, Document, item};
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

/// Elements of `N` numbers each, decoded when asked for so that a false count takes no memory.
pub(super) struct Accessor<'a, const N: usize> {
    pub count: u32,
    component: Component,
    normalised: bool,
    /// Absent when every element is zero but those replaced.
    dense: Option<Elements<'a, N>>,
    /// The rising indices of the replaced elements, and their values.
    sparse: Option<(Vec<u32>, Elements<'a, N>)>,
    /// Every element, where they come from a compressed mesh instead.
    unpacked: Vec<f32>,
}

/// Bytes that are known to be long enough for their elements.
struct Elements<'a, const N: usize> {
    bytes: &'a [u8],
    stride: usize,
    component: Component,
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub fn open(document: &Document, buffers: &'a Buffers, index: usize) -> Result<Self> {
        Self::new(item(&document.accessors, index, "accessor")?, buffers)
            .map_err(|cause| Error::invalid(format!("accessor {index}: {cause}")))
    }

    /// An accessor whose numbers a decoder has supplied.
    pub fn with_values(document: &Document, index: usize, unpacked: Vec<f32>) -> Result<Self> {
        let accessor = item(&document.accessors, index, "accessor")?;
        let (count, component) =
            ((unpacked.len() / N) as u32, Component::from_code(accessor.component_type)?);
        Ok(Self { count, component, normalised: accessor.normalized, dense: None, sparse: None, unpacked })
    }

    fn new(accessor: &document::AccessorJson, buffers: &'a Buffers) -> Result<Self> {
        let &document::AccessorJson { buffer_view, byte_offset, count, normalized: normalised, .. } =
            accessor;
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        if accessor.shape != shape {
            return Err(Error::invalid(format!(
                "its type is {} where {shape} is needed",
                quote(&accessor.shape)
            )));
        }
        if buffer_view.is_none() && accessor.sparse.is_none() {
            return Err(Error::invalid("it has no data"));
        }
        let component = Component::from_code(accessor.component_type)?;
        let dense = buffer_view.map(|view| Elements::new(buffers, view, byte_offset, count, component));
        let sparse = accessor.sparse.as_ref().map(|sparse| read_sparse(sparse, buffers, count, component));
        let (dense, sparse) = (dense.transpose()?, sparse.transpose()?);
        Ok(Self { count, component, normalised, dense, sparse, unpacked: Vec::new() })
    }

    pub fn holds_indices(&self) -> bool {
        self.component.is_unsigned() && !self.normalised
    }

    /// `index` is less than the count.
    pub fn get(&self, index: u32) -> [f64; N] {
        let replaced = self.sparse.as_ref().and_then(|(indices, values)| {
            indices.binary_search(&index).ok().map(|position| values.get(position))
        });
        let element = replaced.or_else(|| self.dense.as_ref().map(|dense| dense.get(index as usize)));
        let unpacked = || self.unpacked.as_chunks::<N>().0.get(index as usize).map(|it| it.map(f64::from));
        let element = element.or_else(unpacked).unwrap_or([0.0; N]);
        if self.normalised { element.map(|number| self.component.normalise(number)) } else { element }
    }
}

fn read_sparse<'a, const N: usize>(
    sparse: &document::Sparse,
    buffers: &'a Buffers,
    count: u32,
    component: Component,
) -> Result<(Vec<u32>, Elements<'a, N>)> {
    let document::Sparse { indices, values, .. } = sparse;
    let index_type = Component::from_code(indices.component_type)?;
    let stored =
        Elements::<1>::new(buffers, indices.buffer_view, indices.byte_offset, sparse.count, index_type)?;
    let indices: Vec<_> = (0..sparse.count as usize).map(|position| stored.get(position)[0] as u32).collect();
    if !index_type.is_unsigned() || !indices.iter().chain([&count]).is_sorted_by(|a, b| a < b) {
        return Err(Error::invalid(format!("its sparse indices must be rising whole numbers below {count}")));
    }
    Ok((indices, Elements::new(buffers, values.buffer_view, values.byte_offset, sparse.count, component)?))
}

impl<'a, const N: usize> Elements<'a, N> {
    fn new(
        buffers: &'a Buffers,
        view: usize,
        offset: usize,
        count: u32,
        component: Component,
    ) -> Result<Self> {
        let (bytes, stride) = buffers.view(view)?;
        let size = N * component.size();
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(Error::invalid(format!("elements of {size} bytes do not fit a stride of {stride}")));
        }
        let length =
            count.checked_sub(1).map_or(0, |last| stride.saturating_mul(last as usize).saturating_add(size));
        match bytes.get(offset..).and_then(|rest| rest.get(..length)) {
            Some(bytes) => Ok(Self { bytes, stride, component }),
            None => {
                Err(Error::invalid(format!("its {count} elements run past the end of buffer view {view}")))
            }
        }
    }

    fn get(&self, index: usize) -> [f64; N] {
        std::array::from_fn(|axis| {
            self.component.read(&self.bytes[index * self.stride + axis * self.component.size()..])
        })
    }
}

impl Component {
    fn from_code(code: u32) -> Result<Self> {
        match code {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(Error::invalid(format!("{code} is not a component type"))),
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    fn normalise(self, number: f64) -> f64 {
        let largest: f64 = match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => return number,
        };
        (number / largest).max(-1.0)
    }
}
