//! Decides what each layer, class and grid value is made of. Neither Tiled nor LDtk records that.

use std::collections::BTreeSet;

use super::ids::IdList;
use super::options::LevelOptions;
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};
use crate::worlds::platformer::Material;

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

const SOLID: Option<Option<Material>> = Some(Some(Material::Solid));
const HAZARD: Option<Option<Material>> = Some(Some(Material::Hazard));

#[derive(Clone, Copy, PartialEq)]
pub enum Viewpoint {
    Side,
    /// Only the solid layer is guessed, since water and ladders mean something else from above.
    TopDown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LayerRole {
    MadeOf(Material),
    /// Only what the options name is taken from it.
    Searched,
    Ignored,
}

/// What a layer, tile, object or grid value can be chosen by, most specific first.
#[derive(Clone, Default)]
pub struct Labels {
    /// These are guessed from, too.
    pub names: Vec<String>,
    /// Each with its tileset's name, or with none for a global id or a grid value.
    pub ids: Vec<(String, u32)>,
    /// These count only where the options give them.
    pub tags: Vec<String>,
}

/// One of the options' names.
struct Choice<'a> {
    name: &'a str,
    lower_case: String,
    ids: Option<IdList>,
    material: Option<Material>,
    is_layer: bool,
    is_used: bool,
}

pub struct Chooser<'a> {
    choices: Vec<Choice<'a>>,
    viewpoint: Viewpoint,
    layers: String,
    notes: BTreeSet<String>,
}

