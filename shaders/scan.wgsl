// An exclusive prefix sum in place: sum each block, scan those sums, and spread them back.
// Both passes take the number of values.

const BLOCK: u32 = 32u;

@group(0) @binding(1) var<storage, read_write> values: array<u32>;
@group(0) @binding(2) var<storage, read_write> sums: array<u32>;

// A total that overflows stays at the maximum, where the host refuses it.
fn saturating_add(a: u32, b: u32) -> u32 {
    return a + min(b, NONE - a);
}

@compute @workgroup_size(GROUP_SIZE)
fn sum_blocks(@builtin(global_invocation_id) thread: vec3<u32>) {
    let block: u32 = item_of(thread);
    if block == NONE { return; }
    var sum: u32 = 0u;
    for (var index: u32 = block * BLOCK; index < min((block + 1u) * BLOCK, params.arguments.x); index++) {
        sum = saturating_add(sum, values[index]);
    }
    sums[block] = sum;
}

@compute @workgroup_size(GROUP_SIZE)
fn spread_sums(@builtin(global_invocation_id) thread: vec3<u32>) {
    let block: u32 = item_of(thread);
    if block == NONE { return; }
    var sum: u32 = select(sums[block], 0u, block == 0u);
    for (var index: u32 = block * BLOCK; index < min((block + 1u) * BLOCK, params.arguments.x); index++) {
        let value: u32 = values[index];
        values[index] = sum;
        sum = saturating_add(sum, value);
    }
}
