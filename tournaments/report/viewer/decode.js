/* Unpacks a replay. replay_writer.c, frame.c and delta_encoder.c say how it was packed. */
"use strict";
spar.viewer = {};
{
  const NEWEST_FORMAT = 2;
  const FORMS = [
    "",
    "box",
    "disc",
    "hex",
    "triangle",
    "diamond",
    "star",
    "cross",
    "burst",
    "storm",
    "label",
    "polygon",
    "path",
    "arrow",
    "bolt",
  ];
  const COLOURS = [
    "",
    "blue",
    "orange",
    "green",
    "pink",
    "sky",
    "red",
    "yellow",
    "brown",
    "grey",
    "ink",
    "paper",
  ];
  const NUMBERS = [
    "form",
    "id",
    "x",
    "y",
    "z",
    "width",
    "height",
    "angle",
    "fill",
    "pale",
    "fade",
    "line",
    "lineWidth",
    "flags",
    "bar",
    "barMax",
    "from",
    "onlyWith",
    "shiftX",
    "shiftY",
  ];
  /* By format. */
  const STRINGS = {
    1: ["text", "badge", "kind", "name", "points", "lights"],
    2: ["text", "badge", "kind", "name", "icon", "label", "points", "lights"],
  };
  const METRICS_CHANNEL = 3;
  const TRUTH_CHANNEL = 4;

  const inflate = (base64) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    /* A blob would go to another of the browser's processes and back. */
    const packed = new ReadableStream({
      start(stream) {
        stream.enqueue(bytes);
        stream.close();
      },
    });
    return new Response(packed.pipeThrough(new DecompressionStream("deflate"))).text();
  };

  const changed = (base, steps, start, count) => {
    const row = base.slice();
    for (let i = 0, place = 0; i < count; i++) {
      place += steps[start + 2 * i];
      while (row.length <= place) {
        row.push(0);
      }
      row[place] += steps[start + 2 * i + 1];
    }
    while (row.length < row[0]) {
      row.push(0);
    }
    row.length = row[0];
    return row;
  };

  /* A row that did not change is shared with the frame before, which keeps a long match small. */
  const applyDeltas = (before, steps) => {
    const rows = [];
    for (let at = 0, cursor = 0; at < steps.length; ) {
      const step = steps[at++];
      if (step === 0) {
        cursor += steps[at++];
      } else if (step > 0) {
        for (const end = cursor + step; cursor < end; cursor++) {
          rows.push(before[cursor]);
        }
      } else {
        const base = step % 2 ? rows[rows.length - 1] || [0] : before[cursor++];
        const count = -step >> 1;
        rows.push(changed(base, steps, at, count));
        at += 2 * count;
      }
    }
    return rows;
  };

  const readChannel = (frames, channel) => {
    let rows = [];
    return frames.map((frame) => {
      rows = applyDeltas(rows, frame[channel] || frame[TRUTH_CHANNEL]);
      return rows;
    });
  };

  const groups = (text, size) => {
    const numbers = text.split(",").slice(0, -1).map(Number);
    return Array.from({ length: numbers.length / size }, (_, i) =>
      numbers.slice(i * size, (i + 1) * size)
    );
  };

  const readFacts = (row, start, stringOf) => {
    const facts = [];
    for (let i = start; i < row.length; i += 2) {
      const value = stringOf(row[i + 1]);
      facts.push({ label: stringOf(row[i]), value, isSection: value === "\t" });
    }
    return facts;
  };

  const readShape = (row, stringOf, strings) => {
    const shape = { icon: "", label: "" };
    NUMBERS.forEach((name, i) => (shape[name] = row[1 + i]));
    strings.forEach((name, i) => (shape[name] = stringOf(row[1 + NUMBERS.length + i])));
    shape.form = FORMS[shape.form];
    shape.fill = COLOURS[shape.fill];
    shape.line = COLOURS[shape.line];
    shape.points = groups(shape.points, 3);
    shape.lights = groups(shape.lights, 2).map(([id, colour]) => ({ id, colour: COLOURS[colour] }));
    shape.facts = readFacts(row, 1 + NUMBERS.length + strings.length, stringOf);
    shape.height = shape.height || shape.width * (shape.form === "hex" ? 2 / Math.sqrt(3) : 1);
    if (shape.points.length && !shape.x && !shape.y && !shape.z) {
      [shape.x, shape.y, shape.z] = [0, 1, 2].map(
        (axis) => shape.points.reduce((sum, point) => sum + point[axis], 0) / shape.points.length
      );
    }
    return shape;
  };

  const readHead = (row, stringOf) => ({
    bounds: row[3] ? { left: row[1], top: row[2], width: row[3], height: row[4] } : null,
    globe: row[5],
    picture: stringOf(row[6]),
    caption: stringOf(row[7]),
    readout: stringOf(row[8]).split("\n").slice(0, -1),
    facts: readFacts(row, 9, stringOf),
  });

  /* Visits each shape once for as long as it stays the same, without keeping it. */
  const eachRow = (frames, visit) => {
    const seen = new WeakSet();
    for (const rows of frames) {
      for (let i = 1; i < rows.length; i++) {
        if (!seen.has(rows[i])) {
          seen.add(rows[i]);
          visit(rows[i]);
        }
      }
    }
  };

  /* One seat's frames, or with -1 the truth's. */
  const readView = (frames, seat, stringOf, strings) => {
    const shapeOf = (row) => readShape(row, stringOf, strings);
    const channel = readChannel(frames, TRUTH_CHANNEL + 1 + seat);
    const heads = channel.map((rows) => readHead(rows[0], stringOf));
    const kindPlace = 1 + NUMBERS.length + strings.indexOf("kind");
    const kinds = new Map();
    eachRow(channel, (row) => {
      if (row[kindPlace] && !kinds.has(row[kindPlace])) {
        kinds.set(row[kindPlace], shapeOf(row));
      }
    });
    let recent = new Map();
    const shapes = (frame) => {
      recent = recent.size > 20000 ? new Map() : recent;
      return channel[frame]
        .slice(1)
        .map((row) => recent.get(row) || recent.set(row, shapeOf(row)).get(row));
    };
    const eachShape = (visit) => eachRow(channel, (row) => visit(shapeOf(row)));
    return { seat, heads, shapes, eachShape, kinds: [...kinds.values()] };
  };

  /* Format 1 kept an event's numbers, to be put in the places that its help marks. */
  const fillHelp = (fields, { name, help = "", names = {} }) => {
    const word = (_, field) => (names[field] || [])[fields[field]] || fields[field];
    const filled = help.replace(/`(subject|object|value|seat)(?::[^`]*)?`/g, word);
    const given = ["subject", "object", "value"].filter((field) => fields[field]);
    const plain = given.map((field) => `${field} ${fields[field]}`).join(", ") || help;
    return filled === help ? `${name}: ${plain}` : filled.replace(/ \([^)]*\)/g, "");
  };

  const readLog = (numbers, stringOf, { format, events }) => {
    const log = [];
    for (let i = 0, frame = 0, tick = 0; i < numbers.length; i += 7) {
      const [frames, ticks, seat, kind, a, b, c] = numbers.slice(i, i + 7);
      frame += frames;
      tick += ticks;
      const when = { frame, tick, seat };
      if (kind < 0) {
        log.push({ ...when, isAction: true, action: stringOf(a), reasons: stringOf(b), seenBy: c });
      } else if (format === 1) {
        const fields = { seat, subject: a, object: b, value: c };
        log.push({ ...when, kind, sentence: fillHelp(fields, events[kind]) });
      } else {
        log.push({ ...when, kind, sentence: stringOf(a) });
      }
    }
    return log;
  };

  spar.viewer.seatColour = (seat) => (seat < 0 ? "grey" : COLOURS[1 + (seat % 8)]);

  spar.viewer.decodeReplay = async (replay) => {
    if (replay.format > NEWEST_FORMAT) {
      throw new Error(`its format, ${replay.format}, is newer than this page`);
    }
    const strings = (await inflate(replay.film)).split("\0");
    const stringOf = (code) => {
      if (code < 0) return strings[-code];
      return code ? String(code - 1) : "";
    };
    const { frames, log } = JSON.parse(strings[0]);
    const metrics = readChannel(frames, METRICS_CHANNEL);
    let time = 0;
    return {
      replay,
      frames: frames.map(([milliseconds, tick, mover], i) => ({
        milliseconds,
        endsAt: (time += milliseconds),
        tick,
        mover,
        isCounted: replay.has_live_metrics || mover >= 0 || i === frames.length - 1,
        metrics: metrics[i].map((row) => row.slice(1)),
      })),
      log: readLog(log, stringOf, replay),
      view: (seat) => readView(frames, seat, stringOf, STRINGS[replay.format]),
    };
  };
}
