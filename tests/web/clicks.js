// Plays a game, and checks that clicks at the right places lead to each legal move that has no button.
// This is the body of a script that WebDriver runs in the page.

/** @param {number} plies */
async function checkClicks(plies) {
    const [{ ask, fetchSite }, { Look }, { clicksOf, Picker }, { Scene }] = await Promise.all(
        ["api", "look", "picker", "scene"].map((name) => import(`/${name}.js`)),
    );
    const look = new Look((await fetchSite()).game);
    const scene = new Scene();
    const moves = [];
    const missed = [];
    let clicked = 0;
    for (let ply = 0; ply < plies; ply++) {
        const { answer: view } = await ask("view", { moves });
        if (view.outcome) break;
        scene.setGame(look, ply % 2 === 1);
        scene.show(view);
        missed.push(...view.pieces.filter(({ point }) => !scene.stacks.has(point)).map(({ point }) => point));
        const picker = new Picker(view, (key) => scene.at(key));
        for (const move of picker.moves) {
            picker.path = picker.given;
            const keys = clicksOf(move).slice(picker.given.length);
            const meaning = keys.map((key) => picker.click(scene.hit(scene.at(key)))).at(-1);
            if (meaning.move !== move && !meaning.choices?.includes(move)) missed.push(`${moves} ${move.move}`);
            clicked++;
        }
        moves.push(view.moves[(ply * 7919 + 5) % view.moves.length].move);
    }
    return { missed, clicked };
}

return checkClicks(arguments[0]);
