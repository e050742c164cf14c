//! Turning the bytes of any text format into lines, however an editor saved them.

use std::fmt::Display;

use encoding_rs::mem::decode_latin1;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::values::error::{Error, Result};

/// Decodes UTF-8, UTF-16 or Latin-1 into text with no byte-order marks and `\n` line ends.
pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    let mut text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => decode_utf16(bytes, UTF_16LE)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => decode_utf16(bytes, UTF_16BE)?,
        // Bytes that are not UTF-8 are Latin-1, even in a file that mixes the two.
        _ => bytes
            .utf8_chunks()
            .flat_map(|chunk| [chunk.valid().into(), decode_latin1(chunk.invalid())])
            .collect(),
    };
    if text.contains('\r') {
        // The first form is CRLF that has been through a second conversion.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    // Joining files leaves marks in the middle too.
    if text.contains('\u{FEFF}') {
        text = text.replace('\u{FEFF}', "");
    }
    // DOS tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1A}').len());
    match text.find('\0') {
        Some(at) => {
            Err(error_at(text[..at].split('\n').count(), "a zero byte; the file is damaged or not text"))
        }
        None => Ok(text),
    }
}

fn decode_utf16(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    if bytes.len() % 2 == 1 {
        return Err(Error::invalid("the UTF-16 text ends in the middle of a character"));
    }
    Ok(encoding.decode_without_bom_handling(bytes).0.into_owned())
}

/// The lines that are not blank, trimmed, with their numbers from 1.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// In a query file. What a spreadsheet writes for a failed formula is no comment.
pub(super) fn is_comment(line: &str) -> bool {
    const ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];
    (line.starts_with('#') && !ERRORS.iter().any(|error| line.starts_with(error))) || line.starts_with("//")
}

pub(super) fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before).trim_end()
}

pub(super) fn error_at(line: usize, cause: impl Display) -> Error {
    Error::invalid(format!("line {line}: {cause}"))
}

pub(super) fn finite_number(word: &str) -> Result<f64> {
    let problem = match word.parse::<f64>() {
        Ok(number) if number.is_finite() => return Ok(number),
        Ok(_) => "is not a finite number",
        Err(_) if word.contains(',') => {
            "is not a number; write decimals with a point, and spaces between numbers"
        }
        Err(_) => "is not a number",
    };
    Err(Error::invalid(format!("{} {problem}", quote(word))))
}

/// A file's own words for a message: short, and with no control characters.
pub(super) fn quote(words: &str) -> String {
    match words.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &words[..end]),
        None => format!("{words:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let clean = "o café\nv 1\n";
        for mark in ["", "\u{FEFF}"] {
            for line_end in ["\n", "\r\n", "\r", "\r\r\n"] {
                let saved = format!("{mark}{}", clean.replace('\n', line_end));
                let little: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big: Vec<_> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [saved.as_bytes(), &little, &big] {
                    assert_eq!(decode(bytes).unwrap(), clean, "{bytes:?}");
                }
            }
        }
        assert_eq!(decode(b"o caf\xE9\nv 1\n\x1A").unwrap(), clean);
    }

    #[test]
    fn damaged_text_is_refused() {
        assert!(decode(b"v 1\nv \0").unwrap_err().to_string().starts_with("line 2: a zero byte"));
        assert!(decode(b"\xFF\xFEv\0 ").unwrap_err().to_string().contains("UTF-16"));
    }
}
