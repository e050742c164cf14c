//! Damage to a `.nav` file.

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// A file in format 2 with its sections stored as they are, so that damage reaches the checks on their contents.
pub fn inflated(bytes: &[u8]) -> Vec<u8> {
    let (mut unread, mut payload) = (&bytes[24..bytes.len() - 4], Vec::new());
    while let Some(head) = unread.split_off(..20) {
        let [length, stored] = [4, 12].map(|at| u64::from_le_bytes(head[at..at + 8].try_into().unwrap()));
        let section = unread.split_off(..stored as usize).unwrap();
        payload.extend([&head[..12], &head[4..12]].concat());
        payload.extend(if length == stored {
            section.to_vec()
        } else {
            miniz_oxide::inflate::decompress_to_vec(section).unwrap()
        });
    }
    with_checksum([&bytes[..16], &(payload.len() as u64).to_le_bytes(), &payload].concat())
}

/// Checks that every truncation is refused, and that changes under a repaired checksum are refused or harmless.
pub fn survives<W>(bytes: &[u8], load: impl Fn(&[u8]) -> clearway::Result<W>, exercise: impl Fn(W)) {
    assert!((0..bytes.len()).all(|length| load(&bytes[..length]).is_err()));
    let (mut random, mut loaded) = (fastrand::Rng::with_seed(9), 0);
    for _ in 0..3000 {
        let mut damaged = bytes[..bytes.len() - 4].to_vec();
        // Half the changes fall on the header, where each byte matters most.
        let end = if random.bool() { damaged.len() } else { 100 };
        let index = random.usize(24..end);
        damaged[index] = [random.u8(..), damaged[index] ^ 1, 0, 0x7F][random.usize(..4)];
        loaded += load(&with_checksum(damaged)).map(&exercise).map_or(0, |()| 1);
    }
    assert!((100..2900).contains(&loaded), "{loaded} loaded");
}
