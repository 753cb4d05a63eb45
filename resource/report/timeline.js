// Each metric over time. The charts share state.view, a range of frames, and one cursor.

const PLOT = { left: 56, right: 16, top: 8, axis: 26 };
const LEAST_VIEW = 8; // frames
const CLOCK_STEPS = [10, 20, 50, 100, 200, 500].concat(
    [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200].map((s) => s * 1000));
const timesAscend = times?.every((time, i) => !i || time >= times[i - 1]);

function setView(centre, span) {
    const whole = lastFrame - firstFrame;
    const length = clamp(span, Math.min(LEAST_VIEW, whole), whole);
    const start = clamp(centre - length / 2, firstFrame, lastFrame - length);
    update({ view: [start, start + length] });
}

const resetView = () => setView(0, Infinity);

// Scales the view about a frame that stays in place.
function zoom(factor, anchor = (state.view[0] + state.view[1]) / 2) {
    const [start, end] = state.view;
    if (factor < 1 && end - start <= LEAST_VIEW) return;
    setView(anchor + ((start + end) / 2 - anchor) * factor, (end - start) * factor);
}

function pan(share) {
    const [start, end] = state.view;
    setView((start + end) / 2 + (end - start) * share, end - start);
}

function frameLink(frame, text = frameAndTime(frame)) {
    const onclick = () => setView(frame, 4 * data.second);
    return el("a", { href: "#time", onclick, title: "Show on the timeline" }, text);
}

// [frame, label] pairs: round times where the clip has them, and round frame numbers otherwise.
function frameTicks([start, end], wanted) {
    if (!timesAscend) return ticks(start, end, wanted, 1).map((frame) => [frame, String(frame)]);
    const [early, late] = [times[Math.ceil(start)], times[Math.floor(end)]];
    const rough = (late - early) / wanted;
    const step = CLOCK_STEPS.find((size) => size >= rough) ?? Math.ceil(rough / 3.6e6) * 3.6e6;
    const list = [];
    for (let time = Math.ceil(early / step) * step; time <= late; time += step) {
        const after = lowerBound(times, time);
        const between = after && (times[after] - time) / (times[after] - times[after - 1]);
        list.push([after - between, clock(time, step >= 1000 ? 0 : step >= 100 ? 1 : 2)]);
    }
    return list;
}

// The points in view, and one beyond each end, as { x, low, high, mean } for each column of pixels.
function binned({ frames, values }, [start, end], toX) {
    const stop = Math.min(lowerBound(frames, end) + 1, frames.length);
    const bins = [];
    let bin = null;
    for (let i = Math.max(lowerBound(frames, start) - 1, 0); i < stop; i++) {
        const value = values[i];
        if (!Number.isFinite(value)) continue;
        const x = toX(frames[i]);
        if (!bin || x >= bin.x + 1) bins.push((bin = { x, low: value, high: value, mean: 0, n: 0 }));
        if (value < bin.low) bin.low = value;
        if (value > bin.high) bin.high = value;
        bin.mean += (value - bin.mean) / ++bin.n;
    }
    return bins;
}

// A canvas cannot read the page's colours by itself.
function resolved(colour) {
    tooltip.style.outlineColor = colour;
    return getComputedStyle(tooltip).outlineColor;
}

// Draws metrics on a canvas, where a column of pixels shows the range and the mean of its frames.
class Plot {
    constructor(canvas, metrics, view, bottom) {
        const { clientWidth: width, clientHeight: height } = canvas;
        Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
        this.pen = canvas.getContext("2d");
        this.pen.scale(devicePixelRatio, devicePixelRatio);
        this.pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
        this.right = width - PLOT.right;
        this.bottom = height - bottom;
        this.view = view[0] < view[1] ? view : [view[0] - 1, view[1] + 1];
        this.toX = linear(this.view, [PLOT.left, this.right]);
        this.toFrame = linear([PLOT.left, this.right], this.view);
        this.series = metrics.map((metric) => ({ metric, bins: binned(metric, view, this.toX) }));
        const bins = this.series.flatMap((series) => series.bins);
        this.range = padded(bins.reduce((low, bin) => Math.min(low, bin.low), Infinity),
            bins.reduce((high, bin) => Math.max(high, bin.high), -Infinity));
        this.toY = linear(this.range, [this.bottom, PLOT.top]);
    }

    drawAxes(view) {
        const { pen } = this;
        const [grid, ink] = [resolved("var(--grid)"), resolved("var(--muted)")];
        const mark = (rectangle, label, x, y) => {
            pen.fillStyle = grid;
            pen.fillRect(...rectangle.map(Math.round));
            pen.fillStyle = ink;
            pen.fillText(label, x, y);
        };
        Object.assign(pen, { textAlign: "right", textBaseline: "middle" });
        for (const value of ticks(...this.range, 2 + this.bottom / 40)) {
            const y = this.toY(value);
            mark([PLOT.left, y, this.right - PLOT.left, 1], value, PLOT.left - 8, y);
        }
        pen.textAlign = "center";
        for (const [frame, label] of frameTicks(view, this.right / 90)) {
            const x = this.toX(frame);
            mark([x, this.bottom, 1, 5], label, Math.min(x, this.right - 8), this.bottom + 15);
        }
    }

