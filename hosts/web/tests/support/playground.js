// The built page in headless Chromium, and what a user does to it.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, delimiter, join } from "node:path";

import { context } from "esbuild";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

import { folder, PACKAGE, read } from "./cli.js";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const programs = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return programs.find((program) => existsSync(program)) ?? assert.fail("there is no chromium on PATH");
}

/** @typedef {{ x: number, y: number }} Spot */

export class Playground {
  /** Uncaught errors, and requests to anywhere else. @type {string[]} */
  faults = [];

  /** @param {import("playwright-core").Page} page @param {() => Promise<unknown>} close */
  constructor(page, close) {
    this.page = page;
    this.close = close;
  }

  /** @param {boolean} hasWebGpu */
  static async open(hasWebGpu, viewport = { width: 1280, height: 720 }) {
    const server = await context({});
    const { port } = await server.serve({ servedir: join(PACKAGE, "site"), host: "127.0.0.1", port: 0 });
    const args = ["--disable-quic", ...(hasWebGpu ? ["--enable-unsafe-webgpu"] : [])];
    const browser = await chromium.launch({ executablePath: findChromium(), args }).catch(async (error) => {
      await server.dispose();
      throw error;
    });
    const page = await browser.newPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
    const [playground, origin] = [
      new Playground(page, () => Promise.all([browser.close(), server.dispose()])),
      `http://127.0.0.1:${port}`,
    ];
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => playground.faults.push(String(error.stack)));
    page.on("console", (message) => message.type() === "error" && playground.faults.push(message.text()));
    page.on("request", (request) => new URL(request.url()).origin !== origin && playground.faults.push(request.url()));
    await page.goto(origin);
    return playground;
  }

  /** Waits for every answer that the page has asked for. */
  async settle() {
    await this.page.waitForFunction(() => document.body.ariaBusy === "false", null, { polling: 10 });
  }

  /** @param {string} selector */
  async text(selector) {
    await this.settle();
    return this.page.evaluate((selector) => document.querySelector(selector)?.textContent ?? "", selector);
  }

  /** The numbers in a field. @param {string} selector */
  async numbers(selector) {
    return (await this.page.inputValue(selector)).split(",").map(Number);
  }

  /** The route's length, or NaN. */
  async length() {
    return Number(/Length ([\d.,]+)/.exec(await this.text("#answer"))?.[1].replaceAll(",", ""));
  }

  /** @type {(selector: string, value: unknown) => Promise<void>} */
  async enter(selector, value) {
    await this.page.fill(selector, String(value));
    await this.page.press(selector, "Enter");
  }

  /** Playwright's own click first waits for frames, which are slow in software. @param {string} name */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).first().click({ force: true });
  }

  /** @param {string[]} names */
  async drop(...names) {
    await this.release(...names);
    await this.settle();
  }

  /** Drops files, and does not wait for what follows. @param {string[]} names */
  async release(...names) {
    const files = names.map((name) => ({ name: basename(name), bytes: read(name).toString("base64") }));
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const { name, bytes } of files)
        dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
      for (const type of ["dragover", "drop"])
        document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
    }, files);
  }

  /** Where a pin is on the screen. @param {string} label */
  async pin(label) {
    const box = await this.page.locator(`#handles [aria-label="${label}"]`).boundingBox();
    assert.ok(box, `${label} is out of view`);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /** Where some points of the world are on the screen, found by sending the goal there and back. @param {number[][]} points */
  async spots(...points) {
    const goal = await this.numbers("#to");
    /** @type {Spot[]} */
    const spots = [];
    for (const point of points) {
      await this.enter("#to", point);
      spots.push(await this.pin("Goal"));
    }
    await this.enter("#to", goal);
    return spots;
  }

  /** @type {(from: Spot, to: Spot, button?: "left" | "right") => Promise<void>} */
  async drag(from, to, button = "left") {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(to.x, to.y, { steps: 2 });
    await this.page.mouse.up({ button });
  }

  /** Saves what a button downloads, under a name of the test's. @type {(button: string, name: string) => Promise<Buffer>} */
  async download(button, name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    await download.saveAs(join(folder, name));
    return read(name);
  }

  /** How many pixels of the view have the route's pink, the reachable floor's blue, and the agents' white. */
  async colours() {
    await this.settle();
    const clip = (await this.page.locator("canvas").boundingBox()) ?? undefined;
    const showOverlays = (/** @type {boolean} */ shows) =>
      this.page.$$eval(
        "#view > :not(canvas)",
        (parts, shows) => parts.forEach((part) => (part.style.opacity = shows ? "" : "0")),
        shows,
      );
    await showOverlays(false);
    const { data } = PNG.sync.read(await this.page.screenshot({ clip, caret: "initial" }));
    await showOverlays(true);
    const counts = { pink: 0, blue: 0, white: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue] = [data[at], data[at + 1], data[at + 2]];
      if (red > 230 && green < 90 && blue > 100) counts.pink++;
      if (blue > red + 60 && green > red + 40) counts.blue++;
      if (Math.min(red, green, blue) > 215) counts.white++;
    }
    return counts;
  }
}
