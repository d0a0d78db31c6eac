/* The pictures that a shape's `icon` names. Each is two SVG paths on a grid of 24 by 24: one to
   fill, in which an overlap makes a hole, and one to stroke. */
"use strict";
{
  const dot = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  const fir = (x, y) => `M${x} ${y}l4 6h-2l3 5h-4v3h-2v-3h-4l3-5h-2z`;
  const wave = (y) => `M3 ${y}q2.25-3 4.5 0t4.5 0t4.5 0t4.5 0`;
  const sparkle = (x, y, r) =>
    `M${x} ${y - r}Q${x} ${y} ${x + r} ${y}Q${x} ${y} ${x} ${y + r}` +
    `Q${x} ${y} ${x - r} ${y}Q${x} ${y} ${x} ${y - r}z`;
  const rays = (count, from, to) =>
    Array.from({ length: count }, (_, i) => {
      const turn = (2 * Math.PI * i) / count;
      const at = (reach) => `${12 + reach * Math.sin(turn)} ${12 + reach * Math.cos(turn)}`;
      return `M${at(from)}L${at(to)}`;
    }).join("");
  const eyes = (y, apart) => dot(12 - apart, y, 1) + dot(12 + apart, y, 1);

  const PEOPLE = {
    archer: ["M22 2l-1.5 7L15 3.500z", "M5 4C15 4 20 9 20 19M5 4l15 15M3 21L19 5"],
    guardian: ["M12 2l9 3v6c0 6-4 9-9 11.500C7 20 3 17 3 11V5zM12 5v14c4-2 6-4 6-8V7z"],
    healer: ["M12 21C5 16 2 12 2 8c0-5 7-7 10-2c3-5 10-3 10 2c0 4-3 8-10 13z"],
    runner: [dot(16, 4, 2.6), "M6 10l4-2l4 1l2 4h4M13 9l-3 6l4 2l-1 5M10 15l-2 3H3"],
    hunter: [
      "M12 11c3 0 7 5 7 8s-4 2-7 2s-7 1-7-2s4-8 7-8z" +
        [dot(3.5, 11, 2.4), dot(8.5, 5.5, 2.7), dot(15.5, 5.5, 2.7)].join("") +
        dot(20.5, 11, 2.4),
    ],
    squire: ["M6 3h15l-4 5l4 5H6z", "M6 3v19"],
    crown: ["M2 6l5 5l5-8l5 8l5-5l-2 11H4zM4 18.500h16V21H4z"],
    skull: [
      "M12 2c6 0 9 4 9 9c0 3-2 5-4 6v5h-3v-3h-1v3h-2v-3h-1v3H7v-5c-2-1-4-3-4-6c0-5 3-9 9-9z" +
        dot(8.3, 11, 2.4) +
        dot(15.7, 11, 2.4),
    ],
  };

  const THINGS = {
    sword: ["M22 2l-1 6L11 17l-4-4l9-10z", "M4 12l8 8M8 16l-5 5"],
    shield: ["M12 2l9 3v6c0 6-4 9-9 11.500C7 20 3 17 3 11V5z"],
    basket: ["M2 11h20l-3 11H5z", "M6 11c0-11 12-11 12 0"],
    wrench: ["M18 2l-4 4l1 3l3 1l4-4c2 5-3 9-7 7l-9 9l-4-4l9-9c-2-4 2-9 7-7z"],
    gear: [dot(12, 12, 7.5) + dot(12, 12, 3), rays(8, 7, 9.5)],
    upgrade: ["M12 2l9 8v4l-9-7l-9 7v-4zM12 11l9 7v4l-9-6l-9 6v-4z"],
    target: [dot(12, 12, 2), dot(12, 12, 5.5) + dot(12, 12, 10)],
    trap: ["M2 21v-3L5.3 5l3.4 12L12 5l3.3 12L18.7 5L22 18v3z"],
    mine: ["M5 3c8-1 17 8 16 16C17 12 12 7 5 3z", "M18 6L3 21"],
    dart: ["M22 2l-3 9l-6-6zM2 17l4-4l4 1l1 4l-4 4l-1-4z", "M17 7L7 17"],
    cannon: [
      "M3 12L20 3l3 6l-8 5a6 6 0 0 0-11 3q-3-2-1-5z" + dot(10, 17.5, 4.5) + dot(10, 17.5, 1.5),
    ],
    tesla: ["M15 1L4 14h6l-2 9L20 9h-7z"],
    flame: [
      "M11 1c1 6 9 8 9 14c0 10-16 10-16 0c0-3 2-5 3-7l2 3c2-3 2-6 2-10z" +
        "M12 13c-6 6-1 7 0 7s6-1 0-7z",
    ],
    frost: [
      "",
      rays(6, 0, 10) +
        "M9 3l3 3l3-3M9 21l3-3l3 3M3 14l4 1l-1 4M21 10l-4-1l1-4M3 10l4-1l-1-4M21 14l-4 1l1 4",
    ],
    ricochet: ["M22 3v8l-7-4z", "M2 6l6 13l10-10M3 22h11"],
    executioner: ["M11 7l4-5c5 1 7 5 7 10l-7 1z", "M17 4L4 22"],
    aura: [sparkle(12, 12, 8), dot(12, 12, 10.5)],
    flak: ["M12 1l3 5v9l3 4H6l3-4V6z", "M12 21v2M4 7L2 5M20 7l2-2"],
  };

  const BUILDINGS = {
    house: ["M12 2l11 10h-3v9h-6v-6h-4v6H4v-9H1z"],
    tower: ["M5 2h3.500v3h1.800V2h3.400v3h1.800V2H19v6l-2.5 2L18 22H6l1.5-12L5 8zM11 12v5h2v-5z"],
    castle: ["M2 4h2v2h2V4h2v6h2V8h4v2h2V4h2v2h2V4h2v17h-7v-4a3 3 0 0 0-6 0v4H2z"],
    shrine: ["M12 2l10 6v1.500H2V8zM2 19.500h20V22H2zM4 11h3v7H4zM10.5 11h3v7h-3zM17 11h3v7h-3z"],
    ruin: ["M2 19h20v3H2zM3 3h9l-2 3H3zM4.5 7h4v11h-4zM11 13l3-2v7h-3zM16.5 8l4 3v7h-4z"],
  };

  const LAND = {
    plains: ["", "M7 12V7M4.5 12L3 9M9.5 12L11 9M17 19v-5M14.5 19L13 16M19.5 19l1.5-3"],
    forest: [fir(6.5, 7) + fir(17.5, 3)],
    hills: ["", "M1 17Q8 2 15 17M13 12q5-7 10 5"],
    mountain: ["M1 20L9 4l5 9l3-4l6 11zM9 7l-2.5 5L9 11l2.5 1z"],
    water: ["", wave(9) + wave(16)],
    ocean: ["", wave(6) + wave(12) + wave(18)],
    ford: [dot(5, 12, 2.6) + dot(12, 12, 2.6) + dot(19, 12, 2.6), wave(5) + wave(20)],
    swamp: ["M10.5 2h3v7h-3z", "M12 9v7M8 16L5 9M16 16l3-7" + wave(20)],
    badlands: ["M1 21l3-9h5l1 4l2-11h7l1 9l3 7z"],
    mangrove: ["M3 10C3 0 21 0 21 10z", "M12 10v4M12 14q-6 0-7 6M12 14q6 0 7 6M12 14v6" + wave(21)],
    desert: ["", "M12 20V4M6 8v3q0 3 6 3M18 6v2q0 3-6 3M5 21h14"],
  };

  const PLANTS = {
    wheat: [
      "M12 1q3 4 0 7q-3-3 0-7zM11 13Q5 12 5 6q6 1 6 7zM13 13q6-1 6-7q-6 1-6 7z" +
        "M11 19q-6-1-6-7q6 1 6 7zM13 19q6-1 6-7q-6 1-6 7z",
      "M12 9v13",
    ],
    berry: [dot(7, 17, 4.5) + dot(17.5, 16, 4.5), "M7 13Q9 6 14 3q3 5 3 9M14 3h5"],
    mint: ["M21 3C9 3 3 8 5 17L16 8L7 19c10 2 14-4 14-16z", "M6 18l-3 3"],
    sagebrush: [dot(5, 10, 3) + dot(12, 5, 3) + dot(19, 10, 3), "M12 22V8M12 21L6 12M12 21l6-9"],
    nipa: ["M12 21Q7 10 12 1q5 9 0 20zM10 21Q2 17 1 7q7 5 9 14zM14 21q8-4 9-14q-7 5-9 14z"],
    scrub: ["", "M12 21V9L9 4M12 12l5-7M12 19L4 11M7 14V8M12 18l9-6M17 14.500l3 3M6 21h12"],
    gentian: ["M4 3l5 3l3-4l3 4l5-3c0 7-3 11-8 11S4 10 4 3zM12 21q1-5 8-5q-1 5-8 5z", "M12 14v8"],
    date_palm: [
      "M12 8Q6 0 1 7q6-2 11 1Q3 7 3 15q4-5 9-7q5 2 9 7q0-8-9-7q5-3 11-1q-5-7-11 1z",
      "M12 8q-2 7 0 14M8 22h8",
    ],
    orchard: [
      dot(12, 9, 8) + dot(8.5, 8, 1.5) + dot(14, 5.5, 1.5) + dot(14.5, 11.5, 1.5),
      "M12 17v5M8 22h8",
    ],
    lotus: [
      "M12 3q7 8 0 16q-7-8 0-16zM10 20Q1 18 1 8q3 0 6 3q0 5 3 9zM14 20q9-2 9-12q-3 0-6 3q0 5-3 9z",
    ],
    world_tree: ["M7 5c1-5 9-5 10 0c7 0 7 9 1 9h-4v5l5 3H5l5-3v-5H6C0 14 0 5 7 5z"],
    mandrake: [
      "M12 8c7 0 6 8 3 10l2 5l-5-4l-5 4l2-5c-3-2-4-10 3-10z" + eyes(13, 2),
      "M12 8V2M11 7L6 3M13 7l5-4",
    ],
    beehive: [
      "M7 6c1-5 9-5 10 0zM6 7.500h12l2 4H4zM3.5 13h17l1 3h-19zM2.5 17.500H10V22H3z" +
        "M14 17.500h7.500L21 22h-7z",
    ],
  };

  const ANIMALS = {
    deer: [
      "M4 10l5 1h6l5-1l-4 4l-2.5 9h-3L8 14z" + eyes(14.5, 2),
      "M10 11L6 6V1M6 6L2 4M8 8l2-5M14 11l4-5V1M18 6l4-2M16 8l-2-5",
    ],
    frog: [
      "M3 10C1 2 10 2 10.5 7h3C14 2 23 2 21 10c6 14-24 14-18 0zM6 14q6 7 12 0q-6 3-12 0z" +
        dot(6.5, 7.5, 1.5) + dot(17.5, 7.5, 1.5),
    ],
    camel: ["M1 13q3-12 6-4q3-7 6 2h2l1-7h4l3 3h-4c0 5-1 8-5 9v6h-2v-6H5v6H3v-6z"],
    ibex: ["M9 10l5-1l8 6l-1 2l-3-1l-1 4l-2-4l-2 6H5z" + dot(14.5, 12.5, 1), "M13 9C12 0 2 1 2 10"],
    bighorn: [
      "M8 6h8l-2 15h-4z" + eyes(10, 2),
      "M9 7C4 0-2 10 4 13q3 0 2-4M15 7c5-7 11 3 5 6q-3 0-2-4",
    ],
    mud_crab: [
      "M5 15c0-7 14-7 14 0s-14 7-14 0zM1 8l2-6l2 4l3-2l-2 6zM23 8l-2-6l-2 4l-3-2l2 6z",
      "M5 9l2 3M19 9l-2 3M5 16l-4 2M19 16l4 2M7 19l-2 3M17 19l2 3",
    ],
    herring: ["M23 12C18 3 10 6 6 11L1 6v12l5-5c4 5 12 8 17-1z" + dot(17.5, 11, 1.2)],
    aurochs: ["M6 8h12l-2 9c2 7-10 7-8 0z" + eyes(12, 2.5), "M7 9Q0 9 3 2M17 9q7 0 4-7"],
    tiger: [
      "M3 2l6 4h2l1 5l1-5h2l6-4v9c3 14-21 14-18 0zM10 16l2 3l2-3z" +
        dot(7.5, 12.5, 1.5) + dot(16.5, 12.5, 1.5),
    ],
    mammoth: ["M1 12C1 4 9 4 13 5c4-4 9-1 9 5v11h-2.500v-8L16 14v7h-4v-4H6v4H2z" + dot(18, 8, 1)],
    griffin: [
      "M12 9L1 3c0 7 3 11 8 12l-2 7l5-2l5 2l-2-7c5-1 8-5 8-12z" + "M10 7c-1-6 5-6 7-3h-3v3l-2 1z",
    ],
  };

  const MINERALS = {
    agate: [
      dot(12, 13, 2),
      "M12 3C26 5 24 22 11 21S1 4 12 3zM12 7.500c8 1 7 10 0 9.500s-6-9 0-9.500z",
    ],
    peat: [
      "M2 16h9.300v5H2zM12.7 16H22v5h-9.300zM4 10h7.300v4.600H4zM12.7 10H20v4.600h-7.300z" +
        "M8 4h8v4.600H8z",
    ],
    obsidian: ["M13 1l7 11l-4 10H7L4 13zM13 5l-2 9l4 5l-2-5z"],
    pearl: ["M2 15h20c-1 9-19 9-20 0z" + dot(12, 10.5, 3.5), "M2 15C1 2 14 0 21 5"],
    quartz: ["M12 1l3.5 5L14 21h-4L8.5 6zM2 8l5 2l1.7 11H6L2 13zM22 8l-5 2l-1.7 11H18l4-8z"],
    silver: ["M14 2a10 10 0 1 0 8 13A8 8 0 0 1 14 2z"],
    gold: ["M3 13h6.500l2 7H1zM14.5 13H21l2 7H12.500zM8.8 4.500h6.400l2 7H6.800z"],
    marble: [
      "M4 2h16v3.500H4zM4 18.500h16V22H4zM6.5 7H9v10H6.500zM10.75 7h2.500v10h-2.500z" +
        "M15 7h2.500v10H15z",
    ],
    diamond: [
      "M6 3h12l5 6H1zM1.5 10.500H7L10.5 21zM8.5 10.500h7L12 22zM17 10.500h5.500l-9 10.500z",
    ],
    sunstone: [dot(12, 12, 5), rays(8, 8, 10.5)],
    amber: ["M12 1c3 6 8 9 8 14c0 10-16 10-16 0c0-5 5-8 8-14z" + sparkle(12, 15, 5)],
  };

  const ALL = { ...PEOPLE, ...THINGS, ...BUILDINGS, ...LAND, ...PLANTS, ...ANIMALS, ...MINERALS };

  spar.viewer.icons = new Map(
    Object.entries(ALL).map(([name, [solid, lines = ""]]) => [
      name,
      { solid: new Path2D(solid), lines: new Path2D(lines) },
    ])
  );
}
