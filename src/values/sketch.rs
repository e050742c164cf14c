//! A picture of a world as plain shapes, before it is written in any format.

use glam::DVec2;

use crate::values::frame::Frame;
use crate::values::path::Path;
use crate::values::point::Point;

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

pub const PAPER: Colour = [43, 47, 56, 255];
pub const OBSTACLE: Colour = [112, 84, 72, 255];
const WHITE: Colour = [255, 255, 255, 255];
const PATH: Colour = [226, 40, 110, 255];
const START: Colour = [20, 150, 70, 255];
const END_GATE: Colour = [20, 170, 60, 255];
const MIDDLE_GATE: Colour = [255, 140, 0, 255];
pub const GATE_WIDTH: f64 = 7.0;
pub const LABEL_INK: Colour = [16, 18, 24, 255];
pub const LABEL_PAPER: Colour = [255, 255, 255, 170];
/// The room that a letter of a label takes.
pub const LETTER: DVec2 = DVec2::new(9.0, 20.0);
/// The blank pixels round the world.
const MARGIN: f64 = 12.0;

/// Positions and sizes are in pixels, with y down.
#[derive(Clone, Debug)]
pub enum Figure {
    /// Polylines of one width.
    Lines { lines: Vec<Vec<DVec2>>, width: f64, colour: Colour },
    /// Filled circles, each a centre and a radius.
    Discs { discs: Vec<(DVec2, f64)>, colour: Colour },
    /// The outlines of circles.
    Rings { discs: Vec<(DVec2, f64)>, width: f64, colour: Colour },
    /// A filled outline, and then its holes.
    Polygon { rings: Vec<Vec<DVec2>>, colour: Colour },
}

/// The plate behind a label.
pub fn label_size(text: &str) -> DVec2 {
    LETTER * DVec2::new(text.chars().count() as f64 + 1.0, 1.0)
}

/// A world seen from above. Add paths to it, then [`save`](Self::save) it.
#[derive(Clone, Debug)]
pub struct Sketch {
    frame: Frame,
    /// The least and greatest grid positions shown.
    window: [DVec2; 2],
    /// Pixels per cell.
    pub(crate) scale: f64,
    /// How far a cell of height moves a point along the grid's y, in an oblique picture.
    pub(crate) lean: f64,
    pub(crate) size: [u32; 2],
    /// The pixels behind the shapes, row by row.
    pub(crate) backdrop: Vec<Colour>,
    pub(crate) shapes: Vec<Figure>,
    /// Lines of text over the shapes, each centred on a position.
    pub(crate) labels: Vec<(DVec2, String)>,
}

impl Sketch {
    /// A blank sketch whose longer side has about this many pixels.
    pub(crate) fn new(frame: Frame, window: [DVec2; 2], pixels: u32) -> Self {
        let extent = (window[1] - window[0]).max(DVec2::ONE);
        let scale = f64::from(pixels) / extent.max_element();
        // A whole number of pixels to a cell keeps straight walls even.
        let scale = if scale >= 2.0 { scale.floor() } else { scale };
        let size = (extent * scale + 2.0 * MARGIN).ceil().as_uvec2().to_array();
        Self {
            frame,
            window,
            scale,
            lean: 0.0,
            size,
            backdrop: vec![PAPER; size[0] as usize * size[1] as usize],
            shapes: Vec::new(),
            labels: Vec::new(),
        }
    }

    pub(crate) fn to_page(&self, grid: DVec2) -> DVec2 {
        let [low, high] = self.window;
        let down = if self.frame.axes.runs_down_the_page() { grid.y - low.y } else { high.y - grid.y };
        DVec2::new(grid.x - low.x, down) * self.scale + MARGIN
    }

    pub(crate) fn to_grid(&self, page: DVec2) -> DVec2 {
        let ([low, high], offset) = (self.window, (page - MARGIN) / self.scale);
        DVec2::new(
            low.x + offset.x,
            if self.frame.axes.runs_down_the_page() { low.y + offset.y } else { high.y - offset.y },
        )
    }

    pub(crate) fn place(&self, point: Point) -> Option<DVec2> {
        self.frame
            .to_grid(point)
            .ok()
            .map(|grid| self.to_page(grid.truncate() + DVec2::Y * self.lean * grid.z))
    }

    /// Draws a path, on a translucent band as wide as an agent of this radius.
    /// Between areas, its first and last gates turn green and the others orange.
    pub fn add_path(&mut self, path: &Path, radius: f64) {
        let gates = path.passage.as_ref().map_or(&[][..], |passage| &passage.ends);
        for (index, ends) in gates.iter().enumerate() {
            let colour = if index == 0 || index + 1 == gates.len() { END_GATE } else { MIDDLE_GATE };
            let lines = vec![ends.iter().filter_map(|&end| self.place(end)).collect()];
            self.shapes.push(Figure::Lines { lines, width: GATE_WIDTH + 1.0, colour });
        }
        let lines = vec![path.points().iter().filter_map(|&point| self.place(point)).collect()];
        let body = (2.0 * radius / self.frame.cell * self.scale).min(1e5);
        if body > 4.0 {
            self.shapes.push(Figure::Lines {
                lines: lines.clone(),
                width: body,
                colour: [PATH[0], PATH[1], PATH[2], 70],
            });
        }
        self.shapes.push(Figure::Lines { lines, width: 2.5, colour: PATH });
        self.add_ends(path.points()[0], path.points()[path.points().len() - 1]);
    }

    /// Draws the tracks of a crowd, each with a disc of its agent's radius at the end.
    ///
    /// The colour tells which way a track leads overall, so that lanes show.
    pub fn add_tracks<T: AsRef<[Point]>>(&mut self, tracks: impl IntoIterator<Item = (T, f64)>) {
        let mut bodies = Vec::new();
        for (track, radius) in tracks {
            let line: Vec<DVec2> = track.as_ref().iter().filter_map(|&point| self.place(point)).collect();
            let (Some(&first), Some(&last)) = (line.first(), line.last()) else { continue };
            let heading = (last - first).normalize_or_zero();
            let channel =
                |turn: f64| (125.0 + 110.0 * heading.dot(DVec2::from_angle(turn.to_radians()))) as u8;
            let [red, green, blue] = [0.0, 120.0, 200.0].map(channel);
            self.shapes.push(Figure::Lines {
                lines: vec![line],
                width: 1.5,
                colour: [red, green, blue, 150],
            });
            let discs = vec![(last, (radius / self.frame.cell * self.scale).clamp(1.5, 1e5))];
            bodies.push(Figure::Discs { discs: discs.clone(), colour: [red, green, blue, 255] });
            bodies.push(Figure::Rings { discs, width: 1.0, colour: LABEL_INK });
        }
        self.shapes.append(&mut bodies);
    }

    /// Marks a start in green and a goal in pink, as for a query that found no path.
    pub fn add_ends(&mut self, from: impl Into<Point>, to: impl Into<Point>) {
        for (point, colour) in [(from.into(), START), (to.into(), PATH)] {
            if let Some(centre) = self.place(point) {
                self.shapes.extend(
                    [(7.0, WHITE), (5.0, colour)]
                        .map(|(radius, colour)| Figure::Discs { discs: vec![(centre, radius)], colour }),
                );
            }
        }
    }
}
