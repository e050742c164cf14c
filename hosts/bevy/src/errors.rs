//! Telling the game what went wrong.

use bevy_ecs::prelude::*;
use clearway::{Error, ErrorCode};

/// Something that could not be baked, placed or sent on its way. It is logged too, and the rest carries on.
#[derive(Clone, Debug, Message)]
#[non_exhaustive]
pub struct NavError {
    /// The entity at fault, if one is.
    pub entity: Option<Entity>,
    /// The kind of cause.
    pub code: ErrorCode,
    /// The cause in words.
    pub message: String,
}

impl NavError {
    pub(crate) fn new(entity: Option<Entity>, error: impl Into<Error>) -> Self {
        let error = error.into();
        Self { entity, code: error.code(), message: respelled(&error.to_string()) }
    }

    pub(crate) fn invalid(entity: Option<Entity>, cause: impl Into<String>) -> Self {
        Self::new(entity, Error::Invalid(cause.into()))
    }

    pub(crate) fn report(self, errors: &mut MessageWriter<Self>) {
        match self.entity {
            Some(entity) => bevy_log::warn!("entity {entity}: {}", self.message),
            None => bevy_log::warn!("{}", self.message),
        }
        errors.write(self);
    }
}

/// Names each option by its method.
pub fn respelled(message: &str) -> String {
    clearway::respell(message, |flag| {
        format!("BakeOptions::{}", if flag == "cell" { "cell_size" } else { flag }.replace('-', "_"))
    })
}
