// The colour sensors, in the same integers as kernels.py. One workgroup takes one job: a sensor's share of
// one row of tiles, or a whole bar.

struct Tick { width: u32, serial: u32, count: u32, jobs: array<u32> }
struct Job { x: u32, y: u32, width: u32, height: u32, scratch: u32, kind: u32, t: array<i32, 7>, toward: i32 }

@group(0) @binding(0) var<storage, read> tick: Tick;
@group(0) @binding(1) var<storage, read> pixels: array<u32>;
@group(0) @binding(2) var<storage, read> jobs: array<Job>;
@group(0) @binding(3) var<storage, read_write> results: array<u32>;
@group(0) @binding(4) var<storage, read_write> scratch: array<u32>;

const THREADS = 64u;
const HSV = 0u;
const BOX = 1u;
const HUE_TURN = 5760;
const SATURATION_STEPS = 65536;
const EMPTY_ROW = 0xFFFFFFFFu;
const FILLED = 10;
const GAP = -3;

var<workgroup> gathered: atomic<u32>;
var<workgroup> agreed: u32;

// Every thread gives a number, and gets the sum of all.
fn sum(mine: u32, thread: u32) -> u32 {
    atomicAdd(&gathered, mine);
    workgroupBarrier();
    if thread == 0u {
        agreed = atomicExchange(&gathered, 0u);
    }
    return workgroupUniformLoad(&agreed);
}

fn weight(job: Job, x: u32, y: u32) -> u32 {
    let pixel = pixels[(job.y + y) * tick.width + job.x + x];
    let blue = i32(pixel & 255u);
    let green = i32((pixel >> 8u) & 255u);
    let red = i32((pixel >> 16u) & 255u);
    if job.kind == BOX {
        let colour = vec3(blue, green, red);
        return u32(all(colour >= vec3(job.t[0], job.t[2], job.t[4])) && all(colour <= vec3(job.t[1], job.t[3], job.t[5])));
    }
    if job.kind != HSV {
        return u32(29 * blue + 150 * green + 77 * red);
    }
    let value = max(red, max(green, blue));
    let chroma = value - min(red, min(green, blue));
    var sixths = select(select(red - green + 4 * chroma, blue - red + 2 * chroma, value == green), green - blue, value == red);
    sixths += select(0, 6 * chroma, sixths < 0);
    var hue = sixths * (HUE_TURN / 6) - job.t[0] * chroma;
    hue += select(0, HUE_TURN * chroma, hue < 0);
    let saturation = chroma * SATURATION_STEPS;
    let divisor = max(value, 1);
    return u32(
        hue <= job.t[1] * chroma && chroma >= job.t[6]
        && saturation >= job.t[2] * divisor && saturation <= job.t[3] * divisor
        && value >= job.t[4] && value <= job.t[5]
    );
}

// A bar's pixel, turned so that the bar fills from its left. `toward` counts right, left, down, up.
fn lit(job: Job, row: u32, along: u32) -> u32 {
    let upright = job.toward >= 2;
    let place = select(along, select(job.width, job.height, upright) - 1u - along, job.toward % 2 == 1);
    return weight(job, select(place, row, upright), select(row, place, upright));
}

fn rows_with_at_most(job: Job, rows: u32, breaks: u32, thread: u32) -> u32 {
    var count = 0u;
    for (var row = thread; row < rows; row += THREADS) {
        count += u32(scratch[job.scratch + row] <= breaks);
    }
    return sum(count, thread);
}

// As `filled_length` in kernels.py. Only thread 0 gets the answer.
fn filled_length(job: Job, thread: u32) -> u32 {
    let rows = select(job.height, job.width, job.toward >= 2);
    let span = select(job.width, job.height, job.toward >= 2);
    for (var row = thread; row < rows; row += THREADS) {
        var last = lit(job, row, 0u);
        var breaks = 0u;
        for (var along = 1u; along < span; along++) {
            let here = lit(job, row, along);
            breaks += here ^ last;
            last = here;
        }
        scratch[job.scratch + row] = select(breaks, EMPTY_ROW, breaks + last == 0u);
    }
    storageBarrier();
    let wanted = rows_with_at_most(job, rows, span, thread) / 8u + 1u;
    var low = 0u;
    var high = span;
    while low < high {
        let middle = (low + high) / 2u;
        if rows_with_at_most(job, rows, middle, thread) >= wanted {
            high = middle;
        } else {
            low = middle + 1u;
        }
    }
    let chosen = rows_with_at_most(job, rows, low, thread);
    for (var along = thread; along < span; along += THREADS) {
        var count = 0u;
        for (var row = 0u; row < rows; row++) {
            count += select(0u, lit(job, row, along), scratch[job.scratch + row] <= low);
        }
        scratch[job.scratch + rows + along] = u32(count > 0u && 2u * count >= chosen);
    }
    storageBarrier();
    var evidence = 0;
    var best = 0;
    var filled = 0u;
    for (var along = 0u; along < span && thread == 0u; along++) {
        evidence += select(GAP, FILLED, scratch[job.scratch + rows + along] == 1u);
        if evidence > best {
            best = evidence;
            filled = along + 1u;
        }
    }
    return filled;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let number = group.y * MOST_GROUPS + group.x;
    if number >= tick.count {
        return;
    }
    if thread == 0u {
        atomicStore(&gathered, 0u);  // not every driver clears a workgroup's memory
    }
    workgroupBarrier();
    let job = jobs[tick.jobs[number]];
    // In two halves, since the luma of a wide band passes 32 bits.
    var halves = vec2(0u);
    if job.toward < 0 {
        var total = 0u;
        for (var at = thread; at < job.width * job.height; at += THREADS) {
            total += weight(job, at % job.width, at / job.width);
        }
        halves = vec2(sum(total & 0xFFFFu, thread), sum(total >> 16u, thread));
    } else {
        halves.x = filled_length(job, thread);
    }
    if thread == 0u {
        results[1u + 2u * number] = halves.x;
        results[2u + 2u * number] = halves.y;
        if number == 0u {
            results[0] = tick.serial;  // shows that the work was really done
        }
    }
}
