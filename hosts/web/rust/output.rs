//! The library's answers as plain JavaScript values.

use clearway::{Corridor, Disc, Gate, Hit, Island, MoveKind, Path, Point, QueryError, WallSegment, Why};
use js_sys::{Array, Object, Reflect};
use wasm_bindgen::JsValue;

use crate::failure::Outcome;

pub trait ToJs {
    fn to_js(&self) -> JsValue;
}

macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::output::object_of(&[$((stringify!($key), $crate::output::ToJs::to_js(&$value))),*])
    };
}
pub(crate) use object;

/// Leaves out what is undefined.
pub fn object_of(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_undefined()) {
        _ = Reflect::set(&object, &(*key).into(), value);
    }
    object.into()
}

pub fn list<T: ToJs>(items: impl IntoIterator<Item = T>) -> JsValue {
    items.into_iter().map(|item| item.to_js()).collect::<Array>().into()
}

fn unless_empty<T: ToJs>(items: &[T]) -> Option<&[T]> {
    Some(items).filter(|items| !items.is_empty())
}

macro_rules! conversions {
    ($($kind:ty: |$value:ident| $converted:expr;)*) => {$(
        impl ToJs for $kind {
            fn to_js(&self) -> JsValue {
                let $value = self;
                $converted
            }
        }
    )*};
}

conversions! {
    JsValue: |value| value.clone();
    f64: |number| (*number).into();
    str: |text| text.into();
    String: |text| text.into();
    Point: |point| list(point.iter());
    Disc: |disc| object!(centre: disc.centre, radius: disc.radius);
    Gate: |gate| object!(ends: gate.ends, width: gate.width);
    Corridor: |corridor| object!(discs: corridor.discs[..], gates: corridor.gates[..]);
    Hit: |hit| object!(point: hit.point, normal: hit.normal, distance: hit.distance);
    WallSegment: |wall| object!(ends: wall.ends, normal: wall.normal, distance: wall.distance);
    Island: |island| object!(area: island.area, widest: island.widest, heights: island.heights);
    Why: |why| object!(cause: why.cause.to_string(), at: why.at, needs: why.needs);
}

impl<T: ToJs + ?Sized> ToJs for &T {
    fn to_js(&self) -> JsValue {
        (**self).to_js()
    }
}

impl<T: ToJs> ToJs for Option<T> {
    fn to_js(&self) -> JsValue {
        self.as_ref().map_or(JsValue::UNDEFINED, T::to_js)
    }
}

impl<T: ToJs> ToJs for [T] {
    fn to_js(&self) -> JsValue {
        list(self)
    }
}

impl<T: ToJs, const N: usize> ToJs for [T; N] {
    fn to_js(&self) -> JsValue {
        list(self)
    }
}

/// Having no route is an answer. Only a malformed query is a failure.
pub fn path_answer(answer: Result<Path, QueryError>) -> Outcome {
    use QueryError::{GoalOffMap, Partial, StartOffMap, Unreachable};
    match answer {
        Ok(path) => Ok(path_with("ok", &path)),
        Err(Partial(path)) => Ok(path_with("partial", &path)),
        Err(error @ (StartOffMap | GoalOffMap | Unreachable)) => Ok(object!(status: error.code().name())),
        Err(error) => Err(error.into()),
    }
}

fn path_with(status: &str, path: &Path) -> JsValue {
    let mut links = path.links();
    let moves = path.moves().iter().map(|step| {
        object!(
            kind: step.kind.to_string(),
            from: step.from,
            to: step.to,
            link: (step.kind == MoveKind::Link).then(|| links.next()).flatten(),
            velocity: (step.duration > 0.0).then_some(step.velocity),
            duration: (step.duration > 0.0).then_some(step.duration),
        )
    });
    object!(
        status: status,
        length: path.length(),
        cost: path.cost(),
        points: path.points(),
        moves: list(moves),
        low: unless_empty(path.low_stretches()),
        gates: unless_empty(path.gates()),
        exit: path.exit(),
        normals: unless_empty(path.normals()),
        corridor: path.corridor(),
    )
}