impl<'a> Chooser<'a> {
    pub fn new(options: &'a LevelOptions, viewpoint: Viewpoint) -> Self {
        let choice = |(name, material): &'a (String, Option<Material>)| {
            let (lower_case, ids) = (name.to_lowercase(), IdList::parse(name));
            Choice { name, lower_case, ids, material: *material, is_layer: false, is_used: false }
        };
        let choices = options.names.iter().map(choice).collect();
        Self { choices, viewpoint, layers: String::new(), notes: BTreeSet::new() }
    }

    /// What the last choice that matches says.
    fn choose(&mut self, matches: impl Fn(&Choice) -> bool) -> Option<Option<Material>> {
        let mut found = None;
        for choice in self.choices.iter_mut().filter(|choice| matches(choice)) {
            (choice.is_used, found) = (true, Some(choice.material));
        }
        found
    }

    /// What the options say of the most specific label that they give. `is_read` is false in a searched layer.
    fn given(&mut self, labels: &Labels, is_read: bool) -> Option<Option<Material>> {
        // Decoration often shares a name with the ground, so a layer's name finds no more ground.
        let reaches = |choice: &Choice| {
            !choice.is_layer || matches!(choice.material, Some(Material::Hazard | Material::Ladder))
        };
        let mut found = None;
        for name in labels.names.iter().filter(|name| !name.is_empty()).map(|name| name.to_lowercase()) {
            found = found.or(self.choose(|it| it.lower_case == name && (is_read || reaches(it))));
        }
        for (tileset, id) in &labels.ids {
            let lists = |choice: &Choice| choice.ids.as_ref().is_some_and(|ids| ids.contains(tileset, *id));
            found = found.or(self.choose(|it| !it.is_layer && lists(it)));
        }
        for tag in labels.tags.iter().filter(|tag| !tag.is_empty()).map(|tag| tag.to_lowercase()) {
            found = found.or(self.choose(|it| it.lower_case == tag && reaches(it)));
        }
        found
    }

    fn guess(&self, name: &str) -> Option<Option<Material>> {
        guess(name).filter(|&material| self.viewpoint == Viewpoint::Side || Some(material) == SOLID)
    }

    fn assume(&mut self, name: &str, material: Option<Material>) -> Option<Material> {
        let meaning = match material {
            Some(Material::Solid) => "solid; --layer chooses another",
            Some(Material::OneWay) => "one-way; --layer or --ignore changes that",
            Some(Material::Hazard) => "a hazard; --layer or --ignore changes that",
            Some(Material::Ladder) => "a ladder; --layer or --ignore changes that",
            None => "empty space; --hazard or --layer changes that",
        };
        self.note(format!("{} was taken to be {meaning}.", quote(name)));
        material
    }

    pub fn note(&mut self, note: String) {
        self.notes.insert(note);
    }

    fn note_missed_hazard(&mut self, labels: &Labels, material: Option<Material>) {
        let (flag, is_avoided) = match self.viewpoint {
            Viewpoint::Side => ("--hazard", material == Some(Material::Hazard)),
            Viewpoint::TopDown => ("--layer", material.is_some()),
        };
        if let Some(name) =
            labels.names.iter().chain(&labels.tags).find(|name| !is_avoided && guess(name) == HAZARD)
        {
            self.note(format!(
                "{} sounds like a hazard but was not read as one; give it to {flag} or --ignore.",
                quote(name)
            ));
        }
    }

    /// Whether the options pick out what is solid within layers, so that no whole layer should be.
    ///
    /// In LDtk a lone number only overrides the guess for that value.
    fn picks_solids(&self, has_tile_ids: bool) -> bool {
        self.choices.iter().filter(|it| Some(it.material) == SOLID && !it.is_layer).any(|choice| {
            let is_number = choice.name.parse::<u32>().is_ok();
            self.viewpoint == Viewpoint::TopDown || (choice.ids.is_some() && (has_tile_ids || !is_number))
        })
    }

    /// What to do with each layer. A layer's names are its own and then those of its groups.
    pub fn layers(&mut self, layers: &[Labels], has_tile_ids: bool) -> Result<Vec<LayerRole>> {
        self.layers = layers.iter().map(|layer| quote(&layer.names[0])).collect::<Vec<_>>().join(", ");
        let names: BTreeSet<String> =
            layers.iter().flat_map(|it| &it.names).map(|it| it.to_lowercase()).collect();
        self.choices.iter_mut().for_each(|choice| choice.is_layer = names.contains(&choice.lower_case));
        let given: Vec<_> = layers.iter().map(|layer| self.given(layer, true)).collect();
        let guessed: Vec<_> =
            layers.iter().map(|it| it.names.iter().find_map(|name| self.guess(name))).collect();
        let open =
            |meaning| (0..layers.len()).filter(|&at| given[at].is_none() && guessed[at] == meaning).collect();
        let candidates: Vec<usize> =
            Some(open(SOLID)).filter(|named: &Vec<_>| !named.is_empty()).unwrap_or_else(|| open(None));
        let solid = match candidates[..] {
            _ if given.contains(&SOLID) || self.picks_solids(has_tile_ids) => None,
            [only] => Some(only),
            _ if self.choices.iter().any(|choice| Some(choice.material) == SOLID) => None,
            [] if given.iter().chain(&guessed).any(|&it| it == Some(Some(Material::OneWay))) => None,
            _ if layers.is_empty() => {
                return Err(Error::invalid("there is no layer with tiles, objects or IntGrid values"));
            }
            _ => {
                return Err(Error::invalid(format!(
                    "it is not clear which layer is solid; give --layer once or more, from {}",
                    self.layers
                )));
            }
        };
        let role = |(index, layer): (usize, &Labels)| {
            let material = match (given[index], guessed[index]) {
                (Some(material), _) => return material.map_or(LayerRole::Ignored, LayerRole::MadeOf),
                _ if solid == Some(index) => self.assume(&layer.names[0], Some(Material::Solid)),
                (_, Some(material)) if Some(material) != SOLID => self.assume(&layer.names[0], material),
                _ => None,
            };
            self.note_missed_hazard(layer, material);
            material.map_or(LayerRole::Searched, LayerRole::MadeOf)
        };
        Ok(layers.iter().enumerate().map(role).collect())
    }

    /// What a tile, object or grid value is made of, if it is read. A line has no inside.
    pub fn item(&mut self, labels: &Labels, role: LayerRole, is_line: bool) -> Option<Material> {
        if let Some(material) = self.given(labels, role != LayerRole::Searched) {
            return material;
        }
        let guessed = labels.names.iter().find_map(|name| Some((name, self.guess(name)?)));
        // melonJS, among others, marks a one-way platform as a line of this class.
        let is_ledge =
            is_line && self.viewpoint == Viewpoint::Side && labels.names.iter().any(|it| it == "platform");
        let material = match (role, guessed) {
            (LayerRole::Searched | LayerRole::Ignored, _) => None,
            (_, Some((name, material))) if Some(material) != SOLID => self.assume(name, material),
            (LayerRole::MadeOf(Material::Solid), _) if is_ledge => {
                self.assume("platform", Some(Material::OneWay))
            }
            (LayerRole::MadeOf(usual), _) => Some(usual),
        };
        self.note_missed_hazard(labels, material);
        material
    }

    /// The notes on what was assumed, unless an option named something that is not there.
    pub fn finish(self) -> Result<Vec<String>> {
        let Some(unused) = self.choices.iter().find(|choice| !choice.is_used) else {
            return Ok(self.notes.into_iter().collect());
        };
        let unsearched = self.notes.iter().find(|note| note.starts_with(UNSEARCHED));
        Err(Error::invalid(format!(
            "nothing is called {}; the layers are {}{}",
            quote(unused.name),
            self.layers,
            unsearched.map_or(String::new(), |note| format!(". {note}"))
        )))
    }

    /// A layer that is only searched may be decoration whose files are missing, so its errors become notes.
    pub fn forgive<T>(&mut self, result: Result<T>, role: LayerRole) -> Result<Option<T>> {
        match result {
            Err(cause) if role == LayerRole::Searched => {
                // One missing file fails every tile in it.
                if self.notes.iter().all(|note| !note.starts_with(UNSEARCHED)) {
                    self.note(format!("{UNSEARCHED}: {cause}."));
                }
                Ok(None)
            }
            result => result.map(Some),
        }
    }
}

const UNSEARCHED: &str = "Part of the other layers could not be searched for hazards and classes";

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
