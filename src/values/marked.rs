//! Draws zones and links on a sketch.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use crate::base::NONE;
use crate::base::geom::range_of;
use crate::values::markings::{LinkMark, Markings, ZoneEffect, ZoneMark};
use crate::values::sketch::{Figure, OBSTACLE, Sketch, label_size};

/// More would hide the map.
const MOST_LABELS: usize = 40;
/// Floors that are nearer than this in height, in cells, look like one.
const SAME_FLOOR: f64 = 4.0;

impl Sketch {
    /// `floor_at` gives the height of the floor that a pixel shows, by its index.
    pub(crate) fn add_markings(&mut self, markings: &Markings, floor_at: impl Fn(usize) -> Option<f64>) {
        for is_low in [false, true] {
            let is_chosen = |zone: &&ZoneMark| matches!(zone.effect, ZoneEffect::Low(_)) == is_low;
            let zones: Vec<&ZoneMark> = markings.zones.iter().filter(is_chosen).collect();
            if !zones.is_empty() {
                self.add_zones(&zones, &floor_at);
            }
        }
        let is_seen = |end: &DVec3| {
            let around = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
            let pixels =
                around.into_iter().filter_map(|step| self.pixel(self.to_page(end.truncate()) + step * 1.5));
            pixels.filter_map(&floor_at).any(|height| (height - end.z).abs() < SAME_FLOOR)
        };
        let is_shown = |link: &&LinkMark| !link.is_usable || link.middle().iter().any(is_seen);
        let (links, ledges): (Vec<_>, Vec<_>) =
            markings.links.iter().filter(is_shown).partition(|link| link.id.is_some());
        self.add_arrows(&ledges, 1.2);
        self.add_arrows(&links, 3.0);
        for link in links {
            let [from, to] = link.middle().map(|end| self.to_page(end.truncate()));
            self.shapes.push(Figure::Discs {
                discs: vec![(from, 4.5), (to, if link.is_one_way { 2.0 } else { 4.5 })],
                colour: link.colour(),
            });
            self.add_label(from.midpoint(to) - DVec2::Y * 20.0, link.id.clone().unwrap_or_default());
        }
    }

    fn pixel(&self, page: DVec2) -> Option<usize> {
        let [x, y] = page.floor().as_ivec2().as_uvec2().to_array();
        (x < self.size[0] && y < self.size[1]).then(|| y as usize * self.size[0] as usize + x as usize)
    }

    fn add_label(&mut self, centre: DVec2, text: String) {
        let is_apart = |(other, its): &(DVec2, String)| {
            (centre - *other).abs().cmpge((label_size(&text) + label_size(its)) / 2.0).any()
        };
        if self.labels.len() < MOST_LABELS && self.labels.iter().all(is_apart) {
            self.labels.push((centre, text));
        }
    }