    drawSeries() {
        const { pen, toY } = this;
        pen.save();
        pen.beginPath();
        pen.rect(PLOT.left - 3, 0, this.right - PLOT.left + 6, this.bottom);
        pen.clip();
        for (const { metric, bins } of this.series) {
            pen.strokeStyle = pen.fillStyle = resolved(metric.encode.colour);
            pen.globalAlpha = this.series.length > 1 ? 0.22 : 0.35;
            for (const { x, low, high } of bins)
                pen.fillRect(Math.round(x) - 0.5, toY(high), 1.5, toY(low) - toY(high));
            const sparse = bins.length < this.right / 12;
            Object.assign(pen, { globalAlpha: 1, lineJoin: "round" });
            pen.lineWidth = bins.length < this.right / 3 ? 1.8 : 1.2;
            pen.beginPath();
            for (const { x, mean } of bins) pen.lineTo(x, toY(mean));
            pen.stroke();
            for (const { x, mean } of sparse ? bins : []) this.dot(x, toY(mean), 2.5);
        }
        pen.restore();
    }

    dot(x, y, radius) {
        this.pen.beginPath();
        this.pen.arc(x, y, radius, 0, 2 * Math.PI);
        this.pen.fill();
    }

    // Rings the pictured frames, and shades the pictured stretches.
    drawMoments(encode, name) {
        const { pen, toX, toY } = this;
        pen.strokeStyle = pen.fillStyle = resolved("var(--bad)");
        pen.globalAlpha = 0.09;
        for (const { first, last } of name === ranking ? encode.stretches : []) {
            const [left, right] = [first, last].map((at) => clamp(toX(at), PLOT.left, this.right));
            pen.fillRect(left, PLOT.top, right - left, this.bottom - PLOT.top);
        }
        Object.assign(pen, { globalAlpha: 1, lineWidth: 1.5 });
        const ringed = name === "worst_block" ? encode.blocks : name === ranking ? encode.frames : [];
        for (const { first, value } of ringed) {
            pen.beginPath();
            pen.arc(toX(first), toY(value), 4.5, 0, 2 * Math.PI);
            if (first >= this.view[0] && first <= this.view[1]) pen.stroke();
        }
    }

    // The scored frame nearest to x. Where frames are dense, the worst of those within two pixels.
    frameNear(x, name) {
        const sign = higherIsWorse(name) ? -1 : 1;
        const frame = this.toFrame(x);
        const reach = this.toFrame(x + 2) - frame;
        let best = { distance: Infinity, frame: null };
        for (const { frames, values } of this.series.map((series) => series.metric)) {
            const stop = Math.min(lowerBound(frames, frame + reach) + 1, frames.length);
            for (let i = Math.max(lowerBound(frames, frame - reach) - 1, 0); i < stop; i++) {
                const distance = Math.max(Math.abs(frames[i] - frame), reach);
                const quality = sign * values[i];
                if (distance < best.distance || (distance === best.distance && quality < best.quality))
                    best = { distance, quality, frame: frames[i] };
            }
        }
        return best.frame;
    }
}

// A ladder compares its encodes in the hovered metric; a single encode lists the charted metrics.
function readings(frame, name) {
    if (isLadder) {
        return visibleMetrics(name).map((metric) =>
            [[swatch(metric.encode), fileName(metric.encode.name)], score(metric.at(frame), name)]);
    }
    return metricNames.filter((other) => state.charted.has(other))
        .map((other) => [other, score(scored[0].metrics.get(other).at(frame), other)]);
}

class Chart {
    constructor(name, timeline) {
        this.name = name;
        this.timeline = timeline;
        this.canvas = el(name === ranking ? "canvas.tall" : "canvas", {
            role: "img",
            "aria-label": `${name} over time`,
            onpointerdown: (event) => this.press(event),
            onpointermove: (event) => this.move(event),
            onpointerup: (event) => this.release(event),
            onpointercancel: () => this.leave(),
            onpointerleave: () => this.leave(),
            ondblclick: resetView,
            onwheel: (event) => this.wheel(event),
        });
        this.note = el("small");
        this.node = el("div.chart", {}, el("h3", {}, name, this.note), this.canvas);
    }

