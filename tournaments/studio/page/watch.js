/* A stored match in the viewer, with a way to take it over from where the picture stands. */
"use strict";
{
  const { element, viewer, studio } = spar;
  const { button, field, option } = studio;

  /* An action is logged with the frame that follows it. */
  const movesUntil = ({ log }, frame) =>
    log.filter((entry) => entry.isAction && entry.frame <= frame).length;

  const takeOverForm = (workspace, replay, onStart) => {
    const { scripts, personalities } = workspace.catalogue;
    const names = (lists) => Object.keys(lists[replay.game] || {});
    const seats = element(
      "select",
      {},
      replay.seats.map(({ agent }, seat) => option(seat, `seat ${seat} (${agent})`))
    );
    const against = studio.agentPicker(workspace, {
      label: "Against",
      first: [["", "the same agents"]],
      value: "",
      rules: { scripts: names(scripts), personalities: names(personalities) },
    });
    const start = button("Take over here", () => onStart(Number(seats.value), against.get()), {
      class: "is-primary",
    });
    const others = replay.seats.length > 1 && field("against", against.root);
    return { seats, start, parts: [start, field("as", seats), others] };
  };

  const show = (workspace, dialog, replay, source, onTakeOver) => {
    const problem = studio.problemLine();
    const host = element("div", { class: "studio-watched" });
    let moves = 0;
    const form = takeOverForm(workspace, replay, (seat, against) =>
      problem.attempt(async () => {
        const request = { command: "take-over", ...source, "take-over": moves, seat };
        await onTakeOver(against ? { ...request, against } : request, replay.game);
        dialog.close();
      })
    );
    const note = element("span", { class: "studio-note studio-about" });
    let rested = "";
    const onRest = async ({ frame, seat }) => {
      const { match } = (await mounted.ready) || {};
      if (!match || rested === `${frame} ${seat}`) {
        return;
      }
      rested = `${frame} ${seat}`;
      moves = movesUntil(match, frame);
      const next = match.log.find((entry) => entry.isAction && entry.frame > frame);
      const { mover } = match.frames[frame];
      const own = replay.seats.findIndex(({ agent }) => agent === "human");
      form.seats.value = [seat, own, next ? next.seat : mover, 0].find((each) => each >= 0);
      /* A match that somebody left ends with a seat still to move. */
      form.start.disabled = !next && (mover < 0 || replay.is_log_cut);
      note.textContent = form.start.disabled
        ? "Go back a little to take over."
        : `after ${moves} moves`;
    };
    const close = button("Close", () => dialog.close());
    dialog.replaceChildren(element("header", {}, form.parts, note, close), problem.root, host);
    /* Whoever may go on with a match must not learn its secrets first. */
    const { left_by: onlySeat } = replay;
    const place = { frame: onlySeat === undefined ? 0 : -1 };
    const mounted = viewer.mount(host, replay, { onRest, place, onlySeat });
    dialog.addEventListener("close", mounted.unmount);
    studio.watched = mounted.ready;
  };

  /* `source` is the `path` of a recording, or of a run with the number of a `match`. */
  studio.watch = (workspace, source, onTakeOver) => {
    const problem = studio.problemLine();
    const note = element("span", { class: "studio-about" }, "Playing the match again…");
    const close = button("Close", () => dialog.close());
    const dialog = studio.openDialog("Match", element("header", {}, note, close), problem.root);
    const onStart = ({ id }) =>
      dialog.addEventListener("close", () => problem.attempt(() => studio.post("stop", { id })));
    problem.attempt(async () => {
      const replay = await studio
        .ask({ command: "watch", ...source }, onStart)
        .finally(() => (note.textContent = "This match cannot be shown."));
      if (dialog.open) {
        show(workspace, dialog, replay, source, onTakeOver);
      }
    });
  };
}
