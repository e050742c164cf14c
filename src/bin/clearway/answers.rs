//! Prints the answer to a path query or an edit, as text or JSON.

use std::time::Duration;

use clearway::{Move, MoveKind, Path, Pose, QueryError, Up, Why, World};
use serde_json::{Value, json};

use crate::explain;
use crate::output::{Digits, Failure, Outcome, Output};
use crate::worlds::grain;

pub struct Printer {
    grain: f64,
    digits: Digits,
    is_json: bool,
    /// Whether text keeps to one line for each answer.
    is_brief: bool,
    /// The spacing of the poses to print, and the world's up axis.
    poses: Option<(f64, Up)>,
}

pub fn path_of(answer: &Result<Path, QueryError>) -> Option<&Path> {
    if let Ok(path) | Err(QueryError::Partial(path)) = answer { Some(path) } else { None }
}

pub fn status_of(error: &QueryError) -> Outcome<&'static str> {
    match error {
        QueryError::StartOffMap
        | QueryError::GoalOffMap
        | QueryError::Unreachable
        | QueryError::Partial(_) => Ok(error.code().name()),
        other => Err(Failure::Usage(other.to_string())),
    }
}

/// Each with the id of its link, if it is one.
fn moves_of(path: &Path) -> impl Iterator<Item = (&Move, Option<&str>)> {
    let mut links = path.links();
    path.moves().iter().map(move |step| (step, (step.kind == MoveKind::Link).then(|| links.next()).flatten()))
}

/// The id is JSON text.
fn with_id(mut answer: Value, id: Option<&str>) -> Value {
    id.and_then(|id| id.parse().ok()).into_iter().for_each(|id| answer["id"] = id);
    answer
}

impl Printer {
    pub fn new(world: &World, is_json: bool, is_brief: bool) -> Self {
        let digits = if is_json { Digits::for_machines } else { Digits::for_people };
        let grain = grain(world);
        Self { grain, digits: digits(grain), is_json, is_brief, poses: None }
    }

    pub fn with_poses(self, world: &World, spacing: Option<f64>) -> Outcome<Self> {
        let up = match world {
            _ if spacing.is_none() => return Ok(self),
            World::Corridors(map) => map.up().unwrap_or_default(),
            World::Navmesh(navmesh) => navmesh.up(),
            World::Areas(_) => Up::default(),
            _ => return Err(Failure::Usage("--spacing needs a baked map, a navmesh or areas".into())),
        };
        Ok(Self { poses: spacing.map(|spacing| (spacing, up)), ..self })
    }

    pub fn print_edit(
        &self,
        output: &mut Output,
        id: Option<&str>,
        time: Duration,
        loose_links: &[&str],
    ) -> Outcome {
        let micros = time.as_nanos() as f64 / 1000.0;
        if self.is_json {
            let mut answer = json!({"status": "ok", "edit_us": micros});
            if !loose_links.is_empty() {
                answer["loose_links"] = loose_links.into();
            }
            output.line(with_id(answer, id))
        } else if loose_links.is_empty() {
            output.line(format_args!("ok: edited in {micros:.0} µs"))
        } else {
            output.line(format_args!(
                "ok: edited in {micros:.0} µs; links with an end off the floor: {loose_links:?}"
            ))
        }
    }

    pub fn print_error(&self, output: &mut Output, id: Option<&str>, message: &str) -> Outcome {
        if self.is_json {
            output.line(with_id(json!({"status": "error", "message": message}), id))
        } else {
            output.line(format_args!("error: {message}"))
        }
    }

    pub fn print(
        &self,
        output: &mut Output,
        world: &World,
        id: Option<&str>,
        answer: &Result<Path, QueryError>,
        why: Option<Why>,
    ) -> Outcome {
        let status = answer.as_ref().map_or_else(status_of, |_| Ok("ok"))?;
        if self.is_json {
            let mut json = path_of(answer)
                .map_or_else(|| json!({"status": status}), |path| self.to_json(world, status, path));
            if let Some((path, (spacing, up))) = path_of(answer).zip(self.poses) {
                let angles = Digits::for_machines(1.0);
                let to_json = |pose: &Pose| json!({"position": self.digits.point(pose.position), "heading": angles.number(pose.heading)});
                json["poses"] = path.poses(spacing, up)?.iter().map(to_json).collect();
            }
            why.iter().for_each(|why| json["why"] = explain::to_json(why, self.digits));
            return output.line(with_id(json, id));
        }
        let status = &why.map_or_else(|| status.into(), |why| format!("{status} ({})", self.describe(&why)));
        if let Some((path, (spacing, up))) = path_of(answer).zip(self.poses) {
            return self.print_poses(output, status, path, &path.poses(spacing, up)?);
        }
        match path_of(answer) {
            None => output.line(status),
            Some(path) if path.moves().is_empty() || !matches!(world, World::Platformer(_)) => {
                self.print_points(output, world, status, path)
            }
            Some(path) => self.print_moves(output, status, path.moves()),
        }
    }

