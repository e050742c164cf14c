//! Moves or drops a walk's turns for as long as that makes it cheaper.

use glam::DVec2;

use super::beam::refraction;
use super::stroll::{Stroll, TautLeg, Turn, pull};
use super::traveller::Traveller;
use crate::base::NONE;
use crate::mesh::{Scratch, Spot, fits, is_point};
use crate::route::live::OffMeshLink;

const ROUNDS: usize = 6;

/// New turns from some index on, and the legs that touch them.
struct Amendment {
    first: usize,
    spots: Vec<Spot>,
    legs: Vec<TautLeg>,
    gain: f64,
}

impl Stroll {
    /// A turn is moved only if that promises to gain a given share of the walk's cost.
    pub fn smooth(&mut self, traveller: &Traveller, scratch: &mut Scratch, worth_gaining: f64) {
        let least_gain = worth_gaining * self.cost();
        // A turn that would not go is tried again only once a neighbour has changed.
        let mut kept: Vec<[DVec2; 3]> = Vec::new();
        for _ in 0..ROUNDS {
            let (mut has_changed, mut turn) = (false, 1);
            while turn < self.legs.len() {
                let (bend, [before, after]) = (
                    [self.before(turn), self.turns[turn].spot.position, self.after(turn)],
                    self.turns[turn].weights,
                );
                if kept.contains(&bend) {
                    turn += 1;
                    continue;
                }
                if before == after && self.drop_turn(traveller, scratch, turn) {
                    has_changed = true;
                    continue;
                }
                let has_slid = [1, 2]
                    .map(|count| self.slide(traveller, scratch, turn, count, least_gain))
                    .contains(&true);
                kept.extend((!has_slid).then_some(bend));
                (has_changed, turn) = (has_changed || has_slid, turn + 1);
            }
            if !has_changed {
                break;
            }
        }
    }

    fn drop_turn(&mut self, traveller: &Traveller, scratch: &mut Scratch, turn: usize) -> bool {
        let (old, ends) =
            (&self.legs[turn - 1..=turn], [turn - 1, turn + 1].map(|turn| self.turns[turn].spot));
        let leg = pull(traveller, scratch, ends, old.iter().flat_map(|leg| leg.sleeve.iter().copied()));
        let Some(leg) = leg.filter(|leg| leg.cost <= (old[0].cost + old[1].cost) * (1.0 + 1e-9)) else {
            return false;
        };
        self.legs.splice(turn - 1..=turn, [leg]);
        self.turns.remove(turn);
        true
    }

    /// Moves some turns in a row together along the first one's border. Those of a thin strip can hardly move one at a time.
    fn slide(
        &mut self,
        traveller: &Traveller,
        scratch: &mut Scratch,
        first: usize,
        count: usize,
        least_gain: f64,
    ) -> bool {
        let (last, Turn { spot, window, weights: [before, between] }) =
            (first + count - 1, self.turns[first]);
        if last >= self.legs.len()
            || before == between
            || self.turns[last].window.direction.perp_dot(window.direction).abs() > 1e-6
        {
            return false;
        }
        let ends = [self.before(first), self.after(last) + spot.position - self.turns[last].spot.position]
            .map(|end| window.local(end));
        let (weights, now) = ([before, self.turns[last].weights[1]], window.local(spot.position).x);
        let cost =
            |place: f64| (0..2).map(|end| weights[end] * ends[end].distance(DVec2::X * place)).sum::<f64>();
        let best = refraction(ends, weights);
        let mut places = vec![best, best.max(0.0).min(window.length), best.midpoint(now)];
        places.dedup();
        places.into_iter().filter(|&place| cost(now) - cost(place) > least_gain).any(|place| {
            let positions = self.turns[first..=last]
                .iter()
                .map(|turn| turn.spot.position + window.direction * (place - now));
            let amendment = self.moved(traveller, scratch, first, &positions.collect::<Vec<_>>());
            amendment
                .filter(|amendment| amendment.gain > 0.0)
                .map(|amendment| self.amend(amendment))
                .is_some()
        })
    }

