//! Turns a pixel's value into a height in units with integers alone, as `capture.wgsl` does.
//!
//! So heights give the same map whether they come as an image or as a texture, on any adapter.

use bytemuck::{Pod, Zeroable};

use super::{MAX_HEIGHT, NO_FLOOR};

/// The bits after the point, before the last rounding.
const FRACTION: i32 = 16;
/// No height may be further from the world's zero than this many units.
pub const MAX_OFFSET: f64 = (1_u64 << 38) as f64;

/// `value × scale + offset`, rounded, for values in a range. It is `Quantiser` in `capture.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Quantiser {
    /// In fixed point, with the half that rounds.
    offset: i64,
    /// The scale's leading 32 bits.
    mantissa: u32,
    /// The scale's sign bit.
    sign: u32,
    /// How far right to shift a product, before the value's own exponent is taken off.
    shift: i32,
    /// The keys of the least and greatest values that are floors.
    least: i32,
    greatest: i32,
    padding: u32,
}

/// An integer that orders as the float does, with NaN beyond the infinities.
fn key(value: f32) -> i32 {
    let size = value.abs().to_bits() as i32;
    if value.is_sign_negative() { -size } else { size }
}

impl Quantiser {
    pub fn new(scale: f64, offset: f64, [least, greatest]: [f32; 2]) -> Self {
        let exponent = (scale.abs().to_bits() >> 52) as i32 - 1023 - 31;
        let significand = scale.to_bits() % (1 << 52) + (1 << 52);
        Self {
            offset: ((offset + 0.5) * f64::from(1 << FRACTION)).round() as i64,
            mantissa: u32::try_from((significand + (1 << 20)) >> 21).unwrap_or(u32::MAX),
            sign: u32::from(scale < 0.0) << 31,
            shift: 150 - exponent - FRACTION,
            least: key(least),
            greatest: key(greatest),
            padding: 0,
        }
    }

    #[inline]
    pub fn apply(&self, value: f32) -> u32 {
        if !(self.least..=self.greatest).contains(&key(value)) {
            return NO_FLOOR;
        }
        let (bits, exponent) = (value.to_bits(), (value.to_bits() >> 23) as u8);
        let significand = if exponent == 0 { 0 } else { bits % (1 << 23) + (1 << 23) };
        let shift = (self.shift - i32::from(exponent)).clamp(0, 63);
        let size = ((u64::from(significand) * u64::from(self.mantissa)) >> shift) as i64;
        let fixed = self.offset + if (bits ^ self.sign) >> 31 == 0 { size } else { -size };
        (fixed >> FRACTION).clamp(1, i64::from(MAX_HEIGHT - 1)) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_floating_point() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let scale = (random.f64() - 0.5) * 10_f64.powi(random.i32(-3..9));
            let value = ((random.f64() - 0.5) * 4e6 / scale) as f32;
            let offset = 2.1e6 + random.f64() * 1e6;
            let found = Quantiser::new(scale, offset, [f32::MIN, f32::MAX]).apply(value);
            assert!(
                (f64::from(found) - (f64::from(value) * scale + offset)).abs() < 0.501,
                "{value} × {scale}"
            );
        }
    }

    #[test]
    fn values_out_of_range_are_no_floor() {
        let quantiser = Quantiser::new(256.0, 1024.0, [-1.0, 0.0]);
        let values = [-1.0, -0.0, 0.0, 0.1, -1.1, f32::NAN, -f32::NAN, f32::INFINITY];
        assert_eq!(values.map(|value| quantiser.apply(value)), [768, 1024, 1024, 0, 0, 0, 0, 0]);
    }
}
