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
export function connect(onConnect, events) {
  let socket;

  function send(method, params, bytes = "") {
    socket?.write(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }) + "\n");
    socket?.write(bytes);
  }

  function receive(line) {
    const { method, params, error } = JSON.parse(line);
    if (error) console.error(error.message);
    else events[method]?.(params);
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
