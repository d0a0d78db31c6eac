/* One small sample of each kind of shape, with its name. */
"use strict";
{
  const { element, viewer } = spar;
  const SIZE = 22;
  const MOST_LETTERS = 5;
  const ORDER =
    "polygon hex box star cross diamond triangle disc label path arrow bolt burst storm".split(" ");

  const sample = (shape) => {
    const hasText = shape.text.length <= MOST_LETTERS && !viewer.icons.has(shape.icon);
    const text = hasText ? shape.text : "";
    const isWide = text.length > 2 && ["box", "label"].includes(shape.form);
    const room = isWide ? 9 * text.length + 6 : SIZE;
    const tall = shape.points.length ? 1 : shape.height / (shape.width || 1);
    const isLine = shape.points.length > 0 && shape.form !== "polygon";
    const canvas = element("canvas");
    canvas.style.width = `${room}px`;
    const small = {
      ...shape,
      form: shape.form === "polygon" ? "hex" : shape.form,
      x: room / 2,
      y: SIZE / 2,
      width: (room - 3) / Math.min(1.5, Math.max(1, tall)),
      height: shape.form === "label" ? 12 : (SIZE - 3) * Math.max(0.75, Math.min(1, tall)),
      points: isLine ? [2, SIZE - 2].map((x) => [x, SIZE / 2]) : [],
      lineWidth: Math.min(shape.lineWidth, 2),
      text: isLine ? "" : text,
      badge: "",
      barMax: 0,
      isSample: true,
    };
    viewer.forms.paint(viewer.forms.sharpPen(canvas, room, SIZE), small, 1, 0);
    return canvas;
  };

  /* Ground comes first, then pieces with a picture, then other pieces, lines and effects. */
  const groupOf = (shape) => {
    if (viewer.forms.isGround(shape)) return 0;
    return viewer.icons.has(shape.icon) ? 1 : 2;
  };

  const inOrder = (a, b) =>
    groupOf(a) - groupOf(b) ||
    ORDER.indexOf(a.form) - ORDER.indexOf(b.form) ||
    a.kind.localeCompare(b.kind);

  viewer.legendOf = (shapes) =>
    [...shapes].sort(inOrder).map((shape) => element("li", {}, sample(shape), shape.kind));
}
