//! A walk that is pulled taut between the places where zones bend it.

use glam::DVec2;

use super::cells::{ROUNDING, THIN};
use super::traveller::Traveller;
use crate::base::geom::{Stroke, TOLERANCE, distance_to_segment};
use crate::mesh::{Scratch, Spot, fits};

/// A leg is split if it costs this share more than the search expected, and a radius more for its arcs.
const OVERRUN: f64 = 0.005;

/// Where a zone bends a walk, or where the walk ends.
#[derive(Clone, Copy)]
pub struct Turn {
    pub spot: Spot,
    /// Before it and after it.
    pub weights: [f64; 2],
    /// On a border, it may slide along this.
    pub window: Stroke,
}

impl Turn {
    pub fn end(spot: Spot) -> Self {
        Self { spot, weights: [1.0; 2], window: Stroke::default() }
    }
}

/// A place that a search's route passes.
pub struct Waymark {
    /// Those on the way from the last one.
    pub gates: Vec<u32>,
    pub turn: Turn,
    /// If not, the walk turns there only where a taut line would stray onto dearer floor.
    pub is_bend: bool,
    /// The weights on the left and on the right of the turn's window, if the turn's own are not known yet.
    pub sides: Option<[f64; 2]>,
    /// What the search expects the walk to cost up to it.
    pub cost: f64,
}

impl Waymark {
    pub fn passing(gates: Vec<u32>, spot: Spot, cost: f64) -> Self {
        Self { gates, turn: Turn::end(spot), is_bend: false, sides: None, cost }
    }
}

/// The taut line from one turn to the next.
pub struct TautLeg {
    pub sleeve: Vec<u32>,
    pub line: Vec<DVec2>,
    pub cost: f64,
}

pub struct Stroll {
    pub turns: Vec<Turn>,
    pub legs: Vec<TautLeg>,
}

pub fn pull(
    traveller: &Traveller,
    scratch: &mut Scratch,
    ends: [Spot; 2],
    gates: impl IntoIterator<Item = u32>,
) -> Option<TautLeg> {
    let (planner, mut sleeve) = (traveller.planner, Vec::new());
    gates.into_iter().for_each(|gate| planner.mesh.extend_sleeve(&mut sleeve, gate));
    sleeve.iter().all(|&gate| fits(traveller.radius, planner.mesh.width(gate))).then_some(())?;
    // The funnel cannot tell which side of a gate an end is on, if it is on the gate.
    let (mut inner, [mut from, mut to]) = (&sleeve[..], ends);
    let holds =
        |gate: u32, end: Spot| distance_to_segment(end.position, planner.mesh.ends(gate)) <= TOLERANCE;
    while let Some((&gate, rest)) = inner.split_first().filter(|(gate, _)| holds(**gate, from)) {
        (inner, from.triangle) = (rest, planner.mesh.beyond(gate));
    }
    while let Some((&gate, rest)) = inner.split_last().filter(|(gate, _)| holds(**gate, to)) {
        (inner, to.triangle) = (rest, gate / 3);
    }
    let line = planner.pull_in_parts(scratch, [from, to], inner, traveller.radius)?;
    Some(TautLeg { cost: traveller.cost_of(scratch, ends[0], &line), sleeve, line })
}

/// The cost of the taut walk that stays in the room of its ends, if the agent fits.
pub fn pull_within_room(traveller: &Traveller, scratch: &mut Scratch, ends: [Spot; 2]) -> Option<f64> {
    let sleeve = traveller.planner.sleeve_within_room(ends.map(|end| end.triangle), traveller.radius)?;
    Some(pull(traveller, scratch, ends, sleeve)?.cost)
}

impl Stroll {
    /// The last mark is its end.
    pub fn new(traveller: &Traveller, scratch: &mut Scratch, start: Spot, marks: &[Waymark]) -> Option<Self> {
        let (mesh, radius, end) = (traveller.planner.mesh, traveller.radius, marks.len().checked_sub(1)?);
        let (mut stroll, mut sides) = (Self { turns: vec![Turn::end(start)], legs: Vec::new() }, vec![None]);
        let has_room =
            |scratch: &mut Scratch, index: usize| mesh.has_room(scratch, marks[index].turn.spot, radius);
        let mut pending = vec![end];
        pending.extend((0..end).rev().filter(|&index| marks[index].is_bend && has_room(scratch, index)));
        // The first mark of the next leg, and the first that it may be split at.
        let (mut first, mut untried, mut so_far) = (0, 0, 0.0);
        while let Some(last) = pending.pop() {
            let (mark, before) = (&marks[last], stroll.turns.last_mut()?);
            if last < end && before.spot.position.distance(mark.turn.spot.position) <= ROUNDING {
                (before.weights[1], untried) = (mark.turn.weights[1], last + 1);
                continue;
            }
            let gates = marks[first..=last].iter().flat_map(|mark| mark.gates.iter().copied());
            let (leg, middle) =
                (pull(traveller, scratch, [before.spot, mark.turn.spot], gates)?, untried.midpoint(last));
            if leg.cost > (mark.cost - so_far) * (1.0 + OVERRUN) + radius
                && let Some(split) =
                    (middle..last).chain((untried..middle).rev()).find(|&index| has_room(scratch, index))
            {
                pending.extend([last, split]);
                continue;
            }
            stroll.legs.push(leg);
            stroll.turns.push(mark.turn);
            sides.push(mark.sides);
            (first, untried, so_far) = (last + 1, last + 1, mark.cost);
        }
        for (turn, [left, right]) in
            sides.into_iter().enumerate().filter_map(|(turn, sides)| Some((turn, sides?)))
        {
            let weight_towards = |point: DVec2| match stroll.turns[turn].window.local(point).y {
                aside if aside > THIN => left,
                aside if aside < -THIN => right,
                _ => left.min(right),
            };
            stroll.turns[turn].weights = [stroll.before(turn), stroll.after(turn)].map(weight_towards);
        }
        Some(stroll)
    }

    pub fn ends(&self) -> [Spot; 2] {
        [self.turns[0].spot, self.turns[self.legs.len()].spot]
    }

    pub fn cost(&self) -> f64 {
        self.legs.iter().map(|leg| leg.cost).sum()
    }

    pub fn is_taut(&self) -> bool {
        self.legs.len() == 1
    }

    pub fn line(&self) -> Vec<DVec2> {
        [self.turns[0].spot.position]
            .into_iter()
            .chain(self.legs.iter().flat_map(|leg| leg.line[1..].iter().copied()))
            .collect()
    }

    /// The point of the line before a turn that is not the first.
    pub fn before(&self, turn: usize) -> DVec2 {
        let line = &self.legs[turn - 1].line;
        line[line.len() - 2]
    }

    pub fn after(&self, turn: usize) -> DVec2 {
        self.legs[turn].line[1]
    }
}
