import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { bake, ClearwayError, createCrowd, load, readLevel } from "clearway";
import * as small from "clearway/query";

import { bakedByCli, clearway, paste, read } from "./support/cli.js";
import { inMemory, LEVELS, navFiles, write } from "./support/levels.js";

const [FROM, TO] = [
  [2.5, 0, 4],
  [19, 3, 2.5],
];
const NAV_FILES = navFiles();
const courtyard = await bake(inMemory("courtyard.obj"), { cell: 0.1 });
/** A floor of 20 by 6, as a plan. */
const hall = await bake({ columns: 20, rows: 6, free: Array(120).fill(true) });

/** @type {(actual: ArrayLike<number> | undefined, expected: number[], tolerance?: number) => void} */
function assertNear(actual, expected, tolerance = 1e-3) {
  const isNear =
    actual?.length === expected.length && expected.every((value, at) => Math.abs(value - actual[at]) <= tolerance);
  assert.ok(isNear, `${actual} is not ${expected}`);
}

/** @param {import("clearway").Path | import("clearway").NoPath} answer */
function found(answer) {
  assert.ok(answer.status === "ok", answer.status);
  return answer;
}

test("every kind of level bakes to the command line's bytes", async () => {
  for (const files of Object.values(LEVELS)) {
    assert.ok(bakedByCli(files[0]).equals((await bake(files.map(inMemory))).toBytes()), files[0]);
  }
  const options = { cell: 0.15, closeCracks: 0.1, dropHeight: 3.5, jumpDistance: 1.5, lowHeight: [1.1] };
  const flags = "--cell 0.15 --close-cracks 0.1 --drop-height 3.5 --jump-distance 1.5 --low-height 1.1".split(" ");
  const file = new File([read("courtyard.obj")], "courtyard.obj");
  assert.ok(bakedByCli("courtyard.obj", ...flags).equals((await bake(file, options)).toBytes()));
});

test("real levels get the command line's bytes and answers", { skip: !process.env.CLEARWAY_SHARED }, async () => {
  const shared = process.env.CLEARWAY_SHARED ?? "";
  const levels = { nav_test: "levels/nav_test.obj", den520d: "grids/den520d.map" };
  for (const [name, file] of Object.entries(levels)) {
    const [level, routes] = [join(shared, "data", file), join(shared, "routes", name)];
    const flags = file.endsWith(".map") ? [] : readFileSync(`${routes}.options`, "utf8").trim().split(/\s+/);
    const pairs = flags.flatMap((flag, at) =>
      at % 2 ? [] : [[flag.slice(2), Number(flags[at + 1]) || flags[at + 1]]],
    );
    const world = await bake(inMemory(level), Object.fromEntries(pairs));
    assert.ok(bakedByCli(level, ...flags).equals(world.toBytes()), name);
    const lines = (/** @type {string} */ text) =>
      text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    const answers = lines(clearway("path", "reference.nav", "--queries", `${routes}.jsonl`, "--json"));
    lines(readFileSync(`${routes}.jsonl`, "utf8")).forEach(({ from, to, radius }, at) => {
      const path = world.path(from, to, { radius });
      assert.equal(path.status, answers[at].status);
      if (path.status === "ok") assertNear([path.length], [answers[at].length]);
    });
  }
});

test("a bake says what it did, and falls back to the CPU", async () => {
  /** @type {string[]} */
  const stages = [];
  const { report, notes } = await bake(inMemory("courtyard.obj"), { onStage: (stage) => stages.push(stage) });
  assert.equal(report?.backend, "cpu");
  assert.deepEqual(
    stages.filter((stage) => stage !== "device"),
    report.stages.map(({ name }) => name),
  );
  assert.match(notes.join(" "), /`cell` sets it.*no WebGPU adapter/);
  await assert.rejects(bake(inMemory("courtyard.obj"), { backend: "gpu" }), { code: "gpu" });
});

