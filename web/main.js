// Opens the game, and follows the changes to its files.

import { assemble, restoreTheme } from "./actions.js";
import { fetchRevision, fetchSite } from "./api.js";
import { drawParams, drawProblems } from "./details.js";
import { byId, fill } from "./dom.js";
import { Session } from "./session.js";

const POLL_MILLISECONDS = 200;

/** @type {Session | null} */
let session = null;
let revision = 0;

/**
 * @param {string} state
 * @param {string} text
 */
function showLink(state, text) {
    byId("link").dataset.state = state;
    if (byId("link").textContent !== text) fill(byId("link"), text);
}

/** @param {import("./types.js").Site} site */
async function adopt(site) {
    if (site.revision === revision) return;
    revision = site.revision;
    const title = site.game?.title ?? "abg";
    document.title = title;
    fill(byId("title"), title);
    showLink(site.error ? "fault" : "live", site.file ?? "built in");
    drawProblems(site);
    drawParams(site, adopt);
    document.body.classList.toggle("without-game", !site.game);
    if (site.game && !session) {
        session = new Session(site, site.game);
        assemble(session);
        await session.open();
    } else if (site.game && !site.error) {
        await session?.reload(site, site.game);
    }
}

async function poll() {
    try {
        if ((await fetchRevision()) !== revision) await adopt(await fetchSite());
    } catch (failure) {
        if (revision) console.warn(failure);
        revision = 0; // A server that comes back counts from the start.
        showLink("fault", "the server has stopped");
    }
    setTimeout(poll, revision ? POLL_MILLISECONDS : 5 * POLL_MILLISECONDS);
}

restoreTheme();
poll();
