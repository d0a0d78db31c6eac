/* The log of actions, events and captions, and the agents' reasons, as one view may know them. */
"use strict";
{
  const { element, viewer } = spar;
  const ROW_PIXELS = 22;
  const MOST_STEPS = 40;
  const lastOf = (list) => list[list.length - 1];

  /* A game does not say who sees an event, so where there are secrets a seat gets only its own. */
  const isKnown = (entry, seat, replay) =>
    seat < 0 ||
    (entry.isAction ? (entry.seenBy >> seat) & 1 : !replay.has_secrets || entry.seat === seat);

  /* The number of entries up to and including a frame. */
  const countUntil = (entries, frame) => {
    let [low, high] = [0, entries.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = entries[middle].frame <= frame ? [middle + 1, high] : [low, middle];
    }
    return low;
  };

  const captionsOf = (match, view) =>
    view.heads.flatMap(({ caption }, frame) =>
      caption && (!frame || caption !== view.heads[frame - 1].caption)
        ? [{ frame, tick: match.frames[frame].tick, seat: -1, caption }]
        : []
    );

  /* Folding a box away leaves more room for the others. */
  const foldingTitle = (title) => {
    const onclick = ({ currentTarget: button }) => {
      const isFolded = button.closest(".viewer-box").classList.toggle("is-folded");
      button.setAttribute("aria-expanded", !isFolded);
    };
    const attributes = { type: "button", class: "viewer-fold", "aria-expanded": "true", onclick };
    return element("h3", {}, element("button", attributes, title));
  };

  /* Only the rows in sight exist, since a log may have a hundred thousand. */
  viewer.Log = class {
    constructor(match, onSeek) {
      this.match = match;
      this.onSeek = onSeek;
      this.frame = 0;
      this.filter = element(
        "select",
        { "aria-label": "What the log shows", onchange: () => this.sift() },
        element("option", { value: "all" }, "Everything"),
        element("option", { value: "story" }, "Actions and captions"),
        match.replay.events.map(({ name }, kind) => element("option", { value: kind }, name))
      );
      this.rows = element("div", { class: "viewer-rows" });
      this.body = element(
        "div",
        { class: "viewer-scroll", onscroll: () => this.fill() },
        this.rows
      );
      const head = element("header", {}, foldingTitle("Log"), this.filter);
      this.root = element("section", { class: "viewer-box viewer-log" }, head, this.body);
      this.resizing = new ResizeObserver(() => this.show(this.frame));
      this.resizing.observe(this.body);
    }

    setView(view) {
      const known = this.match.log.filter((entry) => isKnown(entry, view.seat, this.match.replay));
      this.known = [...known, ...captionsOf(this.match, view)].sort(
        (a, b) => a.frame - b.frame || a.tick - b.tick
      );
      this.sift();
    }

    sift() {
      const wanted = this.filter.value;
      const kind = wanted === "story" ? undefined : Number(wanted);
      this.entries = this.known.filter((entry) => wanted === "all" || entry.kind === kind);
      this.rows.style.height = `${this.entries.length * ROW_PIXELS}px`;
      this.show(this.frame);
    }

    show(frame) {
      this.frame = frame;
      this.body.scrollTop =
        (countUntil(this.entries, frame) + 2) * ROW_PIXELS - this.body.clientHeight;
      this.fill();
    }

    fill() {
      const first = Math.floor(this.body.scrollTop / ROW_PIXELS);
      const count = Math.ceil(this.body.clientHeight / ROW_PIXELS) + 1;
      /* A scroll that `show` caused comes back as an event, with nothing new to draw. */
      const filled = [this.entries, this.frame, first, count];
      if (this.filled && filled.every((part, i) => part === this.filled[i])) {
        return;
      }
      this.filled = filled;
      this.rows.style.paddingTop = `${first * ROW_PIXELS}px`;
      this.rows.replaceChildren(
        ...this.entries.slice(first, first + count).map((e) => this.row(e))
      );
    }

    row(entry) {
      const text = entry.caption || entry.action || entry.sentence;
      const when = ["is-past", "is-now", "is-future"][1 + Math.sign(entry.frame - this.frame)];
      return element(
        "div",
        {
          class: `viewer-row ${when} ${entry.isAction ? "is-action" : ""}`,
          title: text,
          onpointerdown: () => this.onSeek(entry.frame),
        },
        element("span", { class: "viewer-tick" }, String(entry.tick)),
        entry.seat >= 0 ? viewer.seatMark(entry.seat) : element("span", { class: "viewer-gap" }),
        element("span", {}, text)
      );
    }

    close() {
      this.resizing.disconnect();
    }
  };

  viewer.Reasons = class {
    constructor(match) {
      this.match = match;
      this.body = element("div", { class: "viewer-scroll" });
      const head = element("header", {}, foldingTitle("Choices and reasons"));
      this.root = element("section", { class: "viewer-box viewer-reasons" }, head, this.body);
    }

    setView(view) {
      const { log, replay } = this.match;
      const actions = log.filter((entry) => entry.isAction && isKnown(entry, view.seat, replay));
      this.seat = view.seat;
      this.bySeat = replay.seats.map((_, seat) => actions.filter((entry) => entry.seat === seat));
      this.key = null;
    }

    /* What each seat chose at the last tick at which it did, in order, with the newest in sight. */
    show(frame) {
      const choices = this.bySeat
        .map((actions) => {
          const end = countUntil(actions, frame);
          const recent = actions.slice(Math.max(0, end - MOST_STEPS), end);
          return recent.filter(({ tick }) => tick === actions[end - 1].tick);
        })
        .filter((steps) => steps.length)
        .sort((a, b) => lastOf(a).frame - lastOf(b).frame);
      const key = choices.map((steps) => `${steps[0].seat}@${lastOf(steps).frame}`).join();
      if (key !== this.key) {
        this.key = key;
        const newest = key ? lastOf(lastOf(choices)).frame : 0;
        const none = element("p", { class: "viewer-hint" }, "Nobody has chosen yet.");
        this.body.replaceChildren(...(key ? choices.map((c) => this.choice(c, newest)) : [none]));
        const first = this.body.querySelector(".is-now");
        this.body.scrollTop = first ? first.offsetTop - this.body.offsetTop - 2 * ROW_PIXELS : 0;
      }
    }

    choice(steps, newest) {
      const { seat, tick } = steps[0];
      const isOwn = this.seat < 0 || this.seat === seat;
      const { agent } = this.match.replay.seats[seat];
      return element(
        "div",
        { class: "viewer-choice" },
        element("div", { class: "viewer-hint" }, viewer.seatMark(seat), ` ${agent}, tick ${tick}`),
        steps.map(({ action, reasons, frame }) =>
          element(
            "div",
            { class: frame === newest ? "is-now" : "is-past" },
            element("strong", {}, action),
            isOwn && reasons !== "" && element("pre", {}, reasons)
          )
        )
      );
    }
  };
}
