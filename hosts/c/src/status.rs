//! Turns errors and panics into a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use clearway::{Error, ErrorCode, QueryError};

/// How a call went. These numbers never change, but there may be more.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CwStatus {
    CwOk = 0,
    /// A file could not be read or written.
    CwIo = 1,
    /// A file's contents cannot be used.
    CwBadFile = 2,
    /// An argument cannot be used, or this kind of world does not do what was asked.
    CwInvalid = 3,
    /// There is no GPU adapter, or it could not finish the bake.
    CwGpu = 4,
    /// The agent fits nowhere within the snap distance of the start.
    CwStartOffMap = 5,
    /// The same for the goal.
    CwGoalOffMap = 6,
    /// No route joins the start to the goal for this agent.
    CwUnreachable = 7,
    /// The goal is out of reach, and the query asked for a path that gets as near as it can.
    CwPartial = 8,
    CwNullPointer = 9,
    CwShortBuffer = 10,
    /// A bug in the library. Free any handle that the call could change.
    CwPanicked = 11,
}

#[derive(Debug)]
pub struct Failure(pub CwStatus, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.code() {
            ErrorCode::Io => CwStatus::CwIo,
            ErrorCode::BadFile => CwStatus::CwBadFile,
            ErrorCode::Gpu => CwStatus::CwGpu,
            ErrorCode::StartOffMap => CwStatus::CwStartOffMap,
            ErrorCode::GoalOffMap => CwStatus::CwGoalOffMap,
            ErrorCode::Unreachable => CwStatus::CwUnreachable,
            ErrorCode::Partial => CwStatus::CwPartial,
            ErrorCode::Panicked => CwStatus::CwPanicked,
            _ => CwStatus::CwInvalid,
        };
        Self(status, in_c(&error.to_string()))
    }
}

impl From<QueryError> for Failure {
    fn from(error: QueryError) -> Self {
        Error::from(error).into()
    }
}

pub fn invalid(message: impl Into<String>) -> Failure {
    Failure(CwStatus::CwInvalid, message.into())
}

/// A message or a note that names options as fields.
pub fn in_c(message: &str) -> String {
    clearway::respell(message, |name| name.replace('-', "_"))
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
pub fn guard(body: impl FnOnce() -> Outcome) -> CwStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure(CwStatus::CwPanicked, format!("the library panicked: {}", text.unwrap_or("no message"))))
    });
    let Err(Failure(status, message)) = outcome else { return CwStatus::CwOk };
    // A C++ destructor may call after the thread's locals have gone.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    status
}

pub fn free<T>(handle: Option<Box<T>>) {
    _ = catch_unwind(AssertUnwindSafe(|| drop(handle)));
}

/// Why the latest call that failed on this thread did so. The text lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn cw_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn cw_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Sets how many threads bakes and crowds use: 1 to 1024. Call it first. The default is one for each core.
/// They last as long as the process, so do not unload the library, or use it in a forked child.
#[unsafe(no_mangle)]
pub extern "C" fn cw_set_threads(count: u32) -> CwStatus {
    guard(|| {
        if !(1..=1024).contains(&count) {
            return Err(invalid(format!("count must be 1 to 1024, not {count}")));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count as usize);
        pool.build_global().map_err(|error| invalid(format!("the threads cannot be set: {error}")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message_of_its_thread() {
        let message = || LAST_ERROR.with_borrow(|last| last.to_string_lossy().into_owned());
        assert_eq!(guard(|| panic!("a\0{}", std::hint::black_box(1))), CwStatus::CwPanicked);
        assert_eq!(message(), "the library panicked: a\\01");
        assert_eq!(std::thread::spawn(message).join().unwrap(), "");
    }
}
