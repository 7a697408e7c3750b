// A second client, with a layer of its own above the dashboard. dashboard.mjs starts it, and sends it the readings.
import { connect } from "./rasterd.mjs";

const layer = "alarm";
const RED = "#e7303a";
let fault = ""; // the present one
let isAcknowledged = false;

const label = { type: "text", vertical_align: "middle", font_weight: "bold" };
const flash = { fill: { from: RED, to: "#8c1821", duration: 0.6, repeat: "forever", direction: "alternate" } };
const banner = () => ({
  type: "rect", id: "banner", size: [800, 44], fill: "#8c1821", animate: isAcknowledged ? null : flash, children: [
    { type: "path", position: [14, 10], fill_rule: "evenodd", d: "M13 0l13 23H0zM11.5 8v8h3V8zM11.5 18v3h3v-3z" },
    { ...label, id: "fault", position: [52, 22], text: fault, font_size: 20 },
    { type: "rect", id: "acknowledge", visible: !isAcknowledged, position: [646, 5], size: [146, 34], radius: 8,
      pressed: { opacity: 0.7 }, children: [{ ...label, position: [73, 17], text_align: "center", text: "Acknowledge", fill: RED }] },
  ],
});

function show() {
  const scene = { size: [800, 480], children: fault ? [banner()] : [] };
  send("scene.set", { layer, scene, order: 10, transient: true, crossfade: 0.2 });
}

function tap(event) {
  if (event.layer !== layer || event.id !== "acknowledge") return;
  isAcknowledged = true;
  show();
}

const send = connect(show, { tap });
process.on("disconnect", () => process.exit());
process.on("message", ({ temperature, level }) => {
  const found = temperature > 80 ? "Temperature above 80 °C" : level > 90 ? "Tank nearly full" : level < 10 ? "Tank nearly empty" : "";
  if (found === fault) return;
  [fault, isAcknowledged] = [found, false];
  show();
});