test("meshes and heights in memory bake", async () => {
  const vertices = new Float32Array([0, 0, 0, 8, 0, 0, 0, 0, 8, 8, 0, 8]);
  const square = await bake({ vertices, indices: new Uint16Array([0, 1, 2, 1, 2, 3]) });
  assertNear([found(square.path([1, 0, 1], { x: 7, y: 0, z: 1 })).length], [6]);
  const half = await bake({ vertices: vertices.slice(0, 9) });
  assert.equal(half.path([1, 0, 1], [7, 0, 7]).status, "goal_off_map");
  const cliff = await readLevel({ columns: 6, rows: 2, heights: [0, 0, 0, 9, 9, 9, 0, 0, 0, 9, 9, 9] });
  assert.equal((await cliff.bake()).path([0.5, 0, 1], [5.5, 9, 1]).status, "unreachable");
  assert.equal(cliff.debugMesh().triangles.positions.length, 10 * 9);
});

test("every kind of world loads, and answers as the command line does", async () => {
  for (const { kind, name } of NAV_FILES) {
    const world = await load(read(name));
    assert.equal(world.kind, kind);
    assert.ok(read(name).equals(world.toBytes()));
    const { positions, edges } = world.graph();
    const [from, to] = [edges[0], edges[1]].map((node) => [
      ...positions.subarray(node * 3, node * 3 + world.bounds[0].length),
    ]);
    const expected = JSON.parse(paste(`clearway path ${name} --from=${from} --to=${to} --json`).stdout);
    const path = found(world.path(from, to));
    assertNear(path.points.flat(), expected.points.flat(), 0.01);
  }
});

test("one bake answers for every radius, and says why not", () => {
  const lengths = [0, 0.4].map((radius) => found(courtyard.path(FROM, TO, { radius })).length);
  assert.ok(lengths[0] < lengths[1]);
  assert.deepEqual(courtyard.path(FROM, TO, { radius: 1.2 }), { status: "unreachable" });
  assert.equal(courtyard.path(FROM, TO, { radius: 1.2, partial: true }).status, "partial");
  const why = courtyard.explain(FROM, TO, { radius: 1.2 });
  assert.equal(why?.cause, "gap");
  found(courtyard.path(FROM, TO, { radius: why.needs }));
  assert.ok(courtyard.bottlenecks(1.2).some((gate) => Math.abs(gate.width / 2 - Number(why.needs)) < 1e-3));
  assert.equal(courtyard.islandFloors(1.2).length, courtyard.islands(1.2).length);
});

test("the other queries", () => {
  const agent = { radius: 1 };
  assertNear(hall.nearest([0.2, 3], agent), [1, 3]);
  assert.equal(hall.nearest([-50, 3], agent), undefined);
  assertNear(hall.trace([5, 3], [5, -9], agent)?.point, [5, 1]);
  assert.equal(hall.trace([5, 3], [9, 3], agent), undefined);
  assertNear(hall.slide([5, 3], [9, -1], agent), [9, 1]);
  assertNear([hall.clearance([5, 2]), hall.wallsNear([5, 2], 3)[0].distance], [2, 2]);
  assertNear(hall.randomPoint([10, 3], 1, 7), [10, 3], 1);
  assertNear([found(hall.path([2, 1], [8, 1], { via: [[5, 5]] })).length], [10]);
});

