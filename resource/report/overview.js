// The top of the page: what was compared, what went wrong, and the headline figures.

const inputName = (path) => (path === "-" ? "standard input" : path);
const baseName = (path) => inputName(path).split("/").at(-1);

function header() {
    const { settings, results } = summary;
    const facts = [
        settings.scored_as,
        plural(Math.max(...results.map((result) => result.frames)), "frame") + " scored",
        data.rate && `${+data.rate.toFixed(3)} fps`,
    ];
    const judged = settings.strict || results.some((result) => result.gates.length);
    const verdict = summary.partial ? el("span.pill.warning", {}, "Partial")
        : judged && el(`span.pill.${summary.passed ? "good" : "bad"}`, {},
            summary.passed ? "Passed" : "Failed");
    const title = isLadder ? `${encodes.length} encodes` : fileName(baseName(results[0].distorted));
    return el("header", {},
        el("h1", {}, title, verdict),
        el("p.lead", {}, "against ", fileName(baseName(summary.reference)),
            facts.filter(Boolean).map((fact) => ` · ${fact}`)));
}

function gateText(gate) {
    const side = gate.passed ? `not ${gate.fail}` : gate.fail;
    const by = gate.passed || gate.value === null
        ? "" : ` by ${+Math.abs(gate.value - gate.limit).toPrecision(3)}`;
    return `${gate.metric}.${gate.statistic} is ${score(gate.value, gate.metric)}, ` +
        `${side} ${gate.limit}${by}`;
}

// A warning that several encodes share is given once.
function notices() {
    const notice = (kind, label, ...text) =>
        el(`div.notice.${kind}`, {}, el("strong", {}, label), el("span", {}, text));
    const list = [];
    if (summary.partial)
        list.push(notice("warning", "Interrupted", "These results cover only the frames done."));
    for (const { result, name } of encodes) {
        const whose = () => isLadder && [fileName(name), ": "];
        for (const gate of result.gates.filter(({ passed }) => !passed))
            list.push(notice("bad", "Gate failed", whose(), gateText(gate)));
        if (result.identical)
            list.push(notice("info", "Identical", whose(),
                "The inputs are the same. A model may still give less than 100."));
    }
    for (const line of new Set(summary.results.flatMap((result) => result.warnings)))
        list.push(notice(summary.settings.strict ? "bad" : "warning", "Warning", line));
    return list.length > 0 && el("div.notices", {}, list);
}

function extremeOf(metric, name) {
    return higherIsWorse(name)
        ? { label: "Maximum", value: metric?.max, frame: metric?.max_frame }
        : { label: "Minimum", value: metric?.min, frame: metric?.min_frame };
}

const intervalText = (metric) => metric.mean_ci95 &&
    `95% interval ${metric.mean_ci95.map((end) => score(end, ranking)).join(" to ")}`;

function tiles() {
    const { metrics, result } = scored[0];
    const metric = metrics.get(ranking);
    const extreme = extremeOf(metric, ranking);
    const block = result.worst_block;
    const tile = (label, value, note) =>
        el("div.tile", {}, el("span", {}, label), el("strong", {}, value), el("small", {}, note));
    const figure = (key) => score(metric[key], ranking);
    return el("div.card.tiles", {},
        tile(`Mean ${ranking}`, figure("mean"), intervalText(metric) || `σ ${figure("stddev")}`),
        tile("Harmonic mean", figure("harmonic_mean"), `median ${figure("median")}`),
        tile("5th percentile", figure("p5"), `1st ${figure("p1")}`),
        tile(extreme.label, score(extreme.value, ranking), frameLink(extreme.frame)),
        block && tile("Worst block error", block.error.toFixed(1),
            frameLink(block.frame, `frame ${block.frame} at (${block.x}, ${block.y})`)),
        result.bitrate_kbps > 0 && tile("Bitrate", bitrate(result.bitrate_kbps),
            `${result.width}x${result.height} ${result.codec ?? ""}`));
}

function toggled(set, member) {
    const copy = new Set(set);
    if (!copy.delete(member)) copy.add(member);
    return copy;
}

function encodeRow(encode) {
    const { result } = encode;
    const metric = encode.metrics.get(ranking);
    const extreme = extremeOf(metric, ranking);
    const onchange = () => update({ visible: toggled(state.visible, encode) });
    const box = el("input", { type: "checkbox", checked: "", onchange,
        style: `accent-color: ${encode.colour}` });
    return [
        el("label", { title: result.distorted }, box, fileName(encode.name)),
        `${result.width}x${result.height}`,
        bitrate(result.bitrate_kbps),
        [el("b", {}, score(metric?.mean, ranking)),
            metric?.mean_ci95 && el("small", {}, intervalText(metric))],
        score(metric?.harmonic_mean, ranking),
        score(metric?.p5, ranking),
        score(extreme.value, ranking),
        metric && frameLink(extreme.frame),
    ];
}

function overview() {
    const headings = ["Encode", "Size", "Bitrate", `Mean ${ranking}`, "Harmonic", "p5",
        extremeOf(null, ranking).label, "At"];
    return el("section", { id: "overview" }, header(), notices(),
        isLadder ? table(headings, encodes.map(encodeRow)) : tiles());
}
