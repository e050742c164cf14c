//! Wavefront OBJ: the positions in double precision, the faces and their names.

use std::borrow::Cow;
use std::ops::Range;

use glam::DVec3;

use super::text::{self, error_at, quote};
use super::{polygon, triangles};
use crate::values::error::{Error, Result};
use crate::values::scene::{Mesh, Part};

/// Statements that describe no surface, so that leaving them out needs no note.
const WITHOUT_SURFACE: &[&str] = &["vt", "vn", "vp", "l", "p", "s", "mg", "mtllib", "maplib", "usemap"];

#[derive(Default)]
struct Model {
    vertices: Vec<DVec3>,
    corners: Vec<u32>,
    faces: Vec<ObjFace>,
    /// Each name's faces, which are not yet triangles.
    parts: Vec<Part>,
    /// Which parts the latest object, group and material statements began.
    current: [Range<usize>; 3],
}

struct ObjFace {
    line: usize,
    corners: Range<usize>,
}

pub(super) fn parse(text: &str, notes: &mut Vec<String>) -> Result<Mesh> {
    let mut model = Model::default();
    let mut first_unread = None;
    for (line, statement) in statements(text) {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v" | "V") => model.add_vertex(words).map_err(|cause| error_at(line, cause))?,
            Some("f" | "F" | "fo") => model.add_face(line, words).map_err(|cause| error_at(line, cause))?,
            Some("o" | "O") => model.rename(0, vec![text_of(words)]),
            // Several words are several groups by the specification, but one name to many writers.
            Some("g" | "G") => {
                model.rename(1, words.clone().map(Into::into).chain([text_of(words)]).collect())
            }
            Some(word) if word.eq_ignore_ascii_case("usemtl") => model.rename(2, vec![text_of(words)]),
            // Skipping a damaged vertex would shift every index after it.
            Some(word) if is_joined_to_a_number(word) => {
                return Err(error_at(line, format!("{} needs a space after its first letter", quote(word))));
            }
            Some(word) if !WITHOUT_SURFACE.iter().any(|known| word.eq_ignore_ascii_case(known)) => {
                first_unread.get_or_insert_with(|| (line, quote(word)));
            }
            _ => {}
        }
    }
    if let Some((line, word)) = first_unread {
        notes.push(format!(
            "Statements that are not polygons were skipped, the first being {word} on line {line}."
        ));
    }
    model.into_mesh()
}

/// Lines without their comments, joined where one ends in a backslash.
fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = text::lines(text).map(|(line, content)| (line, without_comment(content))).peekable();
    // A name may end in a backslash, and must not swallow the geometry that follows it.
    let continues = |(_, next): &(usize, &str)| !matches!(next.split_whitespace().next(), Some("v" | "f"));
    std::iter::from_fn(move || {
        let (line, first) = lines.next()?;
        let mut statement = Cow::Borrowed(first);
        while statement.ends_with('\\')
            && let Some((_, next)) = lines.next_if(continues)
        {
            let joined = statement.to_mut();
            joined.pop();
            joined.extend([" ", next]);
        }
        Some((line, statement))
    })
}

/// A `#` inside a name is part of it.
fn without_comment(line: &str) -> &str {
    let is_name = line
        .split_whitespace()
        .next()
        .is_some_and(|word| ["o", "g", "usemtl"].iter().any(|name| word.eq_ignore_ascii_case(name)));
    let starts_a_comment = |&(at, _): &(usize, &str)| !is_name || line[..at].ends_with(char::is_whitespace);
    line.match_indices('#').find(starts_a_comment).map_or(line, |(at, _)| line[..at].trim_end())
}

fn text_of<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.collect::<Vec<_>>().join(" ")
}

fn is_joined_to_a_number(word: &str) -> bool {
    matches!(word.as_bytes(), [b'v' | b'f', b'0'..=b'9' | b'-' | b'+' | b'.' | b',' | b';', ..])
}

impl Model {
    /// Ends the current names of one kind, and gives the faces that follow these instead.
    fn rename(&mut self, kind: usize, mut names: Vec<String>) {
        let (next, first) = (self.faces.len() as u32, self.parts.len());
        self.parts[self.current[kind].clone()].iter_mut().for_each(|part| part.triangles.end = next);
        names.dedup();
        self.parts.extend(names.into_iter().map(|name| Part { name, triangles: next..next }));
        self.current[kind] = first..self.parts.len();
    }

