// Mean score against bitrate, on a logarithmic axis.

const rateOf = (metric) => metric.encode.result.bitrate_kbps;

function bitrateTicks([low, high]) {
    if (high / low < 6) return ticks(low, high, 6);
    const list = [];
    for (let unit = 10 ** Math.floor(Math.log10(low)); unit <= high; unit *= 10)
        list.push(unit, 2 * unit, 5 * unit);
    return list.filter((kbps) => kbps >= low && kbps <= high);
}

// The encodes that no other beats at the same or a lower bitrate. `metrics` is sorted by bitrate.
function frontier(metrics, name) {
    const sign = higherIsWorse(name) ? -1 : 1;
    return metrics.filter((metric, i) =>
        metrics.slice(0, i).every((cheaper) => sign * cheaper.mean < sign * metric.mean));
}

// A name goes above and to the left of its dot, clear of a rising line, or else below and to the
// right. It is left out where both would leave the chart or run into a name that is already placed.
function placeLabel(text, [x, y], width, placed) {
    const length = 6.8 * text.length;
    const spots = [{ left: x - 9 - length, y: y - 7 }, { left: x + 10, y: y + 17 }];
    const spot = spots.find(({ left, y: top }) => left > PLOT.left && left + length < width &&
        placed.every((other) => Math.abs(other.y - top) > 13 ||
            other.left > left + length || other.left + other.length < left));
    if (!spot) return null;
    placed.push({ ...spot, length });
    const before = spot === spots[0];
    return svg("text", { x: spot.left + (before ? length : 0), y: spot.y, class: "ink",
        "text-anchor": before ? "end" : "start" }, text);
}

function ladderPoint(metric, name, [x, y], tail, label) {
    const { encode } = metric;
    const onpointermove = (event) => showTooltip(event, fileName(encode.name), [
        ["bitrate", bitrate(rateOf(metric))],
        ["size", `${encode.result.width}x${encode.result.height}`],
        ...["mean", "p5", "min"].map((key) => [key, score(metric[key], name)]),
    ]);
    return svg("g", { class: "point", style: `color: ${encode.colour}` },
        svg("path", { d: `M${x} ${y}V${tail}m-4 0h8` }),
        svg("circle", { cx: x, cy: y, r: 6, onpointermove, onpointerleave: hideTooltip }),
        label);
}

function drawLadder(card) {
    const name = state.compared;
    const metrics = visibleMetrics(name)
        .filter((metric) => rateOf(metric) > 0 && metric.mean !== null && metric.p5 !== null)
        .sort((a, b) => rateOf(a) - rateOf(b));
    const [width, bottom] = [card.clientWidth, 310];
    const right = width - PLOT.right;
    const scores = metrics.flatMap((metric) => [metric.mean, metric.p5]);
    const range = padded(Math.min(...scores), Math.max(...scores), 0.12);
    const logs = metrics.map((metric) => Math.log(rateOf(metric)));
    const logRange = padded(Math.min(...logs), Math.max(...logs));
    const fromLog = linear(logRange, [PLOT.left, right]);
    const [toX, toY] = [(kbps) => fromLog(Math.log(kbps)), linear(range, [bottom, 14])];
    const place = (metric) => [toX(rateOf(metric)), toY(metric.mean)];

    const labels = [];
    fill(card, svg("svg", { width, height: bottom + 32, role: "img",
        "aria-label": `${name} against bitrate` },
    ticks(...range, 9).map((value) => [
        svg("line", { class: "grid", x1: PLOT.left, x2: right, y1: toY(value), y2: toY(value) }),
        svg("text", { x: PLOT.left - 8, y: toY(value) + 4, "text-anchor": "end" }, value),
    ]),
    bitrateTicks(logRange.map(Math.exp)).map((kbps) => [
        svg("line", { class: "grid", x1: toX(kbps), x2: toX(kbps), y1: 14, y2: bottom + 5 }),
        svg("text", { x: toX(kbps), y: bottom + 19, "text-anchor": "middle" },
            kbps >= 1000 ? `${kbps / 1000} Mb/s` : `${kbps} kb/s`),
    ]),
    svg("polyline", { class: "frontier", points: frontier(metrics, name).map(place).join(" ") }),
    metrics.map((metric) => ladderPoint(metric, name, place(metric), toY(metric.p5),
        placeLabel(ellipsis(metric.encode.name, 24), place(metric), width, labels)))));
}

function ladder() {
    if (scored.filter((encode) => encode.result.bitrate_kbps > 0).length < 2) return null;
    const card = el("div.card");
    watch(["compared", "visible", "size"], () => drawLadder(card));
    return section("ladder", "Against bitrate",
        "A dot is the mean, and its tail ends at the 5th percentile. " +
        "The line joins the encodes that no cheaper one beats.",
        menu("compared", "Metric", metricNames, String), card);
}
