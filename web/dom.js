// Makes elements. A string always becomes a text node, so nothing from a game is ever read as markup.

/**
 * @typedef {Node | string | null | undefined | false} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Traits
 */

/**
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
    const fragment = document.createDocumentFragment();
    for (const child of children.flat()) {
        if (child) fragment.append(child);
    }
    parent.replaceChildren(fragment);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Traits} traits Attributes; a function listens for the event of that name.
 * @param {(Child | Child[])[]} children
 */
function dress(element, traits, children) {
    for (const [name, value] of Object.entries(traits)) {
        if (typeof value === "function") element.addEventListener(name, value);
        else if (value === true) element.setAttribute(name, "");
        else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
    }
    if (children.length) fill(element, ...children);
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Traits} traits
 * @param {(Child | Child[])[]} children
 */
export function html(tag, traits = {}, ...children) {
    return dress(document.createElement(tag), traits, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Traits} traits
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, traits = {}, ...children) {
    return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), traits, children);
}

/** @param {string} id */
export function byId(id) {
    const element = document.getElementById(id);
    if (!element) throw new Error(`the page has no #${id}`);
    return element;
}

/**
 * Replaces the children, and keeps the keyboard on the control that has the same `data-key`.
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function refill(parent, ...children) {
    const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
    fill(parent, ...children);
    const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (heir instanceof HTMLElement) heir.focus();
}

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} act
 * @param {Traits} traits
 */
export function button(label, act, traits = {}) {
    return html("button", { type: "button", click: () => act(), ...traits }, label);
}

/**
 * @param {(string | [string, string])[]} choices Each a value, or a value and its label.
 * @param {string} chosen
 * @param {(value: string) => unknown} act
 * @param {Traits} traits
 */
export function menu(choices, chosen, act, traits = {}) {
    const options = choices.map((choice) => {
        const [value, label] = typeof choice === "string" ? [choice, choice] : choice;
        return html("option", { value, selected: value === chosen }, label);
    });
    const element = html("select", traits, options);
    element.addEventListener("change", () => act(element.value));
    return element;
}

/**
 * @param {string} label
 * @param {Child} control
 */
export function field(label, control) {
    return html("label", { class: "field" }, html("span", {}, label), control);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    const number = count > Number.MAX_SAFE_INTEGER ? `about ${count.toExponential(2)}` : count.toLocaleString("en");
    return `${number} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function sentence(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Returns a message of abg's, with what it has in backquotes as code.
 * @param {string} text
 */
export function prose(text) {
    return sentence(text)
        .split("`")
        .map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/**
 * Returns text for a drawing. It is set large and scaled down, since browsers round a tiny font's measures.
 * @param {string} text
 * @param {import("./types.js").Place} centre
 * @param {number} size In cells.
 * @param {Traits} traits
 */
export function inscribe(text, { x, y }, size, traits = {}) {
    return svg("text", { "font-size": 100, transform: `translate(${x} ${y}) scale(${size / 100})`, ...traits }, text);
}

export const ORIGIN = { x: 0, y: 0 };
