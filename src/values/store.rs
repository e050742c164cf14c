//! The `.nav` container, and writing files so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use bytemuck::Pod;

use crate::values::error::{Error, Result};

#[cfg(target_endian = "big")]
compile_error!(".nav files hold little-endian arrays as they lie in memory");

const MAGIC: &[u8; 8] = b"CLEARWAY";
const VERSION: u32 = 1;
/// Magic, version, kind and the payload's length.
const HEADER_LEN: usize = 24;

/// The kind of world that a file holds. The numbers are part of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Corridors = 1,
    Navmesh = 2,
    Areas = 3,
    Platformer = 4,
    Surface = 5,
}

impl Kind {
    const ALL: &[Self] = &[Self::Corridors, Self::Navmesh, Self::Areas, Self::Platformer, Self::Surface];

    /// Reads the start of a file's header.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let mut reader =
            Reader(bytes.strip_prefix(MAGIC).ok_or_else(|| Error::invalid("not a Clearway .nav file"))?);
        let [version, number] = reader.value::<[u32; 2]>()?;
        if version != VERSION {
            return Err(Error::invalid(format!(
                "the file is in format version {version}, and this Clearway reads version {VERSION}"
            )));
        }
        let known = Self::ALL.iter().copied().find(|&kind| kind as u32 == number);
        known.ok_or_else(|| {
            Error::invalid(format!("the file holds world kind {number}, which needs a newer Clearway"))
        })
    }
}

/// Builds a file's bytes.
pub struct Writer(Vec<u8>);

impl Writer {
    pub fn new(kind: Kind) -> Self {
        let mut writer = Self(MAGIC.to_vec());
        writer.value([VERSION, kind as u32]).value(0_u64);
        writer
    }

    pub fn value<T: Pod>(&mut self, value: T) -> &mut Self {
        self.0.extend_from_slice(bytemuck::bytes_of(&value));
        self
    }

    /// Writes a count and then the values.
    pub fn array<T: Pod>(&mut self, values: &[T]) -> &mut Self {
        self.value(values.len() as u64).0.extend_from_slice(bytemuck::cast_slice(values));
        self
    }

    /// Writes UTF-8 as an array of bytes.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.array(text.as_bytes())
    }

    /// Writes a count and then items of any length.
    pub fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.value(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }

    pub fn finish(mut self) -> Vec<u8> {
        let length = (self.0.len() - HEADER_LEN) as u64;
        self.0[HEADER_LEN - 8..HEADER_LEN].copy_from_slice(&length.to_le_bytes());
        let checksum = crc32fast::hash(&self.0);
        self.value(checksum);
        self.0
    }
}

/// The unread part of a payload whose checksum holds.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], kind: Kind) -> Result<Self> {
        let found = Kind::of(bytes)?;
        if found != kind {
            return Err(Error::invalid(format!("the file holds a {found:?} world, not a {kind:?} one")));
        }
        let mut reader = Self(&bytes[HEADER_LEN - 8..]);
        let length = reader.value::<u64>()?;
        let payload = reader.take(length)?;
        if reader.value::<u32>()? != crc32fast::hash(&bytes[..HEADER_LEN + payload.len()]) {
            return Err(damaged("its checksum is wrong"));
        }
        reader.finish()?;
        Ok(Self(payload))
    }

    fn take(&mut self, length: u64) -> Result<&'a [u8]> {
        let taken = usize::try_from(length).ok().and_then(|length| self.0.split_off(..length));
        taken.ok_or_else(|| damaged("it is cut short"))
    }

    pub fn value<T: Pod>(&mut self) -> Result<T> {
        self.take(size_of::<T>() as u64).map(bytemuck::pod_read_unaligned)
    }

    pub fn array<T: Pod>(&mut self) -> Result<Vec<T>> {
        let count = self.value::<u64>()?;
        self.take(count.saturating_mul(size_of::<T>() as u64)).map(bytemuck::pod_collect_to_vec)
    }

    /// Reads a byte that is 0 for no.
    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.value::<u8>()? != 0)
    }

    pub fn text(&mut self) -> Result<String> {
        String::from_utf8(self.array()?).map_err(|_| damaged("a name is not text"))
    }

    /// Every item must take some bytes, so that a false count soon runs out of them.
    pub fn list<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.value::<u64>()?).map(|_| read(self)).collect()
    }

    pub fn finish(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(damaged("it has bytes left over")) }
    }
}

pub fn damaged(how: &str) -> Error {
    Error::invalid(format!("the file is damaged: {how}"))
}

/// Reads a file and decodes it, naming the file in any error.
pub fn load<T>(path: &Path, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    decode(&fs::read(path).map_err(|error| Error::io(path, error))?).map_err(|error| error.in_file(path))
}

/// Writes beside the file and then renames, so that readers see the old contents or the new.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let named = |error| Error::io(path, error);
    // A rename would replace a device or a pipe, or a link instead of its file.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes).map_err(named);
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // Creating the file here gives it the usual permissions, where a temporary one would be private.
    let mut draft = (tempfile::Builder::new().prefix(".clearway-").suffix(".part"))
        .make_in(target.parent().unwrap_or(&target), |draft| File::create_new(draft))
        .map_err(named)?;
    // Some file systems have no permissions to set, and the contents matter more.
    drop(fs::metadata(&target).and_then(|old| draft.as_file().set_permissions(old.permissions())));
    draft.as_file_mut().write_all(bytes).and_then(|()| draft.as_file().sync_all()).map_err(named)?;
    draft.persist(&target).map(drop).map_err(|failure| named(failure.error))
}

/// A file's extension in lower case.
#[cfg(any(feature = "draw", feature = "export"))]
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
