// The listing, of which only the rows in view exist, with its links and its overview.
/* global byId, code, element, grouped, heatColour, styled, Surface, swatch */
/* exported Listing, NOTABLE_CYCLES */

const ROW_HEIGHT = 20;
const SPARE_ROWS = 8;
/** Shorter stalls, which most dependent arithmetic has, get no remark or link until they are selected. */
const NOTABLE_CYCLES = 8;
const MAX_LOOP_BARS = 4;

class Listing {
  #scroller = byId("listing");
  #links = new Surface(byId("links").firstElementChild);
  #overview = new Surface(byId("overview").firstElementChild);
  /**
   * The instruction of each row. A label has a row of its own, above its instruction's.
   * @type {number[]}
   */
  #indexOf = [];
  /** @type {number[]} */
  #rowOf = [];
  /** What the rows that exist were made for. */
  #made = "";

  /**
   * @param {Kernel} kernel
   * @param {Select} select
   * @param {() => void} redraw
   */
  constructor(kernel, select, redraw) {
    this.kernel = kernel;
    let width = 0;
    kernel.rows.forEach(({ label, text }, index) => {
      this.#rowOf.push(this.#indexOf.push(...(label === undefined ? [index] : [index, index])) - 1);
      width = Math.max(width, text.length);
    });
    byId("rows").style.height = `${this.#indexOf.length * ROW_HEIGHT}px`;
    byId("rows").style.setProperty("--text-width", `${width + 2}ch`);
    byId("rows").onclick = (event) => {
      const index = this.#indexOf[Math.floor((event.clientY - byId("rows").getBoundingClientRect().top) / ROW_HEIGHT)];
      select(index);
    };
    this.#scroller.scrollTop = 0;
    this.#scroller.onscroll = redraw;
    this.#overview.canvas.onpointerdown = this.#overview.canvas.onpointermove = ({ buttons, offsetY }) => {
      if (buttons === 1) {
        this.#centre(offsetY / this.#overviewScale());
      }
    };
  }

  /** The first and the last instruction in view. */
  inView() {
    return this.#rowsInView(0).map((row) => this.#indexOf[row]);
  }

  /** @param {number} index */
  reveal(index) {
    const [row, [first, last]] = [this.#rowOf[index], this.#rowsInView(0)];
    if (row < first - 2 || row > last + 2) {
      this.#centre(row);
    } else {
      const { scrollTop, clientHeight } = this.#scroller;
      this.#scroller.scrollTop = Math.min(row * ROW_HEIGHT, Math.max(scrollTop, (row + 1) * ROW_HEIGHT - clientHeight));
    }
  }

  /** @param {number} selected */
  draw(selected) {
    const [first, last] = this.#rowsInView(SPARE_ROWS);
    if (this.#made !== (this.#made = `${first} ${last} ${selected}`)) {
      const linked = new Set([...this.kernel.producers(selected), ...(this.kernel.waiters.get(selected) ?? [])]);
      const rows = this.#indexOf.slice(first, last + 1).map((index, offset) => {
        const state = index === selected ? "selected" : linked.has(index) ? "linked" : "";
        const node = this.#rowOf[index] === first + offset ? this.#instruction(index, state) : this.#label(index);
        return styled(node, { top: `${(first + offset) * ROW_HEIGHT}px` });
      });
      byId("rows").replaceChildren(...rows);
    }
    this.#drawLinks(selected);
    this.#drawOverview(selected);
  }

  /** @param {number} spare */
  #rowsInView(spare) {
    const { scrollTop, clientHeight } = this.#scroller;
    const rows = [scrollTop / ROW_HEIGHT - spare, (scrollTop + clientHeight) / ROW_HEIGHT + spare];
    return rows.map((row) => Math.max(0, Math.min(Math.floor(row), this.#indexOf.length - 1)));
  }

  /** @param {number} row */
  #centre(row) {
    this.#scroller.scrollTop = row * ROW_HEIGHT - this.#scroller.clientHeight / 2;
  }

  /** @param {number} index */
  #label(index) {
    const { kernel } = this;
    const [loop, name] = [kernel.loopOf(index), element("span", "", `${kernel.rows[index].label}:`)];
    if (loop !== null && kernel.loopStart(loop) === index) {
      name.append(element("span", "note", `loop, ~${grouped(kernel.data.loops[loop].cycles)} cycles a trip`));
    }
    return element("div", "row label", name);
  }

  /**
   * @param {number} index
   * @param {string} state
   */
  #instruction(index, state) {
    const { line, text, stall, padding, notes = [] } = this.kernel.rows[index];
    const cycles = stall
      ? styled(element("span", "", grouped(stall.cycles)), { background: heatColour(this.kernel.heat(index)) })
      : element("span", "pad", padding ? `+${padding}` : "");
    const isNotable = stall && stall.cycles >= NOTABLE_CYCLES;
    const shown = notes.filter((note) => !isNotable || note.kind !== "waits");
    const body = element(
      "span",
      "",
      code(text),
      ...shown.map((note) => element("span", `note ${note.kind}`, note.text)),
    );
    if (isNotable) {
      body.append(element("span", "note stall", swatch(this.kernel.colour(stall.cause)), stall.subject));
    }
    return element("div", `row ${state}`, element("span", "", String(line)), cycles, body);
  }

  /** @param {number} selected */
  #drawLinks(selected) {
    const [surface, { kernel }, [first, last]] = [this.#links, this, this.inView()];
    surface.clear();
    const { scrollTop } = this.#scroller;
    /** @type {(index: number) => number} */
    const middle = (index) => (this.#rowOf[index] + 0.5) * ROW_HEIGHT - scrollTop;
    /** @type {(producer: number, waiter: number, colour: string, width: number) => void} */
    const link = (producer, waiter, colour, width) => {
      const [from, to] = [producer, waiter].map((it) => Math.max(-20, Math.min(middle(it), surface.height + 20)));
      const tip = surface.width - 2;
      const side = tip - 9 - Math.min(34, 5 * Math.log2(Math.abs(waiter - producer) + 1));
      const context = surface.ink(colour, width > 1 ? 1 : 0.75);
      context.lineWidth = width;
      context.beginPath();
      context.moveTo(tip, from);
      context.arcTo(side, from, side, to, 6);
      context.arcTo(side, to, tip, to, 6);
      context.lineTo(tip - 4, to);
      context.stroke();
      context.fill(new Path2D(`M${tip} ${to}l-6 -3.5v7zM${tip + 1} ${from}a2.5 2.5 0 1 0 0 .01`));
    };

    for (let index = first; index <= last; index++) {
      const [loop, rows] = [kernel.loopOf(index), kernel.rows[index].label === undefined ? 1 : 2];
      const bars = loop === null ? 0 : Math.min(kernel.data.loops[loop].depth + 1, MAX_LOOP_BARS);
      for (let bar = 0; bar < bars; bar++) {
        surface.ink("loop", 0.6).fillRect(3 + 4 * bar, middle(index) + (0.5 - rows) * ROW_HEIGHT, 2, rows * ROW_HEIGHT);
      }
    }
    for (const index of kernel.stalling) {
      const { cycles = 0, producer = null, cause = "" } = kernel.rows[index].stall ?? {};
      const isInView = producer !== null && Math.max(index, producer) >= first && Math.min(index, producer) <= last;
      if (isInView && cycles >= NOTABLE_CYCLES) {
        link(producer, index, kernel.colour(cause), 1);
      }
    }
    kernel.producers(selected).forEach((producer) => link(producer, selected, "accent", 1.5));
    kernel.waiters.get(selected)?.forEach((waiter) => link(selected, waiter, "accent", 1.5));
  }

  /** Pixels for each row. */
  #overviewScale() {
    return Math.min(ROW_HEIGHT, this.#overview.height / this.#indexOf.length);
  }

  /** @param {number} selected */
  #drawOverview(selected) {
    const surface = this.#overview;
    surface.clear();
    const [scale, [first, last]] = [this.#overviewScale(), this.#rowsInView(0)];
    const thickness = Math.max(1, Math.min(scale * 2, 6));
    surface.ink("faint", 0.22).fillRect(0, first * scale, surface.width, Math.max(3, (last + 1 - first) * scale));
    const sums = new Float64Array(Math.ceil(surface.height) + 1);
    for (const index of this.kernel.stalling) {
      sums[Math.floor((this.#rowOf[index] + 0.5) * scale)] += this.kernel.rows[index].stall?.cycles ?? 0;
    }
    const [context, most] = [surface.ink("heat", 0.85), Math.max(1, ...sums)];
    sums.forEach((sum, y) => context.fillRect(0, y - thickness / 2, Math.sqrt(sum / most) * surface.width, thickness));
    surface.ink("accent").fillRect(0, (this.#rowOf[selected] + 0.5) * scale - 1, surface.width, 2);
  }
}
