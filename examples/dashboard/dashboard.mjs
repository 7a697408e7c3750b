#!/usr/bin/env node
// The panel of a brewery's tank, at 800x480. Tap the pump or the valve, or key in a temperature. Above 80 °C,
// or with the tank nearly full or empty, a second client raises an alarm.
import { fork } from "node:child_process";
import { readFileSync } from "node:fs";
import { connect } from "./rasterd.mjs";
import { AMBER, GREEN, GREY, scene } from "./scene.mjs";

const TICK = 0.25; // seconds
const SAMPLES = 240, STEP = 424 / (SAMPLES - 1); // of a trend
const diagram = readFileSync(new URL("plant.svg", import.meta.url));
const alarm = fork(new URL("alarm.mjs", import.meta.url));

const plant = { pump: true, valve: true, setPoint: 66, temperature: 30, level: 38, flow: 0, ticks: 0 };
const history = [];
let typed = "";

// Stands in for reading the sensors.
function simulate() {
  const wave = (period) => Math.sin(plant.ticks / period);
  plant.ticks++;
  plant.flow += ((plant.pump ? 42 + 9 * wave(14) + 3 * wave(3) : 0) - plant.flow) * 0.3;
  plant.level = Math.min(Math.max(plant.level + (plant.flow - (plant.valve ? 42 : 0)) * 0.06, 0), 100);
  plant.temperature += (plant.setPoint + 2 * wave(5) - plant.temperature) * 0.12;
  history.push({ ...plant });
  if (history.length > SAMPLES) history.shift();
}

const update = (nodes) => send("node.update", { nodes });
const spin = (from, to, duration) => ({ from, to, duration, repeat: "forever" });

function showControls() {
  const { pump, valve, setPoint } = plant;
  const flow = (isOn) => ({ visible: isOn, animate: { dash_offset: spin(0, -16, 0.5) } });
  update({
    "plant/pump": { fill: pump ? GREEN : GREY },
    "plant/pump-state": { text: pump ? "Running" : "Stopped" },
    "plant/rotor": { animate: { rotation: pump ? spin(0, 360, 1) : null } },
    "plant/inflow": flow(pump),
    "plant/valve": { fill: valve ? GREEN : GREY },
    "plant/valve-state": { text: valve ? "Open" : "Shut" },
    "plant/outflow": flow(valve),
    "set-point": { text: typed ? `${typed}_` : `${setPoint} °C`, fill: typed ? AMBER : "white" },
  });
}

function showReadings() {
  const { temperature, flow, level, setPoint } = plant;
  const trend = (name) => ({ points: history.flatMap((sample, index) => [index * STEP, 102 - sample[name]]) });
  update({
    temperature: { text: temperature.toFixed(1) },
    "temperature-dial": { sweep: temperature * 2.4 },
    "temperature-trend": trend("temperature"),
    flow: { text: flow.toFixed(0) },
    "flow-dial": { sweep: flow * 4 },
    "level-trend": trend("level"),
    "plant/level": { text: `${level.toFixed(0)}%` },
    "plant/water": { position: [0, 150 - level * 1.5] },
    "plant/heater": { stroke: temperature < setPoint + 1 ? "#ff7552" : GREY },
  });
}

function press(key) {
  if (key === "OK" && typed) plant.setPoint = Number(typed);
  typed = key === "OK" || key === "C" ? "" : (typed + key).slice(-2);
}

function tap({ id, layer }) {
  if (layer !== "main") return;
  if (id === "plant/pump") plant.pump = !plant.pump;
  else if (id === "plant/valve") plant.valve = !plant.valve;
  else if (id?.startsWith("key-")) press(id.slice(4));
  showControls();
}

function showEverything() {
  send("blob.put", { name: "plant.svg", size: diagram.length }, diagram);
  send("scene.set", { scene, expires: 5 }); // a dead panel goes dark, and does not show old readings
  showControls();
  showReadings();
}

const send = connect(showEverything, { tap });
while (history.length < SAMPLES) simulate();
setInterval(() => {
  simulate();
  showReadings();
  alarm.send(plant);
}, TICK * 1000);