    /// What it would take to move some turns in a row straight to new positions.
    fn moved(
        &self,
        traveller: &Traveller,
        scratch: &mut Scratch,
        first: usize,
        positions: &[DVec2],
    ) -> Option<Amendment> {
        let (mesh, radius) = (traveller.planner.mesh, traveller.radius);
        let mut moves = Vec::new();
        for (turn, &position) in self.turns[first..].iter().zip(positions) {
            let gates: Vec<u32> = mesh
                .follow(scratch, turn.spot, &[position], None)?
                .into_iter()
                .filter(|&gate| gate != NONE)
                .collect();
            let spot = Spot {
                triangle: gates.last().map_or(turn.spot.triangle, |&gate| mesh.beyond(gate)),
                position,
            };
            let is_legal = is_point(radius)
                || (mesh.has_room(scratch, spot, radius)
                    && gates.iter().all(|&gate| fits(radius, mesh.width(gate))));
            moves.push(is_legal.then_some((spot, gates))?);
        }
        let end = |turn: usize| {
            turn.checked_sub(first)
                .and_then(|index| moves.get(index))
                .map_or((self.turns[turn].spot, &[][..]), |(spot, gates)| (*spot, gates))
        };
        let (mut legs, mut gain) = (Vec::new(), 0.0);
        for leg in first.saturating_sub(1)..self.legs.len().min(first + moves.len()) {
            let [(from, back), (to, onward)] = [end(leg), end(leg + 1)];
            let gates = back
                .iter()
                .rev()
                .map(|&gate| mesh.twins[gate as usize])
                .chain(self.legs[leg].sleeve.iter().chain(onward).copied());
            legs.push(pull(traveller, scratch, [from, to], gates)?);
            gain += self.legs[leg].cost - legs[legs.len() - 1].cost;
        }
        Some(Amendment { first, spots: moves.iter().map(|moved| moved.0).collect(), legs, gain })
    }

    fn amend(&mut self, Amendment { first, spots, legs, .. }: Amendment) {
        self.turns[first..].iter_mut().zip(spots).for_each(|(turn, spot)| turn.spot = spot);
        self.legs[first.saturating_sub(1)..].iter_mut().zip(legs).for_each(|(old, new)| *old = new);
    }
}

/// Moves a jump or a drop to the place along its ledge that makes the least detour.
pub fn slide_along_ledge(
    traveller: &Traveller,
    scratch: &mut Scratch,
    link: &OffMeshLink,
    [before, after]: [&mut Stroll; 2],
) {
    const HALVINGS: usize = 16;
    let (last, old) = (before.legs.len(), [before.ends()[1], after.ends()[0]]);
    let cost = |share: f64| {
        let [from, to] = link.ends(share, traveller.radius).map(|end| end.truncate());
        from.distance(before.before(last)) + from.distance(to) + to.distance(after.after(0))
    };
    let [start, end] = [0.0, 1.0].map(|share| link.ends(share, traveller.radius)[0].truncate());
    let now = (old[0].position - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
    let gap_to = |[low, high]: &[f64; 2]| (now.clamp(*low, *high) - now).abs().to_bits();
    let Some(part) = traveller.open_parts(link).into_iter().min_by_key(gap_to) else { return };
    let [low, high] = (0..HALVINGS).fold(part, |[low, high], _| {
        let middle = low.midpoint(high);
        if cost(middle + 1e-6) < cost(middle) { [middle, high] } else { [low, middle] }
    });
    for share in [0.0, 0.25, 0.6].map(|back| low.midpoint(high) * (1.0 - back) + now.clamp(0.0, 1.0) * back) {
        if let Some(ends @ [from, to]) = traveller.link_ends_at(scratch, link, share)
            && let Some(up_to) = before.moved(traveller, scratch, last, &[from.position])
            && let Some(on_from) = after.moved(traveller, scratch, 0, &[to.position])
            && up_to.gain + on_from.gain + traveller.link_cost(link, old) - traveller.link_cost(link, ends)
                > 0.0
        {
            before.amend(up_to);
            return after.amend(on_from);
        }
    }
}
