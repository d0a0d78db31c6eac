/* What the scripts of every page share: its data, its theme, and a safe way to make elements. */
"use strict";
{
  const root = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");

  /* Strings among the children become text, never markup. An attribute that is a function listens
     for the event of that name, and one that is false or missing is left out. */
  const element = (tag, attributes, ...children) => {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes || {})) {
      if (typeof value === "function") {
        made.addEventListener(name.replace(/^on/, ""), value);
      } else if (value !== false && value !== null && value !== undefined) {
        made.setAttribute(name, value === true ? "" : value);
      }
    }
    const isShown = (child) => child !== false && child !== null && child !== undefined;
    made.append(...children.flat(Infinity).filter(isShown));
    return made;
  };

  /* Whatever paints with spar.colour listens on the document for "spar-theme". */
  const setTheme = (isDark) => {
    root.dataset.theme = isDark ? "dark" : "light";
    document.dispatchEvent(new Event("spar-theme"));
  };

  const themeButton = () =>
    element(
      "button",
      {
        type: "button",
        title: "Light or dark",
        "aria-label": "Light or dark",
        onclick: () => setTheme(root.dataset.theme !== "dark"),
      },
      "◐"
    );

  window.spar = {
    data: JSON.parse(document.getElementById("spar-data").textContent),
    colour: (name) => getComputedStyle(root).getPropertyValue(`--${name}`).trim(),
    element,
    setTheme,
    themeButton,
  };
  setTheme(prefersDark.matches);
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
}
