// The slowest path by cycle: what issues, what stalls, and what is in flight on each counter.
/* global byId, code, element, grouped, Surface */
/* exported Timeline */

const LANE_LABELS = 84;
const AXIS_HEIGHT = 18;
const ISSUE_HEIGHT = 22;
const LANE_GAP = 5;
const MAX_TRACK_HEIGHT = 12;
const SHARE_WIDTH = 3;
const MIN_SPAN = 20;

/**
 * @typedef {object} Bar
 * @property {number} index
 * @property {number} start
 * @property {number} end
 * @property {number} track Bars that overlap in time stand on different tracks of their lane.
 * @property {string} colour
 * @property {string} what
 *
 * @typedef {object} Lane
 * @property {string} name
 * @property {Bar[]} bars By start.
 * @property {number[]} tracks When each is free again.
 * @property {number} top
 * @property {number} trackHeight
 */

class Timeline {
  #surface = new Surface(byId("timeline"));
  /** @type {Lane[]} */
  #lanes = [];
  /**
   * Each loop's first trip.
   * @type {Map<number, [number, number]>}
   */
  #loops = new Map();
  /** @type {Map<number, number>} */
  #issuedAt = new Map();
  #length = 1;
  #start = 0;
  #span = 1;
  /** What the canvas shows. */
  #drawn = "";

  /**
   * @param {Kernel} kernel
   * @param {Select} select
   * @param {() => void} redraw
   */
  constructor(kernel, select, redraw) {
    this.#addBars(kernel);
    this.#span = this.#length;

    const { canvas } = this.#surface;
    let dragged = 0;
    /** @type {(start: number, span: number) => void} */
    const look = (start, span) => {
      this.#look(start, span);
      redraw();
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      const pivot = this.#cycleAt(event.offsetX);
      const span = Math.min(this.#length, Math.max(MIN_SPAN, this.#span * Math.exp(event.deltaY / 400)));
      look(pivot - ((pivot - this.#start) * span) / this.#span + event.deltaX / this.#scale(), span);
    };
    canvas.ondblclick = () => look(0, this.#length);
    canvas.onpointerdown = (event) => {
      dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (event.buttons === 1) {
        dragged += Math.abs(event.movementX);
        look(this.#start - event.movementX / this.#scale(), this.#span);
      }
    };
    canvas.onclick = (event) => {
      const bar = this.#barAt(event);
      if (bar && dragged < 4) {
        select(bar.index);
      }
    };
    this.#surface.explains((event) => {
      const bar = this.#barAt(event);
      const row = bar && kernel.rows[bar.index];
      const when = bar && `${bar.what}, ~${grouped(bar.end - bar.start)} cycles from cycle ${grouped(bar.start)}`;
      return row && [code(row.text), element("div", "aside", `line ${row.line} · ${when}`)];
    });
  }

  /** @param {Kernel} kernel */
  #addBars(kernel) {
    /** @type {(name: string, bar: Omit<Bar, "track">) => void} */
    const add = (name, bar) => {
      let lane = this.#lanes.find((lane) => lane.name === name);
      if (!lane) {
        this.#lanes.push((lane = { name, bars: [], tracks: [], top: 0, trackHeight: 0 }));
      }
      if (bar.end > bar.start) {
        const free = name === "issue" ? 0 : lane.tracks.findIndex((end) => end <= bar.start);
        const track = free < 0 ? lane.tracks.length : free;
        lane.tracks[track] = bar.end;
        lane.bars.push({ ...bar, track });
        this.#length = Math.max(this.#length, bar.end);
      }
    };
    for (const [index, start, stalled, cause] of kernel.charts.issues) {
      const { issue, padding = 0, unit } = kernel.rows[index];
      const [worked, end, loop] = [start + issue - padding, start + issue, kernel.loopOf(index)];
      if (stalled > 0) {
        add("issue", {
          index,
          start: start - stalled,
          end: start,
          colour: kernel.colour(cause),
          what: `${cause} stall`,
        });
      }
      add("issue", { index, start, end: worked, colour: "work", what: `${unit} issue` });
      add("issue", { index, start: worked, end, colour: "padding", what: "padding" });
      this.#issuedAt.set(index, start);
      if (loop !== null) {
        this.#loops.set(loop, [this.#loops.get(loop)?.[0] ?? start - stalled, end]);
      }
    }
    for (const [index, counter, start, end] of kernel.charts.flights) {
      add(counter, { index, start, end, colour: kernel.colour(counter), what: `in flight on ${counter}` });
    }
  }

  /** @param {number} index */
  reveal(index) {
    const cycle = this.#issuedAt.get(index);
    if (cycle !== undefined && (cycle < this.#start || cycle > this.#start + this.#span)) {
      this.#look(cycle - this.#span / 2, this.#span);
    }
  }

  /**
   * @param {number} start
   * @param {number} span
   */
  #look(start, span) {
    this.#span = span;
    this.#start = Math.max(0, Math.min(start, this.#length - span));
  }

  /** Pixels for each cycle. */
  #scale() {
    return Math.max(1, this.#surface.width - LANE_LABELS - 10) / this.#span;
  }

  /** @param {number} x */
  #cycleAt(x) {
    return this.#start + (x - LANE_LABELS) / this.#scale();
  }

  /** @param {number} cycle */
  #xOf(cycle) {
    return LANE_LABELS + (cycle - this.#start) * this.#scale();
  }

  /** @param {MouseEvent} event */
  #barAt({ offsetX, offsetY }) {
    const [cycle, lane] = [this.#cycleAt(offsetX), this.#lanes.findLast(({ top }) => top <= offsetY)];
    const track = lane && Math.floor((offsetY - lane.top) / lane.trackHeight);
    return lane?.bars.find((bar) => bar.track === track && bar.start <= cycle && cycle < bar.end);
  }

  /** @param {number} selected */
  draw(selected) {
    const surface = this.#surface;
    const { clientWidth, clientHeight } = surface.canvas;
    const state = [
      selected,
      this.#start,
      this.#span,
      clientWidth,
      clientHeight,
      document.documentElement.dataset.theme,
    ];
    if (this.#drawn === (this.#drawn = state.join())) {
      return;
    }
    surface.clear();
    this.#layOut();
    for (const { name, top, tracks, trackHeight } of this.#lanes) {
      surface.label(name, LANE_LABELS - 8, top + (tracks.length * trackHeight) / 2, "right");
    }
    surface.context.clip(new Path2D(`M${LANE_LABELS} 0H${surface.width}V${surface.height}H${LANE_LABELS}z`));
    this.#drawAxis();
    this.#lanes.forEach((lane, order) => {
      const isCrowded = order === 0 && (lane.bars.length * this.#span) / this.#length > surface.width;
      return isCrowded ? this.#drawShares(lane) : this.#drawLane(lane, selected);
    });
    const cycle = this.#issuedAt.get(selected);
    if (cycle !== undefined) {
      surface.ink("accent").fillRect(this.#xOf(cycle) - 0.5, AXIS_HEIGHT, 1.5, surface.height);
    }
  }

  /** Each lane of a counter gets an equal share of the height, or less if it has few tracks. */
  #layOut() {
    let top = AXIS_HEIGHT + LANE_GAP;
    this.#lanes.forEach((lane, order) => {
      const share = (this.#surface.height - top) / (this.#lanes.length - order) - LANE_GAP;
      const tracks = Math.max(1, lane.tracks.length);
      Object.assign(lane, {
        top,
        trackHeight: order === 0 ? ISSUE_HEIGHT : Math.min(MAX_TRACK_HEIGHT, share / tracks),
      });
      top += tracks * lane.trackHeight + LANE_GAP;
    });
  }

