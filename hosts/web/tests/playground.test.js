// One visit to the page with WebGPU and one without. Each test starts from where the last left it.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { bakedByCli, folder, paste, read } from "./support/cli.js";
import { LEVELS, navFiles, write } from "./support/levels.js";
import { Playground } from "./support/playground.js";

const NAV_FILES = navFiles();

/** @type {(actual: number[], expected: number[], tolerance: number) => void} */
function assertWithin(actual, expected, tolerance) {
  assert.ok(
    Math.hypot(...expected.map((value, axis) => value - actual[axis])) < tolerance,
    `${actual} is not ${expected}`,
  );
}

/** The camera glides, so a move shows a few frames later. @type {(holds: () => Promise<boolean>, what: string) => Promise<void>} */
async function until(holds, what) {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 600, what);
    await setTimeout(100);
  }
}

for (const hasWebGpu of [true, false]) {
  describe(hasWebGpu ? "with WebGPU" : "without WebGPU", () => {
    /** @type {Playground} */
    let user;
    /** @type {import("playwright-core").Page} */
    let page;
    const backend = hasWebGpu ? /ms on (?!the CPU)/ : /ms on the CPU/;
    before(async () => {
      user = await Playground.open(hasWebGpu);
      page = user.page;
    });
    afterEach(() => assert.deepEqual(user.faults.splice(0), []));
    after(() => user.close());

    test("it opens on the sample, with a path drawn and each stage timed", async () => {
      assert.ok((await user.length()) > 80);
      const { pink, blue } = await user.colours();
      assert.ok(pink > 500 && blue > 20_000, `${pink} pink and ${blue} blue`);
      assert.match(await user.text("#report strong"), backend);
      assert.match(
        await user.text("#report table"),
        hasWebGpu ? /heightfield[\d.]+ msGPU.*flood[\d.]+ msGPU.*rooms[\d.]+ msCPU/ : /^(\D+[\d.]+ msCPU){6,}$/,
      );
    });

    test("the radius changes the route and the floor with no bake, and a missing route is explained", async () => {
      const [report, length, { blue }] = [await user.text("#report"), await user.length(), await user.colours()];
      await page.fill("#radius", "1");
      assert.ok((await user.length()) > length + 1);
      await page.fill("#radius", "2.2");
      assert.match(await user.text("#answer"), /No route.*too narrow at/s);
      assert.equal(await user.text(".handle.why:not([hidden])"), "Too narrow");
      assert.ok((await user.colours()).blue < 0.7 * blue);
      await page.click("#fix");
      assert.ok((await user.length()) > length);
      assert.equal(await user.text("#report"), report);
      await page.fill("#radius", "0.4");
    });

    test("a click or a drag moves the start and the goal, and the cut reaches the lower storey", async () => {
      const [square, roof, hall] = await user.spots([28, 0, 22], [72, 4, 7], [76, 0, 18]);
      await page.mouse.click(roof.x, roof.y);
      assertWithin(await user.numbers("#to"), [72, 4, 7], 0.5);
      await user.drag(await user.pin("Start"), square);
      assertWithin(await user.numbers("#from"), [28, 0, 22], 0.5);
      await page.fill("#cut", "2");
      await page.mouse.click(hall.x, hall.y);
      assertWithin(await user.numbers("#to"), [76, 0, 18], 0.5);
      assert.ok((await user.length()) < 55);
    });

    test("the camera orbits, pans and zooms", async () => {
      const offset = async () => {
        const [start, goal] = [await user.pin("Start"), await user.pin("Goal")];
        return {
          x: start.x,
          angle: Math.atan2(goal.y - start.y, goal.x - start.x),
          size: Math.hypot(goal.y - start.y, goal.x - start.x),
        };
      };
      const [first, goal, from] = [await offset(), await user.numbers("#to"), { x: 600, y: 580 }];
      await user.drag(from, { x: 560, y: 580 }, "right");
      assert.ok((await offset()).x < first.x - 20);
      await user.drag(from, { x: 660, y: 580 });
      const turned = await offset();
      assert.ok(Math.abs(turned.angle - first.angle) > 0.2);
      await page.mouse.wheel(0, 600);
      await until(async () => (await offset()).size < 0.9 * turned.size, "it zooms out");
      await user.press("Fit");
      assertWithin([(await offset()).x], [first.x], 1);
      assert.deepEqual(await user.numbers("#to"), goal);
    });

    test("obstacles, zones and links are placed, dragged and deleted while a thousand agents walk", async () => {
      const [gate, yard, west, east] = await user.spots([52.5, 0, 17], [60, 0, 20], [34, 0, 21], [65, 0, 18]);
      const [length, { white }] = [await user.length(), await user.colours()];
      await user.press("Release");
      await page.locator("#crowd-status", { hasText: /1000 agents.*\d{3} walking/s }).waitFor();
      assert.ok((await user.colours()).white > white + 500, "the agents are drawn");

      await user.press("Obstacle");
      await page.mouse.click(yard.x, yard.y);
      await user.enter("#inspector [name=box]", "3, 8");
      await user.settle();
      await user.drag(await user.pin("crate-1"), gate);
      assert.ok((await user.length()) > length + 5, "the gate is blocked");
      await user.press("Delete crate-1");
      assert.equal(await user.length(), length);

      await user.press("Zone");
      await page.mouse.click(yard.x, yard.y);
      await user.drag(await user.pin("mud-1"), gate);
      assert.ok((await user.length()) > length + 5, "the route goes round the mud");
      await page.keyboard.press("Delete");
      assert.equal(await user.length(), length);

      await user.press("Link");
      for (const { x, y } of [west, yard]) await page.mouse.click(x, y);
      await user.drag(await user.pin("link-1 to"), east);
      assert.match(await user.text("#answer"), /by link/);
      await user.press("Delete link-1");
      assert.equal(await user.length(), length);
      await page.locator("#crowd-status", { hasText: /1000 agents.*\d{3} walking/s }).waitFor();
      await user.press("Clear");
    });

    test("the keyboard does what the pointer does", async () => {
      await page.locator('#handles [aria-label="Start"]').focus();
      await page.keyboard.press("Tab");
      const [x, , z] = await user.numbers("#to");
      await page.keyboard.press("PageUp");
      assertWithin(await user.numbers("#to"), [x, 0, z], 0.1);
      await page.locator("#cut").press("End");
      await page.keyboard.press("Shift+Tab");
      for (const key of ["PageUp", "Shift+ArrowLeft"]) await page.keyboard.press(key);
      assertWithin(await user.numbers("#to"), [x - 2.5, 4, z], 1);
      await page.locator("canvas").focus();
      for (const key of ["ArrowLeft", "+", "Shift+ArrowLeft", "T", "f"]) {
        const { x, y } = await user.pin("Goal");
        await page.keyboard.press(key);
        const hasMoved = async () => user.pin("Goal").then((now) => Math.hypot(now.x - x, now.y - y) > 1);
        await until(hasMoved, `${key} moves the camera`);
      }
      for (const key of ["3", "Enter", "r"]) await page.keyboard.press(key);
      await user.settle();
      assert.deepEqual(await user.numbers("#inspector [name=degrees]"), [15]);
      await page.keyboard.press("Delete");
      assert.equal(await user.text("#things"), "");
      await page.keyboard.press("Control+z");
      assert.match(await user.text("#things"), /crate-1/);
    });

    test("options bake again, and the copied command line gives the saved file and the same route", async () => {
      const mud = {
        zones: [{ id: "bog", kind: "mud", cylinder: 5, at: [47, -1, 24], height: 3 }],
        weights: { mud: 2 },
      };
      await user.drop(write("mud.json", JSON.stringify(mud)));
      await user.enter("[name=cell]", 0.4);
      assert.match(await user.text("#report p"), /^220×150 cells/);
      assert.match(await user.text("#report strong"), backend);
      await user.download("edits.json", "edits.json");
      const [level] = await Promise.all([page.waitForEvent("download"), page.click("#save-level")]);
      await level.saveAs(join(folder, "town.obj"));
      await user.press("Copy the command line");
      await user.settle();
      const { stdout, stderr } = paste(await page.evaluate(() => navigator.clipboard.readText()));
      assertWithin(
        [Number(/ok: length ([\d.]+)/.exec(stdout)?.[1] ?? assert.fail(stderr))],
        [await user.length()],
        0.06,
      );
      assert.ok(read("town.nav").equals(await user.download(".nav file", "saved.nav")));
      assert.deepEqual(JSON.parse(read("edits.json").toString()).zones, mud.zones);
    });

    test("each stage has a picture of its own", async () => {
      const seen = new Set();
      for (const stage of ["Level", "Heights", "Borders", "Distance", "Triangles", "Graph", "Reachable floor"]) {
        await user.press(stage);
        seen.add(JSON.stringify(await user.colours()));
      }
      assert.equal(seen.size, 7);
    });

    test("a bad file or option gets the library's message, and the scene stays", async () => {
      const shown = async () => [
        await user.text("#file-name"),
        await user.text("#things"),
        await user.length(),
        await user.colours(),
      ];
      const scene = await shown();
      /** @type {[string, RegExp][]} */
      const files = [
        [write("broken.obj", "v 0 0 0\nf 1 2 9\n"), /^broken\.obj: line 2/],
        [write("cut.nav", read("town.nav").subarray(0, 99)), /^cut\.nav: /],
        [
          write("typo.json", '{"obstacles": [{"id": "a", "position": [1, 2]}]}'),
          /^typo\.json: obstacle "a": the key "position"/,
        ],
        [
          write("xyz.json", '{"obstacles": [{"id": "a", "box": [1, 1], "at": {"x": 1, "y": 0, "z": 2}}]}'),
          /^xyz\.json: .*"at"/,
        ],
        [write("comma.json", '{"zones": [],}'), /^comma\.json: .*trailing comma/],
        ["lab.yaml", /lab\.pgm: it is not among the files/],
      ];
      for (const [name, message] of files) {
        await user.drop(name);
        assert.match(await user.text("#problem:not([hidden]) p"), message);
      }
      await user.press("Dismiss");
      await user.enter("[name=step]", 5);
      assert.match(await user.text("#problem:not([hidden]) p"), /`step` must be .*less than `height`/);
      await user.press("Dismiss");
      assert.equal(await page.inputValue("[name=step]"), "");
      assert.deepEqual(await shown(), scene);
    });

    test("it fits a tablet", async () => {
      await page.setViewportSize({ width: 768, height: 1024 });
      await user.press("Fit");
      const strays = await page.evaluate(() => {
        const isOut = (/** @type {DOMRect} */ box) => box.left < 0 || box.right > innerWidth;
        return [...document.querySelectorAll("button, input, select, canvas")].filter((part) =>
          isOut(part.getBoundingClientRect()),
        ).length;
      });
      assert.equal(strays, 0);
      assert.ok((await user.colours()).pink > 300);
      await page.setViewportSize({ width: 1280, height: 720 });
    });

    test("each kind of level opens with a route, and bakes to the command line's bytes", async () => {
      for (const files of Object.values(LEVELS)) {
        await user.drop(...files.toReversed());
        assert.equal(await user.text("#file-name"), files[0]);
        assert.match(await user.text("#report strong"), backend);
        assert.ok((await user.length()) > 5, files[0]);
        assert.ok(bakedByCli(files[0]).equals(await user.download(".nav file", "saved.nav")), files[0]);
      }
    });

    test("each kind of .nav file opens with a route", async () => {
      for (const { kind, name } of NAV_FILES) {
        await user.drop(name);
        assert.match(await user.text("#already-baked:not([hidden])"), new RegExp(kind));
        assert.ok((await user.length()) > 5 && (await user.colours()).pink > 100, kind);
      }
    });

    test("names stay text, in the page and in the command line, and a ledge is named with its cure", async () => {
      const name = "-<img src=x onerror=alert(1)> it's $(touch made).obj";
      const floor = (/** @type {number} */ x, /** @type {number} */ y) =>
        `v ${x} ${y} 0\nv ${x + 5} ${y} 0\nv ${x + 5} ${y} 4\nv ${x} ${y} 4\nf -1 -2 -3 -4\n`;
      const id = "<b>bold</b>";
      const edits = write("edits.json", JSON.stringify({ obstacles: [{ id, cylinder: 0.3, at: [-3, 0, 3] }] }));
      await user.drop(write(name, floor(-5, 0) + floor(0, 0.6)), edits);
      await user.enter("#from", "-4, 0, 1");
      await user.enter("#to", "4, 0.6, 1");
      assert.match(await user.text("#answer"), /A ledge is too high/);
      assert.deepEqual([await user.text("#file-name"), await user.text("#things button")], [name, id]);
      assert.equal(await page.locator("b, img:not([src='icon.svg'])").count(), 0);
      assert.match(paste(await user.text("#command")).stdout, /a ledge is too high/);
      assert.ok(!existsSync(join(folder, "made")));
      // The cure is for the level that is shown.
      await user.drop("broken.obj");
      await user.press("Bake with step 0.6");
      assert.ok((await user.length()) > 8);
    });

    test("the page answers while a long bake runs, and can cancel it", async () => {
      await user.enter("[name=cell]", 0.0005);
      await page.locator("#progress", { hasText: /outline|upload|heightfield/ }).waitFor();
      await user.enter("#to", "-1, 0, 1");
      await page.locator("#answer", { hasText: "Length 3" }).waitFor();
      await user.press("Cancel");
      assert.equal(await user.length(), 3);
      assert.equal(await page.inputValue("[name=cell]"), "");
    });

    test("edits wait for their level, and stay when it is mended and dropped again", async () => {
      const yard = (/** @type {number} */ side) =>
        write("yard.obj", `v 0 0 0\nv ${side} 0 0\nv ${side} 9 0\nv 0 9 0\nf 1 2 3 4\n`);
      const crate = (/** @type {string} */ id) =>
        write(`${id}.json`, JSON.stringify({ obstacles: [{ id, box: [1, 1], at: [id.length, 4, 0] }] }));
      await user.drop(yard(10), crate("one"));
      assert.equal(await user.text("#problem:not([hidden]) small"), "Change a bake option to try it again.");
      await user.drop(yard(10));
      await page.evaluate(() => document.querySelectorAll("details").forEach((part) => (part.open = true)));
      await page.selectOption("[name=up]", "z");
      assert.equal(await user.text("#things"), "one×");
      await user.enter("[name=cell]", 0.0007);
      await user.release(yard(10));
      await page.locator("#progress:not([hidden])").waitFor();
      await user.release(crate("second"));
      await user.enter("[name=cell]", 0.25);
      assert.equal(await user.text("#things"), "one×second×");
      await user.drop(yard(12));
      assert.match(await user.text("#report p"), /^48×36 cells/);
      assert.equal(await user.text("#things"), "one×second×");

      await user.press("one");
      await page.fill("#inspector [name=box]", "2, 1");
      const { x, y } = await user.pin("second");
      await page.mouse.click(x, y);
      await user.settle();
      await user.press("one");
      assert.deepEqual(await user.numbers("#inspector [name=box]"), [2, 1]);
    });
  });
}
