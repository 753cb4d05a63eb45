// A histogram for each encode, on one axis, with its 5th percentile and median.

const ellipsis = (text, length) =>
    ([...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text);

function histogramBars(metric, name, toX, base, height) {
    const { low, high, counts } = metric.column.histogram;
    const peak = Math.max(...counts);
    const total = metric.encode.result.frames;
    const edge = (bin) => low + ((high - low) * bin) / counts.length;
    return counts.map((n, bin) => {
        const room = Math.max(toX(edge(bin + 1)) - toX(edge(bin)), low === high ? 6 : 1);
        const tall = Math.max((height * n) / peak, 2); // one bad frame among many must still show
        const onpointermove = (event) => showTooltip(event,
            `${name} ${score(edge(bin), name)} to ${score(edge(bin + 1), name)}`,
            [[plural(n, "frame"), `${+((100 * n) / total).toPrecision(3)}%`]]);
        return n > 0 && svg("rect", {
            class: "bar", x: toX(edge(bin)) - (low === high ? 3 : 0), y: base - tall,
            width: room - (room > 4 ? 1 : 0), height: tall, rx: room > 6 ? 1.5 : 0,
            style: `fill: ${metric.encode.colour}`, onpointermove, onpointerleave: hideTooltip,
        });
    });
}

function percentileMarks(metric, name, toX, base, height) {
    return [["p5", "end", -5], ["median", "start", 5]].map(([key, anchor, shift]) => {
        if (metric[key] === null) return null;
        const [x, top] = [toX(metric[key]), base - height - (isLadder ? 0 : 20)];
        return [
            svg("line", { class: `mark ${key}`, x1: x, x2: x, y1: top, y2: base }),
            !isLadder && svg("text", { x: x + shift, y: top + 9, "text-anchor": anchor, class: "ink" },
                `${key} ${score(metric[key], name)}`),
        ];
    });
}

function drawDistribution(card) {
    const name = state.distributed;
    const metrics = visibleMetrics(name).filter((metric) => metric.column.histogram.low !== null);
    const width = card.clientWidth;
    const left = isLadder ? Math.min(190, width / 3) : PLOT.left;
    const row = isLadder ? clamp(300 / metrics.length, 30, 72) : 190;
    const bottom = 10 + row * metrics.length;
    const range = padded(Math.min(...metrics.map((metric) => metric.column.histogram.low)),
        Math.max(...metrics.map((metric) => metric.column.histogram.high)), 0.04);
    const toX = linear(range, [left, width - PLOT.left]);

    const axis = ticks(...range, width / 90).map((value) => [
        svg("line", { class: "grid", x1: toX(value), x2: toX(value), y1: 14, y2: bottom + 5 }),
        svg("text", { x: toX(value), y: bottom + 19, "text-anchor": "middle" }, value),
    ]);
    const rows = metrics.map((metric, i) => {
        const [base, height] = [10 + row * (i + 1), row - (isLadder ? 8 : 30)];
        return [
            svg("line", { class: "grid", x1: left, x2: width - PLOT.left, y1: base, y2: base }),
            isLadder && svg("text", { x: left - 12, y: base - 4, "text-anchor": "end", class: "ink" },
                ellipsis(metric.encode.name, Math.floor(left / 7.5))),
            histogramBars(metric, name, toX, base, height),
            percentileMarks(metric, name, toX, base, height),
        ];
    });
    fill(card, svg("svg", { width, height: bottom + 32, role: "img",
        "aria-label": `The distribution of ${name}` }, axis, rows));
}

function distribution() {
    const card = el("div.card");
    watch(["distributed", "visible", "size"], () => drawDistribution(card));
    const lead = isLadder
        ? "How many frames have each score. The dashed line is the 5th percentile, the solid one the median."
        : "How many frames have each score.";
    return section("distribution", "Distribution", lead,
        menu("distributed", "Metric", metricNames, String), card);
}
