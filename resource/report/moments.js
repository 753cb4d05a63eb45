// The worst frames, stretches and blocks: reference, distorted and damage map side by side.

const LOSS_STEPS = 250; // a map's byte for a loss of 1; greater ones were not measured
const UNMEASURED = [18, 78, 92, 205];
const RAMP = [ // loss, then red, green, blue and opacity
    [0, 40, 20, 120, 0], [0.1, 85, 25, 170, 95], [0.25, 190, 40, 130, 145],
    [0.45, 250, 95, 35, 165], [0.7, 255, 200, 30, 185], [1, 255, 255, 190, 215],
];
const PANELS = { reference: "Reference", distorted: "Distorted", map: "Damage map" };

function lossColour(loss) {
    const above = Math.max(RAMP.findIndex(([stop]) => stop >= loss), 1);
    const [[from, ...a], [to, ...b]] = [RAMP[above - 1], RAMP[above]];
    return a.map((channel, i) => channel + ((b[i] - channel) * (loss - from)) / (to - from));
}

const PALETTE = Array.from({ length: 256 },
    (_, step) => (step > LOSS_STEPS ? UNMEASURED : lossColour(step / LOSS_STEPS)));

// The style that puts a rectangle of the frame over a view of it.
function placeIn(view, x, y, w, h) {
    const across = (length) => `${(100 * length) / (view.w * view.shrink)}%`;
    const down = (length) => `${(100 * length) / (view.h * view.shrink)}%`;
    return `left: ${across(x - view.x)}; top: ${down(y - view.y)}; ` +
        `width: ${across(w)}; height: ${down(h)}`;
}

function mapCanvas({ columns, rows, cell, [state.map]: losses }, view) {
    const canvas = el("canvas", { width: columns, height: rows,
        style: placeIn(view, 0, 0, columns * cell, rows * cell) });
    const image = new ImageData(columns, rows);
    bytesOf(losses).forEach((step, i) => image.data.set(PALETTE[step], 4 * i));
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
}

function picture(shot, panel) {
    const view = shot[state.framing];
    const { x, y, side, error } = shot.block;
    const jpeg = view[panel === "reference" ? panel : "distorted"];
    return el(`div.picture.${panel}.${state.framing}`, { style: `--shape: ${view.w / view.h}` },
        el("img", { src: `data:image/jpeg;base64,${jpeg}`, alt: PANELS[panel] }),
        panel === "map" && shot.map && mapCanvas(shot.map, view),
        panel === "map" && error > 0 && el("div.block", { style: placeIn(view, x, y, side, side) }));
}

// One picture at a time in the same place, which is how differences show.
function enlarger() {
    const [title, stage] = [el("h3"), el("div.stage")];
    const names = Object.keys(PANELS);
    const step = (by) => update({ panel: names[(names.indexOf(state.panel) + by) % names.length] });
    const dialog = el("dialog", {
        onclick: (event) => event.target === dialog && dialog.close(),
        onkeydown: ({ key }) => (key === "ArrowRight" ? step(1) : key === "ArrowLeft" && step(2)),
    }, el("div.heading", {}, title, el("div.controls", {},
        segmented("panel", "Picture", PANELS), framingControl(),
        el("div.segmented", {}, el("button", { onclick: () => dialog.close() }, "Close")))), stage);
    let shot = null;
    watch(["panel", "framing"], () => shot && fill(stage, picture(shot, state.panel)));
    dialog.show = (frame, panel) => {
        shot = state.encode.shots[frame];
        fill(title, frameAndTime(frame));
        update({ panel });
        dialog.showModal();
    };
    return dialog;
}

const framingControl = () =>
    segmented("framing", "Framing", { whole: "Whole frame", detail: "Close-up" });

// Positions are given in the uncropped frame, as in the summary.
function blockPlace({ x, y }, { conversions }) {
    const crop = conversions.find(({ kind }) => kind === "crop");
    const [, left, top] = (crop?.to ?? "0+0+0").split("+").map(Number);
    return `(${x + left}, ${y + top})`;
}

function momentCard(moment, kind, dialog) {
    const { shots, result, metrics } = state.encode;
    const shot = shots[moment.shot];
    const own = `${ranking} ${score(metrics.get(ranking).at(moment.shot), ranking)}`;
    const place = blockPlace(shot.block, result);
    const span = times ? ` · ${clock(times[moment.first])} to ${clock(times[moment.last])}` : "";
    const [unit, link, note] = {
        frames: [ranking, frameLink(moment.first),
            shot.block.error > 0 && `worst block ${shot.block.error.toFixed(1)} at ${place}`],
        stretches: [`mean ${ranking}`,
            frameLink(moment.shot, `frames ${moment.first}–${moment.last}${span}`),
            `shown: frame ${moment.shot}, ${own}`],
        blocks: [`error at ${place}`, frameLink(moment.first),
            ranking !== "worst_block" && `the frame has ${own}`],
    }[kind];
    return el("article.card.moment", {},
        el("h4", {}, el("strong", {}, score(moment.value, ranking)), el("span", {}, unit), link,
            el("small", {}, note)),
        el("div.panels", {}, Object.entries(PANELS).map(([panel, label]) =>
            el("button", { onclick: () => dialog.show(moment.shot, panel), title: "Enlarge" },
                picture(shot, panel),
                el("span", {}, panel === "map" ? `${state.map.toUpperCase()} loss` : label)))));
}

function mapLegend() {
    const stops = RAMP.map(([loss, r, g, b, a]) => `rgb(${r} ${g} ${b} / ${a / 255}) ${100 * loss}%`);
    return el("p.key", {}, "Lost: 0",
        el("span.ramp", { style: `background: linear-gradient(90deg, ${stops}), #333` }), "100%",
        el("span.square", { style: `background: rgb(${UNMEASURED.slice(0, 3)})` }), "not measured",
        el("span.square.outline"), "worst 16x16 block",
        el("span", {}, "A map shows where a feature loses information. It is not a VMAF score."));
}

function moments() {
    const dialog = enlarger();
    const list = el("div");
    const titles = {
        frames: "Worst frames",
        stretches: data.rate ? "Worst one-second stretches" : `Worst stretches of ${data.second} frames`,
        blocks: "Most damaged blocks",
    };
    watch(["encode", "framing", "map"], () => fill(list, Object.entries(titles)
        .filter(([kind]) => state.encode[kind].length)
        .map(([kind, title]) => el("div", { id: kind }, el("h3", {}, title),
            state.encode[kind].map((moment) => momentCard(moment, kind, dialog))))));
    const lead = "Click a picture to enlarge it and flip between the three. They are JPEG copies" +
        (data.hdr ? ", and HDR is not tone-mapped." : ".");
    return section("moments", "Worst moments", lead,
        [encodeMenu(), framingControl(), segmented("map", "Map", { vif: "VIF", adm: "ADM" })],
        mapLegend(), list, dialog);
}

const encodeMenu = () => menu("encode", "Encode", scored, (encode) => encode.name);
