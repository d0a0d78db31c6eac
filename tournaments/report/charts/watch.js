/* Matches to watch, and the window that they open in. */
"use strict";
{
  const { make, card } = spar.charts;

  function shellWord(word) {
    const path = word.startsWith("-") ? `./${word}` : word;
    return /^[\w+=:,./@-]+$/.test(path) ? path : `'${path.replace(/'/g, "'\\''")}'`;
  }

  function matchWords(match, namesVariant) {
    const places = [namesVariant && match.variant, match.pool].filter(Boolean);
    const numbers = `match ${match.match_id}, seed ${match.seed}`;
    return [match.agents.join(" v "), ...places, numbers].join(", ");
  }

  function watch(match) {
    const close = make("button", "Close");
    const host = make("div");
    const dialog = make("dialog.watch", host);
    dialog.setAttribute("aria-label", matchWords(match));
    document.body.append(dialog);
    dialog.showModal();
    const viewer = spar.viewer.mount(host, match.replay, { tools: close });
    viewer.ready.then(() => (host.querySelector(".viewer") || host).focus());
    close.onclick = () => dialog.close();
    dialog.onclose = () => {
      viewer.unmount();
      dialog.remove();
    };
  }

  /* For a match without a replay, the command that makes one. */
  function watchButton(match) {
    if (match.replay) {
      return Object.assign(make("button.watch", "\u25b6 Watch"), { onclick: () => watch(match) });
    }
    const folder = shellWord(match.folder || "DIR");
    const command = `spar replay ${folder} ${match.match_id} --html match.html`;
    return make("p.note", `${match.note} To watch it: `, make("code", command));
  }

  function highlightCards(matches, namesVariants) {
    const show = (match) =>
      card(
        match.title,
        make("p", match.why),
        make("p.note", matchWords(match, namesVariants)),
        watchButton(match)
      );
    return matches.length > 0 && make("div.cards.highlights", matches.map(show));
  }

  Object.assign(spar.charts, { highlightCards, watchButton });
}
