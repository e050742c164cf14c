// Turns a host's depth or height texture into terrain, with the integer arithmetic of `grid/quantiser.rs`.

const FRACTION: u32 = 16u;
const MAX_HEIGHT: i32 = 1 << 24u;

// The low and high words of a 64-bit integer.
alias Wide = vec2<u32>;

struct Quantiser {
    offset: Wide,
    mantissa: u32,
    sign: u32,
    shift: i32,
    least: i32,
    greatest: i32,
}

// Depth is bound as a plain float texture, because loading from a depth texture is not portable.
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var<uniform> quantiser: Quantiser;
@group(0) @binding(3) var<storage, read_write> terrain: array<u32>;

fn add(a: Wide, b: Wide) -> Wide {
    return a + b + Wide(0u, u32(a.x + b.x < a.x));
}

fn multiply(a: u32, b: u32) -> Wide {
    let p: vec2<u32> = unpack(a);
    let q: vec2<u32> = unpack(b);
    let across: vec2<u32> = p * q.yx;
    return add(add(p * q, Wide(across.x << 16u, across.x >> 16u)), Wide(across.y << 16u, across.y >> 16u));
}

fn shift_right(value: Wide, bits: u32) -> Wide {
    if bits == 0u { return value; }
    if bits >= 32u { return Wide(value.y >> (bits - 32u), 0u); }
    return Wide((value.x >> bits) | (value.y << (32u - bits)), value.y >> bits);
}

fn height_of(bits: u32) -> u32 {
    let magnitude: i32 = i32(bits & 0x7fffffffu);
    let key: i32 = select(magnitude, -magnitude, bits >> 31u == 1u);
    if key < quantiser.least || key > quantiser.greatest { return NO_FLOOR; }
    let exponent: i32 = magnitude >> 23u;
    let significand: u32 = select((bits & 0x7fffffu) | 0x800000u, 0u, exponent == 0);
    var size: Wide = shift_right(multiply(significand, quantiser.mantissa), u32(clamp(quantiser.shift - exponent, 0, 63)));
    if (bits ^ quantiser.sign) >> 31u == 1u { size = add(~size, Wide(1u, 0u)); }
    return u32(clamp(bitcast<i32>(shift_right(add(quantiser.offset, size), FRACTION).x), 1, MAX_HEIGHT - 1));
}

// Takes 1 if the texture's rows run the other way from the grid's.
@compute @workgroup_size(GROUP_SIZE)
fn capture(@builtin(global_invocation_id) thread: vec3<u32>) {
    let column: u32 = item_of(thread);
    if column == NONE { return; }
    let y: u32 = column / params.columns;
    let texel: vec2<u32> = vec2<u32>(column % params.columns, select(y, params.rows - 1u - y, params.arguments.x == 1u));
    terrain[column] = height_of(bitcast<u32>(textureLoad(source, texel, 0).x));
}
