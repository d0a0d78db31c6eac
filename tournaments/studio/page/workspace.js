/* What the tabs share: the files in the studio's folders, the game at hand and its changed numbers.
   It sends "survey", "subject", "variant", "changes", "rules", "edit" (a file changed the game or
   the tournament file) and "saved" (one may have changed something else). */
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
      this.variants = [];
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
      const { subject, variant } = this;
      return { subject, variant, changes: Object.fromEntries(this.changes) };
    }

    /* Of a file with variants it reads the one that is wanted, or if that is gone the first. */
    async read(subject, wanted) {
      const describe = (more) => studio.ask({ command: "describe", subject, ...more });
      const readFile = (variant) => studio.post("tournament", { path: subject, variant });
      const file = subject.endsWith(".json") ? await readFile() : null;
      if (!file || !file.has_variants) {
        return { base: await describe(), file, variants: [], variant: undefined };
      }
      const { variants: all } = await describe({ variants: true });
      const variants = all.map(({ name }) => name);
      const { name: variant, sets } = all.find(({ name }) => name === wanted) || all[0];
      /* One that does not load must not hide the others. */
      const [base, own] = await Promise.all([
        describe({ variant }).catch((error) => {
          throw Object.assign(error, { known: { variants, variant } });
        }),
        readFile(variant),
      ]);
      return { base, file: { ...own, setByVariant: sets }, variants, variant };
    }

    /* Gives null if a later load has begun. If it fails, it says why, and gives no `base`. */
    async load() {
      const load = ++this.loads;
      const loaded = await this.read(this.subject, this.variant).catch((error) => error);
      if (load !== this.loads) {
        return null;
      }
      const hasFailed = loaded instanceof Error;
      await this.problem.attempt(() => hasFailed && Promise.reject(loaded));
      return hasFailed ? { ...loaded.known } : loaded;
    }

    /* `base` is the game as its files have it, and `rules` the same with the changes. One that does
       not load is still the subject, so that mending its file brings it up. */
    choose(subject, { variant, changes = {} } = {}) {
      Object.assign(this, { subject, variants: [], file: null });
      this.changes = new Map(Object.entries(changes));
      return this.turnTo(variant, "subject");
    }

    /* The changes stay, since they hold in every variant. */
    chooseVariant(variant) {
      return this.turnTo(variant, this.base ? "variant" : "subject");
    }

    async turnTo(variant, news) {
      Object.assign(this, { variant, base: null, rules: null });
      const loaded = await this.load();
      if (loaded) {
        Object.assign(this, loaded, { rules: loaded.base });
        await this.compile();
        this.tell(news);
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
      const loaded = await this.load();
      if (!loaded || !loaded.base) {
        return;
      }
      const isSame = (key) => JSON.stringify(loaded[key]) === JSON.stringify(this[key]);
      if (Object.keys(loaded).every(isSame)) {
        this.tell("saved");
      } else {
        const hadLoaded = Boolean(this.base);
        Object.assign(this, loaded, { rules: loaded.base });
        for (const [path, value] of this.changes) {
          /* What changes nothing in this variant may in another. */
          const isIdle = this.variants.length < 2 && this.isAsBase(path, value);
          if (!(path in this.base.params) || isIdle) {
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
