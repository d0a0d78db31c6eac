/* What the tabs share: the files in the studio's folders, the game at hand and its changed numbers.
   It sends "survey", "subject", "edit" (a file changed the game), "changes" and "rules". */
"use strict";
{
  const { studio } = spar;
  const WATCH_MILLISECONDS = 1000;

  const newestFirst = (items) => [...items].sort((a, b) => b.time - a.time);
  const byPath = (items) => [...items].sort((a, b) => (a.path > b.path) - (a.path < b.path));

  studio.Workspace = class extends EventTarget {
    constructor() {
      super();
      this.problem = studio.problemLine();
      this.changes = new Map();
      this.loads = 0;
    }

    tell(name) {
      this.dispatchEvent(new Event(name));
    }

    async open() {
      [this.catalogue] = await Promise.all([studio.ask({ command: "list" }), this.survey()]);
    }

    async survey() {
      const found = await studio.post("survey");
      ["runs", "reports", "recordings"].forEach((key) => (found[key] = newestFirst(found[key])));
      ["games", "tournaments", "agents"].forEach((key) => (found[key] = byPath(found[key])));
      this.found = found;
      this.tell("survey");
    }

    /* What every command about this game is told. */
    get game() {
      return { subject: this.subject, changes: Object.fromEntries(this.changes) };
    }

    async read(subject) {
      const [base, file] = await Promise.all([
        studio.ask({ command: "describe", subject }),
        subject.endsWith(".json") ? studio.post("tournament", { path: subject }) : null,
      ]);
      return { base, file };
    }

    /* `base` is the game as its files have it, and `rules` the same with the changes. One that does
       not load is still the subject, so that mending its file brings it up. */
    async choose(subject, changes = {}) {
      const load = ++this.loads;
      Object.assign(this, { subject, base: null, rules: null, file: null });
      this.changes = new Map(Object.entries(changes));
      const loaded = await this.problem.attempt(() => this.read(subject));
      if (load === this.loads) {
        Object.assign(this, loaded, { rules: loaded && loaded.base });
        await this.compile();
        this.tell("subject");
      }
    }

    async compile() {
      const game = JSON.stringify(this.game);
      if (this.base) {
        /* A run with these changes says why they are refused. */
        const rules = this.changes.size
          ? await studio.ask({ command: "describe", ...this.game }).catch(() => null)
          : this.base;
        if (rules && game === JSON.stringify(this.game)) {
          this.rules = rules;
          this.tell("rules");
        }
      }
    }

    isAsBase(path, value) {
      return JSON.stringify(value) === JSON.stringify(this.base.params[path]);
    }

    /* Takes pairs of a path and a value. */
    change(pairs) {
      for (const [path, value] of pairs) {
        if (this.isAsBase(path, value)) {
          this.changes.delete(path);
        } else {
          this.changes.set(path, value);
        }
      }
      this.tell("changes");
      this.compile();
    }

    resetChanges() {
      this.change([...this.changes.keys()].map((path) => [path, this.base.params[path]]));
    }

    async reload() {
      const load = ++this.loads;
      const loaded = await this.problem.attempt(() => this.read(this.subject));
      const before = JSON.stringify({ base: this.base, file: this.file });
      if (loaded && load === this.loads && JSON.stringify(loaded) !== before) {
        const hadLoaded = Boolean(this.base);
        Object.assign(this, loaded, { rules: loaded.base });
        for (const [path, value] of this.changes) {
          if (!(path in this.base.params) || this.isAsBase(path, value)) {
            this.changes.delete(path);
          }
        }
        await this.compile();
        this.tell(hadLoaded ? "edit" : "subject");
      }
    }

    /* A sheet may lie outside the folders that are watched, so coming back from an editor counts
       too. An engine is not started again for that. */
    async watchFiles() {
      window.addEventListener("focus", () => {
        this.survey().catch(() => {});
        if (this.base && !this.base.agents) {
          this.reload();
        }
      });
      for (let known = null; ; await studio.pause(WATCH_MILLISECONDS)) {
        const { stamp } = await studio.post("stamp");
        if (known && stamp !== known) {
          await this.reload();
        }
        known = stamp;
      }
    }
  };
}
