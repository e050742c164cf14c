//! Damage to a `.nav` file.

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
        damaged.extend(crc32fast::hash(&damaged).to_le_bytes());
        loaded += load(&damaged).map(&exercise).map_or(0, |()| 1);
    }
    assert!((100..2900).contains(&loaded), "{loaded} loaded");
}