  #drawAxis() {
    const surface = this.#surface;
    for (const [start, end] of this.#loops.values()) {
      const [x, width] = [this.#xOf(start), (end - start) * this.#scale()];
      surface.ink("loop", 0.08).fillRect(x, AXIS_HEIGHT, width, surface.height);
      surface.ink("loop", 0.8).fillRect(x, AXIS_HEIGHT, width, 2);
    }
    const least = Math.max(1, 80 / this.#scale());
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    for (let cycle = Math.ceil(this.#start / step) * step; cycle <= this.#start + this.#span; cycle += step) {
      surface.ink("rule").fillRect(this.#xOf(cycle), 4, 1, surface.height);
      surface.label(grouped(cycle), this.#xOf(cycle) + 4, AXIS_HEIGHT / 2 + 1, "left");
    }
  }

  /**
   * Where bars are thinner than a pixel, each column shows the share of its cycles that each colour has.
   * @param {Lane} lane
   */
  #drawShares({ bars, top, trackHeight }) {
    const columns = Math.ceil(this.#surface.width / SHARE_WIDTH);
    const shares = new Map([["work", new Float32Array(columns)]]);
    for (const { start, end, colour } of bars) {
      const [from, to] = [this.#xOf(start) / SHARE_WIDTH, this.#xOf(end) / SHARE_WIDTH];
      const share = shares.get(colour) ?? new Float32Array(columns);
      shares.set(colour, share);
      for (let column = Math.max(0, Math.floor(from)); column < Math.min(to, columns); column++) {
        share[column] += Math.min(to, column + 1) - Math.max(from, column);
      }
    }
    const floors = new Float32Array(columns).fill(top + trackHeight - 1);
    for (const [colour, share] of shares) {
      const context = this.#surface.ink(colour);
      share.forEach((part, column) => {
        floors[column] -= part * (trackHeight - 1);
        context.fillRect(column * SHARE_WIDTH, floors[column], SHARE_WIDTH, part * (trackHeight - 1));
      });
    }
  }

  /**
   * @param {Lane} lane
   * @param {number} selected
   */
  #drawLane({ bars, top, trackHeight }, selected) {
    const height = trackHeight > 3 ? trackHeight - 1 : trackHeight;
    for (const bar of bars) {
      if (bar.end > this.#start && bar.start < this.#start + this.#span) {
        const [x, y, width] = [
          this.#xOf(bar.start),
          top + bar.track * trackHeight,
          (bar.end - bar.start) * this.#scale(),
        ];
        this.#surface.ink(bar.colour).fillRect(x, y, width > 4 ? width - 1 : Math.max(width, 0.5), height);
        if (bar.index === selected) {
          this.#surface.ink("text").strokeRect(x, y, width, height);
        }
      }
    }
  }
}
