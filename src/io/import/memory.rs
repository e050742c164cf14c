//! Files in memory, which readers see in place of the disk.

use std::cell::RefCell;
use std::io;
use std::path::{Component, Path, PathBuf};

type Files = Vec<(PathBuf, Vec<u8>)>;

thread_local! {
    static FILES: RefCell<Option<Files>> = const { RefCell::new(None) };
}

/// Runs some code in which every `import` on this thread, and [`bake_file`](crate::bake_file), reads only these files.
///
/// That includes the files that another names, such as a ROS map's image or a glTF's buffers. Files dropped on a window
/// lose their folders, so a path that none has finds the only one with its file name.
///
/// ```
/// let files = [("floor.obj", b"v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n".to_vec())];
/// let map = clearway::with_files(files, || clearway::bake_file("floor.obj", &Default::default()))?;
/// # Ok::<(), clearway::Error>(())
/// ```
pub fn with_files<P: AsRef<Path>, T>(
    files: impl IntoIterator<Item = (P, Vec<u8>)>,
    read: impl FnOnce() -> T,
) -> T {
    /// Puts back what was there, even in a panic.
    struct Outer(Option<Files>);
    impl Drop for Outer {
        fn drop(&mut self) {
            FILES.set(self.0.take());
        }
    }
    let files = files.into_iter().map(|(path, bytes)| (tidy(path.as_ref()), bytes)).collect();
    let _outer = Outer(FILES.replace(Some(files)));
    read()
}

/// Nothing, if the disk is to be asked.
pub(super) fn read(path: &Path) -> Option<io::Result<Vec<u8>>> {
    FILES.with_borrow(|files| files.as_ref().map(|files| find(files, path).map(<[u8]>::to_vec)))
}

pub(super) fn holds(path: &Path) -> Option<bool> {
    FILES.with_borrow(|files| files.as_ref().map(|files| find(files, path).is_ok()))
}

fn find<'a>(files: &'a Files, path: &Path) -> io::Result<&'a [u8]> {
    let path = tidy(path);
    let mut namesakes = files.iter().filter(|(given, _)| given.file_name() == path.file_name());
    let missing = |cause: &str| Err(io::Error::new(io::ErrorKind::NotFound, cause));
    match (files.iter().find(|(given, _)| *given == path), namesakes.next(), namesakes.next()) {
        (Some((_, bytes)), ..) | (_, Some((_, bytes)), None) => Ok(bytes),
        (_, None, _) => missing("it is not among the files that were given"),
        _ => missing("several of the files that were given have its name, and none its path"),
    }
}

/// Without `.`, and without each `..` that a folder comes before.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => _ = tidied.pop(),
            _ => tidied.push(component),
        }
    }
    tidied
}

#[cfg(test)]
mod tests {
    use super::super::file;
    use super::*;

    #[test]
    fn a_file_is_found_by_its_path_or_its_name_and_the_disk_is_hidden() {
        let read = |path: &str| file::read_named(Path::new(path)).map_err(|error| error.to_string());
        with_files([("a/tiles.tsx", vec![1]), ("./b/tiles.tsx", vec![2]), ("map.pgm", vec![3])], || {
            assert_eq!(read("a/../b/tiles.tsx"), Ok(vec![2]));
            assert_eq!(read("/home/robot/map.pgm"), Ok(vec![3]));
            assert!(read("tiles.tsx").unwrap_err().contains("several"));
            assert!(read("Cargo.toml").unwrap_err().contains("not among"));
            with_files([("inner", vec![4])], || assert!(read("map.pgm").is_err()));
            assert_eq!(read("map.pgm"), Ok(vec![3]));
        });
        assert!(read("Cargo.toml").is_ok());
    }
}
