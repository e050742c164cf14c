//! The `.nav` container, and writing files so that a failure leaves the old one whole.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rayon::prelude::*;

use crate::values::error::{Error, Result};

#[cfg(target_endian = "big")]
compile_error!(".nav files hold little-endian arrays as they lie in memory");

const MAGIC: &[u8; 8] = b"CLEARWAY";
const VERSION: u32 = 2;
/// Magic, version, kind and the payload's length.
const HEADER_LEN: usize = 24;
/// Every kind of world starts with this section. In format 1 it is the whole payload.
const MAIN: Tag = *b"MAIN";
const DEFLATE_LEVEL: u8 = 6;

/// Names a section.
pub type Tag = [u8; 4];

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
            Reader::of(bytes.strip_prefix(MAGIC).ok_or_else(|| Error::invalid("not a Clearway .nav file"))?);
        let [version, number] = reader.value::<[u32; 2]>()?;
        if !(1..=VERSION).contains(&version) {
            return Err(Error::invalid(format!(
                "the file is in format version {version}, and this Clearway reads versions 1 to {VERSION}"
            )));
        }
        let known = Self::ALL.iter().copied().find(|&kind| kind as u32 == number);
        known.ok_or_else(|| {
            Error::invalid(format!("the file holds world kind {number}, which needs a newer Clearway"))
        })
    }
}

/// Builds a file's bytes.
pub struct Writer {
    kind: Kind,
    done: Vec<(Tag, Vec<u8>)>,
    tag: Tag,
    bytes: Vec<u8>,
}

impl Writer {
    pub fn new(kind: Kind) -> Self {
        Self { kind, done: Vec::new(), tag: MAIN, bytes: Vec::new() }
    }

    /// Ends the section being written, and starts another.
    pub fn section(&mut self, tag: &Tag) -> &mut Self {
        self.done.push((std::mem::replace(&mut self.tag, *tag), std::mem::take(&mut self.bytes)));
        self
    }

    pub fn value<T: Pod>(&mut self, value: T) -> &mut Self {
        self.bytes.extend_from_slice(bytemuck::bytes_of(&value));
        self
    }

    /// Writes a count and then the values, in fewer bytes the nearer each is to 0: zigzag, and then LEB128.
    pub fn numbers(&mut self, values: impl IntoIterator<Item = i32>) -> &mut Self {
        let (start, mut count) = (self.value(0_u64).bytes.len(), 0_u64);
        for value in values {
            let mut rest = (value << 1 ^ value >> 31) as u32;
            while rest >= 0x80 {
                self.bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            self.bytes.push(rest as u8);
            count += 1;
        }
        self.bytes[start - 8..start].copy_from_slice(&count.to_le_bytes());
        self
    }

    /// Writes a count and then the values.
    pub fn array<T: Pod>(&mut self, values: &[T]) -> &mut Self {
        self.value(values.len() as u64).bytes.extend_from_slice(bytemuck::cast_slice(values));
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
        let sections = std::mem::take(&mut self.section(&MAIN).done);
        let deflated: Vec<Vec<u8>> =
            sections.par_iter().map(|(_, bytes)| compress_to_vec(bytes, DEFLATE_LEVEL)).collect();
        let kind = self.kind as u32;
        self.value(*MAGIC).value([VERSION, kind]).value(0_u64);
        for ((tag, bytes), deflated) in sections.iter().zip(&deflated) {
            self.value(*tag).value(bytes.len() as u64).array(if deflated.len() < bytes.len() {
                deflated
            } else {
                bytes
            });
        }
        let length = (self.bytes.len() - HEADER_LEN) as u64;
        self.bytes[HEADER_LEN - 8..HEADER_LEN].copy_from_slice(&length.to_le_bytes());
        let checksum = crc32fast::hash(&self.bytes);
        self.value(checksum);
        self.bytes
    }
}

/// Reads the sections of a file whose checksum holds, one at a time.
pub struct Reader<'a> {
    pub version: u32,
    bytes: Cow<'a, [u8]>,
    read: usize,
    /// The sections not yet opened, each with its length once inflated.
    sections: Vec<(Tag, u64, &'a [u8])>,
}

impl<'a> Reader<'a> {
    fn of(bytes: &'a [u8]) -> Self {
        Self { version: VERSION, bytes: bytes.into(), read: 0, sections: Vec::new() }
    }

    /// Opens the file's main section.
    pub fn new(bytes: &'a [u8], kind: Kind) -> Result<Self> {
        let found = Kind::of(bytes)?;
        if found != kind {
            return Err(Error::invalid(format!("the file holds a {found:?} world, not a {kind:?} one")));
        }
        let mut file = Self::of(bytes);
        let ([_, _, version, _], length) = (file.value::<[u32; 4]>()?, file.value()?);
        let payload = &bytes[file.skip(length)?];
        if file.value::<u32>()? != crc32fast::hash(&bytes[..HEADER_LEN + payload.len()]) {
            return Err(damaged("its checksum is wrong"));
        }
        file.finish()?;
        let mut reader = Self { version, ..Self::of(payload) };
        if version > 1 {
            while !reader.is_at_end() {
                let (tag, [length, stored]) = (reader.value()?, reader.value::<[u64; 2]>()?);
                let stored = &payload[reader.skip(stored)?];
                reader.sections.push((tag, length, stored));
            }
            reader.section(&MAIN)?;
        }
        Ok(reader)
    }

