import { type Remote, wrap } from "comlink";

import type { Calls } from "./worker.js";

export async function fetchBytes(name: string): Promise<ArrayBuffer> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} did not load: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

const module = fetchBytes("clearway.wasm").then((bytes) => WebAssembly.compile(bytes));

export class Cancelled extends Error {}

/** A worker that starts when it is first needed, and again after it has been stopped. Calls run in order. */
export class Background {
  #running?: { worker: Worker; ready: Promise<{ calls: Remote<Calls> }> };
  #waiting = new Set<(error: Error) => void>();

  run<T>(job: (calls: Remote<Calls>) => Promise<T>): Promise<T> {
    const { ready } = (this.#running ??= this.#start());
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      const answer = ready.then(({ calls }) => job(calls));
      void answer.then(resolve, reject).finally(() => this.#waiting.delete(reject));
    });
  }

  /** Abandons whatever it is doing. An idle worker stays, with its compiled shaders. */
  cancel(): void {
    if (this.#waiting.size > 0) this.stop();
  }

  stop(cause: Error = new Cancelled()): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
    for (const reject of this.#waiting) reject(cause);
    this.#waiting.clear();
  }

  #start() {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onerror = (event) => this.stop(new Error(event.message || "worker.js did not load"));
    const calls = wrap<Calls>(worker);
    return { worker, ready: module.then((compiled) => calls.init(compiled)).then(() => ({ calls })) };
  }
}

export const baker = new Background();
/** Holds the world, for what must keep up with the pointer: the route and the crowd. */
export const walker = new Background();
/** Holds another copy, for what may take as long as a load. */
export const painter = new Background();
/** Bakes again and again, to find the option that would give a route. */
export const explainer = new Background();