    draw() {
        this.node.hidden = !state.charted.has(this.name);
        if (this.node.hidden) return;
        const metrics = visibleMetrics(this.name);
        const group = Math.max(...metrics.map((metric) => metric.column.group));
        fill(this.note, higherIsWorse(this.name) && "higher is worse",
            group > 1 && el("span", {}, `thinned to the lowest and highest of every ${group} frames`));
        this.plot = new Plot(this.canvas, metrics, state.view, PLOT.axis);
        this.plot.drawAxes(state.view);
        this.plot.drawSeries();
        if (metrics.length === 1) this.plot.drawMoments(metrics[0].encode, this.name);
    }

    xOf(event) {
        const x = event.clientX - this.canvas.getBoundingClientRect().left;
        return clamp(x, PLOT.left, this.plot.right);
    }

    press(event) {
        if (event.button) return;
        this.anchor = this.xOf(event);
        this.canvas.setPointerCapture(event.pointerId);
    }

    move(event) {
        const x = this.xOf(event);
        const frame = this.plot.frameNear(x, this.name);
        if (frame === null) return;
        const at = clamp(this.plot.toX(frame), PLOT.left, this.plot.right);
        this.timeline.mark(...(this.anchor ? [this.anchor, x] : [at, at]));
        showTooltip(event, frameAndTime(frame), readings(frame, this.name));
    }

    release(event) {
        const [from, to] = [this.anchor, this.xOf(event)];
        this.anchor = null;
        if (!from || Math.abs(to - from) < 4) return;
        const [a, b] = [from, to].map(this.plot.toFrame);
        this.leave();
        setView((a + b) / 2, Math.abs(b - a));
    }

    leave() {
        this.anchor = null;
        this.timeline.cursor.hidden = true;
        hideTooltip();
    }

    // A plain wheel is left to scroll the page. A pinch on a touchpad arrives with ctrlKey.
    wheel(event) {
        const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
        if (event.ctrlKey || event.metaKey)
            zoom(1.01 ** clamp(event.deltaY, -30, 30), this.plot.toFrame(this.xOf(event)));
        else if (sideways) pan(event.deltaX / this.plot.right);
        else return;
        event.preventDefault();
        this.leave();
    }
}

// The whole clip, with the part in view. Dragging moves that part.
function minimap() {
    let plot;
    const follow = (event) => {
        const x = event.clientX - canvas.getBoundingClientRect().left;
        if (event.buttons === 1) setView(plot.toFrame(x), state.view[1] - state.view[0]);
    };
    const canvas = el("canvas", { onpointerdown: follow, onpointermove: follow });
    const lens = el("div.lens");
    const node = el("div.minimap", {}, canvas, lens);
    watch(["visible", "theme", "size"], () => {
        plot = new Plot(canvas, visibleMetrics(ranking), [firstFrame, lastFrame], 4);
        plot.drawSeries();
    });
    watch(["view", "size"], () => {
        const [left, right] = state.view.map(plot.toX);
        lens.style.cssText = `left: ${left}px; width: ${right - left}px`;
    });
    return node;
}

function metricChips() {
    return el("div.chips", {}, metricNames.map((name) => {
        const onclick = () => update({ charted: toggled(state.charted, name) });
        const chip = el("button", { onclick }, name);
        watch(["charted"], () => chip.setAttribute("aria-pressed", state.charted.has(name)));
        return chip;
    }));
}

function timeline() {
    const cursor = el("div.cursor", { hidden: "" });
    const mark = (a, b) => {
        cursor.hidden = false;
        cursor.style.cssText = `left: ${Math.min(a, b)}px; width: ${Math.abs(b - a)}px`;
    };
    const charts = metricNames.map((name) => new Chart(name, { cursor, mark }));
    watch(["charted", "view", "visible", "theme", "size"], () => charts.forEach((c) => c.draw()));

    const keys = { "+": () => zoom(0.5), "-": () => zoom(2), 0: resetView,
        ArrowLeft: () => pan(-0.2), ArrowRight: () => pan(0.2) };
    const onkeydown = (event) => event.ctrlKey || event.metaKey || keys[event.key]?.();
    const range = el("output");
    watch(["view"], () => fill(range, `frames ${state.view.map(Math.round).join("–")}`));
    const buttons = el("div.segmented", {},
        el("button", { onclick: keys["+"], "aria-label": "Zoom in" }, "+"),
        el("button", { onclick: keys["-"], "aria-label": "Zoom out" }, "−"),
        el("button", { onclick: resetView }, "Whole clip"));
    const legend = isLadder && el("div.legend");
    if (legend) {
        watch(["visible"], () => fill(legend, scored.filter((encode) => state.visible.has(encode))
            .map((encode) => el("span", {}, swatch(encode), fileName(encode.name)))));
    }
    const lead = "Drag across a chart to zoom, and double-click to go back." +
        (isLadder ? "" : " Red marks the worst moments.");
    return section("time", "Over time", lead, [range, buttons],
        el("div.card", { tabindex: 0, onkeydown }, legend,
            el("div.charts", {}, charts.map((chart) => chart.node), cursor), minimap(), metricChips()));
}
