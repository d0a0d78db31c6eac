/* The viewer's stage, on which the places of the legal moves are lit and can be clicked. */
"use strict";
{
  const { element, viewer, studio } = spar;
  const { forms } = viewer;
  const NO_PLACES = new Map();
  /* With more places than this, rims round them all would hide the board, so each gets a dot. */
  const MOST_RIMS = 40;

  const union = (a, b) => {
    const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
    const right = Math.max(a.left + a.width, b.left + b.width);
    const bottom = Math.max(a.top + a.height, b.top + b.height);
    return { left, top, width: right - left, height: bottom - top };
  };

  /* A label has no width of its own. */
  const areaOf = (shape) =>
    shape.form === "label"
      ? { ...shape, form: "box", width: shape.height * Math.max(1.4, 0.7 * shape.text.length) }
      : shape;

  /* It shows on a piece of any colour, and stays clear of what stands in the middle. */
  const paintDot = (pen, { x, y, width, height }) => {
    const radius = Math.max(2.5, Math.min(6, width / 12));
    pen.beginPath();
    pen.arc(x, y - 0.28 * height, radius, 0, 2 * Math.PI);
    pen.fillStyle = forms.colour("accent");
    pen.fill();
    pen.lineWidth = 1.5;
    pen.strokeStyle = forms.colour("paper");
    pen.stroke();
  };

  studio.Board = class extends viewer.Stage {
    /* `onChoose` is given an action. `onClick` may return true, to claim a click for itself. */
    constructor({ onSelect, onChoose, onClick }) {
      super((id) => this.click(id));
      Object.assign(this, { onSelect, onChoose, onClick, places: NO_PLACES });
      this.menu = element("div", { class: "studio-menu", role: "menu", hidden: true });
      /* The light under the pointer has its own canvas, so that moving it repaints no board. */
      this.glass = element("canvas", { class: "viewer-canvas studio-glass" });
      this.canvas.after(this.glass);
      this.frame.append(this.menu);
      const on = (name, listener) => this.canvas.addEventListener(name, listener);
      on("pointerdown", (event) => (this.pressed = event));
      on("pointermove", (event) => this.hover(this.placeAt(event.offsetX, event.offsetY)));
      on("pointerleave", () => this.hover(null));
      on("contextmenu", (event) => event.preventDefault());
    }

    /* A match in progress comes in pieces, so its bounds can only grow. */
    extend(view) {
      const before = this.bounds;
      this.bounds = null;
      this.setView(view);
      this.bounds = before && this.bounds ? union(before, this.bounds) : this.bounds || before;
    }

    under(x, y) {
      return this.shown ? super.under(x, y) : [];
    }

    /* `places` maps each name to its `actions`, the `positions` of its shapes, and `isHinted`. */
    showWith(shown, places = NO_PLACES) {
      if (places !== this.places) {
        this.menu.hidden = true;
      }
      this.places = places;
      const shapes = [...shown.shapes];
      for (const [place, { positions }] of places) {
        for (const position of positions.filter((each) => shapes[each])) {
          shapes[position] = { ...shapes[position], place };
        }
      }
      this.show({ ...shown, shapes });
    }

    placeAt(x, y) {
      const ruler = this.canvas.getContext("2d");
      const scale = window.devicePixelRatio;
      const shape = this.sheets
        .filter(({ edge }) => !edge || ruler.isPointInPath(edge, x * scale, y * scale))
        .flatMap(({ shapes }) => shapes)
        .filter((each) => each.place && forms.holds(areaOf(each), x, y))
        .sort((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y))[0];
      return shape ? shape.place : null;
    }

    /* Where a place is in the window, or null. A globe may show it twice, once at the very rim. */
    locatePlace(place) {
      const { left, top } = this.canvas.getBoundingClientRect();
      const shape = this.sheets
        .flatMap(({ shapes }) => shapes)
        .find((each) => each.place === place && this.placeAt(each.x, each.y) === place);
      return shape ? { x: left + shape.x, y: top + shape.y } : null;
    }

    hover(place) {
      if (place) {
        const { actions } = this.places.get(place);
        this.canvas.style.cursor = "pointer";
        this.canvas.title = [this.canvas.title, ...actions.map(({ action }) => action)]
          .filter(Boolean)
          .join("\n");
      }
      if (place !== this.hovered) {
        this.hovered = place;
        this.paintHovered();
      }
    }

    paint() {
      super.paint();
      if (this.hovered) {
        this.paintHovered();
      }
    }

    paintHovered() {
      const pen = forms.sharpPen(this.glass, this.frame.clientWidth, this.frame.clientHeight);
      const isLit = this.places.has(this.hovered) && !this.places.get(this.hovered).isHinted;
      pen.lineJoin = "round";
      for (const { edge, shapes } of isLit ? this.sheets : []) {
        pen.save();
        if (edge) {
          pen.clip(edge);
        }
        for (const shape of shapes.filter(({ place }) => place === this.hovered)) {
          forms.paintLight(pen, areaOf(shape), "accent", 0.25);
        }
        pen.restore();
      }
    }

    /* The other button, or Shift, looks at what is on a lit place instead of playing there. */
    click(id) {
      const { offsetX: x, offsetY: y, button, shiftKey } = this.pressed;
      const hadMenu = !this.menu.hidden;
      this.menu.hidden = true;
      if (this.onClick()) {
        return;
      }
      const place = button === 0 && !shiftKey ? this.placeAt(x, y) : null;
      const actions = place ? this.places.get(place).actions : [];
      if (actions.length > 1) {
        this.openMenu(actions, x, y);
      } else if (actions.length && !hadMenu) {
        this.onChoose(actions[0].action);
      } else if (!hadMenu) {
        this.onSelect(id);
      }
    }

    openMenu(actions, x, y) {
      const item = (choice) =>
        studio.moveButton(choice, choice.action, this.onChoose, { role: "menuitem" });
      this.menu.replaceChildren(...actions.map(item));
      this.menu.hidden = false;
      const within = (at, size, room) => `${Math.max(0, Math.min(at + 8, room - size))}px`;
      this.menu.style.left = within(x, this.menu.offsetWidth, this.frame.clientWidth);
      this.menu.style.top = within(y, this.menu.offsetHeight, this.frame.clientHeight);
      this.menu.firstChild.focus();
    }

    paintSheet(pen, sheet, lights) {
      super.paintSheet(pen, sheet, lights);
      const lit = sheet.shapes.filter(({ place }) => place);
      for (const shape of lit) {
        if (this.places.get(shape.place).isHinted) {
          forms.paintLight(pen, areaOf(shape), "pink", 0.55);
        } else if (this.places.size <= MOST_RIMS) {
          forms.paintLight(pen, areaOf(shape), "accent", 0);
        } else {
          paintDot(pen, areaOf(shape));
        }
      }
    }
  };
}
