/* The furniture of a report: sections, figures, tables and pickers. Text only ever enters the page
 * as text nodes. */
"use strict";
{
  const { whole, plural, listOf, shape, marker } = spar.charts;

  /* `kind` is a tag with any classes, as in "p.note". Children may be nested lists, or nothing. */
  function make(kind, ...children) {
    const [tag, ...classes] = kind.split(".");
    const shown = children.flat(Infinity).filter((child) => child || child === 0);
    return spar.element(tag, { class: classes.join(" ") || null }, shown);
  }

  /* Nothing, if none of its figures has data. */
  function section(title, ...children) {
    const body = make("div.figures", children);
    if (!body.childElementCount) return null;
    const node = make("section", make("h2", title), body);
    node.id = title.toLowerCase().replace(/\W+/g, "-");
    return node;
  }

  function card(title, ...children) {
    const node = make("div.card", make("h2", title), children);
    node.dataset.title = title;
    return node;
  }

  /* Side by side, or two by two. */
  function cards(...children) {
    const row = make("div.cards", children);
    row.classList.toggle("paired", row.childElementCount === 4);
    return row;
  }

  function figureOf(title, howToRead, content, isWide) {
    const caption = make("figcaption", make("h3", title), make("p.note", howToRead));
    const node = make(isWide ? "figure.wide" : "figure", caption, content);
    node.dataset.title = title;
    return node;
  }

  /* The greatest first, or the least if it was so already. What has no value goes last. */
  function sortRows(rows, key, heading) {
    const wasDescending = heading.getAttribute("aria-sort") === "descending";
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", wasDescending ? "ascending" : "descending");
    const isBlank = (row) => key(row) === undefined || key(row) === null;
    const order = (a, b) => (key(a) > key(b)) - (key(a) < key(b));
    return [...rows].sort(
      (a, b) => isBlank(a) - isBlank(b) || (wasDescending ? order(a, b) : order(b, a))
    );
  }

  /* Columns are [heading, cell of a row, class, what to sort a row by]. Long tables grow on
   * request. */
  function tableOf(rows, columns, step = 60) {
    const cell = (tag, kind, content) => make(kind ? `${tag}.${kind}` : tag, content);
    const headingOf = ([words, , kind, key]) => {
      const button = key && make("button.sorter", words);
      const heading = cell("th", kind, button || words);
      if (button) {
        button.onclick = () => {
          rows = sortRows(rows, key, heading);
          step = body.childElementCount;
          body.replaceChildren();
          more.onclick();
        };
      }
      return heading;
    };
    const head = make("tr", columns.map(headingOf));
    const body = make("tbody");
    const more = make("button.more");
    more.onclick = () => {
      for (const row of rows.slice(body.childElementCount, body.childElementCount + step)) {
        body.append(
          make(
            "tr",
            columns.map(([, read, kind]) => cell("td", kind, read(row)))
          )
        );
      }
      more.hidden = body.childElementCount === rows.length;
      more.textContent = `Show more (${whole(rows.length - body.childElementCount)} left)`;
      step = 500;
    };
    more.onclick();
    return make("div", make("div.scroll", make("table", make("thead", head), body)), more);
  }

  function menuOf(names) {
    return make(
      "select",
      names.map((name) => make("option", name))
    );
  }

  /* A menu that is drawn again, because one before it changed, keeps the reader's choice. */
  const lastChoices = new Map();

  /* Shows `draw(choice)` under a menu of the choices, or with no menu if there is just one. */
  function picked(label, choices, draw, nameOf = String) {
    if (!choices.length) return null;
    const names = choices.map(nameOf);
    const key = JSON.stringify([label, names]);
    const room = make("div");
    const menu = menuOf(names);
    menu.selectedIndex = lastChoices.get(key) || 0;
    menu.onchange = () => {
      lastChoices.set(key, menu.selectedIndex);
      room.replaceChildren(make("div", draw(choices[menu.selectedIndex])));
    };
    menu.onchange();
    return make("div.picked", choices.length > 1 && make("label.picker", label, menu), room);
  }

  /* What the reader has unfolded stays so when a menu draws it again. */
  const unfolded = new Set();

  /* A small chart for each name, folded away, and drawn when it is first wanted. `draw(grid)` gives
   * the content, in which `grid(chartOf)` lays the charts out. */
  function foldedCharts(key, names, draw) {
    const grid = (chartOf) => make("div.multiples", names.map(chartOf));
    const summary = make(
      "summary",
      make("strong", plural(names.length, "chart")),
      make("span.note", `: ${listOf(names, 8)}`)
    );
    const fold = make("details.fold", summary);
    const fill = () => fold.open && fold.childElementCount === 1 && fold.append(draw(grid));
    fold.open = unfolded.has(key);
    fill();
    fold.ontoggle = () => {
      unfolded[fold.open ? "add" : "delete"](key);
      fill();
    };
    return fold;
  }

  function legendKey(name, series, onclick) {
    const sign = { class: `key series-${series % 8}`, viewBox: "-6 -6 12 12" };
    const key = make("button", shape("svg", sign, marker(series, 0, 0)), name);
    key.setAttribute("aria-pressed", true);
    return Object.assign(key, { onclick });
  }

  /* With more names than colours, a few from top to bottom are shown, and a menu adds others. */
  function withShortLegend(names, draw) {
    const slots = [0, 1, 2, 3, 4].map((i) => names[Math.round((i * (names.length - 1)) / 4)]);
    const room = make("div");
    const seriesOf = (name) => slots.indexOf(name);
    const put = (slot, name) => {
      slots[slot] = name;
      const shown = slots.filter((each) => each !== null);
      const rest = names.filter((each) => !shown.includes(each));
      const menu = menuOf(["Add another", ...rest]);
      menu.setAttribute("aria-label", "Add another");
      menu.onchange = () => put([...slots, null].indexOf(null), rest[menu.selectedIndex - 1]);
      const key = (each) => legendKey(each, seriesOf(each), () => put(seriesOf(each), null));
      room.replaceChildren(make("div.legend", shown.map(key), menu), draw(shown, seriesOf));
    };
    put(0, names[0]);
    return room;
  }

  /* Shows `draw(names, seriesOf)` under a legend whose keys switch the series on and off. */
  function withLegend(names, seriesOf, draw) {
    if (names.length > 8) return withShortLegend(names, draw);
    const shown = new Set(names);
    const room = make("div");
    const redraw = () =>
      room.replaceChildren(
        draw(
          names.filter((name) => shown.has(name)),
          seriesOf
        )
      );
    const key = (name) =>
      legendKey(name, seriesOf(name), ({ currentTarget }) => {
        if (!shown.delete(name)) shown.add(name);
        currentTarget.setAttribute("aria-pressed", shown.has(name));
        redraw();
      });
    redraw();
    return make("div", make("div.legend", names.map(key)), room);
  }

  /* A `tone` is good, doubt or bad. Each has a sign, so colour never stands alone. */
  function badge(tone, words) {
    const signs = { good: "\u2713 ", doubt: "? ", bad: "\u2717 " };
    return make(`span.badge.${tone}`, (signs[tone] + words).trim());
  }

  function check(tone, words) {
    return make("li.signed", badge(tone, ""), make("span", words));
  }

  /* `checks` come from `check`. With no `hasFigures` there is nothing to trust yet. */
  function trustCard({ hasFigures = true, hasFaults, hasDoubts, refusal }, ...checks) {
    const unfaulted = refusal || (hasDoubts ? "Yes, within limits." : "Yes.");
    const answer = hasFaults ? "Take care: there were faults." : unfaulted;
    return card(
      "Can it be trusted?",
      make("p.headline", hasFigures ? answer : "Not yet."),
      make("ul.plain", checks)
    );
  }

  function notice(words) {
    return make("p.note.wide", words);
  }

  /* The whole page: a heading, the first screen, and links to the sections that follow. */
  function frame(title, subtitle, first, sections) {
    const links = make("nav");
    const main = make("main", first, links, sections);
    const relink = () => {
      const link = (node) =>
        Object.assign(make("a", node.firstChild.textContent), { href: `#${node.id}` });
      links.replaceChildren(...[...main.querySelectorAll("section")].map(link));
    };
    relink();
    main.addEventListener("change", relink);
    return make(
      "div.report",
      make("header", make("div", make("h1", title), make("p.note", subtitle)), spar.themeButton()),
      main,
      make("footer.note", `Made by spar ${spar.data.spar}. Point at any mark for its figures.`)
    );
  }

  Object.assign(spar.charts, {
    make,
    section,
    card,
    cards,
    figureOf,
    tableOf,
    picked,
    withLegend,
    foldedCharts,
    badge,
    check,
    trustCard,
    notice,
    frame,
  });
}
