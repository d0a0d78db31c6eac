/* The furniture of a report: sections, figures, tables and pickers. Text only ever enters the page
 * as text nodes. */
/* global marker, shape, whole */
/* exported make, section, card, figureOf, tableOf, picked, withLegend, badge, check, notice, frame */
"use strict";

/* `kind` is a tag with any classes, as in "p.note". Children may be nested lists, or nothing. */
function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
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
  return make("div.card", make("h2", title), children);
}

function figureOf(title, howToRead, content, isWide) {
  const caption = make("figcaption", make("h3", title), make("p.note", howToRead));
  return make(isWide ? "figure.wide" : "figure", caption, content);
}

/* Columns are [heading, cell of a row, class]. Long tables grow on request. */
function tableOf(rows, columns, step = 60) {
  const cell = (tag, kind, content) => make(kind ? `${tag}.${kind}` : tag, content);
  const head = make(
    "tr",
    columns.map(([heading, , kind]) => cell("th", kind, heading))
  );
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

/* Shows `draw(choice)` under a menu of the choices, or with no menu if there is just one. */
function picked(label, choices, draw, nameOf = String) {
  const room = make("div");
  const menu = make(
    "select",
    choices.map((choice) => make("option", nameOf(choice)))
  );
  menu.onchange = () => room.replaceChildren(make("div", draw(choices[menu.selectedIndex])));
  menu.onchange();
  return make("div.picked", choices.length > 1 && make("label.picker", label, menu), room);
}

/* Shows `draw(names)` under a legend whose keys switch the series on and off. A large field starts
 * with a few from top to bottom. */
function withLegend(names, seriesOf, draw) {
  const first =
    names.length > 8
      ? [0, 1, 2, 3, 4].map((i) => names[Math.round((i * (names.length - 1)) / 4)])
      : names;
  const shown = new Set(first);
  const room = make("div");
  const redraw = () =>
    room.replaceChildren(make("div", draw(names.filter((name) => shown.has(name)))));
  const keys = names.map((name) => {
    const sign = { class: `key series-${seriesOf(name) % 8}`, viewBox: "-6 -6 12 12" };
    const key = make("button", shape("svg", sign, marker(seriesOf(name), 0, 0)), name);
    key.setAttribute("aria-pressed", shown.has(name));
    key.onclick = () => {
      if (!shown.delete(name)) shown.add(name);
      key.setAttribute("aria-pressed", shown.has(name));
      redraw();
    };
    return key;
  });
  redraw();
  return make("div", make("div.legend", keys), room);
}

/* A `tone` is good, doubt, bad or plain. Each has a sign of its own, so colour never stands alone. */
function badge(tone, words) {
  const signs = { good: "\u2713 ", doubt: "? ", bad: "\u2717 ", plain: "" };
  return make(`span.badge.${tone}`, (signs[tone] + words).trim());
}

function check(tone, words) {
  return make("li.signed", badge(tone, ""), make("span", words));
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
