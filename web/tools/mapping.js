// A mapping's image, beside its source.

import { byId, html } from "../dom.js";
import { Look } from "../look.js";
import { Scene } from "../scene.js";
import { Setting, variation, verdict } from "./parts.js";

/**
 * @param {import("../analysis.js").Analysis} analysis
 * @returns {import("../analysis.js").Tool}
 */
export function mappingTool(analysis) {
    const { mappings } = analysis.session.game;
    const chosen = new Setting(analysis, "Mapping", mappings[0]?.name ?? "");
    const scene = new Scene();
    const caption = html("figcaption");
    const figure = html("figure", { id: "image" }, scene.element, caption);
    return {
        title: "Image",
        about: "The game that this one is in disguise, kept in step with it.",
        suits: mappings.length > 0,
        controls: () => [chosen.control(mappings.map((mapping) => mapping.name))],
        close: () => figure.remove(),
        async run() {
            const game = mappings.find((mapping) => mapping.name === chosen.value)?.game;
            if (!game) return;
            figure.classList.add("stale");
            /** @type {import("../api.js").Reply<import("../types.js").View>} */
            const { answer } = await analysis.ask("image", { via: chosen.value });
            if (answer.stopped) throw new Error(answer.stopped);
            if (scene.look?.game !== game) scene.setGame(new Look(game), false);
            scene.show(answer);
            scene.markTurn(answer);
            caption.textContent = game.title;
            figure.classList.remove("stale");
            byId("scenes").append(figure);
            analysis.show([
                verdict("main", game.title, answer.position),
                variation(answer.line.map((step) => step.move)),
            ]);
        },
    };
}
