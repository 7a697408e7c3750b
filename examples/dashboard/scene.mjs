// What the dashboard looks like. The colours are flat, since 16 bits would band a gradient.
export const GREY = "#8c9ebd", GREEN = "#39d78c", BLUE = "#42c3ff", AMBER = "#ffb242";
const PANEL = "#182431", RAISED = "#29384a";

const text = (x, y, words, size, more) =>
  ({ type: "text", position: [x, y], text: words, font_size: size, vertical_align: "middle", ...more });
const centred = (x, y, words, size, more) => text(x, y, words, size, { text_align: "center", ...more });
const panel = (x, y, width, height, ...children) =>
  ({ type: "rect", position: [x, y], size: [width, height], radius: 10, fill: PANEL, children });

function gauge(x, id, title, colour) {
  const dial = { type: "arc", position: [22, 16], size: [102, 102], start: -120, stroke_width: 10, line_cap: "round" };
  return panel(x, 48, 146, 128,
    { ...dial, sweep: 240, stroke: RAISED },
    { ...dial, id: `${id}-dial`, sweep: 0, stroke: colour, transition: 0.25 },
    centred(73, 66, "", 26, { id, font_weight: "bold" }),
    centred(73, 112, title, 13, { fill: GREY }));
}

function key(name, index) {
  const isOk = name === "OK";
  return {
    type: "rect", id: `key-${name}`, position: [10 + (index % 3) * 96, 64 + Math.floor(index / 3) * 55], size: [88, 48],
    radius: 8, fill: isOk ? GREEN : RAISED, pressed: { fill: BLUE, scale: 0.95 },
    children: [centred(44, 24, name, 22, { font_weight: "bold", fill: isOk ? PANEL : "white" })],
  };
}

const rule = (value) => [
  { type: "rect", position: [42, 134 - value], size: [424, 1], fill: RAISED },
  text(34, 134 - value, String(value), 12, { text_align: "right", fill: GREY }),
];
const trace = (id, colour) => ({ type: "polyline", id, points: [], stroke: colour, stroke_width: 2, line_join: "round" });

export const scene = {
  size: [800, 480],
  background: "#080c18",
  children: [{ type: "group", tabular_digits: true, children: [
    text(14, 24, [{ text: "Mash tank 2", font_weight: "bold" }, { text: "   Brewhouse", font_size: 15, fill: GREY }], 20),
    text(786, 24, "", 20, { text_align: "right", clock: { format: "%H:%M:%S" } }),
    panel(8, 48, 476, 264, {
      type: "image", id: "plant", src: "plant.svg", size: [476, 264],
      parts: {
        water: { transition: 0.25 },
        pump: { pressed: { opacity: 0.6 } },
        valve: { pressed: { opacity: 0.6 } },
        stirrer: { animate: { scale: { to: [-1, 1], duration: 0.6, easing: "ease-in-out", repeat: "forever", direction: "alternate" } } },
      },
    }),
    panel(8, 320, 476, 152,
      text(14, 16, "Last minute", 13, { fill: GREY }),
      text(466, 16, [{ text: "● Temperature, °C    ", fill: AMBER }, { text: "● Level, %", fill: BLUE }], 13, { text_align: "right" }),
      ...[0, 50, 100].flatMap(rule),
      { type: "group", position: [42, 32], children: [trace("level-trend", BLUE), trace("temperature-trend", AMBER)] }),
    gauge(492, "temperature", "Temperature, °C", AMBER),
    gauge(646, "flow", "Feed, l/min", BLUE),
    panel(492, 184, 300, 288,
      text(14, 32, "Set point", 15, { fill: GREY }),
      { type: "rect", position: [106, 10], size: [184, 44], radius: 8, fill: "#080c18" },
      text(278, 32, "", 26, { id: "set-point", text_align: "right", font_weight: "bold" }),
      ...["7", "8", "9", "4", "5", "6", "1", "2", "3", "C", "0", "OK"].map(key)),
  ] }],
};
