//! Tests that the library reads options from JSON as the command reads its flags.

use clap::{CommandFactory, Parser};
use clearway::{BakeOptions, NavmeshOptions, PlatformerOptions, SurfaceOptions};
use serde_json::{Value, json};

use crate::{Arguments, Command};

/// The flags that are not options of a build.
const OTHERS: [&str; 8] = ["output", "json", "edits", "weight", "close", "open", "agent-height", "help"];

/// A value for a flag, as the command takes it and as JSON. Each number is different.
fn sample(flag: &clap::Arg, number: usize) -> (String, Value) {
    let name = flag.get_long().unwrap();
    let (text, value) = match (name, flag.get_possible_values().last()) {
        _ if !flag.get_action().takes_values() => return (format!("--{name}"), json!(true)),
        ("bounds", _) => ("1,2,3,4".into(), json!([[1, 2], [3, 4]])),
        ("reachable-from", _) => ("5,6,7".into(), json!([[5, 6, 7]])),
        ("body", _) => ("8x9".into(), json!([8, 9])),
        (_, Some(choice)) => (choice.get_name().into(), json!(choice.get_name())),
        _ => (number.to_string(), json!(number)),
    };
    (format!("--{name}={text}"), value)
}

#[test]
fn every_flag_of_a_build_means_the_same_in_json() {
    for name in ["bake", "navmesh", "surface", "platformer"] {
        let command = Arguments::command().find_subcommand(name).unwrap().clone();
        let flags =
            command.get_arguments().filter(|flag| flag.get_long().is_some_and(|it| !OTHERS.contains(&it)));
        let (mut words, mut object) =
            (["clearway", name, "in", "-o", "out"].map(String::from).to_vec(), json!({}));
        for (flag, number) in flags.zip(10..) {
            let (word, value) = sample(flag, number);
            words.push(word);
            object[flag.get_long().unwrap().replace('-', "_")] = value;
        }
        let json = &object.to_string();
        let [from_flags, from_json] = match Arguments::parse_from(&words).command {
            Command::Bake(it) => [it.source.options(), BakeOptions::from_json(json).unwrap()].map(shown),
            Command::Navmesh(it) => [it.options(), NavmeshOptions::from_json(json).unwrap()].map(shown),
            Command::Surface(it) => [it.options(), SurfaceOptions::from_json(json).unwrap()].map(shown),
            Command::Platformer(it) => [it.options(), PlatformerOptions::from_json(json).unwrap()].map(shown),
            _ => unreachable!(),
        };
        assert!(words.len() > 8 && from_flags == from_json, "{words:?}\n{from_flags}\n{from_json}");
    }
}

fn shown(options: impl std::fmt::Debug) -> String {
    format!("{options:?}")
}
