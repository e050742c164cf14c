//! Finding and reading files, including those that another file names.

use std::path::{Path, PathBuf};

use super::memory;
use crate::values::error::{Error, Result};

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = memory::read(path)
        .unwrap_or_else(|| std::fs::read(path))
        .map_err(|source| Error::io(path, source))?;
    check_is_fetched(bytes).map_err(|error| error.in_file(path))
}

fn check_is_fetched(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::invalid("it is a Git LFS pointer; run `git lfs pull`"));
    }
    Ok(bytes)
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(super) fn exists(path: &Path) -> bool {
    memory::holds(path).unwrap_or_else(|| path.exists())
}

pub(super) fn is_file(path: &Path) -> bool {
    memory::holds(path).unwrap_or_else(|| path.is_file())
}

/// Where `name`, written in a file in `folder`, points. Windows tools write it with backslashes.
pub(super) fn resolve(folder: &Path, name: &str) -> PathBuf {
    let as_written = folder.join(name);
    if exists(&as_written) { as_written } else { folder.join(name.replace('\\', "/")) }
}

/// Reads a file that another names. It must be a regular file: a device or pipe might never end.
pub(super) fn read_named(path: &Path) -> Result<Vec<u8>> {
    let bytes = memory::read(path).unwrap_or_else(|| match path.metadata() {
        Ok(metadata) if !metadata.is_file() => Err(std::io::Error::other("not a regular file")),
        _ => std::fs::read(path),
    });
    let bytes = bytes.map_err(|cause| Error::invalid(cause.to_string())).and_then(check_is_fetched);
    bytes.map_err(|cause| Error::invalid(format!("cannot read {}: {cause}", path.display())))
}
