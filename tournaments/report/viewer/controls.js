/* The clock of a replay, and the buttons and slider that work it. */
"use strict";
{
  const { element, viewer } = spar;
  const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];
  const ICONS = {
    first: "M3 3h2v10H3zM13 3v10L6 8z",
    back: "M10.5 2.5 5 8l5.5 5.5 1.4-1.4L7.8 8l4.1-4.1z",
    play: "M4 2v12l10-6z",
    pause: "M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z",
    next: "M5.5 2.5 11 8l-5.5 5.5-1.4-1.4L8.2 8 4.1 3.9z",
    last: "M11 3h2v10h-2zM3 3v10l7-5z",
  };

  const icon = (name) => {
    const [svg, path] = ["svg", "path"].map((tag) =>
      document.createElementNS("http://www.w3.org/2000/svg", tag)
    );
    svg.setAttribute("viewBox", "0 0 16 16");
    path.setAttribute("d", ICONS[name]);
    svg.append(path);
    return svg;
  };

  const button = (name, label, keys, onclick) =>
    element(
      "button",
      { type: "button", "aria-label": label, title: `${label} (${keys})`, onclick },
      icon(name)
    );

  /* It stands at `share`, from 0 to 1, of the way into `frame`, and runs until it ends `goal`. */
  viewer.Controls = class {
    constructor(frames, onChange) {
      Object.assign(this, { frames, onChange, frame: 0, share: 1, goal: 0, isPlaying: false });
      this.last = frames.length - 1;
      this.playButton = button("play", "Play", "space", () => this.toggle());
      this.slider = element("input", {
        type: "range",
        min: 0,
        max: this.last,
        "aria-label": "Frame",
        oninput: () => this.seek(Number(this.slider.value)),
      });
      this.place = element("output", { class: "viewer-place", "aria-live": "off" });
      this.place.style.minWidth = `${this.placeText(this.last).length}ch`;
      this.speed = element(
        "select",
        { "aria-label": "Speed", title: "Speed (up and down)" },
        SPEEDS.map((speed) =>
          element("option", { value: speed, selected: speed === 1 }, `${speed}×`)
        )
      );
      this.track = element("div", { class: "viewer-track" }, this.slider);
      this.root = element("div", { class: "viewer-controls" }, [
        button("first", "First frame", "Home", () => this.seek(0)),
        button("back", "Step back", "left", () => this.step(-1)),
        this.playButton,
        button("next", "Step on", "right", () => this.step(1)),
        button("last", "Last frame", "End", () => this.seek(this.last)),
        [this.track, this.place, this.speed],
      ]);
    }

    placeText(frame) {
      return `tick ${this.frames[frame].tick} · frame ${frame} of ${this.last}`;
    }

    get time() {
      const { endsAt, milliseconds } = this.frames[this.frame];
      return endsAt - (1 - this.share) * milliseconds;
    }

    seek(frame, share = 1) {
      this.stop();
      this.frame = this.goal = Math.max(0, Math.min(this.last, frame));
      this.share = share;
      this.update();
    }

    /* One step on is played out, so that what happens in it is seen. */
    step(by) {
      const isPlayed = by === 1 && this.frame < this.last;
      this.seek(this.frame + by, isPlayed ? 0 : 1);
      if (isPlayed) {
        this.run();
      }
    }

    toggle() {
      const wasPlaying = this.isPlaying;
      this.seek(!wasPlaying && this.frame === this.last ? 0 : this.frame);
      if (!wasPlaying) {
        this.isPlaying = true;
        this.goal = this.last;
        this.run();
        this.update();
      }
    }

    changeSpeed(by) {
      this.speed.selectedIndex = Math.max(
        0,
        Math.min(SPEEDS.length - 1, this.speed.selectedIndex + by)
      );
    }

    stop() {
      cancelAnimationFrame(this.request);
      this.isPlaying = false;
    }

    run(before = performance.now()) {
      this.request = requestAnimationFrame((now) => {
        /* A tab that was hidden carries on from where it was. */
        this.advance(Math.max(0, Math.min(now - before, 250)) * Number(this.speed.value));
        if (this.frame === this.goal && this.share === 1) {
          this.isPlaying = false;
        } else {
          this.run(now);
        }
        this.update();
      });
    }

    advance(milliseconds) {
      const time = this.time + milliseconds;
      while (this.frame < this.goal && this.frames[this.frame].endsAt <= time) {
        this.frame++;
      }
      const { endsAt, milliseconds: length } = this.frames[this.frame];
      this.share = time >= endsAt ? 1 : 1 - (endsAt - time) / length;
    }

    update() {
      const [name, label] = this.isPlaying ? ["pause", "Pause"] : ["play", "Play"];
      if (this.playButton.getAttribute("aria-label") !== label) {
        this.playButton.setAttribute("aria-label", label);
        this.playButton.title = `${label} (space)`;
        this.playButton.replaceChildren(icon(name));
      }
      this.slider.value = this.frame;
      this.place.textContent = this.placeText(this.frame);
      this.onChange();
    }
  };
}
