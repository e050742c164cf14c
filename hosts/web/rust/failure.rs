//! Errors, as the objects that `errors.ts` turns into a `ClearwayError`.

use clearway::{Error, ErrorCode, QueryError};
use wasm_bindgen::JsValue;

use crate::output::object;

pub type Outcome<T = JsValue> = Result<T, Failure>;

pub struct Failure {
    code: ErrorCode,
    message: String,
}

impl Failure {
    pub fn new(code: ErrorCode, message: String) -> Self {
        Self { code, message }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Invalid, message.into())
    }
}

/// Names options as JavaScript callers write them.
pub fn in_camel_case(message: &str) -> String {
    clearway::respell(message, |flag| {
        let (first, rest) = flag.split_once('-').unwrap_or((flag, ""));
        let capitalised = rest.split('-').filter_map(|word| word.split_at_checked(1));
        let rest: String = capitalised.map(|(initial, tail)| initial.to_ascii_uppercase() + tail).collect();
        format!("`{first}{rest}`")
    })
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(error.code(), in_camel_case(&error.to_string()))
    }
}

impl From<QueryError> for Failure {
    fn from(error: QueryError) -> Self {
        Error::Query(error).into()
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        object!(code: failure.code.name(), message: failure.message)
    }
}
