// Stage 1: clips each triangle to each column that it touches, and adds any terrain.
//
// A column with few fragments gets a slot for each. A crowded one gets a slot per layer of height,
// since fragments that start in one layer always merge. That bounds every loop in heightfield.wgsl.

const CELL: i32 = 256;
const CELLS_PER_THREAD: u32 = 32u;
const WIDEST_STEP: i32 = 32;
const MOST_LOOSE_FRAGMENTS: u32 = 32u;

struct Triangle {
    // x, y, z of three vertices in order of y.
    vertices: array<i32, 9>,
    walkable: u32,
    // It is solid down to this height, if that is below it.
    base: u32,
}

@group(0) @binding(1) var<storage, read_write> triangles: array<Triangle>;
// Each triangle's first item. It has one for each stretch of each row of its bounding box.
@group(0) @binding(2) var<storage, read_write> first_items: array<u32>;
@group(0) @binding(3) var<storage, read_write> fragment_counts: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> slot_starts: array<u32>;
// Lows are inverted, so that a zeroed slot is empty and every update is a maximum.
@group(0) @binding(5) var<storage, read_write> inverted_lows: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> highs: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> treads: array<atomic<u32>>;
@group(0) @binding(8) var<storage, read_write> terrain: array<u32>;

// The part of a triangle in one row, seen from the side as (x, z), and the cells that this thread has.
struct Slice {
    outline: array<vec2<i32>, 5>,
    row: u32,
    cells: vec2<u32>,
    walkable: u32,
    base: u32,
}

// The value `part / whole` of the way from `start` to `end`, rounded towards `start`.
// The product needs 48 bits. A float guesses the quotient, and the remainder, which is small
// enough to survive wrapping, makes it exact.
fn blend(start: i32, end: i32, part: i32, whole: i32) -> i32 {
    let span: i32 = abs(end - start);
    let guess: i32 = i32(f32(span) * f32(part) / f32(whole));
    let remainder: i32 = bitcast<i32>(u32(span) * u32(part) - u32(guess) * u32(whole));
    let quotient: i32 = guess - 64 + i32(u32(remainder + 64 * whole) / u32(whole));
    return start + quotient * sign(end - start);
}

// The first cell that an interval enters, and the one after the last.
fn cells_covering(low: i32, high: i32, count: u32) -> vec2<u32> {
    return min(vec2<u32>(u32(low / CELL), u32(max(high - 1, low) / CELL) + 1u), vec2<u32>(count));
}

fn cut(p: vec3<i32>, q: vec3<i32>, y: i32) -> vec2<i32> {
    return vec2<i32>(blend(p.x, q.x, y - p.y, q.y - p.y), blend(p.z, q.z, y - p.y, q.y - p.y));
}

fn cut_short_side(a: vec3<i32>, b: vec3<i32>, c: vec3<i32>, y: i32) -> vec2<i32> {
    if y < b.y { return cut(a, b, y); }
    if y > b.y { return cut(b, c, y); }
    return b.xz;
}

fn triangle_of(item: u32) -> u32 {
    var low: u32 = 0u;
    var high: u32 = params.arguments.x;
    while high - low > 1u {
        let middle: u32 = (low + high) / 2u;
        if first_items[middle] <= item { low = middle; } else { high = middle; }
    }
    return low;
}

