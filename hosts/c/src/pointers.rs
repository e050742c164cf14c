//! Checked reading and writing through the caller's pointers.
//!
//! Each unsafe function here needs its pointer to be null, or valid for the count or size that goes with it.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{CwStatus, Failure, Outcome, guard, invalid};

pub fn given<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure(CwStatus::CwNullPointer, format!("{name} is NULL")))
}

/// Runs an exported function that has one result.
pub fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    name: &str,
    body: impl FnOnce() -> Outcome<T>,
) -> CwStatus {
    guard(|| {
        given(out, name)?.write(body()?);
        Ok(())
    })
}

/// Runs an exported function that makes a handle, which is null if it fails.
pub fn create<T>(
    out: Option<&mut MaybeUninit<*mut T>>,
    name: &str,
    body: impl FnOnce() -> Outcome<T>,
) -> CwStatus {
    guard(|| {
        let handle = given(out, name)?.write(std::ptr::null_mut());
        *handle = Box::into_raw(Box::new(body()?));
        Ok(())
    })
}

pub unsafe fn items<'a, T>(pointer: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    given((!pointer.is_null()).then_some(()), name)?;
    if !pointer.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(invalid(format!("{name} is misaligned, or cannot have {count} items")));
    }
    // SAFETY: it is aligned and not null, and the caller answers for the count.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

pub unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Outcome<Option<&'a str>> {
    // SAFETY: it is not null, and the caller answers for its terminator.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) });
    text.map(|text| text.to_str().map_err(|_| invalid(format!("{name} is not UTF-8")))).transpose()
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    // SAFETY: as for this function.
    given(unsafe { optional_text(pointer, name) }?, name)
}

/// Runs an exported function that fills a buffer.
pub unsafe fn fill<T: Copy>(
    (buffer, capacity, count): (*mut T, usize, Option<&mut MaybeUninit<usize>>),
    name: &str,
    body: impl FnOnce() -> Outcome<Vec<T>>,
) -> CwStatus {
    guard(|| {
        let count = given(count, "count")?.write(0);
        given((capacity == 0 || !buffer.is_null()).then_some(()), name)?;
        let items = body()?;
        *count = items.len();
        if items.len() > capacity {
            return Err(Failure(
                CwStatus::CwShortBuffer,
                format!("{name} has room for {capacity} of {count} items"),
            ));
        }
        // SAFETY: there is room, and no bytes are copied to a null buffer.
        unsafe {
            buffer.cast::<u8>().copy_from_nonoverlapping(items.as_ptr().cast(), size_of_val(&items[..]))
        };
        Ok(())
    })
}

/// A struct of options that may gain fields.
///
/// # Safety
///
/// It is `repr(C)` and starts with its size as a `usize`. New fields go last, and no release has padding at its end.
pub unsafe trait Growing: Copy {
    const DEFAULT: Self;
    /// Its size in the first release. When a field is added, this becomes that field's offset.
    const FIRST_SIZE: usize = size_of::<Self>();

    fn check_size(size: usize, name: &str) -> Outcome {
        if (Self::FIRST_SIZE..=size_of::<Self>()).contains(&size) {
            return Ok(());
        }
        Err(invalid(format!(
            "{name} has a size of {size}; start it with its cw_*_init and its sizeof, and use no header newer than the library"
        )))
    }

    unsafe fn init(pointer: *mut Self, size: usize, name: &str) -> CwStatus {
        guard(|| {
            given((!pointer.is_null()).then_some(()), name)?;
            Self::check_size(size, name)?;
            // SAFETY: both have this many bytes, which start with a size.
            unsafe {
                pointer
                    .cast::<u8>()
                    .copy_from_nonoverlapping(std::ptr::from_ref(&Self::DEFAULT).cast(), size);
                pointer.cast::<usize>().write_unaligned(size);
            }
            Ok(())
        })
    }

    /// The fields that the caller's header lacks have their defaults.
    unsafe fn read(pointer: *const Self, name: &str) -> Outcome<Option<Self>> {
        if pointer.is_null() {
            return Ok(None);
        }
        // SAFETY: every release starts with its size.
        let size = unsafe { pointer.cast::<usize>().read_unaligned() };
        Self::check_size(size, name)?;
        let mut whole = Self::DEFAULT;
        // SAFETY: both have this many bytes.
        unsafe { (&raw mut whole).cast::<u8>().copy_from_nonoverlapping(pointer.cast(), size) };
        Ok(Some(whole))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Grown {
        size: usize,
        old: usize,
        new: usize,
    }

    // SAFETY: it starts with its size, and has no padding.
    unsafe impl Growing for Grown {
        const DEFAULT: Self = Self { size: size_of::<Self>(), old: 1, new: 2 };
        const FIRST_SIZE: usize = std::mem::offset_of!(Self, new);
    }

    #[test]
    fn a_struct_from_an_older_header_is_not_overrun_and_gets_the_new_defaults() {
        let mut older = Grown { size: 0, old: 0, new: 99 };
        // SAFETY: the struct is at least as large as it says.
        unsafe {
            assert_eq!(Grown::init(&raw mut older, Grown::FIRST_SIZE, "it"), CwStatus::CwOk);
            assert_eq!(older, Grown { size: Grown::FIRST_SIZE, old: 1, new: 99 });
            older.old = 5;
            assert_eq!(Grown::read(&raw const older, "it").unwrap(), Some(Grown { new: 2, ..older }));
        }
    }
}
