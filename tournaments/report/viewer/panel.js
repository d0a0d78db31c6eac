/* The facts about the selected thing or the match, at the side or in a window of their own. */
"use strict";
{
  const { element, viewer } = spar;

  const factRow = ({ label, value, isSection }) =>
    isSection
      ? element("tr", {}, element("th", { colspan: 2, class: "viewer-section" }, label))
      : element("tr", {}, element("th", {}, label), element("td", {}, value));

  const factTable = (facts) => facts.length > 0 && element("table", {}, facts.map(factRow));

  /* The figures keep to columns. Where a name leaves them no room, they go on the next line. */
  const metricTable = (names, { metrics: seats, isCounted }) => {
    const figures = names.map((_, i) => seats.map((values) => values[i].toLocaleString("en")));
    const width = figures.flat().reduce((most, { length }) => Math.max(most, length), 3);
    const cell = (content) => element("span", { style: `width: ${width}ch` }, content);
    const row = (attributes, heading, cells) =>
      element("tr", attributes, heading, element("td", {}, cells.map(cell)));
    const title = isCounted ? "Metrics" : "At the last choice";
    const classes = [seats.length > 2 && "viewer-crowded", !isCounted && "is-stale"];
    const marks = seats.map((_, seat) => viewer.seatMark(seat));
    return (
      names.length > 0 &&
      element(
        "table",
        { class: ["viewer-metrics", ...classes.filter(Boolean)].join(" ") },
        row({}, element("th", { class: "viewer-section" }, title), marks),
        names.map(({ name, help }, i) =>
          row({ title: `${name}: ${help || ""}` }, element("th", {}, name), figures[i])
        )
      )
    );
  };

  /* Metrics are counted on the full state, so a seat has them only if nothing is secret. */
  viewer.mayKnowAll = (replay, seat) => seat < 0 || !replay.has_secrets;

  viewer.seatMark = (seat) => {
    const mark = element("span", { class: "viewer-mark", title: `Seat ${seat}` }, String(seat));
    mark.style.borderColor = `var(--${viewer.seatColour(seat)})`;
    return mark;
  };

  viewer.Panel = class {
    constructor(match, onKey) {
      this.match = match;
      this.onKey = onKey;
      this.title = element("h3");
      this.button = element("button", { type: "button", onclick: () => this.toggleWindow() });
      this.body = element("div", { class: "viewer-scroll" });
      const head = element("header", {}, this.title, this.button);
      this.box = element("section", { class: "viewer-box viewer-panel" }, head, this.body);
      this.root = element("div", { class: "viewer-dock" });
      this.dock();
    }

    dock() {
      this.window = null;
      this.button.textContent = "Pop out";
      this.root.append(this.box);
    }

    toggleWindow() {
      if (this.window) {
        this.close();
        return;
      }
      this.window = window.open("", "", "popup,width=380,height=600");
      if (!this.window) {
        this.button.textContent = "Pop-up blocked";
        return;
      }
      const page = this.window.document;
      page.title = document.title;
      page.head.append(...[...document.querySelectorAll("style")].map((s) => s.cloneNode(true)));
      page.body.className = "viewer-window";
      /* The button leaves with the panel, and would take the keys along. */
      this.root.closest(".viewer").focus({ preventScroll: true });
      page.body.append(this.box);
      page.addEventListener("keydown", this.onKey);
      this.window.addEventListener("pagehide", () => this.dock());
      this.button.textContent = "Put back";
      this.followTheme();
    }

    followTheme() {
      if (this.window) {
        this.window.document.documentElement.dataset.theme = document.documentElement.dataset.theme;
      }
    }

    close() {
      const opened = this.window;
      if (opened) {
        this.dock();
        opened.close();
      }
    }

    /* A fact that only repeats a metric is left to that. */
    showMatch(head, frame, seat) {
      const { replay, frames } = this.match;
      const hint = "Click something in the picture to see its facts.";
      this.title.textContent = "Match";
      const metrics = viewer.mayKnowAll(replay, seat) ? replay.metrics : [];
      const isMetric = ({ label, value }) =>
        metrics.some(
          ({ name }, i) =>
            name === label.toLowerCase() && value === String(frames[frame].metrics[0][i])
        );
      this.fill(
        factTable(head.facts.filter((fact) => !isMetric(fact))),
        metricTable(metrics, frames[frame]),
        replay.has_scene && element("p", { class: "viewer-hint" }, hint)
      );
    }

    /* `shape` is missing while the selected thing is dead, unborn or out of sight. */
    showShape(shape) {
      if (shape) {
        this.title.textContent = shape.name || shape.kind || "Selected";
      }
      const hint = shape ? "The game tells no more about it." : "It is not in this frame.";
      this.fill((shape && factTable(shape.facts)) || element("p", { class: "viewer-hint" }, hint));
    }

    fill(...parts) {
      this.body.replaceChildren(...parts.filter(Boolean));
    }
  };
}
