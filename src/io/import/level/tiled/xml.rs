//! Recasts Tiled's XML files (`.tmx`, `.tsx`, `.tx`) as its JSON, so that one reader serves both.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value, json};

use crate::values::error::{Error, Result};

/// The parser recurses, so this guards the stack.
const MAX_DEPTH: usize = 100;

pub fn to_json(text: &str) -> Result<Value> {
    check_depth(text)?;
    // Old versions of Tiled name a DTD.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| Error::invalid(format!("bad XML: {error}")))?;
    let mut fields = element(document.root_element());
    if document.root_element().has_tag_name("map") {
        fields.entry("layers").or_insert(json!([]));
    }
    Ok(fields.into())
}

fn check_depth(text: &str) -> Result<()> {
    if text.contains("<!ENTITY") {
        return Err(Error::invalid("the XML defines entities, which Tiled never does"));
    }
    let (mut depth, mut rest) = (0_usize, text);
    while let Some((_, tag)) = rest.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", ">")];
        if let Some((_, end)) = skipped.iter().find(|(start, _)| tag.starts_with(start)) {
            rest = tag.split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let ends_tag = |letter: char| {
            if quote == Some(letter) || (quote.is_none() && matches!(letter, '"' | '\'')) {
                quote = quote.xor(Some(letter));
            }
            letter == '>' && quote.is_none()
        };
        let inside;
        (inside, rest) = tag.split_once(ends_tag).unwrap_or((tag, ""));
        depth = if inside.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!inside.ends_with('/'))
        };
        if depth > MAX_DEPTH {
            return Err(Error::invalid(format!("the XML is nested more than {MAX_DEPTH} deep")));
        }
    }
    Ok(())
}

fn push(fields: &mut Map<String, Value>, key: &str, item: impl Into<Value>) {
    if let Value::Array(items) = fields.entry(key).or_insert(json!([])) {
        items.push(item.into());
    }
}

fn element(node: Node) -> Map<String, Value> {
    let mut fields: Map<String, Value> =
        node.attributes().map(|it| (it.name().into(), it.value().into())).collect();
    let parent = node.tag_name().name();
    if matches!(parent, "data" | "chunk") {
        let tiles = node.children().filter(|child| child.has_tag_name("tile"));
        let ids: Vec<&str> = tiles.map(|tile| tile.attribute("gid").unwrap_or("0")).collect();
        let text = || node.children().filter(Node::is_text).filter_map(|it| it.text()).collect::<String>();
        fields.insert("data".into(), if ids.is_empty() { text() } else { ids.join(",") }.into());
        node.children()
            .filter(|it| it.has_tag_name("chunk"))
            .for_each(|it| push(&mut fields, "chunks", element(it)));
        return fields;
    }
    for child in node.children().filter(Node::is_element) {
        let (name, mut inner) = (child.tag_name().name(), element(child));
        match (parent, name) {
            ("template", _) | ("tile", "objectgroup") | (_, "tileoffset" | "text") => {
                fields.insert(name.into(), inner.into());
            }
            (_, "layer" | "objectgroup" | "group") => {
                inner.insert("type".into(), if name == "layer" { "tilelayer" } else { name }.into());
                push(&mut fields, "layers", inner);
            }
            (_, "tileset" | "tile" | "object") => push(&mut fields, &format!("{name}s"), inner),
            (_, "property") => push(&mut fields, "properties", inner),
            (_, "data" | "properties") => fields.extend(inner),
            ("tile", "image") => {
                fields.extend(
                    ["width", "height"].map(|side| (format!("image{side}"), child.attribute(side).into())),
                );
            }
            (_, "ellipse" | "capsule" | "point") => {
                fields.insert(name.into(), true.into());
            }
            (_, "polygon" | "polyline") => {
                let pairs = child.attribute("points").unwrap_or("").split_whitespace();
                let points = pairs.map(|pair| pair.split_once(',').unwrap_or((pair, "")));
                fields.insert(name.into(), points.map(|(x, y)| json!({"x": x, "y": y})).collect());
            }
            _ => {}
        }
    }
    // An infinite map's empty layer has a size, but no chunks and no tiles.
    let is_infinite = node.document().root_element().attribute("infinite") == Some("1");
    if parent == "layer" && is_infinite {
        fields.entry("chunks").or_insert(json!([]));
    }
    fields
}
