// Puts the page together.

const sections = {
    Overview: overview(),
    Bitrate: ladder(),
    Time: timeline(),
    Distribution: distribution(),
    Moments: moments(),
    Metrics: statistics(),
    Run: details(),
};
const links = Object.entries(sections)
    .map(([label, node]) => node && el("a", { href: `#${node.id}` }, label));
const main = el("main", {}, Object.values(sections),
    el("footer", {}, `Written by vmaf ${summary.version}. This file needs no network.`));

// First in line, since canvases read the theme's colours when they draw.
listeners.unshift({
    keys: ["theme"],
    draw: () => (document.documentElement.dataset.theme = state.theme),
});

document.title = `${isLadder ? `${encodes.length} encodes` : scored[0].name} · VMAF report`;
document.body.append(
    el("nav", {}, el("div", {}, el("strong", {}, "VMAF report"), el("div.links", {}, links),
        segmented("theme", "Theme", { auto: "Auto", light: "Light", dark: "Dark" }))),
    main, tooltip);
update({ ...state, size: main.clientWidth });

new ResizeObserver(() => main.clientWidth !== state.size && update({ size: main.clientWidth }))
    .observe(main);
matchMedia("(prefers-color-scheme: dark)")
    .addEventListener("change", () => update({ theme: state.theme }));
