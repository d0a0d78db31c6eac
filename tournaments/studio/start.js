/* Puts the studio together: the choice of a game, and the three tabs. */
"use strict";
{
  const { element, studio } = spar;
  const { button, option, optionGroups } = studio;
  const workspace = new studio.Workspace();

  /* What to turn to for a game of this name, if the one at hand is another. */
  const subjectFor = (game) => {
    const { base, catalogue, found } = workspace;
    const file = found.games.find(({ path }) => `/${path}`.endsWith(`/${game}.lua`));
    const isOther = !base || base.name !== game;
    return isOther && (file ? file.path : game in catalogue.games && game);
  };

  const watch = (source) =>
    studio.watch(workspace, source, async (request, game) => {
      await play.start(request);
      const subject = subjectFor(game);
      if (subject) {
        play.keepTable();
        choose(subject);
        listSubjects();
      }
      turnTo("play");
    });
  const play = new studio.PlayTab(workspace, (path) => watch({ path }));
  const change = new studio.ChangeTab(workspace, (path) => turnTo("look-up", path));
  const lookUp = new studio.LookUpTab(workspace, watch);

  const tabs = [
    ["play", "Play", play],
    ["change", "Change", change],
    ["look-up", "Look up", lookUp],
  ].map(([name, label, tab]) => {
    tab.root.hidden = true;
    tab.root.setAttribute("role", "tabpanel");
    return { name, tab, handle: button(label, () => turnTo(name), { role: "tab" }) };
  });

  /* The address keeps the tab, game and variant, so that a reload comes back to them. */
  const place = new URLSearchParams(location.hash.slice(1));
  const remember = (key, value) => {
    if (value === undefined) {
      place.delete(key);
    } else {
      place.set(key, value);
    }
    history.replaceState(null, "", `#${place}`);
  };

  const turnTo = (wanted, path) => {
    const chosen = tabs.find(({ name }) => name === wanted) || tabs[0];
    for (const { tab, handle } of tabs) {
      tab.root.hidden = tab !== chosen.tab;
      handle.setAttribute("aria-selected", tab === chosen.tab);
    }
    remember("tab", chosen.name);
    if (chosen.tab.refresh) {
      chosen.tab.refresh(path);
    }
  };

  const subjects = element("select", { onchange: () => choose(subjects.value) });
  const variants = element("select", { onchange: () => workspace.chooseVariant(variants.value) });
  const variantField = Object.assign(studio.field("Variant", variants), { hidden: true });
  const changed = element("span", { class: "studio-changed", hidden: true });

  const listSubjects = () => {
    const { catalogue, found, subject } = workspace;
    const paths = (items) => items.map(({ path }) => path);
    const groups = [
      ["Games", Object.keys(catalogue.games)],
      ["Lua files", paths(found.games)],
      ["Tournaments", paths(found.tournaments)],
    ];
    const isListed = groups.some(([, names]) => names.includes(subject));
    subjects.replaceChildren(
      ...(isListed ? [] : [option(subject)]),
      ...optionGroups(groups.map(([title, names]) => [title, names.map((name) => option(name))]))
    );
    subjects.value = subject;
  };

  /* A game's variant and changes are there again on coming back to it. */
  const games = new Map();
  const choose = (subject) => {
    remember("game", subject);
    return workspace.choose(subject, games.get(subject));
  };

  const showGame = () => {
    const { size } = workspace.changes;
    games.set(workspace.subject, workspace.game);
    variants.replaceChildren(...workspace.variants.map((name) => option(name)));
    variants.value = workspace.variant;
    variantField.hidden = !workspace.variants.length;
    remember("variant", workspace.variant);
    changed.textContent = `with ${spar.charts.plural(size, "change")}`;
    changed.hidden = !size;
  };

  const closed = element(
    "p",
    { class: "studio-problem", role: "alert", hidden: true },
    "The studio has been closed. Your games and runs are saved. Start spar studio again to go on."
  );
  document.addEventListener("spar-closed", () => (closed.hidden = false));

  const open = async () => {
    await workspace.open();
    const { found, catalogue } = workspace;
    for (const request of [play.restore(), change.restore()].filter(Boolean)) {
      games.set(request.subject, request);
    }
    const isOnTop = ({ path }) => !path.replace(`${found.home}/`, "").includes("/");
    const lua = found.games.find(isOnTop);
    const first = (lua && lua.path) || Object.keys(catalogue.games)[0];
    const subject = place.get("game") || found.subject || first;
    games.set(subject, { ...games.get(subject), variant: place.get("variant") });
    const chosen = choose(subject);
    listSubjects();
    workspace.addEventListener("survey", () => subjects.matches(":focus") || listSubjects());
    for (const news of ["subject", "variant", "changes", "edit"]) {
      workspace.addEventListener(news, showGame);
    }
    const isResults = found.runs.some(({ path }) => path === found.home);
    turnTo(place.get("tab") || (isResults ? "look-up" : "play"));
    await chosen;
    /* It ends only when the server does, which the page has then said. */
    workspace.watchFiles().catch(() => {});
  };

  const problem = studio.problemLine();
  document.body.append(
    element(
      "div",
      { class: "studio" },
      element(
        "header",
        {},
        element("h1", {}, "spar studio"),
        element(
          "nav",
          { role: "tablist" },
          tabs.map(({ handle }) => handle)
        ),
        element(
          "div",
          { class: "studio-row studio-about" },
          studio.field("Game", subjects),
          [variantField, changed]
        ),
        spar.themeButton()
      ),
      [closed, problem.root, workspace.problem.root, tabs.map(({ tab }) => tab.root)]
    )
  );
  Object.assign(studio, { workspace, play, ready: problem.attempt(open) });
}
