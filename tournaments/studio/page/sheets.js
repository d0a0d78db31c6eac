/* A game's parameters as a designer's sheets have them: a table for each keyed table, and a list of
   the rest. */
"use strict";
{
  const { element, studio } = spar;
  const { groupBy, figure } = spar.charts;

  const isWord = (item) => /^[^\s"[\],]+$/.test(item);

  /* As in a sheet, a list is words with spaces between them, unless only JSON can spell it. */
  const textOf = (value) => {
    if (Array.isArray(value) && value.every(isWord)) {
      return value.join(" ");
    }
    return typeof value === "string" ? value : JSON.stringify(value);
  };
  studio.textOf = textOf;

  const parseList = (text, { path, entry }) => {
    const words = text.split(/[\s,]+/).filter(Boolean);
    const itemOf = (word) => (entry.type === "integer list" && /^-?\d+$/.test(word) ? +word : word);
    try {
      return text.trim().startsWith("[") ? JSON.parse(text) : words.map(itemOf);
    } catch (notJson) {
      throw new Error(`${path}: expected words with spaces between them, or JSON, found '${text}'`);
    }
  };

  /* Each parameter with its entry, and in a keyed table its `table`, `row` and `column`. */
  studio.cellsOf = ({ params, param_table: entries }) => {
    const patterns = Object.keys(entries)
      .filter((pattern) => pattern.includes("*"))
      .map((pattern) => [pattern, ...pattern.split("*")]);
    return Object.entries(params).map(([path, value]) => {
      const [seat] = entries[path] ? [""] : /^seat\d+\./.exec(path) || [""];
      const shared = path.slice(seat.length);
      for (const [pattern, head, tail] of entries[shared] ? [] : patterns) {
        const row = shared.slice(head.length, shared.length - tail.length);
        if (shared.startsWith(head) && shared.endsWith(tail) && /^[^.]+$/.test(row)) {
          const place = { table: seat + head.slice(0, -1), row, column: tail.slice(1) || "value" };
          return { path, value, entry: entries[pattern], ...place };
        }
      }
      return { path, value, entry: entries[shared] || {} };
    });
  };

  const allowed = (entry) =>
    entry.min === undefined ? "" : `from ${figure(entry.min)} to ${figure(entry.max)}`;

  /* The game has the last word. This only spares a run for a slip that can be seen from here. */
  const parse = (text, { path, value, entry }) => {
    if (typeof value === "string") {
      return text;
    }
    if (Array.isArray(value)) {
      return parseList(text, { path, entry });
    }
    const number = text.trim() ? Number(text) : NaN;
    const isWhole = entry.type === "integer";
    const fits = isWhole ? Number.isSafeInteger(number) : Number.isFinite(number);
    if (!fits || number < entry.min || number > entry.max) {
      const wanted = `${isWhole ? "a whole number" : "a number"} ${allowed(entry)}`;
      throw new Error(`${path}: expected ${wanted.trim()}, found '${text}'`);
    }
    return number;
  };

  const controlFor = ({ value, entry }) => {
    if (typeof value === "boolean") {
      return element("input", { type: "checkbox" });
    }
    if (entry.choices && typeof value === "string") {
      return element(
        "select",
        {},
        entry.choices.split("|").map((word) => studio.option(word))
      );
    }
    const isNumber = typeof value === "number";
    const width = Math.min(28, Math.max(isNumber ? 5 : 8, textOf(value).length + 2));
    const style = `min-width: ${width + 1}ch`;
    return element("input", { class: isNumber && "number", style, size: 1, spellcheck: "false" });
  };

  studio.Sheets = class {
    constructor(workspace) {
      this.workspace = workspace;
      this.problem = studio.problemLine();
      this.filter = element("input", {
        type: "search",
        placeholder: "Find a parameter",
        "aria-label": "Find a parameter",
        oninput: () => this.draw(),
      });
      this.root = element("div", { class: "studio-sheets" });
      this.cells = [];
      workspace.addEventListener("subject", () => {
        this.filter.value = "";
        this.problem.show("");
        this.draw();
        this.root.scrollTo(0, 0);
      });
      workspace.addEventListener("variant", () => this.draw());
      workspace.addEventListener("edit", () => this.draw());
      workspace.addEventListener("changes", () => this.cells.forEach((cell) => this.fill(cell)));
    }

    fill({ path, value, entry, control }) {
      const { changes } = this.workspace;
      const now = changes.has(path) ? changes.get(path) : value;
      if (control.type === "checkbox") {
        control.checked = now;
      } else if (control.value !== textOf(now)) {
        control.value = textOf(now);
      }
      control.removeAttribute("aria-invalid");
      control.parentNode.classList.toggle("is-changed", changes.has(path));
      const was = changes.has(path) && `It was ${textOf(value)}.`;
      control.title = [path, entry.help, allowed(entry), was].filter(Boolean).join("\n");
    }

    commit(cell) {
      const { control, path } = cell;
      this.problem.attempt(() => {
        control.setAttribute("aria-invalid", "true");
        const value = control.type === "checkbox" ? control.checked : parse(control.value, cell);
        this.workspace.change([[path, value]]);
      });
    }

    cell(cell) {
      if (!cell) {
        return element("td");
      }
      const control = (cell.control = controlFor(cell));
      control.setAttribute("aria-label", cell.path);
      control.onchange = () => this.commit(cell);
      control.addEventListener("keydown", ({ key }) => key === "Escape" && this.fill(cell));
      const holder = element("td", { class: "studio-cell" }, control);
      this.fill(cell);
      this.cells.push(cell);
      return holder;
    }

    keyedTable(cells) {
      const columns = [...groupBy(cells, ({ column }) => column)];
      const heading = ([column, [{ entry }]]) =>
        element("th", { title: entry.help }, column.replace(/[_.]/g, " "));
      const line = ([row, own]) =>
        element(
          "tr",
          {},
          element("th", { scope: "row" }, row),
          columns.map(([column]) => this.cell(own.find((each) => each.column === column)))
        );
      return element(
        "table",
        { class: "studio-keyed" },
        element("thead", {}, element("tr", {}, element("th"), columns.map(heading))),
        element("tbody", {}, [...groupBy(cells, ({ row }) => row)].map(line))
      );
    }

    list(cells) {
      const line = (cell) =>
        element(
          "tr",
          {},
          element("th", { scope: "row" }, cell.path),
          this.cell(cell),
          element("td", { class: "studio-note" }, cell.entry.help)
        );
      return element("table", { class: "studio-list" }, element("tbody", {}, cells.map(line)));
    }

    draw() {
      const { base } = this.workspace;
      const wanted = this.filter.value.trim().toLowerCase();
      const isWanted = ({ path, entry }) =>
        `${path} ${entry.help || ""}`.toLowerCase().includes(wanted);
      const cells = base ? studio.cellsOf(base).filter(isWanted) : [];
      const sheet = ([table, own]) =>
        element(
          "details",
          { open: true },
          element("summary", {}, table || "Parameters"),
          table ? this.keyedTable(own) : this.list(own)
        );
      this.cells = [];
      const sheets = [...groupBy(cells, ({ table }) => table || "")].sort(([a], [b]) => !a - !b);
      const none = wanted ? "No parameter fits that." : "This game has no parameters.";
      this.root.replaceChildren(
        ...(cells.length || !base ? sheets.map(sheet) : [element("p", {}, none)])
      );
    }
  };
}
