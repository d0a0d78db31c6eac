/* The picture: a canvas that can be zoomed, dragged and clicked, with its read-out and legend. */
"use strict";
{
  const { element, viewer } = spar;
  const { forms } = viewer;
  const MARGIN = 10;
  const ruler = document.createElement("canvas").getContext("2d");
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)");

  const boundsOfAll = (view) => {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    const take = (x, y, across, down) => {
      [left, right] = [Math.min(left, x - across), Math.max(right, x + across)];
      [top, bottom] = [Math.min(top, y - down), Math.max(bottom, y + down)];
    };
    view.eachShape((shape) => {
      const letters = shape.form === "label" ? 0.6 * shape.height * shape.text.length : 0;
      if (shape.points.length) {
        shape.points.forEach(([x, y]) => take(x, y, shape.lineWidth, shape.lineWidth));
      } else if (shape.form !== "storm" && !shape.onlyWith) {
        const side = (shape.flags & 16 ? 1 : 0) - (shape.flags & 32 ? 1 : 0);
        const x = shape.x + shape.shiftX + (side * letters) / 2;
        const gauge = shape.barMax > 0 ? shape.height / 6 : 0;
        take(x, shape.y + shape.shiftY, (letters || shape.width) / 2, shape.height / 2 + gauge);
      }
    });
    return left > right
      ? { left: 0, top: 0, width: 1, height: 1 }
      : { left, top, width: right - left || 1, height: bottom - top || 1 };
  };

  /* The read-out gets a strip at the top or at the left, whichever leaves the larger picture. */
  const fit = (bounds, width, height, corner) => {
    const within = (left, top) => {
      const [across, down] = [width - left - 2 * MARGIN, height - top - 2 * MARGIN];
      const scale = Math.max(1e-9, Math.min(across / bounds.width, down / bounds.height));
      const slack = [width - bounds.width * scale, height - bounds.height * scale];
      return {
        scale,
        x: Math.max(left + MARGIN, slack[0] / 2) - bounds.left * scale,
        y: Math.max(top + MARGIN, slack[1] / 2) - bounds.top * scale,
      };
    };
    const [beside, below] = [within(corner.width, 0), within(0, corner.height)];
    return beside.scale > below.scale ? beside : below;
  };

  const paintBall = (pen, [x, y, radius]) => {
    const shade = pen.createRadialGradient(
      x - radius / 6,
      y - radius / 6,
      radius * 0.7,
      x,
      y,
      radius
    );
    shade.addColorStop(0, "rgba(0,0,0,0)");
    shade.addColorStop(1, "rgba(0,0,0,0.22)");
    pen.fillStyle = shade;
    pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  };

  /* How much of the picture a storm covers, from 0 to 1. */
  const storminess = (shapes, { left, width }) =>
    shapes
      .filter((shape) => shape.form === "storm")
      .map((s) => Math.min(s.x + s.width / 2, left + width) - Math.max(s.x - s.width / 2, left))
      .reduce((most, covered) => Math.max(most, covered / width), 0);

  /* A game without a scene may give JSON, which reads better with a line for each member. */
  const readable = (picture) =>
    picture.replace(/^\{".*\}$/gm, (line) => {
      try {
        return JSON.stringify(JSON.parse(line), null, 2).replace(/\[[^[\]{}"]*\]/g, (list) =>
          list.replace(/\s+/g, " ")
        );
      } catch (notJson) {
        return line;
      }
    });

  viewer.selectable = (shapes) => {
    const owners = new Set(shapes.map(({ onlyWith }) => onlyWith));
    const isInformative = (s) =>
      s.kind || s.name || s.facts.length || s.lights.length || owners.has(s.id);
    return shapes.filter((shape) => shape.id && !shape.onlyWith && isInformative(shape));
  };

  viewer.Stage = class {
    constructor(onSelect) {
      this.canvas = element("canvas", { class: "viewer-canvas", role: "img" });
      this.picture = element("pre", { class: "viewer-picture", hidden: true });
      this.readout = element("div", { class: "viewer-readout", hidden: true });
      this.legend = element("ul", { class: "viewer-legend", "aria-label": "Legend" });
      this.caption = element("p", { class: "viewer-caption" });
      this.frame = element(
        "div",
        { class: "viewer-frame" },
        this.canvas,
        this.picture,
        this.readout
      );
      this.root = element("div", { class: "viewer-stage" }, this.frame, this.caption, this.legend);
      this.sheets = [];
      this.hasLabels = true;
      this.corner = { width: 0, height: 0 };
      this.resetLens();
      this.listen(onSelect);
      this.resizing = new ResizeObserver(() => this.paint());
      this.resizing.observe(this.frame);
    }

    resetLens() {
      this.zoom = { factor: 1, x: 0, y: 0 };
      this.turn = { yaw: 0, pitch: 0 };
      this.paint();
    }

    toggleLabels() {
      this.hasLabels = !this.hasLabels;
      this.paint();
    }

    zoomBy(by, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
      const factor = Math.max(1, Math.min(24, this.zoom.factor * by));
      const change = factor / this.zoom.factor;
      this.zoom =
        factor === 1
          ? { factor, x: 0, y: 0 }
          : { factor, x: x + (this.zoom.x - x) * change, y: y + (this.zoom.y - y) * change };
      this.paint();
    }

    drag(across, down) {
      if (this.shown.head.globe) {
        const radius = this.sheets[0].ball[2] / 1.5;
        this.turn.yaw += across / radius;
        this.turn.pitch = Math.max(-1.57, Math.min(1.57, this.turn.pitch + down / radius));
      } else if (this.zoom.factor > 1) {
        this.zoom.x += across;
        this.zoom.y += down;
      }
      this.paint();
    }

    listen(onSelect) {
      const on = (name, listener) => this.canvas.addEventListener(name, listener);
      let held = null;
      on("pointerdown", (event) => {
        held = { x: event.offsetX, y: event.offsetY, hasMoved: false };
        this.canvas.setPointerCapture(event.pointerId);
      });
      on("pointermove", ({ offsetX: x, offsetY: y }) => {
        if (!held) {
          const [top] = this.under(x, y);
          this.canvas.title = top ? top.name || top.kind : "";
          this.canvas.style.cursor = top && top.id ? "pointer" : "";
        } else if (held.hasMoved || Math.hypot(x - held.x, y - held.y) > 4) {
          this.drag(x - held.x, y - held.y);
          held = { x, y, hasMoved: true };
        }
      });
      on("pointerup", (event) => {
        if (held && !held.hasMoved) {
          /* Another click on the same place goes one deeper, as from a unit to its tile. */
          const ids = this.under(event.offsetX, event.offsetY)
            .map((s) => s.id)
            .filter(Boolean);
          onSelect(ids[ids.indexOf(this.shown.selected) + 1] || 0);
        }
        held = null;
      });
      on("pointercancel", () => (held = null));
      on("wheel", (event) => {
        /* In a longer page the wheel scrolls, until the reader has turned to the viewer. */
        if (this.root.parentElement.matches(":focus-within")) {
          event.preventDefault();
          this.zoomBy(event.deltaY < 0 ? 1.2 : 1 / 1.2, event.offsetX, event.offsetY);
        }
      });
    }

    /* From the top down, though weather must not hide what lies under it. */
    under(x, y) {
      const ids = new Set(viewer.selectable(this.shown.shapes).map(({ id }) => id));
      return this.sheets
        .filter(({ edge }) => !edge || ruler.isPointInPath(edge, x, y))
        .flatMap((sheet) => sheet.shapes)
        .filter(
          (shape) => (ids.has(shape.id) || (!shape.id && shape.kind)) && forms.holds(shape, x, y)
        )
        .reverse()
        .sort((a, b) => (a.form === "storm") - (b.form === "storm"));
    }

    /* Where a shape is in the window, or null. */
    locate(id) {
      const shape = this.sheets.flatMap((sheet) => sheet.shapes).find((s) => s.id === id);
      const { left, top } = this.canvas.getBoundingClientRect();
      return shape ? { x: left + shape.x, y: top + shape.y } : null;
    }

    /* The first view sets the bounds, so that the picture does not jump when the seat changes. */
    setView(view) {
      const isOpen = view.heads.some((head) => !head.bounds && !head.globe);
      this.bounds = this.bounds || (isOpen ? boundsOfAll(view) : null);
      const most = (measure) =>
        view.heads.reduce((n, head) => Math.max(n, measure(head.readout)), 0);
      const letters = most((lines) => Math.max(0, ...lines.map((line) => line.length)));
      const lines = most((readout) => readout.length);
      this.corner = {
        width: Math.max(this.corner.width, letters && 30 + 7.2 * letters),
        height: Math.max(this.corner.height, lines && 16 + 19 * lines),
      };
      this.caption.hidden = !view.heads.some((head) => head.caption);
      const { kinds } = view;
      const isKnown = this.kinds && this.kinds.length === kinds.length;
      if (!isKnown || kinds.some((kind, i) => kind !== this.kinds[i])) {
        this.kinds = kinds;
        this.paintLegend();
      }
    }

    paintLegend() {
      this.legend.replaceChildren(...viewer.legendOf(this.kinds));
      this.legend.hidden = !this.kinds.length;
    }

    /* `shown` has the frame's head and shapes, how far it has got, the time and the selection. */
    show(shown) {
      const { head } = shown;
      if (!this.shown || head !== this.shown.head) {
        this.caption.textContent = this.caption.title = head.caption;
        this.canvas.setAttribute("aria-label", head.caption || "The match");
        this.readout.replaceChildren(...head.readout.map((line) => element("div", {}, line)));
        this.readout.hidden = !head.readout.length;
        this.picture.textContent = readable(head.picture);
        this.picture.hidden = !head.picture;
      }
      this.shown = shown;
      this.paint();
    }

    lens(bounds, width, height) {
      const { shapes, time } = this.shown;
      const fitted = fit(bounds, width, height, this.corner);
      const sway = isCalm.matches ? 0 : 3 * storminess(shapes, bounds);
      return {
        scale: fitted.scale * this.zoom.factor,
        x: fitted.x * this.zoom.factor + this.zoom.x + sway * Math.sin(time / 310),
        y: fitted.y * this.zoom.factor + this.zoom.y + (sway / 2) * Math.sin(time / 470),
      };
    }

    paint() {
      const [width, height] = [this.frame.clientWidth, this.frame.clientHeight];
      if (!this.shown || !width || !height) {
        return;
      }
      const { head, shapes, selected } = this.shown;
      const bounds = head.globe ? viewer.globeBounds(head.globe) : head.bounds || this.bounds;
      const visible = shapes.filter((shape) => !shape.onlyWith || shape.onlyWith === selected);
      this.sheets = viewer.sheets(
        visible,
        head,
        bounds,
        this.lens(bounds, width, height),
        this.turn
      );
      const pen = forms.sharpPen(this.canvas, width, height);
      const chosen = selected ? shapes.find((shape) => shape.id === selected) : null;
      const lights = new Map((chosen ? chosen.lights : []).map(({ id, colour }) => [id, colour]));
      for (const sheet of this.sheets) {
        pen.save();
        this.paintSheet(pen, sheet, lights);
        pen.restore();
        if (sheet.ball) {
          const [x, y, radius] = sheet.ball;
          const title = { form: "label", text: sheet.title, fill: "grey", height: 12 };
          forms.paint(pen, { ...title, x, y: y + radius + 14, angle: 0, pale: 0, fade: 0 });
        }
      }
    }

    paintSheet(pen, { edge, ball, shapes }, lights) {
      const { share, time, selected } = this.shown;
      if (edge) {
        pen.clip(edge);
      }
      for (const shape of shapes) {
        forms.paint(pen, shape, share, time);
        /* A tile glows under the pieces on it, and only its rim is drawn over them. */
        if (shape.id && lights.has(shape.id)) {
          forms.paintLight(pen, shape, lights.get(shape.id), 0.3);
        }
      }
      /* Over all else, since a tile's name is wanted most where something stands on it. */
      for (const shape of shapes.filter(({ label }) => label && this.hasLabels)) {
        forms.paintSmallPrint(pen, shape);
      }
      if (ball) {
        paintBall(pen, ball);
      }
      for (const shape of shapes.filter(({ id }) => id && lights.has(id))) {
        forms.paintLight(pen, shape, lights.get(shape.id), 0);
      }
      for (const shape of shapes.filter(({ id }) => id && id === selected)) {
        forms.paintLight(pen, shape, "ink", 0);
      }
    }

    close() {
      this.resizing.disconnect();
    }
  };
}
