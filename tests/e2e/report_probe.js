/* Runs inside a report, for test_report.py. */
"use strict";
{
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];

  /* The value at a place on an axis, going by its first and last tick labels. */
  const ruler = (plot, direction) => {
    const ticks = all(`[data-${direction}]`, plot);
    const [a, b] = [ticks[0], ticks[ticks.length - 1]].map((tick) => ({
      place: +tick.getAttribute(direction),
      value: +tick.dataset[direction],
    }));
    return (place) => a.value + ((place - a.place) * (b.value - a.value)) / (b.place - a.place);
  };

  /* A cell gives the figure that it holds. Any other mark gives where its dot or its bar's end lies
   * on the axis, and then the ends of its interval. */
  const readMark = (mark) => {
    const plot = mark.closest("svg");
    const [dot, bar, whisker] = [".dot", ".bar", ".whisker"].map((part) =>
      mark.querySelector(part)
    );
    if (!dot && !bar) return [+mark.dataset.value];
    const place = dot && dot.transform.baseVal[0].matrix;
    if (plot.querySelector("[data-y]")) return [ruler(plot, "y")(place.f)];
    const x = ruler(plot, "x");
    const ends = ["x1", "x2"].map((end) => x(+whisker.getAttribute(end)));
    if (dot) return [x(place.e), ...ends];
    return [x(bar.x.baseVal.value) + x(bar.x.baseVal.value + bar.width.baseVal.value), ...ends];
  };

  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;

  const plotFlaws = (plot) => {
    const name = plot.getAttribute("aria-label");
    const frame = plot.closest("figure").getBoundingClientRect();
    const boxes = all(":scope > text", plot).map((text) => ({
      text,
      box: text.getBoundingClientRect(),
    }));
    const level = boxes.filter(({ text }) => !text.hasAttribute("transform"));
    const isOutside = ({ box }) => box.left < frame.left || box.right > frame.right;
    const isCovered = (own, i) => level.slice(i + 1).some((other) => overlap(own.box, other.box));
    const scale = plot.getBoundingClientRect().width / plot.viewBox.baseVal.width;
    return [
      !plot.querySelector(".axis-title") && `${name}: no axis has a title`,
      all("[data-x]", plot).length === 1 &&
        all("[data-y]", plot).length === 0 &&
        `${name}: its axis has one tick`,
      scale < 0.9 && innerWidth > 1200 && `${name}: it is shrunk`,
      ...boxes.filter(isOutside).map(({ text }) => `${name}: "${text.textContent}" sticks out`),
      ...level.filter(isCovered).map(({ text }) => `${name}: "${text.textContent}" is covered`),
    ];
  };

  const flaws = (root = document.querySelector(".report")) =>
    [
      (root.innerHTML.match(/.{0,60}(NaN|Infinity|undefined|\bnull\b|\[object ).{0,20}/) || [])[0],
      document.documentElement.scrollWidth > innerWidth && "the page scrolls sideways",
      ...all(".plot", root).flatMap(plotFlaws),
    ].filter(Boolean);

  /* Each fold, another choice of each menu, and of those that it brings, and then the buttons. */
  const tryEverything = () => {
    const found = [];
    for (const fold of all(".fold")) {
      fold.open = true;
      fold.dispatchEvent(new Event("toggle"));
    }
    for (let i = 0; i < all(".report select").length; i++) {
      const menu = all(".report select")[i];
      const scope = menu.closest("figure") || undefined;
      menu.selectedIndex = (menu.selectedIndex + menu.length - 1) % menu.length;
      menu.dispatchEvent(new Event("change", { bubbles: true }));
      found.push(...flaws(scope));
    }
    all(".legend button:first-child, button.more").forEach((button) => button.click());
    return [...new Set([...found, ...flaws()])];
  };

  const read = (figure) => all(".mark", figure).map((mark) => [mark.dataset.name, readMark(mark)]);
  window.probe = { flaws, tryEverything, read };
}