test("edits change routes, save as the command line's, and leave snapshots alone", async () => {
  const world = hall.snapshot();
  /** @type {import("clearway").Edit} */
  const edit = {
    obstacles: [{ id: "wall", box: [1, 9], degrees: 10, at: [10, 3] }],
    zones: [{ id: "bog", kind: "mud", box: [2, 9], at: [4, 3] }],
    links: [{ id: "hatch", from: [8, 3], to: [12, 3], cost: 1 }],
    weights: { mud: 3 },
  };
  assert.ok(world.edit(edit));
  const path = found(world.path([1, 3], [19, 3]));
  assertNear([path.length, path.cost], [18, 19], 0.05);
  assert.deepEqual(
    path.moves.map((move) => move.link ?? move.kind),
    ["walk", "hatch", "walk"],
  );
  assert.equal(world.filtered({ close: ["hatch"] }).path([1, 3], [19, 3]).status, "unreachable");
  assert.throws(() => world.edit({ remove: ["wall", "gate"] }), { code: "invalid", message: /"gate"/ });
  assert.deepEqual([world.contents().obstacles, hall.contents().obstacles], [["wall"], []]);
  clearway(
    "edit",
    write("hall.nav", hall.toBytes()),
    "-o",
    "edited.nav",
    "--edits",
    write("hall.json", JSON.stringify(edit)),
  );
  assert.ok(read("edited.nav").equals(world.toBytes()));
  const other = await small.load(read("edited.nav"));
  assert.deepEqual(other.path([1, 3], [19, 3]), path);
  assert.equal(other.filtered({ close: ["link"] }).path([1, 3], [19, 3]).status, "unreachable");
  world.edit({ remove: ["hatch"] });
  assert.equal(world.explain([1, 3], [19, 3])?.cause, "obstacle");
});

test("the query build answers as the full one does, on baked maps only", async () => {
  const [world, query] = [await small.load(courtyard.toBytes()), { radius: 0.4 }];
  assert.deepEqual([world.bounds, world.upward], [courtyard.bounds, [0, 1, 0]]);
  assert.deepEqual(world.path(FROM, TO, query), found(courtyard.path(FROM, TO, query)));
  assert.deepEqual(world.trace(FROM, TO, query), courtyard.trace(FROM, TO, query));
  assert.deepEqual(world.nearest([0, 0, 0], query), courtyard.nearest([0, 0, 0], query));
  await assert.rejects(small.load(read("navmesh.nav")), { code: "bad_file", message: /Navmesh/ });
});

test("it takes what JavaScript programs are likely to give it", async () => {
  for (const open of [load, small.load]) {
    const world = await open(hall.toBytes(), /** @type {never} */ (0));
    assert.deepEqual(world.bounds, hall.bounds);
  }
  const [world, weights] = [hall.snapshot(), /** @type {never} */ (new Map([["mud", 5]]))];
  const cost = (/** @type {typeof world} */ on) => Math.round(found(on.path([1, 3], [3, 3])).cost);
  world.edit('{"zones": [{"id": "all", "kind": "mud", "cylinder": 99}]}');
  assert.deepEqual([cost(world), cost(world.filtered({ weights }))], [2, 10]);
  world.edit({ weights });
  assert.equal(cost(world), 10);
});

test("a crowd swaps ends round an obstacle that appears, and nobody overlaps", async () => {
  const [world, crowd] = [hall.snapshot(), await createCrowd()];
  const ids = [1, 2, 3, 4, 5].flatMap((y) => [2, 18].map((x) => crowd.add(world, [x, y], { goal: [20 - x, y] })));
  for (let step = 0; step < 900; step++) {
    if (step === 30) world.edit({ obstacles: [{ id: 1, cylinder: 1, at: { x: 10, y: 3 } }] });
    crowd.step(world, 1 / 30);
    const { positions } = crowd.agents();
    const places = ids.map((_, agent) => positions.subarray(agent * 3, agent * 3 + 2));
    places.forEach(([x, y], agent) => {
      assert.ok(Math.hypot(x - 10, y - 3) > 1.29);
      assert.ok(places.slice(0, agent).every((other) => Math.hypot(x - other[0], y - other[1]) > 0.59));
    });
  }
  assert.deepEqual(new Set(crowd.agents().states), new Set(["arrived"]));
  assertNear(crowd.get(ids[0])?.position, [18, 1], 0.5);
  assert.deepEqual(
    [crowd.remove(ids[0]), crowd.remove(ids[0]), crowd.get(ids[0]), crowd.size],
    [true, false, undefined, 9],
  );
});

