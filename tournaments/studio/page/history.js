/* A match in progress, put together from the pieces of replay that its session sends. It has the
   `replay`, `frames` and `log` that the viewer's panel and log read. People who share the screen
   each have a past of their own, and only that of the seat at the table can be reached. */
"use strict";
{
  const { viewer, studio } = spar;

  studio.History = class {
    constructor() {
      this.pasts = new Map();
      this.turnTo(null);
    }

    turnTo(seat) {
      if (!this.pasts.has(seat)) {
        this.pasts.set(seat, { pieces: [], frames: [], heads: [], log: [], kinds: new Map() });
      }
      Object.assign(this, this.pasts.get(seat));
    }

    get last() {
      return this.frames.length - 1;
    }

    /* After an undo, a piece begins before the last one ended. */
    cutTo(moves) {
      while (this.pieces.length && this.pieces[this.pieces.length - 1].moves > moves) {
        const { firstFrame, firstEntry } = this.pieces.pop();
        this.frames.length = this.heads.length = firstFrame;
        this.log.length = firstEntry;
      }
    }

    /* Returns the view of the piece, with its `firstFrame`, and the heads and the legend of the
       whole match. */
    async add({ replay, seat, first, moves, is_chained: isChained }) {
      const match = await viewer.decodeReplay(replay);
      const view = match.view(-1);
      this.turnTo(seat);
      this.cutTo(first);
      const firstFrame = this.frames.length;
      this.pieces.push({ moves, isChained, firstFrame, firstEntry: this.log.length });
      this.replay = replay;
      match.frames.forEach((frame, i) => {
        this.frames.push({ ...frame, shapes: () => view.shapes(i) });
        this.heads.push(view.heads[i]);
      });
      match.log.forEach((entry) => this.log.push({ ...entry, frame: firstFrame + entry.frame }));
      view.kinds.forEach(
        (shape) => this.kinds.has(shape.kind) || this.kinds.set(shape.kind, shape)
      );
      return { ...view, firstFrame, heads: this.heads, kinds: [...this.kinds.values()] };
    }

    /* The actions since the last position at which no choice was under way. */
    stepsOfChoice() {
      const first = this.pieces.findLastIndex(({ isChained }) => !isChained) + 1;
      const entries =
        first && this.pieces[first] ? this.log.slice(this.pieces[first].firstEntry) : [];
      return entries.filter(({ isAction }) => isAction).map(({ action }) => action);
    }

    shapes(frame) {
      return this.frames[Math.max(0, frame)].shapes();
    }

    millisecondsAfter(frame) {
      return this.frames.slice(frame + 1).reduce((sum, each) => sum + each.milliseconds, 0);
    }
  };
}