    /// The last zone at each pixel.
    fn owners(&self, zones: &[&ZoneMark], floor_at: impl Fn(usize) -> Option<f64>) -> Vec<u32> {
        let (mut owners, width) = (vec![NONE; self.backdrop.len()], self.size[0] as usize);
        for (number, zone) in (0..).zip(zones) {
            let sides: Vec<[DVec2; 2]> =
                zone.sides().map(|side| side.map(|end| self.to_page(end) - 0.5)).collect();
            let [top, bottom] = range_of(sides.iter().map(|side| side[0].y));
            for row in top.ceil() as u32..(bottom.ceil() as u32).min(self.size[1]) {
                let y = f64::from(row);
                let crossing = sides.iter().filter(|[a, b]| (a.y > y) != (b.y > y));
                let columns =
                    crossing.map(|[a, b]| (a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)).ceil() as usize);
                let mut pixels: Vec<usize> =
                    columns.map(|column| row as usize * width + column.min(width)).collect();
                pixels.sort_unstable();
                // Closed and low floor is an obstacle too.
                let is_hidden = |pixel: usize| {
                    self.backdrop[pixel] == OBSTACLE && matches!(zone.effect, ZoneEffect::Weight(_))
                };
                let inside = pixels
                    .chunks_exact(2)
                    .flat_map(|ends| ends[0]..ends[1])
                    .filter(|&pixel| !is_hidden(pixel));
                inside
                    .filter(|&pixel| floor_at(pixel).is_some_and(|height| zone.holds(height)))
                    .for_each(|pixel| owners[pixel] = number);
            }
        }
        owners
    }

    /// Low floor is hatched, so that it shows over any other zone.
    fn add_zones(&mut self, zones: &[&ZoneMark], floor_at: impl Fn(usize) -> Option<f64>) {
        let (owners, width) = (self.owners(zones, floor_at), self.size[0] as usize);
        let name_at =
            |pixel: usize| zones.get(*owners.get(pixel)? as usize).map(|zone| (&zone.id, &zone.kind));
        let mut pixels_of = BTreeMap::<_, Vec<DVec2>>::new();
        for (pixel, zone) in
            owners.iter().enumerate().filter_map(|(pixel, &owner)| Some((pixel, zones.get(owner as usize)?)))
        {
            let (x, y) = (pixel % width, pixel / width);
            let beside = [pixel + 1, pixel.wrapping_sub(1), pixel + width, pixel.wrapping_sub(width)];
            let share = match zone.effect {
                _ if beside.into_iter().any(|other| name_at(other) != name_at(pixel)) => 1.0,
                ZoneEffect::Weight(weight) => 0.75 - 0.5 * weight.min(weight.recip()),
                ZoneEffect::Closed => 0.7,
                ZoneEffect::Low(_) => {
                    if (x + y) % 7 < 2 {
                        0.8
                    } else {
                        0.1
                    }
                }
            };
            for (channel, tint) in self.backdrop[pixel].iter_mut().zip(zone.colour()) {
                *channel = (f64::from(*channel) * (1.0 - share) + f64::from(tint) * share).round() as u8;
            }
            pixels_of
                .entry((&zone.id, &zone.kind))
                .or_insert_with(Vec::new)
                .push(DVec2::new(x as f64, y as f64));
        }
        for ((id, kind), pixels) in pixels_of {
            let (middle, size) = (pixels.iter().sum::<DVec2>() / pixels.len() as f64, label_size(kind));
            let weight =
                zones.iter().find(|zone| (&zone.id, &zone.kind) == (id, kind)).map(|zone| zone.effect);
            let text = match weight {
                Some(ZoneEffect::Weight(weight)) => format!("{kind} ×{}", (weight * 100.0).round() / 100.0),
                Some(ZoneEffect::Closed) => format!("{kind} (closed)"),
                _ => kind.clone(),
            };
            let nearest = pixels.iter().min_by_key(|pixel| pixel.distance_squared(middle).to_bits());
            nearest
                .filter(|_| pixels.len() as f64 > size.x * size.y)
                .into_iter()
                .for_each(|&centre| self.add_label(centre, text.clone()));
        }
    }

    fn add_arrows(&mut self, links: &[&LinkMark], width: f64) {
        let mut by_colour = BTreeMap::<_, Vec<Vec<DVec2>>>::new();
        for link in links {
            let page = |ends: [DVec3; 2]| ends.map(|end| self.to_page(end.truncate()));
            let ([from, to], lines) = (page(link.middle()), by_colour.entry(link.colour()).or_default());
            // A drop goes nearly straight down.
            let to = from
                + (to - from).normalize_or_zero()
                    * from.distance(to).max(if link.id.is_none() { 12.0 } else { 0.0 });
            let back = (from - to).clamp_length_max(12.0 * width) / 3.0;
            lines.extend([vec![from, to], page(link.from).into()]);
            lines.extend(
                link.is_one_way
                    .then(|| vec![to + back + back.perp() * 0.6, to, to + back - back.perp() * 0.6]),
            );
        }
        self.shapes.extend(by_colour.into_iter().map(|(colour, lines)| Figure::Lines {
            lines,
            width,
            colour,
        }));
    }
}
