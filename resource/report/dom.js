// Building blocks. A string child is always a text node: nothing on this page is parsed as HTML.

function furnish(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
        else if (value !== undefined) node.setAttribute(name, value);
    }
    node.append(...children.flat(Infinity).filter((child) => child || child === 0));
    return node;
}

// `tag` may carry classes, as in "div.card.wide".
function el(tag, attributes = {}, ...children) {
    const [name, ...classes] = tag.split(".");
    const node = document.createElement(name);
    node.classList.add(...classes);
    return furnish(node, attributes, children);
}

function svg(tag, attributes = {}, ...children) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    return furnish(node, attributes, children);
}

function fill(node, ...children) {
    node.replaceChildren();
    return furnish(node, {}, children);
}

const fileName = (text) => el("bdi.file", {}, text);
const swatch = (encode) => el("span.swatch", { style: `background: ${encode.colour}` });
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function section(id, title, lead, controls, ...content) {
    const heading = el("div", {}, el("h2", {}, title), lead && el("p.lead", {}, lead));
    return el("section", { id }, el("div.heading", {}, heading, el("div.controls", {}, controls)),
        content);
}

function table(headings, rows) {
    return el("div.card.scroll", {}, el("table", {},
        el("thead", {}, el("tr", {}, headings.map((text) => el("th", {}, text)))),
        el("tbody", {}, rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell)))))));
}

// Parts of the page register here to be drawn again when what they show changes.
const listeners = [];

function update(changes) {
    Object.assign(state, changes);
    for (const { keys, draw } of listeners) if (keys.some((key) => key in changes)) draw();
}

const watch = (keys, draw) => listeners.push({ keys, draw });

// A row of buttons that sets state[key]; `options` maps values to labels.
function segmented(key, label, options) {
    const buttons = Object.entries(options).map(([value, text]) =>
        el("button", { value, onclick: () => update({ [key]: value }) }, text));
    watch([key], () => {
        for (const button of buttons) button.setAttribute("aria-pressed", button.value === state[key]);
    });
    return el("div.segmented", { role: "group", "aria-label": label }, buttons);
}

// A menu that sets state[key] to one of `values`.
function menu(key, label, values, textOf) {
    const onchange = () => update({ [key]: values[node.selectedIndex] });
    const node = el("select", { "aria-label": label, onchange },
        values.map((value) => el("option", {}, textOf(value))));
    watch([key], () => (node.selectedIndex = values.indexOf(state[key])));
    return values.length > 1 && node;
}

const tooltip = el("div.tooltip", { hidden: "" });

function showTooltip(event, title, rows) {
    fill(tooltip, el("strong", {}, title), rows.map(([label, value]) =>
        el("div", {}, el("span", {}, label), el("b", {}, value))));
    tooltip.hidden = false;
    const { offsetWidth: w, offsetHeight: h } = tooltip;
    const left = event.clientX + 28 + w < innerWidth ? event.clientX + 16 : event.clientX - 16 - w;
    tooltip.style.left = `${Math.max(left, 4)}px`;
    tooltip.style.top = `${clamp(event.clientY - h / 2, 4, innerHeight - h - 4)}px`;
}

const hideTooltip = () => (tooltip.hidden = true);
