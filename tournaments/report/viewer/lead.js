/* Who is ahead in each frame, as a graph that lies along the slider, and its turning points. */
"use strict";
{
  const { element, viewer } = spar;
  const HEIGHT = 44;
  const MARGIN = 7;
  const MOST_LEAD_CHANGES = 5;
  const MOST_SWINGS = 2;
  /* Shares of the graph's range. Less than these is noise. */
  const LEAST_LEAD = 0.15;
  const LEAST_SWING = 0.2;
  /* The share of a match within which a change counts as one swing. */
  const SWING_SPAN = 0.04;

  const most = (list, measure) => list.reduce((best, x) => Math.max(best, measure(x)), -Infinity);

  /* A frame's leader, or -1, and its `height` on the graph. Of two seats, the second lies below the
     axis. Without rivals the height is the measure itself. */
  const standingOf = (values, isContest) => {
    if (!isContest) {
      return { seat: 0, height: values[0], values: [values[0]] };
    }
    const [best, next] = [...values].sort((a, b) => b - a);
    const seat = best > next ? values.indexOf(best) : -1;
    const isBelow = values.length === 2 && seat === 1;
    return { seat, height: isBelow ? next - best : best - next, values: [best, next] };
  };

  /* A loser's measure may collapse as the match ends, which would flatten all that went before. */
  const extentOf = (standings) => {
    const course = standings.slice(0, -1);
    const counted = course.some(({ height }) => height !== course[0].height) ? course : standings;
    return { top: most(counted, (s) => s.height), bottom: -most(counted, (s) => -s.height) };
  };

  /* The frames in which a lead begins that will be worth the name, unless the same side had the
     last such lead. The longest and largest come first. */
  const leadChanges = (standings, range, sideOf) => {
    const spells = [];
    standings.forEach((standing, frame) => {
      if (!frame || sideOf(standing) !== sideOf(standings[frame - 1])) {
        spells.push({ frame, side: sideOf(standing), peak: 0, area: 0 });
      }
      const spell = spells[spells.length - 1];
      spell.peak = Math.max(spell.peak, Math.abs(standing.height));
      spell.area += Math.abs(standing.height);
    });
    const isLast = (spell) => spell === spells[spells.length - 1];
    const clear = spells.filter((s) => s.peak >= LEAST_LEAD * range || (s.peak && isLast(s)));
    return clear
      .filter((spell, i) => spell.frame && (!i || spell.side !== clear[i - 1].side))
      .sort((a, b) => isLast(b) - isLast(a) || b.area - a.area)
      .map(({ frame }) => frame);
  };

  /* Each stretch's change, at the frame with its largest step. The largest comes first. The end
     of the match is no turning point. */
  const swings = (standings, range, span) => {
    const stepAt = (frame) => standings[frame].height - standings[frame - 1].height;
    const found = [];
    for (let end = 1; end < standings.length - 1; end++) {
      const start = Math.max(0, end - span);
      const change = standings[end].height - standings[start].height;
      if (change && Math.abs(change) >= LEAST_SWING * range) {
        let frame = start + 1;
        for (let i = frame; i <= end; i++) {
          frame = stepAt(i) / change > stepAt(frame) / change ? i : frame;
        }
        found.push({ frame, change });
      }
    }
    return found.sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  };

  viewer.LeadGraph = class {
    constructor({ replay, frames }, onSeek) {
      const { column, is_contest: isContest } = replay.lead;
      const metric = replay.metrics[column];
      Object.assign(this, { replay, isContest, onSeek, isEvaluation: !metric });
      this.measure = metric ? metric.name : "evaluation";
      this.standings = frames.map(({ metrics }) =>
        standingOf(
          metrics.map((values) => values[column]),
          isContest
        )
      );
      const { top, bottom } = extentOf(this.standings);
      /* The side on which it ends gets some room, even if the lead was never there before. */
      const end = (Math.sign(this.standings[frames.length - 1].height) * (top - bottom)) / 3;
      [this.top, this.bottom] = [Math.max(0, top, end), Math.min(0, bottom, end)];
      this.turningPoints = this.findTurningPoints(top - bottom);
      this.canvas = element("canvas", {
        role: "img",
        "aria-label": `${isContest ? "Who is ahead, by " : ""}${this.measure}, over the match`,
        onpointerdown: (event) => onSeek(this.frameAt(event)),
        onpointermove: (event) => this.onPointer(event),
      });
      this.cursor = element("i");
      const marks = this.turningPoints.map((point) => this.mark(point, frames[point.frame].tick));
      this.root = element("div", { class: "viewer-lead" }, this.canvas, this.cursor, marks);
      this.words = element("output", { class: "viewer-standing", "aria-live": "off" });
      this.resizing = new ResizeObserver(() => this.paint());
      this.resizing.observe(this.root);
    }

    nameOf(seat) {
      const { seats } = this.replay;
      const isShared = seats.some(({ agent }, i) => i !== seat && agent === seats[seat].agent);
      return isShared ? `seat ${seat}` : seats[seat].agent;
    }

    figure(value) {
      return this.isEvaluation ? `${Math.round(value / 10)}%` : value.toLocaleString("en");
    }

    describe(frame) {
      const { seat, values } = this.standings[frame];
      /* A measure that is already a difference would only be said twice. */
      const shown = values[0] === -values[1] || seat < 0 ? [values[0]] : values;
      const figures = `${this.measure} ${shown.map((value) => this.figure(value)).join(" to ")}`;
      if (!this.isContest) {
        return figures;
      }
      return `${seat < 0 ? "level" : `${this.nameOf(seat)} leads`}: ${figures}`;
    }

    leadWords(frame) {
      const { seat, height } = this.standings[frame];
      return this.isContest
        ? `${this.nameOf(seat)} takes the lead`
        : `${this.measure} goes ${height > 0 ? "above" : "below"} 0`;
    }

    swingWords({ frame, change }) {
      if (!this.isContest) {
        return `a sharp ${change > 0 ? "rise" : "fall"} in ${this.measure}`;
      }
      return this.replay.seats.length === 2
        ? `a swing to ${this.nameOf(change > 0 ? 0 : 1)}`
        : `the lead ${change > 0 ? "widens" : "narrows"} (${this.describe(frame)})`;
    }

    /* No two lie so close that one mark would hide the other. */
    findTurningPoints(range) {
      const { standings, isContest } = this;
      const span = Math.ceil(SWING_SPAN * standings.length);
      const sideOf = ({ seat, height }) => (isContest ? seat : Math.sign(height));
      const points = [];
      const take = (candidates, limit) => {
        const room = points.length + limit;
        for (const candidate of candidates) {
          const isApart = points.every(({ frame }) => Math.abs(frame - candidate.frame) >= span);
          if (isApart && points.length < room) {
            points.push(candidate);
          }
        }
      };
      const changes = leadChanges(standings, range, sideOf);
      take(
        changes.map((frame) => ({ frame, isLead: true })),
        MOST_LEAD_CHANGES
      );
      take(swings(standings, range, span), MOST_SWINGS);
      return points
        .map((p) => ({ ...p, words: p.isLead ? this.leadWords(p.frame) : this.swingWords(p) }))
        .sort((a, b) => a.frame - b.frame);
    }

    leftOf(frame) {
      return `${(100 * frame) / Math.max(1, this.standings.length - 1)}%`;
    }

    yOf(height) {
      const share = (this.top - height) / (this.top - this.bottom || 1);
      return MARGIN + (HEIGHT - 2 * MARGIN) * Math.max(0, Math.min(1, share));
    }

    mark({ frame, words, isLead }, tick) {
      const title = `Tick ${tick}: ${words}`;
      const { seat, height } = this.standings[frame];
      const button = element("button", {
        type: "button",
        class: `viewer-turn${isLead ? " is-lead" : ""}`,
        title,
        "aria-label": title,
        onclick: () => this.onSeek(frame),
      });
      button.style.left = this.leftOf(frame);
      button.style.top = `${this.yOf(height)}px`;
      button.style.background = `var(--${isLead ? viewer.seatColour(seat) : "paper"})`;
      return button;
    }

    frameAt({ offsetX }) {
      const share = Math.max(0, Math.min(1, offsetX / this.root.clientWidth));
      return Math.round(share * (this.standings.length - 1));
    }

    onPointer(event) {
      this.canvas.title = this.describe(this.frameAt(event));
      if (event.buttons) {
        this.onSeek(this.frameAt(event));
      }
    }

    /* The turning point after this frame, or with -1 the one before. */
    nextTurn(frame, by) {
      const beyond = this.turningPoints.filter((point) => by * (point.frame - frame) > 0);
      return beyond.length ? beyond[by > 0 ? 0 : beyond.length - 1].frame : frame;
    }

    show(frame) {
      const turn = this.turningPoints.find((point) => point.frame === frame);
      this.cursor.style.left = this.leftOf(frame);
      this.words.replaceChildren(
        turn ? element("strong", {}, `Turning point: ${turn.words}. `) : "",
        this.describe(frame)
      );
    }

    /* A column of pixels at a time, so the work does not grow with the match. */
    paint() {
      const width = this.root.clientWidth;
      if (!width) {
        return;
      }
      const { colour, sharpPen } = viewer.forms;
      const pen = sharpPen(this.canvas, width, HEIGHT);
      const axis = this.yOf(0);
      const edge = new Path2D();
      for (let x = 0; x < width; x++) {
        const frame = Math.floor((x / Math.max(1, width - 1)) * (this.standings.length - 1));
        const { seat, height } = this.standings[frame];
        pen.fillStyle = colour(viewer.seatColour(seat), 0.6);
        pen.fillRect(x, axis, 1, this.yOf(height) - axis);
        edge.lineTo(x + 0.5, this.yOf(height));
      }
      pen.fillStyle = colour("grey", 0.6);
      pen.fillRect(0, axis - 0.5, width, 1);
      pen.strokeStyle = colour("ink", 0.55);
      pen.stroke(edge);
    }

    close() {
      this.resizing.disconnect();
    }
  };
}
