//! A row of gates as the funnel sees it: only their ends.

use glam::DVec2;

use super::Sheet;
use crate::funnel::{Funnel, Post, Side};
use crate::geom::Stroke;
use crate::search::NONE;

/// The left and right sites of a gate, or of any line across the floor, as seen on passing through it.
pub type Bar = [u32; 2];

/// A strip of floor. The first two posts are its first bar's, and each later one moves one end of the bar.
#[derive(Default)]
pub struct Channel {
    pub posts: Vec<Post>,
    latest: Bar,
}

impl Channel {
    pub fn restart(&mut self) -> &mut Self {
        self.posts.clear();
        self.latest = [NONE; 2];
        self
    }

    #[inline(always)]
    fn push(&mut self, sheet: &Sheet, bar: Bar) {
        for side in Side::BOTH {
            let site = bar[side as usize];
            if site != self.latest[side as usize] {
                self.posts.push(Post {
                    position: sheet.site(site),
                    side,
                    site,
                    index: self.posts.len() as u32,
                });
            }
        }
        self.latest = bar;
    }

    pub fn extend(&mut self, sheet: &Sheet, bars: &[Bar]) -> &mut Self {
        bars.iter().for_each(|&bar| self.push(sheet, bar));
        self
    }

    /// Goes through some bars the other way, from the last to the first.
    pub fn retrace(&mut self, sheet: &Sheet, bars: &[Bar]) -> &mut Self {
        bars.iter().rev().for_each(|&[left, right]| self.push(sheet, [right, left]));
        self
    }

    /// Goes through a sleeve: a row of gates, each out of the last one's triangle.
    pub fn extend_gates(&mut self, sheet: &Sheet, sleeve: &[u32]) -> &mut Self {
        sleeve.iter().for_each(|&gate| self.push(sheet, sheet.bar(gate)));
        self
    }

    pub fn pull(&self, funnel: &mut Funnel, start: DVec2) {
        funnel.restart(start);
        self.posts.iter().for_each(|&post| funnel.push(post));
    }

    /// The bar that a post moves an end to: that post, and the latest on the other side. It is not the first.
    pub(super) fn bar_at(&self, index: usize) -> [&Post; 2] {
        let post = &self.posts[index];
        [post, self.posts[..index].iter().rfind(|other| other.side != post.side).unwrap_or(post)]
    }

    /// Whether all within `reach` of a stroke that runs between two posts is inside the channel, and so on the floor.
    pub(super) fn surrounds(&self, stroke: &Stroke, reach: f64, between: [u32; 2]) -> bool {
        let (mut first, last) = (between[0].min(between[1]) as usize, between[0].max(between[1]) as usize);
        if last >= self.posts.len() {
            return false;
        }
        let bar = |index: usize| {
            let mut bar = [DVec2::ZERO; 2];
            self.bar_at(index)
                .into_iter()
                .for_each(|post| bar[post.side as usize] = stroke.local(post.position));
            bar
        };
        // Start behind the stroke, and check the sides until a bar is past it.
        let mut ends = loop {
            if first < 2 {
                return false;
            }
            first -= 1;
            let ends = bar(first);
            if !stroke.touches(ends, reach) {
                break ends;
            }
        };
        let mut is_entered = false;
        for (index, post) in self.posts.iter().enumerate().skip(first + 1) {
            let moved = stroke.local(post.position);
            if stroke.touches([std::mem::replace(&mut ends[post.side as usize], moved), moved], reach) {
                return false;
            }
            if index >= last || !is_entered {
                match stroke.touches(ends, reach) {
                    false if index >= last && is_entered => return true,
                    touches => is_entered |= touches,
                }
            }
        }
        false
    }
}
