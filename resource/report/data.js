// The report's data, as tools/job/report*.c write it, and the ways to print its numbers.

const data = JSON.parse(document.getElementById("data").textContent);
const { summary } = data;

function bytesOf(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes;
}

// The first position in an ascending array whose element is not below `value`.
function lowerBound(array, value) {
    let [low, high] = [0, array.length];
    while (low < high) {
        const middle = (low + high) >> 1;
        if (array[middle] < value) low = middle + 1;
        else high = middle;
    }
    return low;
}

// One metric of one encode: its statistics, and its points, which are decoded when first drawn.
class Metric {
    constructor(encode, column, statistics) {
        Object.assign(this, statistics, { encode, column });
    }

    get values() {
        return (this.decodedValues ??= new Float32Array(bytesOf(this.column.values).buffer));
    }

    get frames() {
        const { indices, first } = this.column;
        return (this.decodedFrames ??= indices
            ? new Uint32Array(bytesOf(indices).buffer)
            : new Uint32Array(this.values.length).map((_, i) => first + i));
    }

    at(frame) {
        const i = lowerBound(this.frames, frame);
        return this.frames[i] === frame ? this.values[i] : null;
    }
}

const SERIES_COLOURS = 8; // those that style.css names; more encodes get a ramp of hues

function colourOf(position, count) {
    if (count <= SERIES_COLOURS) return `var(--series-${position})`;
    const hue = 300 - (275 * position) / (count - 1);
    return `light-dark(oklch(0.6 0.16 ${hue}), oklch(0.75 0.15 ${hue}))`;
}

// A ladder reads best from the top rung down. Encodes without a bitrate keep their order.
const encodes = data.encodes.map((encode, i) => ({ ...encode, result: summary.results[i] }))
    .sort((a, b) => b.result.bitrate_kbps - a.result.bitrate_kbps);

encodes.forEach((encode, i) => {
    const { result } = encode;
    encode.name = result.distorted === "-" ? "standard input" : result.name;
    encode.colour = colourOf(i, encodes.length);
    encode.metrics = new Map();
    for (const column of encode.columns) {
        let name = column.name; // as in the summary, a name that is taken gets a number
        for (let n = 2; encode.metrics.has(name); n++) name = `${column.name}_${n}`;
        encode.metrics.set(name, new Metric(encode, column, result.metrics[name]));
    }
});

const scored = encodes.filter((encode) => encode.result.frames);
const isLadder = encodes.length > 1;
const { ranking } = scored[0];
const firstFrame = Math.min(...scored.map((encode) => encode.result.first_frame));
const lastFrame = Math.max(...scored.map((encode) => encode.result.last_frame));

const isIngredient = (name) => /^(integer_|VMAF_|Speed_|speed_|adm|aim|vif_|motion)/.test(name);
const isHeadline = (name) => !isIngredient(name) && !/_c[br]$/.test(name);
const higherIsWorse = (name) => /^(worst_block|cambi|mse_)/i.test(name);

// Models come first, and the features that they are made from last.
const metricNames = (() => {
    const models = scored[0].result.models.map((model) => model.name);
    const group = (name) => (name === ranking ? 0 : models.includes(name) ? 1 : 2 + isIngredient(name));
    const names = new Set(scored.flatMap((encode) => [...encode.metrics.keys()]));
    return [...names].sort((a, b) => group(a) - group(b));
})();

const state = {
    theme: "auto",
    size: 0, // the page's width
    visible: new Set(scored),
    charted: new Set([...metricNames.filter(isHeadline).slice(0, 4), "worst_block"]),
    view: [firstFrame, lastFrame],
    distributed: ranking,
    compared: ranking,
    encode: scored[0],
    framing: "whole",
    map: "vif",
    panel: "distorted",
};

const visibleMetrics = (name) =>
    scored.filter((e) => state.visible.has(e) && e.metrics.has(name)).map((e) => e.metrics.get(name));

// Each frame's time in milliseconds; null when the reference has none.
const times = data.times && new Int32Array(bytesOf(data.times).buffer);

const count = (number) => number.toLocaleString("en-US");
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

function score(value, name) {
    if (value === null || value === undefined) return "–";
    if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞");
    const small = scored.every((encode) => !(Math.abs(encode.metrics.get(name)?.max) > 2));
    return value.toFixed(small && name !== ranking ? 4 : 2);
}

function clock(milliseconds, decimals = 3) {
    const whole = Math.floor(Math.abs(milliseconds) / 1000);
    const pad = (number, width = 2) => String(number).padStart(width, "0");
    const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
    const fraction = decimals ? `.${pad(Math.abs(milliseconds) % 1000, 3).slice(0, decimals)}` : "";
    const head = hours ? `${hours}:${pad(minutes)}` : minutes;
    return `${milliseconds < 0 ? "−" : ""}${head}:${pad(whole % 60)}${fraction}`;
}

const frameAndTime = (frame) => `frame ${frame}${times ? ` · ${clock(times[frame])}` : ""}`;

function bitrate(kbps) {
    if (!kbps) return "–";
    return kbps >= 1000 ? `${(kbps / 1000).toFixed(2)} Mb/s` : `${+kbps.toPrecision(3)} kb/s`;
}

// Round numbers from `low` to `high`, about `wanted` of them.
function ticks(low, high, wanted, leastStep = 0) {
    const rough = Math.max((high - low) / wanted, leastStep, Math.abs(high) * 1e-9);
    const unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * [1, 2, 5, 10].find((multiple) => multiple * unit >= rough * 0.999);
    const list = [];
    for (let n = Math.ceil(low / step); n * step <= high; n++) list.push(+(n * step).toPrecision(12));
    return list;
}

// A range with some room around it, which is never empty.
function padded(low, high, share = 0.08) {
    if (!(low <= high)) return [0, 1];
    const room = (high - low) * share || Math.abs(high) / 100 || 1;
    return [low - room, high + room];
}

const linear = ([low, high], [start, end]) => (value) =>
    start + ((value - low) / (high - low)) * (end - start);