    /// Whether all of the open section has been read.
    pub fn is_at_end(&self) -> bool {
        self.read == self.bytes.len()
    }

    pub fn has_section(&self, tag: &Tag) -> bool {
        self.sections.iter().any(|section| section.0 == *tag)
    }

    /// Ends the open section, and opens another.
    pub fn section(&mut self, tag: &Tag) -> Result<&mut Self> {
        self.check_end()?;
        let index = self.sections.iter().position(|section| section.0 == *tag);
        let (_, length, stored) =
            self.sections.swap_remove(index.ok_or_else(|| damaged("a section is missing"))?);
        let inflate = || decompress_to_vec_with_limit(stored, length.try_into().ok()?).ok().map(Cow::from);
        let bytes = if stored.len() as u64 == length { Some(stored.into()) } else { inflate() };
        self.bytes = bytes
            .filter(|bytes| bytes.len() as u64 == length)
            .ok_or_else(|| damaged("a section does not inflate"))?;
        self.read = 0;
        Ok(self)
    }

    fn skip(&mut self, length: u64) -> Result<Range<usize>> {
        if length > (self.bytes.len() - self.read) as u64 {
            return Err(damaged("it is cut short"));
        }
        self.read += length as usize;
        Ok(self.read - length as usize..self.read)
    }

    fn take(&mut self, length: u64) -> Result<&[u8]> {
        self.skip(length).map(|range| &self.bytes[range])
    }

    /// Reads what [`Writer::numbers`] wrote.
    pub fn numbers(&mut self) -> Result<Vec<i32>> {
        let count = self.value::<u64>()?;
        let mut unread = self.bytes[self.read..].iter();
        let mut numbers = Vec::with_capacity(count.min(unread.len() as u64) as usize);
        for _ in 0..count {
            let (mut zigzag, mut shift) = (0_u32, 0);
            loop {
                let byte =
                    *unread.next().filter(|_| shift < u32::BITS).ok_or_else(|| damaged("it is cut short"))?;
                (zigzag, shift) = (zigzag | u32::from(byte & 0x7F) << shift, shift + 7);
                if byte < 0x80 {
                    break;
                }
            }
            numbers.push((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32));
        }
        self.read = self.bytes.len() - unread.len();
        Ok(numbers)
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

    fn check_end(&self) -> Result<()> {
        if self.is_at_end() { Ok(()) } else { Err(damaged("it has bytes left over")) }
    }

    /// Refuses a file with anything unread, which would otherwise be lost without a word.
    pub fn finish(self) -> Result<()> {
        self.check_end()?;
        self.sections.first().map_or(Ok(()), |(tag, ..)| {
            Err(Error::invalid(format!(
                "the file has a section {}, which needs a newer Clearway",
                tag.escape_ascii()
            )))
        })
    }
}

pub fn damaged(how: &str) -> Error {
    Error::invalid(format!("the file is damaged: {how}"))
}

/// Reads a file and decodes it, naming the file in any error.
pub fn load<T>(path: &Path, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    decode(&fs::read(path).map_err(|error| Error::io(path, error))?).map_err(|error| error.in_file(path))
}

const DRAFT_PREFIX: &str = ".clearway-";
const DRAFT_SUFFIX: &str = ".part";

/// Writes beside the file and then renames, so that readers see the old contents or the new.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).map_err(|error| Error::io(path, error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(path) {
        // A rename would replace a device or a pipe.
        Ok(old) if !old.is_file() => return fs::write(path, bytes),
        // A rename asks only the folder's permission, so the file's own is checked here.
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Ok(old) => File::options().write(true).open(path).map(|_| Some(old))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = follow_links(path);
    let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    remove_abandoned_drafts(folder);
    let mut draft =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX).make_in(folder, create_draft)?;
    // Some file systems have no permissions to set, and the contents matter more.
    drop(old.map(|old| draft.as_file().set_permissions(old.permissions())));
    draft.as_file_mut().write_all(bytes).and_then(|()| draft.as_file().sync_all())?;
    draft.persist(&target).map(drop).map_err(|failure| failure.error)
}

/// Where a chain of links ends, whether or not a file is there yet.
fn follow_links(path: &Path) -> PathBuf {
    /// More than any system follows.
    const MAX_LINKS: usize = 64;
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}

/// A new file with the usual permissions, where a temporary one would be private. Its lock shows that it is in use.
fn create_draft(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Where there are no locks, no draft is ever taken for abandoned.
    drop(file.lock());
    // Another save may have removed it before it was locked. This error asks for another name.
    if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
}

/// Clears up after saves that were killed. Failing to is no reason to fail this one.
fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::options().write(true).open(entry.path())
            && draft.try_lock().is_ok()
        {
            drop(fs::remove_file(entry.path()));
        }
    }
}

/// A file's extension in lower case.
#[cfg(any(feature = "draw", feature = "export"))]
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
