/* A page that is all viewer. What follows the # in its address says where it stands. */
"use strict";
{
  const host = spar.element("main", { class: "viewer-alone" });
  document.body.append(host);

  const readPlace = () => {
    const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    if (place.theme) {
      spar.setTheme(place.theme === "dark");
    }
    return place;
  };

  /* Browsers limit how often the address may change, and a drag of the slider is over the limit. */
  let pending = 0;
  const onRest = ({ frame, seat, select }) => {
    const parts = [`frame=${frame}`, seat >= 0 && `seat=${seat}`, select && `select=${select}`];
    clearTimeout(pending);
    /* In a notebook's frame a bare # would be taken as part of the notebook's address. */
    const address = `${location.href.split("#")[0]}#${parts.filter(Boolean).join("&")}`;
    pending = setTimeout(() => history.replaceState(null, "", address), 300);
  };

  const options = { place: readPlace(), tools: spar.themeButton(), onRest };
  spar.viewer.ready = spar.viewer.mount(host, spar.data, options).ready;
  window.addEventListener("hashchange", async () => {
    const place = readPlace();
    const shown = await spar.viewer.ready;
    if (shown) {
      shown.go(place);
    }
  });
}
