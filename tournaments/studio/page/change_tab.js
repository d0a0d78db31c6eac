/* The tab Change: the sheets on one side, and what their numbers do on the other. */
"use strict";
{
  const { element, studio } = spar;
  const { button, field } = studio;
  const { figure, plural } = spar.charts;
  const USUAL_FIELD = 4;
  const USUAL_SEEDS = 1000;
  const AFTER_AN_EDIT = ", after an edit";

  const folderOf = (path) => path.split("/").slice(0, -1);

  /* A tournament's agents are found from its own folder, and so from that of a Lua file. */
  const seenFrom = (subject, path) => {
    const [from, to] = [folderOf(subject), path.split("/")];
    if (path.startsWith("/") || subject.startsWith("/")) return path;
    while (from.length && from[0] === to[0]) {
      from.shift();
      to.shift();
    }
    return [...from.map(() => ".."), ...to].join("/");
  };

  studio.ChangeTab = class {
    constructor(workspace, onLookUp) {
      Object.assign(this, { workspace, agents: [] });
      this.sheets = new studio.Sheets(workspace);
      this.runs = new studio.Runs(workspace, onLookUp);
      this.studies = new studio.Studies(workspace, () => this.describeRun());
      this.field = element("div", { class: "studio-row" });
      this.seeds = element("input", { size: 7, inputmode: "numeric" });
      this.isAutomatic = element("input", { type: "checkbox", checked: true });
      this.derived = element("div", { class: "studio-derived" });
      const controls = element(
        "div",
        { class: "studio-row" },
        button("Run", () => this.run(), { class: "is-primary" }),
        [field("Seeds", this.seeds), field("Run on every change", this.isAutomatic)]
      );
      const numbers = [this.saveBar(), this.sheets.problem.root, this.sheets.root];
      const results = [controls, this.field, this.runs.root, this.derived, this.studies.root];
      this.root = element(
        "div",
        { class: "studio-change" },
        element("div", { class: "studio-numbers" }, numbers),
        element("div", { class: "report studio-results" }, results)
      );
      const on = (name, listener) => workspace.addEventListener(name, listener);
      on("subject", () => this.begin());
      on("survey", () => workspace.base && this.drawField());
      on("rules", () => this.drawDerived());
      on("changes", () => this.rerun());
      on("variant", () => this.followFile());
      on("edit", () => {
        this.followFile();
        this.rerun(AFTER_AN_EDIT);
      });
      on("saved", () => this.rerunIfOutdated());
    }

    saveBar() {
      this.name = element("input", { "aria-label": "File name", size: 22, spellcheck: "false" });
      this.count = element("span", { class: "studio-note studio-about", role: "status" });
      this.tools = [
        button("Reset", () => this.workspace.resetChanges()),
        button("Save as", () => this.sheets.problem.attempt(() => this.save())),
      ];
      const parts = [this.sheets.filter, this.count, this.tools, this.name];
      return element("div", { class: "studio-bar" }, parts);
    }

    restore() {
      this.studies.restore();
      return (this.restored = this.runs.restore());
    }

    begin() {
      const { base, file, subject } = this.workspace;
      const last = this.restored && this.restored.subject === subject ? this.restored : {};
      this.root.inert = !base;
      if (base) {
        this.agents = last.agents || (file ? file.agents : studio.usualAgents(base, USUAL_FIELD));
        this.seeds.value = last.seeds || (file && file.seeds) || USUAL_SEEDS;
        this.name.value = `${base.name}-change.json`;
        this.filedSeeds = file && file.seeds;
        this.studies.form.forget();
        this.followFile();
      }
    }

    /* What was typed stays, unless the file now says otherwise than it did. */
    followFile() {
      const { base, file } = this.workspace;
      this.root.inert = !base;
      if (!base) {
        return;
      }
      if (file) {
        this.agents = file.agents;
        if (file.seeds !== this.filedSeeds) {
          this.filedSeeds = file.seeds;
          this.seeds.value = file.seeds || USUAL_SEEDS;
        }
      }
      this.studies.prepare(this.agents[0]);
      this.drawField();
      this.drawCount();
    }

    drawCount() {
      const { size } = this.workspace.changes;
      this.count.textContent = size ? plural(size, "change") : "No changes";
      [...this.tools, this.name].forEach((part) => (part.disabled = !size));
    }

    /* A tournament file says who plays. For a bare game that is chosen here. */
    drawField() {
      const { workspace } = this;
      const label = element("span", { class: "studio-note" }, "Agents");
      if (workspace.file) {
        const names = workspace.file.agents.join(", ") || "none";
        this.field.replaceChildren(label, element("span", {}, names));
        return;
      }
      if (this.field.querySelector("input:focus")) {
        return;
      }
      const set = (agents) => {
        this.agents = [...new Set(agents)];
        document.activeElement.blur();
        this.drawField();
      };
      const chip = (spec) =>
        button(`${spec} ×`, () => set(this.agents.filter((each) => each !== spec)), {
          "aria-label": `Remove ${spec}`,
          disabled: this.agents.length === 1,
        });
      const add = (spec) => {
        const isFile = workspace.found.agents.some(({ path }) => path === spec);
        return spec && set([...this.agents, isFile ? seenFrom(workspace.subject, spec) : spec]);
      };
      const picker = studio.agentPicker(workspace, {
        label: "Add an agent",
        first: [["", "Add…"]],
        value: "",
        rules: workspace.base,
        onchange: () => add(picker.get()),
      });
      this.field.replaceChildren(label, ...this.agents.map(chip), picker.root);
    }

    drawDerived() {
      const { base, rules } = this.workspace;
      const moved = Object.entries(rules.derived).filter(
        ([name, value]) => name in base.derived && value !== base.derived[name]
      );
      const line = ([name, value]) =>
        element("li", {}, `${name}: from ${figure(base.derived[name])} to ${figure(value)}`);
      const list = [element("h2", {}, "Derived values"), element("ul", {}, moved.map(line))];
      this.derived.replaceChildren(...(moved.length ? list : []));
    }

    describeRun() {
      const { game, file } = this.workspace;
      const typed = this.seeds.value.trim();
      const seeds = /^\d+$/.test(typed) ? Number(typed) : typed;
      return { ...game, seeds, ...(file ? {} : { agents: this.agents }) };
    }

    run(note) {
      this.runs.start(this.describeRun(), note);
    }

    /* An edit to a file starts nothing for somebody who has only been playing. */
    rerun(note) {
      this.drawCount();
      if (this.isAutomatic.checked && (!note || this.runs.current)) {
        this.run(note);
      }
    }

    /* Only the command knows every script and sheet that a run reads. */
    async rerunIfOutdated() {
      if (this.isAutomatic.checked && (await this.runs.isOutdated())) {
        this.run(AFTER_AN_EDIT);
      }
    }

    async save() {
      const { changes } = this.workspace.game;
      const { path } = await studio.post("save", { name: this.name.value.trim(), changes });
      this.count.textContent = `Saved. To use it: --params ${path}`;
    }
  };
}