    fn add_vertex<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut numbers = words.map(text::finite_number);
        let mut next =
            || numbers.next().unwrap_or_else(|| Err(Error::invalid("a vertex needs three numbers")));
        self.vertices.push(DVec3::new(next()?, next()?, next()?));
        // A weight or a colour may follow, but a word there is a lost line break.
        numbers.try_for_each(|number| number.map(drop))
    }

    fn add_face<'a>(&mut self, line: usize, words: impl Iterator<Item = &'a str>) -> Result<()> {
        let start = self.corners.len();
        for word in words {
            self.corners.push(self.vertex_of(word)?);
        }
        let corners = start..self.corners.len();
        if corners.len() < 3 {
            return Err(Error::invalid(format!("a face needs three corners, not {}", corners.len())));
        }
        self.faces.push(ObjFace { line, corners });
        triangles::check_count((self.corners.len() - 2 * self.faces.len()) as u64)
    }

    /// Reads `vertex/texture/normal`. A negative number counts back from the latest vertex.
    fn vertex_of(&self, corner: &str) -> Result<u32> {
        let number = corner.split_once('/').map_or(corner, |(vertex, _)| vertex);
        let Ok(number) = number.parse::<i64>() else {
            return Err(Error::invalid(format!("{} is not a vertex number", quote(corner))));
        };
        let count = self.vertices.len();
        let index = if number < 0 { count as i64 + number } else { number - 1 };
        u32::try_from(index).map_err(|_| {
            Error::invalid(format!("there is no vertex {number}: they count from 1, and {count} come before"))
        })
    }

    /// Faces are cut only now, because some writers put them before their vertices.
    fn into_mesh(mut self) -> Result<Mesh> {
        if self.faces.is_empty() {
            return Err(Error::invalid("there are no faces (lines that start with \"f\")"));
        }
        (0..self.current.len()).for_each(|kind| self.rename(kind, Vec::new()));
        self.parts.retain(|part| !part.name.is_empty() && !part.triangles.is_empty());
        let (count, mut firsts) = (self.vertices.len(), vec![0]);
        let mut triangles = Vec::with_capacity(self.corners.len() - 2 * self.faces.len());
        for ObjFace { line, corners } in self.faces {
            let face = &self.corners[corners];
            if let Some(&vertex) = face.iter().find(|&&vertex| vertex as usize >= count) {
                let number = u64::from(vertex) + 1;
                return Err(error_at(line, format!("there is no vertex {number}: the file has {count}")));
            }
            polygon::triangulate(face, &self.vertices, &mut triangles)
                .map_err(|cause| error_at(line, cause))?;
            firsts.push(triangles.len() as u32);
        }
        for Part { triangles, .. } in &mut self.parts {
            *triangles = firsts[triangles.start as usize]..firsts[triangles.end as usize];
        }
        let used = triangles::renumber(&mut triangles);
        let vertices = used.iter().map(|&vertex| self.vertices[vertex as usize]).collect();
        Ok(Mesh { parts: self.parts, ..Mesh::new(vertices, triangles)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 0 0 1\n";

    fn mesh(text: &str) -> Mesh {
        parse(text, &mut Vec::new()).unwrap()
    }

    #[test]
    fn negative_indices_count_back_from_the_latest_vertex() {
        let two = mesh(&format!("{VERTICES}f -3 -2 -1\nv 0 5 0\nv 1 5 0\nv 0 5 1\nf -3 -2 -1\n"));
        assert_eq!(two.triangles, [[0, 1, 2], [3, 4, 5]]);
    }

    #[test]
    fn other_spellings_give_the_same_mesh() {
        for text in [
            "v 0 0 0 1\nv\t1. 0 0 .5 .5 .5\n\n  v 0 0 +1e0 # last\nf 1/1/1 2//1 3/1",
            "v 0 0 0\nv 1 \\\n0 0\nv 0 0 1\nf 1\\\n2 \\ \n 3\n",
            "# from C:\\levels\\\nv 0 0 0\ng rooms\\\nv 1 0 0\nv 0 0 1\nf 1 2 3\n",
            "f 1 2 3\nv 0 0 0\nv 1 0 0\nv 0 0 1\n",
            "v 0 0 0\nv 99 99 99\nv 1 0 0\nv 0 0 1\nl 1 2\nf 1 3 4\n",
        ] {
            assert_eq!(
                Mesh { parts: Vec::new(), ..mesh(text) },
                mesh(&format!("{VERTICES}f 1 2 3\n")),
                "{text}"
            );
        }
    }

    #[test]
    fn each_kind_of_name_lasts_until_the_next_of_its_kind() {
        let named = mesh(&format!(
            "{VERTICES}v 1 0 1\no yard\ng wet mud\nf 1 2 4 3\nusemtl old stone\ng\nf 1 2 3\ng unused"
        ));
        let parts: Vec<_> =
            named.parts.iter().map(|part| (part.name.as_str(), part.triangles.clone())).collect();
        assert_eq!(
            parts,
            [("yard", 0..3), ("wet", 0..2), ("mud", 0..2), ("wet mud", 0..2), ("old stone", 2..3)]
        );
    }

    #[test]
    fn coordinates_keep_double_precision() {
        assert_eq!(mesh(&format!("v 4000000.001 0 0\n{VERTICES}f 1 2 3")).vertices[0].x, 4_000_000.001);
    }

    #[test]
    fn skipped_surfaces_are_noted() {
        let mut notes = Vec::new();
        parse(&format!("{VERTICES}usemtl stone\nsurf 0 1 0 1 1 2 3\nf 1 2 3"), &mut notes).unwrap();
        assert!(notes[0].contains("\"surf\" on line 5"), "{notes:?}");
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        for (statement, cause) in [
            ("v 1 2", "three numbers"),
            ("v 1 nan 2", "not a finite number"),
            ("v 1,5 0 0", "with a point"),
            ("v 1 2 3 v 4 5 6", "not a number"),
            ("v1 2 3", "needs a space"),
            ("f 1 2", "three corners"),
            ("f 0 1 2", "no vertex 0"),
            ("f 1 2 4", "no vertex 4"),
            ("f 1 2 -4", "no vertex -4"),
            ("f 1 2 3 \\", "not a vertex number"),
        ] {
            let message = parse(&format!("{VERTICES}{statement}"), &mut Vec::new()).unwrap_err().to_string();
            assert!(message.starts_with("line 4: ") && message.contains(cause), "{message}");
        }
    }
}
