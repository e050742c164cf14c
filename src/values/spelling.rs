//! Showing a message with a host's own names for the options.

/// Rewrites each option that an error's message or a note names, such as `--close-cracks`.
///
/// `spell` gets the name without its leading dashes. The user's own words, such as paths and ids, stay as they are.
///
/// ```
/// let message = r#"--new/level.obj: the face "--cell" is too narrow; raise --close-cracks"#;
/// assert_eq!(
///     clearway::respell(message, |name| name.replace('-', "_")),
///     r#"--new/level.obj: the face "--cell" is too narrow; raise close_cracks"#
/// );
/// ```
pub fn respell(message: &str, spell: impl Fn(&str) -> String) -> String {
    // A message says where before it says what, and quotes any name. So this reads backwards, as far as the
    // last colon or path outside quotes.
    let (mut respelled, mut is_quoted) = (message.to_owned(), false);
    for (at, letter) in message.char_indices().rev() {
        let (before, rest) = message.split_at(at);
        match letter {
            '"' if (before.len() - before.trim_end_matches('\\').len()) % 2 == 0 => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '/' | '\\' => break,
            ':' if rest.starts_with(": ") => break,
            '-' if before.is_empty() || before.ends_with([' ', '(']) => {
                if let Some(name) = option_at(rest) {
                    respelled.replace_range(at..at + "--".len() + name.len(), &spell(name));
                }
            }
            _ => {}
        }
    }
    respelled
}

fn option_at(text: &str) -> Option<&str> {
    let text = text.strip_prefix("--").filter(|text| text.starts_with(|c: char| c.is_ascii_lowercase()))?;
    let (name, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_lowercase() && c != '-').unwrap_or(text.len()));
    let is_file_name = rest.trim_start_matches('.').starts_with(|c: char| c.is_alphanumeric() || c == '_');
    (!is_file_name).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_change_and_the_users_words_do_not() {
        for (message, expected) in [
            ("--step must be less than --height (2), not -3", "STEP must be less than HEIGHT (2), not -3"),
            ("--body's width is wrong (see --max-drop).", "BODY's width is wrong (see MAX-DROP)."),
            (
                "my --cell \"é: nothing is walkable: look at --up.",
                "my --cell \"é: nothing is walkable: look at UP.",
            ),
            ("cannot read a --cell b: not a regular file", "cannot read a --cell b: not a regular file"),
            (
                r#"give --layer, from ["a: --up", "\" --up \\"]"#,
                r#"give LAYER, from ["a: --up", "\" --up \\"]"#,
            ),
            ("so old --cell 2/--up.pgm was read", "so old --cell 2/--up.pgm was read"),
            ("so --up.pgm or a--b or -- was read", "so --up.pgm or a--b or -- was read"),
        ] {
            assert_eq!(respell(message, str::to_uppercase), expected);
        }
    }
}