fn slice_of(item: u32) -> Slice {
    let index: u32 = triangle_of(item);
    let v: array<i32, 9> = triangles[index].vertices;
    let a: vec3<i32> = vec3<i32>(v[0], v[1], v[2]);
    let b: vec3<i32> = vec3<i32>(v[3], v[4], v[5]);
    let c: vec3<i32> = vec3<i32>(v[6], v[7], v[8]);
    let box: vec2<u32> = cells_covering(min(min(a.x, b.x), c.x), max(max(a.x, b.x), c.x), params.columns);
    let stretches: u32 = (box.y - box.x + CELLS_PER_THREAD - 1u) / CELLS_PER_THREAD;
    let row: u32 = max(u32(a.y / CELL), params.first_row) + (item - first_items[index]) / stretches;
    let first: u32 = box.x + (item - first_items[index]) % stretches * CELLS_PER_THREAD;

    var outline: array<vec2<i32>, 5> = array<vec2<i32>, 5>(a.xz, c.xz, b.xz, b.xz, b.xz);
    if a.y != c.y {
        let low: i32 = max(i32(row) * CELL, a.y);
        let high: i32 = min(i32(row + 1u) * CELL, c.y);
        outline = array<vec2<i32>, 5>(
            cut(a, c, low),
            cut(a, c, high),
            cut_short_side(a, b, c, high),
            cut_short_side(a, b, c, clamp(b.y, low, high)),
            cut_short_side(a, b, c, low),
        );
    }
    let west: i32 = min(min(min(outline[0].x, outline[1].x), min(outline[2].x, outline[3].x)), outline[4].x);
    let east: i32 = max(max(max(outline[0].x, outline[1].x), max(outline[2].x, outline[3].x)), outline[4].x);
    let cells: vec2<u32> = cells_covering(west, east, params.columns);
    // A slice of no width at the box's east edge lies one cell past the box.
    let end: u32 = select(first + CELLS_PER_THREAD, NONE, first + CELLS_PER_THREAD >= box.y);
    let own: vec2<u32> = vec2<u32>(max(cells.x, first), min(cells.y, end));
    return Slice(outline, row - params.first_row, own, triangles[index].walkable, triangles[index].base);
}

// Widens a range of heights by the part of an edge that lies in the cell starting at `west`.
fn include_edge(range: vec2<i32>, one: vec2<i32>, other: vec2<i32>, west: i32) -> vec2<i32> {
    let p: vec2<i32> = select(other, one, one.x <= other.x);
    let q: vec2<i32> = select(one, other, one.x <= other.x);
    let east: i32 = west + CELL;
    if p.x > east || q.x < west { return range; }
    var entry: i32 = p.y;
    var exit: i32 = q.y;
    if p.x < west { entry = blend(p.y, q.y, west - p.x, q.x - p.x); }
    if q.x > east { exit = blend(p.y, q.y, east - p.x, q.x - p.x); }
    return vec2<i32>(min(range.x, min(entry, exit)), max(range.y, max(entry, exit)));
}

fn heights_in(outline: array<vec2<i32>, 5>, x: u32) -> vec2<u32> {
    let west: i32 = i32(x) * CELL;
    var range: vec2<i32> = include_edge(vec2<i32>(0x7fffffff, 0), outline[0], outline[1], west);
    range = include_edge(range, outline[1], outline[2], west);
    range = include_edge(range, outline[2], outline[3], west);
    range = include_edge(range, outline[3], outline[4], west);
    return vec2<u32>(include_edge(range, outline[4], outline[0], west));
}

// Takes the number of triangles, as `fill_slots` does.
@compute @workgroup_size(GROUP_SIZE)
fn count_fragments(@builtin(global_invocation_id) thread: vec3<u32>) {
    let item: u32 = item_of(thread);
    if item == NONE { return; }
    let slice: Slice = slice_of(item);
    for (var x: u32 = slice.cells.x; x < slice.cells.y; x++) {
        atomicAdd(&fragment_counts[slice.row * params.columns + x], 1u);
    }
}

// Takes 1 if there is terrain, which has the first slot of every column.
@compute @workgroup_size(GROUP_SIZE)
fn count_slots(@builtin(global_invocation_id) thread: vec3<u32>) {
    let column: u32 = item_of(thread);
    if column == NONE { return; }
    let count: u32 = atomicExchange(&fragment_counts[column], params.arguments.x) + params.arguments.x;
    slot_starts[column] = select(params.layers, min(count, params.layers), count <= MOST_LOOSE_FRAGMENTS);
}

