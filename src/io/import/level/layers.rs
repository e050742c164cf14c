//! Decides what each layer, class and grid value is made of. Neither Tiled nor LDtk records that.

use std::collections::BTreeSet;

use crate::io::import::text::quote;
use crate::values::error::{Error, Result};
use crate::worlds::platformer::Material;

/// How to read a Tiled map or an LDtk project.
///
/// By default the solid layer is the only one, or the one whose name says "collision" or "solid".
/// Ladders, hazards and one-way platforms are found by their names too.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct LevelOptions {
    names: Vec<(String, Option<Material>)>,
    pub(super) level: Option<String>,
}

impl LevelOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says what a layer or a group of layers is made of. Case does not matter.
    ///
    /// The name may instead be that of an IntGrid value, or of a class of tile or object, in a layer that is read.
    pub fn layer(mut self, name: impl Into<String>, material: Material) -> Self {
        self.names.push((name.into(), Some(material)));
        self
    }

    /// Leaves out whatever has this name.
    pub fn ignore(mut self, name: impl Into<String>) -> Self {
        self.names.push((name.into(), None));
        self
    }

    /// Reads one level of an LDtk project. By default all are read, each at its place in the world.
    pub fn level(self, name: impl Into<String>) -> Self {
        Self { level: Some(name.into()), ..self }
    }
}

/// Words that give a name's meaning away. `None` is empty space.
const WORDS: [(&[&str], Option<Material>); 5] = [
    (&["ladder"], Some(Material::Ladder)),
    (&["oneway", "jumpthrough", "jumpthru", "semisolid"], Some(Material::OneWay)),
    (
        &["hazard", "spike", "lava", "acid", "death", "deadly", "kill", "killzone", "damage"],
        Some(Material::Hazard),
    ),
    (&["water"], None),
    (&["collision", "collider", "solid"], Some(Material::Solid)),
];

fn guess(name: &str) -> Option<Option<Material>> {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    let words: Vec<&str> =
        spaced.split(|letter: char| !letter.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    if words.iter().any(|word| ["no", "non", "not"].contains(word)) {
        return None;
    }
    let phrases: Vec<String> = words.windows(1).chain(words.windows(2)).map(<[&str]>::concat).collect();
    let says =
        |word: &&str| phrases.iter().any(|phrase| phrase == word || phrase.strip_suffix('s') == Some(word));
    WORDS.iter().find(|(words, _)| words.iter().any(says)).map(|&(_, material)| material)
}

pub struct Chooser<'a> {
    options: &'a LevelOptions,
    /// For each of the options' names, whether anything had it.
    used: Vec<bool>,
    layers: String,
    notes: BTreeSet<String>,
}

impl<'a> Chooser<'a> {
    pub fn new(options: &'a LevelOptions) -> Self {
        Self {
            options,
            used: vec![false; options.names.len()],
            layers: String::new(),
            notes: BTreeSet::new(),
        }
    }

    fn given(&mut self, name: &str) -> Option<Option<Material>> {
        let (name, mut found) = (name.to_lowercase(), None);
        for ((given, material), used) in self.options.names.iter().zip(&mut self.used) {
            if !name.is_empty() && given.to_lowercase() == name {
                (*used, found) = (true, Some(*material));
            }
        }
        found
    }

    pub fn assume(&mut self, name: &str, material: Option<Material>) -> Option<Material> {
        let meaning = match material {
            Some(Material::Solid) => "solid; --layer chooses another",
            Some(Material::OneWay) => "one-way; --layer or --ignore changes that",
            Some(Material::Hazard) => "a hazard; --layer or --ignore changes that",
            Some(Material::Ladder) => "a ladder; --layer or --ignore changes that",
            None => "empty space; --hazard or --layer changes that",
        };
        self.notes.insert(format!("{} was taken to be {meaning}.", quote(name)));
        material
    }

    /// What each layer is made of, if it is read. A layer is its own name and then those of its groups.
    pub fn layers(&mut self, layers: &[Vec<&str>]) -> Result<Vec<Option<Material>>> {
        const SOLID: Option<Option<Material>> = Some(Some(Material::Solid));
        self.layers = layers.iter().map(|names| quote(names[0])).collect::<Vec<_>>().join(", ");
        if layers.is_empty() {
            return Err(Error::invalid("there is no layer with tiles, objects or IntGrid values"));
        }
        let given: Vec<_> = layers
            .iter()
            .map(|names| names.iter().rev().filter_map(|name| self.given(name)).last())
            .collect();
        let guessed: Vec<_> = layers.iter().map(|names| names.iter().find_map(|name| guess(name))).collect();
        let open =
            |meaning| (0..layers.len()).filter(|&at| given[at].is_none() && guessed[at] == meaning).collect();
        let candidates: Vec<usize> =
            Some(open(SOLID)).filter(|named: &Vec<_>| !named.is_empty()).unwrap_or_else(|| open(None));
        let solid = match candidates[..] {
            _ if given.contains(&SOLID) => None,
            [only] => Some(only),
            [] if given.iter().chain(&guessed).any(|&it| it == Some(Some(Material::OneWay))) => None,
            _ => {
                let unknown =
                    self.unused().map_or(String::new(), |name| format!("no layer is called {name}, and "));
                let layers = &self.layers;
                return Err(Error::invalid(format!(
                    "{unknown}it is not clear which layer is solid; give --layer once or more, from {layers}"
                )));
            }
        };
        let choose = |(index, names): (usize, &Vec<&str>)| match (given[index], guessed[index]) {
            (Some(material), _) => material,
            _ if solid == Some(index) => self.assume(names[0], Some(Material::Solid)),
            (_, Some(material)) if Some(material) != SOLID => self.assume(names[0], material),
            _ => None,
        };
        Ok(layers.iter().enumerate().map(choose).collect())
    }

    /// What a tile, object or grid value with these names is made of, if any of them says.
    pub fn item(&mut self, names: &[&str]) -> Option<Option<Material>> {
        names.iter().rev().filter_map(|name| self.given(name)).last().or_else(|| {
            let (name, material) = names.iter().find_map(|name| Some((name, guess(name)?)))?;
            (material != Some(Material::Solid)).then(|| self.assume(name, material))
        })
    }

    fn unused(&self) -> Option<String> {
        self.used.iter().position(|used| !used).map(|index| quote(&self.options.names[index].0))
    }

    /// The notes on what was assumed, unless an option named something that is not there.
    pub fn finish(self) -> Result<Vec<String>> {
        match self.unused() {
            Some(name) => {
                Err(Error::invalid(format!("nothing read is called {name}; the layers are {}", self.layers)))
            }
            None => Ok(self.notes.into_iter().collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_by_whole_words() {
        for name in ["OneWay", "one-way platforms", "ONE_WAY", "semiSolids"] {
            assert_eq!(guess(name), Some(Some(Material::OneWay)), "{name}");
        }
        assert_eq!(guess("Player Death Zones"), Some(Some(Material::Hazard)));
        assert_eq!(guess("Collisions2"), Some(Some(Material::Solid)));
        for name in ["skills", "bladder", "non-solid", "NoCollision", ""] {
            assert_eq!(guess(name), None, "{name}");
        }
    }
}
