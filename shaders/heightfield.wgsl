// Stage 1: merges each column's slots into solid spans, and lists the floors on top of them.

@group(0) @binding(2) var<storage, read_write> slot_starts: array<u32>;
@group(0) @binding(3) var<storage, read_write> inverted_lows: array<u32>;
@group(0) @binding(4) var<storage, read_write> highs: array<u32>;
@group(0) @binding(5) var<storage, read_write> treads: array<u32>;
@group(0) @binding(6) var<storage, read_write> column_starts: array<u32>;
@group(0) @binding(7) var<storage, read_write> most_storeys: atomic<u32>;
@group(0) @binding(8) var<storage, read_write> positions: array<u32>;
@group(0) @binding(9) var<storage, read_write> heights: array<u32>;
@group(0) @binding(10) var<storage, read_write> ceilings: array<u32>;

// A span is its low, its high, and the highest walkable surface in it.
fn load_span(slot: u32) -> vec3<u32> {
    return vec3<u32>(~inverted_lows[slot], highs[slot], treads[slot]);
}

fn store_span(slot: u32, span: vec3<u32>) {
    inverted_lows[slot] = ~span.x;
    highs[slot] = span.y;
    treads[slot] = span.z;
}

fn sort_slots(first: u32, end: u32) {
    for (var next: u32 = first + 1u; next < end; next++) {
        let span: vec3<u32> = load_span(next);
        var slot: u32 = next;
        while slot > first && ~inverted_lows[slot - 1u] > span.x {
            store_span(slot, load_span(slot - 1u));
            slot--;
        }
        store_span(slot, span);
    }
}

// Leaves a column's floors in its first slots, with the ceiling in place of the low.
@compute @workgroup_size(GROUP_SIZE)
fn merge_spans(@builtin(global_invocation_id) thread: vec3<u32>) {
    let column: u32 = item_of(thread);
    if column == NONE { return; }
    let first: u32 = slot_starts[column];
    let end: u32 = slot_starts[column + 1u];
    if end - first != params.layers { sort_slots(first, end); }
    var count: u32 = 0u;
    var span: vec3<u32> = vec3<u32>(0u);
    for (var slot: u32 = first; slot <= end; slot++) {
        // Past the last slot, the sky closes the last span.
        var next: vec3<u32> = vec3<u32>(NONE);
        if slot < end { next = load_span(slot); }
        if next.y == NO_FLOOR { continue; }
        if span.y != NO_FLOOR && next.x < span.y + params.headroom {
            span = max(span, next);
            continue;
        }
        if span.z != NO_FLOOR && span.y - span.z <= params.step {
            store_span(first + count, vec3<u32>(next.x, span.y, span.z));
            count++;
        }
        span = next;
    }
    column_starts[column] = count;
    if count > 1u { atomicMax(&most_storeys, count); }
}

@compute @workgroup_size(GROUP_SIZE)
fn list_floors(@builtin(global_invocation_id) thread: vec3<u32>) {
    let column: u32 = item_of(thread);
    if column == NONE { return; }
    let first: u32 = column_starts[column];
    for (var cell: u32 = first; cell < column_starts[column + 1u]; cell++) {
        let slot: u32 = slot_starts[column] + cell - first;
        positions[cell] = pack(vec2<u32>(column % params.columns, column / params.columns));
        heights[cell] = highs[slot];
        ceilings[cell] = ~inverted_lows[slot];
    }
}
