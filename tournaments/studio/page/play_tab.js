/* The tab Play: who sits where, and the table. */
"use strict";
{
  const { element, viewer, studio } = spar;
  const { button, field, option } = studio;
  const SEEDS = 100000;

  const isSession = ({ request }) => ["play", "take-over"].includes(request.command);

  studio.PlayTab = class {
    constructor(workspace, onWatch) {
      Object.assign(this, { workspace, onWatch, pickers: [], named: [], starts: 0 });
      this.problem = studio.problemLine();
      this.seats = element("span", { class: "studio-row" });
      this.seed = element("input", { placeholder: "any", size: 7, inputmode: "numeric" });
      this.pace = element("select", {}, [
        option("quick", "Quick"),
        option("real", "Real time"),
        option("off", "Off"),
      ]);
      if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
        this.pace.value = "off";
      }
      this.about = element("span", { class: "studio-note studio-about" });
      this.host = element("div", { class: "studio-table-host" });
      const bar = element(
        "div",
        { class: "studio-bar" },
        [this.seats, field("Seed", this.seed)],
        button("New game", () => this.newGame(), { class: "is-primary" }),
        [this.about, field("Animation", this.pace)]
      );
      this.root = element("div", { class: "studio-play" }, bar, this.problem.root, this.host);
      workspace.addEventListener("subject", () => {
        this.pickers = [];
        this.named = [];
        this.isStale = !this.keepsTable;
        this.keepsTable = false;
        this.layOutSeats();
        this.refresh();
      });
      workspace.addEventListener("variant", () => {
        this.isStale = true;
        this.refresh();
      });
      workspace.addEventListener("rules", () => this.layOutSeats());
      workspace.addEventListener("survey", () => this.layOutSeats());
      workspace.addEventListener("changes", () => this.noteChange());
      workspace.addEventListener("edit", () => this.noteChange());
    }

    /* A reloaded page finds its match where it was. Returns what that was asked for with. */
    restore() {
      const job = this.workspace.found.jobs
        .filter((each) => isSession(each) && each.is_running)
        .pop();
      if (job) {
        this.keepTable();
        this.wanted = job.request.agents;
        this.seat(job);
      }
      return job && job.request;
    }

    /* The next game that is chosen is that of the match at the table, so none is begun for it. */
    keepTable() {
      this.keepsTable = true;
    }

    /* A match in which nobody has moved is simply begun again. */
    noteChange() {
      const { position, job } = this.table || {};
      if (position && (position.can_undo || job.request.command !== "play")) {
        this.about.textContent = "The game has changed. A new match will have that.";
      } else {
        this.isStale = true;
        this.refresh();
      }
    }

    refresh() {
      if (this.isStale && !this.root.hidden) {
        this.isStale = false;
        this.layOutSeats();
        this.workspace.compile().then(() => this.newGame());
      }
    }

    layOutSeats() {
      const { rules, file } = this.workspace;
      if (!rules || this.seats.contains(document.activeElement)) {
        return;
      }
      const chosen = this.pickers.length ? this.pickers.map(({ get }) => get()) : this.wanted || [];
      const named = file ? file.agents : [];
      /* Another variant, or an edit, may have taken away the agent that a name stood for. */
      const gone = this.named.filter((name) => !named.includes(name));
      this.named = named;
      const ofFile = named.filter((name) => name !== "idle");
      const hasScripts = rules.scripts.length || rules.agents;
      const [rival] = [...ofFile, ...(hasScripts ? studio.usualAgents(rules, 1) : ["mcts"])];
      this.pickers = Array.from({ length: rules.seats }, (_, seat) =>
        studio.agentPicker(this.workspace, {
          label: `Seat ${seat}`,
          first: [["human", "You"]],
          value: (!gone.includes(chosen[seat]) && chosen[seat]) || (seat ? rival : "human"),
          rules,
          file,
        })
      );
      this.seats.replaceChildren(
        ...this.pickers.map(({ root }, seat) =>
          element("span", { class: "studio-field" }, viewer.seatMark(seat), root)
        )
      );
    }

    newGame() {
      const { workspace } = this;
      const typed = this.seed.value.trim();
      this.wanted = null;
      if (!workspace.rules) {
        this.clear();
      } else if (typed && !(/^\d+$/.test(typed) && Number.isSafeInteger(Number(typed)))) {
        this.problem.show(`The seed must be a whole number, not '${typed}'.`);
      } else {
        const seed = typed ? Number(typed) : 1 + Math.floor(Math.random() * SEEDS);
        const agents = this.pickers.map(({ get }) => get());
        this.problem.attempt(() =>
          this.start({ command: "play", ...workspace.game, agents, seed })
        );
      }
    }

    async start(request) {
      const start = ++this.starts;
      this.isStale = false;
      const job = await studio.post("start", request);
      if (start === this.starts) {
        this.seat(job);
      } else {
        await studio.post("stop", { id: job.id });
      }
    }

    clear() {
      if (this.table) {
        this.table.close();
      }
      this.table = null;
      this.about.textContent = "";
      this.host.replaceChildren();
    }

    seat(job) {
      this.clear();
      const { game, rules } = this.workspace;
      const { subject, variant, changes } = job.request;
      const hasRules = JSON.stringify({ subject, variant, changes }) === JSON.stringify(game);
      this.table = new studio.Table(job, {
        pace: () => this.pace.value,
        glossary: studio.glossary(hasRules ? rules : null),
        onWatch: this.onWatch,
      });
      this.host.append(this.table.root);
      const { path, match, seed, "take-over": moves } = job.request;
      const source = match === undefined ? path : `match ${match} of ${path}`;
      const playing = `Playing seed ${seed}${variant ? ` of ${variant}` : ""}`;
      this.about.textContent = path ? `From move ${moves} of ${source}` : playing;
      this.about.title = job.command;
    }
  };
}
