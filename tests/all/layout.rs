//! The source tree's rules: imports point one way, and no two types share a name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use petgraph::graphmap::DiGraphMap;

/// Each may import only from those before it.
const LAYERS: [&str; 9] = ["base", "values", "grid", "gpu", "mesh", "route", "worlds", "io", "bake"];

type Module = Vec<String>;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// Each module of the library and the command, with its code less comments and unit tests.
fn modules() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let module = |file: PathBuf| {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let names = relative.iter().map(|name| name.to_str().unwrap().to_owned());
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (names.filter(|name| !["mod", "lib", "main"].contains(&name.as_str())).collect(), code.join("\n"))
    };
    files_in(&root).into_iter().map(module).collect()
}

/// The whole path of everything that some code names through `crate::` or `super::`.
fn imports(module: &Module, code: &str) -> Vec<Module> {
    let crate_root = if module.first().is_some_and(|name| name == "bin") { &module[..2] } else { &[] };
    let mut found = Vec::new();
    for (at, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        if code[..at].ends_with("::") {
            continue;
        }
        let end = code[at..].find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap() + at;
        let list = code[end..].strip_prefix('{').map_or("", |rest| rest.split('}').next().unwrap());
        for item in list.split(',') {
            let mut path = module.clone();
            for name in format!("{}{}", &code[at..end], item.trim()).split("::") {
                match name {
                    "crate" => path = crate_root.to_vec(),
                    "super" => _ = path.pop(),
                    _ => path.push(name.to_owned()),
                }
            }
            found.push(path);
        }
    }
    found
}

#[test]
fn no_import_points_up() {
    let layer = |path: &Module| LAYERS.iter().position(|layer| *layer == path[0]);
    for (module, code) in
        modules().iter().filter(|(module, _)| module.first().is_some_and(|name| name != "bin"))
    {
        let own = layer(module).unwrap_or_else(|| panic!("{module:?} is in no layer"));
        for import in imports(module, code) {
            assert!(layer(&import).is_some_and(|layer| layer <= own), "{module:?} imports {import:?}");
        }
    }
}

#[test]
fn no_siblings_import_each_other_in_a_circle() {
    let (modules, mut edges) = (modules(), BTreeSet::new());
    for (module, code) in &modules {
        for import in imports(module, code) {
            let fork = module.iter().zip(&import).position(|(a, b)| a != b);
            if let Some(fork) = fork.filter(|&fork| modules.contains_key(&import[..=fork])) {
                edges.insert((module[..=fork].join("/"), import[..=fork].join("/")));
            }
        }
    }
    let graph: DiGraphMap<&str, ()> = edges.iter().map(|(from, to)| (&**from, &**to)).collect();
    let circles: Vec<_> =
        petgraph::algo::tarjan_scc(&graph).into_iter().filter(|group| group.len() > 1).collect();
    assert!(graph.edge_count() > 100 && circles.is_empty(), "{circles:?}");
}

#[test]
fn no_two_types_share_a_name() {
    let mut owners: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (module, code) in modules() {
        for line in code.lines().filter(|line| !line.starts_with("    type ")) {
            let mut words = line.split_whitespace().skip_while(|word| word.starts_with("pub"));
            if let (Some("struct" | "enum" | "trait" | "type"), Some(name)) = (words.next(), words.next()) {
                let name = name.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                owners.entry(name.to_owned()).or_default().push(module.join("/"));
            }
        }
    }
    let shared: Vec<_> = owners.iter().filter(|(_, modules)| modules.len() > 1).collect();
    assert!(owners.len() > 100 && shared.is_empty(), "{shared:?}");
}
