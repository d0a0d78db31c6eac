/* The legal moves: buttons for those with no place on the board, and lights for the rest. */
"use strict";
{
  const { element, studio } = spar;
  const { groupBy } = spar.charts;
  const { button, option } = studio;

  /* "buy_farm" and "path:army" are the farm and the army of their families. */
  const familyOf = ({ action }) => (/^(.+?)[_:@ ]./.exec(action) || [])[1] || "";
  const verbOf = ({ action, place }) => action.slice(0, -place.length - 1);
  const helpOf = ({ help, facts }) => [help, facts].filter(Boolean).join("\n");

  studio.moveButton = (choice, label, onChoose, attributes) => {
    const { action, price } = choice;
    return button([label, price && element("small", {}, price)], () => onChoose(action), {
      title: helpOf(choice),
      "aria-label": action,
      "data-action": action,
      ...attributes,
    });
  };

  studio.Moves = class {
    constructor(glossary, onChoose, onLight) {
      Object.assign(this, { glossary, onChoose, onLight });
      this.root = element("div", { class: "studio-moves" });
      this.set(null);
    }

    /* `turn` is the session's message, or null while there is nothing to choose. */
    set(turn) {
      Object.assign(this, { turn, hint: null });
      if (turn && !turn.actions.some((each) => each.place && verbOf(each) === this.verb)) {
        this.verb = null;
      }
      this.draw();
    }

    showHint(action) {
      Object.assign(this, { hint: action, verb: null });
      this.draw();
    }

    draw() {
      const { actions: legal = [], places: shapes = {} } = this.turn || {};
      const actions = legal.map(this.glossary);
      const placed = actions.filter(({ place }) => place);
      const lit = placed.filter((each) => !this.verb || verbOf(each) === this.verb);
      this.places = new Map(
        [...groupBy(lit, ({ place }) => place)].map(([place, here]) => [
          place,
          {
            actions: here,
            positions: shapes[place],
            isHinted: here.some(({ action }) => action === this.hint),
          },
        ])
      );
      /* While the answer is on its way the old buttons stay, so that nothing jumps. */
      this.root.classList.toggle("is-waiting", !this.turn);
      this.root.inert = !this.turn;
      if (this.turn) {
        const loose = this.buttons(actions.filter(({ place }) => !place));
        this.root.replaceChildren(...(placed.length ? [this.onBoard(placed)] : []), ...loose);
      }
    }

    onBoard(placed) {
      const verbs = groupBy(placed, verbOf);
      const chip = ([verb, [first]]) => {
        const toggle = () => {
          this.verb = this.verb === verb ? null : verb;
          this.draw();
          this.onLight();
        };
        const attributes = { "aria-pressed": String(verb === this.verb), title: helpOf(first) };
        return button(verb, toggle, attributes);
      };
      const list = element(
        "select",
        { "aria-label": "Moves on the board", onchange: () => this.onChoose(list.value) },
        option("", "or pick from a list"),
        placed.map(({ action }) => option(action))
      );
      const [[verb]] = verbs;
      const words = verbs.size === 1 && verb ? `Click a lit place (${verb})` : "Click a lit place";
      return element(
        "div",
        {},
        element("div", { class: "studio-row" }, element("span", {}, words), list),
        verbs.size > 1 &&
          element(
            "div",
            { class: "studio-row studio-verbs" },
            element("span", { class: "studio-note" }, "Light only"),
            [...verbs].filter(([name]) => name).map(chip)
          )
      );
    }

    buttons(actions) {
      const families = groupBy(actions, familyOf);
      const headingOf = (each) => (families.get(familyOf(each)).length > 2 ? familyOf(each) : "");
      const press = (heading, choice) =>
        studio.moveButton(
          choice,
          choice.action.slice(heading && heading.length + 1),
          this.onChoose,
          {
            class: choice.action === this.hint && "is-hinted",
          }
        );
      return [...groupBy(actions, headingOf)]
        .sort(([a], [b]) => !a - !b)
        .map(([heading, members]) =>
          element(
            "div",
            { class: "studio-row" },
            heading && element("span", { class: "studio-note" }, heading),
            members.map((each) => press(heading, each))
          )
        );
    }
  };
}
