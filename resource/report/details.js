// Every metric's statistics, and the record of how the scores were made.

const STATISTICS = { mean: "Mean", harmonic_mean: "Harmonic", stddev: "σ", min: "Min", p1: "p1",
    p5: "p5", median: "Median", max: "Max" };
const LISTED_RUNS = 12;

function statistics() {
    const holder = el("div");
    watch(["encode"], () => fill(holder, table(["Metric", ...Object.values(STATISTICS)],
        metricNames.filter((name) => state.encode.metrics.has(name)).map((name) => [name,
            ...Object.keys(STATISTICS).map((key) => score(state.encode.metrics.get(name)[key], name))]))));
    return section("statistics", "All metrics", null, encodeMenu(), holder);
}

function modelText({ name, version, path, options }) {
    const settings = Object.entries(options).map(([key, value]) => `${key}=${value}`);
    return [`${name}: `, fileName(version ?? path), settings.length > 0 && ` (${settings.join(", ")})`];
}

const conversionText = ({ input, kind, from, to, method }) =>
    `${input}: ${kind} from ${from} to ${to}${method ? `, ${method}` : ""}`;

function runsText(total, verb, runs) {
    const places = runs.slice(0, LISTED_RUNS).map(({ first, count: length }) =>
        (length > 1 ? `${first}–${first + length - 1}` : first));
    if (runs.length > LISTED_RUNS) places.push("…");
    return total > 0 && `${plural(total, "frame")} ${verb}: ${places.join(", ")}`;
}

function alignmentLines(alignment) {
    const { method, offset } = alignment;
    return [
        method === "order" ? "frames paired in order" : `frames paired by ${method}, offset ${offset}`,
        runsText(alignment.dropped, "dropped", alignment.dropped_runs),
        runsText(alignment.repeated, "repeated", alignment.repeated_runs),
    ];
}

function selectionLines({ frames, first_frame: first, last_frame: last }) {
    const { settings } = summary;
    return [
        frames ? `${count(frames)}, from ${first} to ${last}` : "none",
        settings.subsample && `every multiple of ${settings.subsample}`,
        settings.sample && `a sample of one in ${settings.sample}, seed ${settings.seed}`,
        settings.frame_skip_ref > 0 && `after skipping ${settings.frame_skip_ref} of the reference`,
        settings.frame_skip_dist > 0 && `after skipping ${settings.frame_skip_dist} of the encode`,
    ];
}

function record(encode) {
    const { result } = encode;
    const stream = [`${result.width}x${result.height}`, result.codec,
        result.bitrate_kbps && bitrate(result.bitrate_kbps),
        !summary.settings.film_grain && "without film grain"];
    const entries = {
        File: [fileName(inputName(result.distorted)), stream.filter(Boolean).join(" · ")],
        Reference: [fileName(inputName(summary.reference))],
        Frames: selectionLines(result),
        Models: result.models.map(modelText),
        Conversions: result.conversions.map(conversionText),
        Alignment: alignmentLines(result.alignment),
        Gates: result.gates.map((gate) => `${gate.passed ? "passed" : "failed"}: ${gateText(gate)}`),
        Warnings: result.warnings,
        Backend: [result.backend.toUpperCase()],
    };
    return el("div.card.record", {},
        isLadder && el("h3", {}, swatch(encode), fileName(encode.name)),
        el("dl", {}, Object.entries(entries).map(([term, lines]) => [
            el("dt", {}, term),
            el("dd", {}, lines.length
                ? lines.filter(Boolean).map((line) => el("div", {}, line))
                : el("small", {}, "none")),
        ])));
}

const details = () => section("run", "How it was scored", null, null,
    el("div.records", {}, encodes.map(record)));
