/* A menu of the agents that suit a game, with a box for any other spec. */
"use strict";
{
  const { element, studio } = spar;
  const { option, optionGroups } = studio;
  /* No spec is empty or begins with a line end. */
  const OTHER = "\n";
  const NEED_OPTIONS = ["human", "external", "network", "rival", "scripted"];

  /* `rules` is what describe says of the game. A script that comes with a game goes by its name. */
  const groupsOf = (workspace, rules, file) => {
    const { catalogue, found } = workspace;
    const types = Object.keys(catalogue.agents).filter((name) => !NEED_OPTIONS.includes(name));
    const files = found.agents.map(({ path }) => path);
    return [
      ["In the tournament", file ? file.agents : []],
      ["The engine's own", rules.agents || []],
      ["Scripts", rules.scripts || []],
      ["Personalities", rules.personalities || []],
      ["For any game", types],
      ["Files", files.filter((path) => !/(^|\/)configs\/scripts\//.test(path))],
    ].map(([title, specs]) => [title, specs.map((spec) => option(spec))]);
  };

  /* `first` is pairs of a value and its label, which stand at the top. */
  studio.agentPicker = (workspace, { label, first, value, rules, file, onchange = () => {} }) => {
    const menu = element(
      "select",
      { "aria-label": label },
      first.map((pair) => option(...pair)),
      optionGroups(groupsOf(workspace, rules, file)),
      option(OTHER, "Another spec…")
    );
    const typed = element("input", {
      "aria-label": `${label}, as a spec`,
      placeholder: "mcts:iterations=2000",
      spellcheck: "false",
      onchange,
    });
    const set = (spec) => {
      const isListed = [...menu.options].some((each) => each.value === spec);
      menu.value = isListed ? spec : OTHER;
      Object.assign(typed, { hidden: isListed, value: isListed ? "" : spec });
    };
    menu.onchange = () => {
      typed.hidden = menu.value !== OTHER;
      if (typed.hidden) {
        onchange();
      } else {
        typed.focus();
      }
    };
    set(value);
    return {
      root: element("span", { class: "studio-picker" }, menu, typed),
      get: () => (typed.hidden ? menu.value : typed.value.trim()),
      set,
    };
  };

  /* Quick ones, so that a first answer comes at once. One that does nothing teaches nothing. */
  studio.usualAgents = (rules, count) => {
    const scripts = [...(rules.agents || []), ...rules.scripts].filter((name) => name !== "idle");
    const others = rules.agents ? ["random"] : ["greedy", "random"];
    return (scripts.length > 1 ? scripts : [...scripts, ...others]).slice(0, count);
  };
}
