// A client in Node, with no dependencies: `node examples/node/counter.mjs`.
//
// It shows a button that counts its taps, and puts both back whenever the daemon restarts.
import { existsSync } from "node:fs";
import { createConnection } from "node:net";
import { createInterface } from "node:readline";

function socketPath() {
  const { RASTERD_SOCKET, XDG_RUNTIME_DIR } = process.env;
  const own = `${XDG_RUNTIME_DIR}/rasterd.sock`;
  return RASTERD_SOCKET || (XDG_RUNTIME_DIR && existsSync(own) ? own : "/run/rasterd/rasterd.sock");
}

// Calls onConnect(call) for each new connection, and onEvent(call, name, params) for each event.
function stayConnected(onConnect, onEvent, isWaiting = false) {
  const socket = createConnection(socketPath());
  const waiting = []; // replies come in the order of the requests
  const report = (error) => console.error(error.message);

  function call(method, params = {}) {
    socket.write(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }) + "\n");
    return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
  }

  function receive(line) {
    const { method, params, result, error } = JSON.parse(line);
    if (method) onEvent(call, method, params).catch(report);
    else if (error) (waiting.shift()?.reject ?? report)(new Error(error.message));
    else waiting.shift().resolve(result);
  }

  socket.on("connect", () => {
    isWaiting = false;
    createInterface({ input: socket }).on("line", receive).on("error", () => {});
    onConnect(call).catch(report);
  });
  socket.on("error", () => {}); // "close" follows
  socket.on("close", () => {
    if (!isWaiting) console.error(`waiting for rasterd on ${socketPath()}`);
    for (const { reject } of waiting) reject(new Error("the daemon closed the connection"));
    setTimeout(stayConnected, 200, onConnect, onEvent, true);
  });
}

let taps = 0;

const scene = () => ({
  size: [640, 360],
  background: "#101820",
  children: [
    { type: "rect", id: "button", position: [170, 120], size: [300, 120], radius: 24, fill: "#2a6fdb",
      pressed: { fill: "#5b94ef" } },
    { type: "text", id: "count", position: [170, 150], size: [300, 60], text_align: "center", font_size: 48,
      fill: "white", text: String(taps), pointer_events: "none" },
  ],
});

stayConnected(
  async (call) => {
    await call("subscribe", { events: ["tap"] });
    await call("scene.set", { scene: scene() });
  },
  async (call, name, { id }) => {
    if (name === "tap" && id === "button") await call("node.update", { nodes: { count: { text: String(++taps) } } });
  },
);