    pub fn describe(&self, why: &Why) -> String {
        explain::to_text(why, Digits::for_people(self.grain))
    }

    fn print_poses(&self, output: &mut Output, status: &str, path: &Path, poses: &[Pose]) -> Outcome {
        let (digits, angles) = (self.digits, Digits::for_people(0.1));
        output.line(format_args!(
            "{status}: length {}, {} poses",
            digits.number(path.length()),
            poses.len()
        ))?;
        let mut listed = poses.iter().filter(|_| !self.is_brief);
        listed.try_for_each(|pose| {
            output.line(format_args!(
                "{} heading {}",
                digits.text(pose.position),
                angles.number(pose.heading)
            ))
        })
    }

    fn print_moves(&self, output: &mut Output, status: &str, moves: &[Move]) -> Outcome {
        let seconds: f64 = moves.iter().map(|step| step.duration).sum();
        output.line(format_args!("{status}: {seconds:.3} s, {} moves", moves.len()))?;
        if self.is_brief {
            return Ok(());
        }
        moves.iter().try_for_each(|&Move { kind, from, to, velocity, duration, .. }| {
            let [from, to, velocity] = [from, to, velocity].map(|point| self.digits.text(point));
            output.line(format_args!("{kind:5} {from} to {to} at {velocity} for {duration:.3} s"))
        })
    }

    fn print_points(&self, output: &mut Output, world: &World, status: &str, path: &Path) -> Outcome {
        let (length, count) = (self.digits.number(path.length()), path.points().len());
        let cost = Some(self.digits.number(path.cost())).filter(|&cost| cost != length);
        let cost = cost.map(|cost| format!(", cost {cost}")).unwrap_or_default();
        output.line(format_args!("{status}: length {length}{cost}, {count} points"))?;
        if self.is_brief {
            return Ok(());
        }
        let span = |from, to| format!("{} to {}", self.digits.text(from), self.digits.text(to));
        for (step, link) in moves_of(path).filter(|(step, _)| step.kind != MoveKind::Walk) {
            let id = link.map(|id| format!(" {id:?}")).unwrap_or_default();
            output.line(format_args!("{}{id}: {}", step.kind, span(step.from, step.to)))?;
        }
        path.low_stretches()
            .iter()
            .try_for_each(|&[from, to]| output.line(format_args!("low: {}", span(from, to))))?;
        if let World::Areas(_) = world {
            let gates = if path.gates().is_empty() { "none".into() } else { path.gates().join(", ") };
            output.line(format_args!("gates: {}", gates.escape_debug()))?;
        }
        if let Some(exit) = path.exit() {
            output.line(format_args!("exit: {}", exit.escape_debug()))?;
        }
        path.points().iter().try_for_each(|&point| output.line(self.digits.text(point)))
    }

    fn to_json(&self, world: &World, status: &str, path: &Path) -> Value {
        let digits = self.digits;
        let points: Value = path.points().iter().map(|&point| digits.point(point)).collect();
        let [length, cost] = [path.length(), path.cost()].map(|value| digits.number(value));
        let mut answer = json!({"status": status, "length": length, "cost": cost, "points": points});
        let is_side_view = matches!(world, World::Platformer(_));
        let to_move = |(step, link): (&Move, Option<&str>)| {
            let mut object = json!({"kind": step.kind.to_string(), "from": digits.point(step.from), "to": digits.point(step.to)});
            link.into_iter().for_each(|id| object["link"] = id.into());
            if is_side_view {
                (object["velocity"], object["duration"]) = (json!(*step.velocity), step.duration.into());
            }
            object
        };
        if is_side_view || !path.moves().is_empty() {
            answer["moves"] = moves_of(path).map(to_move).collect();
        }
        if !path.low_stretches().is_empty() {
            answer["low"] =
                path.low_stretches().iter().map(|ends| json!(ends.map(|end| digits.point(end)))).collect();
        }
        match world {
            World::Areas(_) => answer["gates"] = path.gates().into(),
            World::Surface(_) => {
                answer["normals"] =
                    path.normals().iter().map(|&normal| Digits::for_machines(1.0).point(normal)).collect()
            }
            _ => {}
        }
        if let Some(exit) = path.exit() {
            answer["exit"] = exit.into();
        }
        if let Some(corridor) = path.corridor() {
            let discs = corridor.discs.iter().map(
                |disc| json!({"centre": digits.point(disc.centre), "radius": digits.number(disc.radius)}),
            );
            let gates = corridor.gates.iter().map(|gate| json!(gate.ends.map(|end| digits.point(end))));
            answer["corridor"] = json!({"discs": Value::from_iter(discs), "gates": Value::from_iter(gates)});
        }
        answer
    }
}