@compute @workgroup_size(GROUP_SIZE)
fn fill_slots(@builtin(global_invocation_id) thread: vec3<u32>) {
    let item: u32 = item_of(thread);
    if item == NONE { return; }
    let slice: Slice = slice_of(item);
    for (var x: u32 = slice.cells.x; x < slice.cells.y; x++) {
        let column: u32 = slice.row * params.columns + x;
        let range: vec2<u32> = min(heights_in(slice.outline, x), vec2<u32>(slice.base, NONE));
        var slot: u32 = slot_starts[column];
        if slot_starts[column + 1u] - slot == params.layers {
            slot += range.x / params.headroom;
        } else {
            slot += atomicAdd(&fragment_counts[column], 1u);
        }
        atomicMax(&inverted_lows[slot], ~range.x);
        atomicMax(&highs[slot], range.y);
        atomicMax(&treads[slot], range.y * slice.walkable);
    }
}

fn terrain_at(x: u32, y: u32) -> u32 {
    if x >= params.columns || y >= params.arguments.y { return NO_FLOOR; }
    return terrain[y * params.columns + x];
}

// The lesser rise on either side of a cell, so that the brink and the foot of a cliff are both flat.
fn gradient(before: u32, here: u32, after: u32) -> u32 {
    if before == NO_FLOOR || after == NO_FLOOR || (before < here) != (here < after) { return 0u; }
    return min(u32(min(abs(i32(before) - i32(here)), abs(i32(here) - i32(after)))), 32768u);
}

// How far the steep stretch from a pixel rises, or falls if `way` is -1. More than the step if it never levels out.
fn steep_rise(start: vec2<i32>, uphill: vec2<i32>, way: i32) -> u32 {
    var last: i32 = i32(terrain_at(u32(start.x), u32(start.y)));
    var total: u32 = 0u;
    for (var offset: i32 = 1; offset <= WIDEST_STEP && total <= params.step; offset++) {
        let position: vec2<u32> = vec2<u32>(start + uphill * offset * way);
        let next: i32 = i32(terrain_at(position.x, position.y));
        if next == i32(NO_FLOOR) { break; }
        let rise: i32 = (next - last) * way;
        if rise * 10 <= i32(params.rise) * 7 { return total; }
        total += u32(rise);
        last = next;
    }
    return params.step + 1u;
}

fn is_low_face(x: u32, y: u32, axis: vec2<u32>) -> bool {
    let uphill: vec2<i32> = vec2<i32>(axis) * select(-1, 1, terrain_at(x + axis.x, y + axis.y) > terrain_at(x, y));
    let start: vec2<i32> = vec2<i32>(vec2<u32>(x, y));
    return steep_rise(start, uphill, 1) + steep_rise(start, uphill, -1) <= params.step;
}

// Takes the row of `terrain` at which this band starts, and how many rows it has.
@compute @workgroup_size(GROUP_SIZE)
fn fill_terrain(@builtin(global_invocation_id) thread: vec3<u32>) {
    let column: u32 = item_of(thread);
    if column == NONE { return; }
    let x: u32 = column % params.columns;
    let y: u32 = column / params.columns + params.arguments.x;
    let height: u32 = terrain_at(x, y);
    if height == NO_FLOOR { return; }
    let along_x: u32 = gradient(terrain_at(x - 1u, y), height, terrain_at(x + 1u, y));
    let along_y: u32 = gradient(terrain_at(x, y - 1u), height, terrain_at(x, y + 1u));
    let slot: u32 = slot_starts[column];
    atomicStore(&inverted_lows[slot], NONE);
    atomicStore(&highs[slot], height);
    let axis: vec2<u32> = vec2<u32>(u32(along_x >= along_y), u32(along_x < along_y));
    let is_gentle: bool = along_x * along_x + along_y * along_y <= params.rise * params.rise || is_low_face(x, y, axis);
    atomicStore(&treads[slot], select(NO_FLOOR, height, is_gentle));
}
