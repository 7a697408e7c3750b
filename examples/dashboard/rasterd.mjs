// A whole client of rasterd, with no dependencies.
import { existsSync } from "node:fs";
import { createConnection } from "node:net";
import { createInterface } from "node:readline";

function socketPath() {
  const { RASTERD_SOCKET, XDG_RUNTIME_DIR } = process.env;
  const own = `${XDG_RUNTIME_DIR}/rasterd.sock`;
  return RASTERD_SOCKET || (XDG_RUNTIME_DIR && existsSync(own) ? own : "/run/rasterd/rasterd.sock");
}

// Stays connected, and returns send(method, params, bytes). onConnect() puts the scene up, now and after each restart
// of the daemon; what is sent while there is none is dropped. `events` has a handler for each event that is wanted.
// All that one callback sends is a batch, so it appears in one frame.
export function connect(onConnect, events) {
  const requests = [], payloads = [];
  let socket;

  function flush() {
    for (const chunk of [JSON.stringify(requests.splice(0)) + "\n", ...payloads.splice(0)]) socket?.write(chunk);
  }

  function send(method, params, bytes) {
    if (requests.length === 0) queueMicrotask(flush);
    requests.push({ jsonrpc: "2.0", id: requests.length, method, params });
    if (bytes) payloads.push(bytes);
  }

  function receive(line) {
    for (const { method, params, error } of [JSON.parse(line)].flat()) {
      if (error && error.data.reason !== "aborted") console.error(error.message);
      events[method]?.(params);
    }
  }

  function attempt(isFirst) {
    const next = createConnection(socketPath(), () => {
      socket = next;
      createInterface({ input: socket }).on("line", receive).on("error", () => {});
      send("subscribe", { events: Object.keys(events) });
      onConnect();
    });
    next.on("error", () => {}); // "close" follows
    next.on("close", () => {
      if (socket || isFirst) console.error(`waiting for rasterd on ${socketPath()}`);
      socket = undefined;
      setTimeout(attempt, 200, false);
    });
  }

  attempt(true);
  return send;
}