test("a host can drive agents and take them over links", async () => {
  const [world, crowd] = [hall.snapshot(), await createCrowd()];
  world.edit({ links: [{ id: "lift", from: [3, 3], to: [17, 3], cost: 0 }] });
  const id = crowd.add(world, [1, 3], { manualLinks: true });
  crowd.setSpeed(id, 4);
  crowd.setGoal(id, [19, 3]);
  crowd.step(world, 1);
  crowd.step(world, 1);
  assert.equal(crowd.get(id)?.crossing?.link, "lift");
  crowd.finishCrossing(id);
  crowd.stop(id);
  crowd.step(world, 0.1);
  assertNear(crowd.get(id)?.position, [17, 3], 0.5);
  crowd.moveTo(world, id, [9, 2]);
  assertNear(crowd.get(id)?.position, [9, 2]);
});

test("bad input gets a clear error, and the module carries on", async () => {
  const [crowd, freed] = [await createCrowd(), hall.snapshot()];
  freed.free();
  const wrong = (/** @type {unknown} */ value) => /** @type {never} */ (value);
  /** @type {[() => unknown, string, RegExp][]} */
  const cases = [
    [() => bake({ name: "a.obj", bytes: Buffer.from("v 0 0 0\nf 1 2 9\n") }), "bad_file", /^a\.obj: .*line 2/],
    [() => bake(inMemory("lab.yaml")), "bad_file", /lab\.pgm: it is not among the files/],
    [() => bake([]), "invalid", /no files/],
    [() => bake(wrong("level.obj")), "invalid", /a level must be/],
    [() => bake(wrong([undefined])), "invalid", /a level must be/],
    [() => bake(wrong({ vertices: undefined })), "invalid", /a level must be/],
    [
      async () => (await readLevel(inMemory("courtyard.obj"))).bake(wrong({ cell: 1 })),
      "invalid",
      /`cell` is no option here/,
    ],
    [() => hall.edit('{"remove": [],}'), "invalid", /trailing comma/],
    [() => bake({ vertices: [0, 0, 0], indices: [0, 0, -1] }), "invalid", /index 2 is -1/],
    [() => bake({ vertices: [0, 0, 0, 1] }), "invalid", /in threes/],
    [() => bake({ columns: 2.5, rows: 2, free: [] }), "invalid", /`columns` must be a whole number/],
    [() => bake(inMemory("courtyard.obj"), { closeCracks: -1 }), "invalid", /`closeCracks`/],
    [() => bake(inMemory("courtyard.obj"), { cell: NaN }), "invalid", /`cell` must be a number/],
    [() => bake(inMemory("courtyard.obj"), wrong({ cellSize: 1 })), "invalid", /no option is named "cellSize"/],
    [() => load(hall.toBytes().subarray(0, 40), "cut.nav"), "bad_file", /^cut\.nav: /],
    [() => small.load(wrong("hall.nav")), "invalid", /ArrayBuffer/],
    [() => hall.path([1, 1, 1], [2, 2]), "invalid", /two numbers/],
    [() => hall.path(wrong(null), [2, 2]), "invalid", /`from` must be a point/],
    [() => hall.path([1, NaN], [2, 2]), "invalid", /finite/],
    [() => hall.path([1, 1], [2, 2], wrong({ raduis: 1 })), "invalid", /"raduis"/],
    [() => hall.path([1, 1], [2, 2], wrong(0.4)), "invalid", /must be an object/],
    [() => hall.edit({ obstacles: [{ id: "a", cylinder: 1, height: NaN }] }), "invalid", /"height" must be/],
    [() => crowd.add(hall, [99, 99]), "start_off_map", /fits nowhere/],
    [() => crowd.setGoal(7, [1, 1]), "invalid", /no such agent/],
    [() => crowd.step(wrong(0.1), 0.1), "invalid", /needs a World/],
    [() => crowd.step(freed, 0.1), "invalid", /freed/],
  ];
  for (const [call, code, message] of cases) {
    await assert.rejects(
      async () => call(),
      (error) => {
        assert.ok(error instanceof ClearwayError, String(error));
        assert.match(error.message, message);
        assert.equal(error.code, code);
        return true;
      },
    );
  }
  found(hall.path([1, 1], [2, 2]));
});
