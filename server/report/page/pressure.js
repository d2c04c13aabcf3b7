// Live registers at each instruction, in text order.
/* global byId, code, element, listed, Surface, swatch */
/* exported Pressure */

const PLOT_LEFT = 34;
const PLOT_MARGIN = 10;
const FILE_COLOURS = ["series-1", "series-2", "series-3", "series-4"];

class Pressure {
  #surface = new Surface(byId("pressure"));

  /**
   * @param {Kernel} kernel
   * @param {Select} select
   */
  constructor(kernel, select) {
    const peaks = kernel.data.live.registers;
    this.count = kernel.rows.length;
    this.peak = Math.max(1, ...Object.values(peaks));
    this.files = Object.entries(kernel.charts.live)
      .filter(([name]) => peaks[name] > 0)
      .map(([name, counts], order) => ({ name, counts, colour: FILE_COLOURS[order % FILE_COLOURS.length] }));
    byId("pressure-legend").replaceChildren(
      ...this.files.map(({ name, colour }) => element("span", "", swatch(colour), `${name} ${peaks[name]}`)),
    );
    this.#surface.canvas.onclick = (event) => select(this.#indexAt(event.offsetX));
    this.#surface.explains((event) => {
      const index = this.#indexAt(event.offsetX);
      const live = listed(Object.fromEntries(this.files.map(({ name, counts }) => [name, counts[index]])));
      return [code(kernel.rows[index].text), element("div", "aside", `line ${kernel.rows[index].line} · ${live}`)];
    });
  }

  #width() {
    return Math.max(1, this.#surface.width - PLOT_LEFT - PLOT_MARGIN);
  }

  /** @param {number} x */
  #indexAt(x) {
    return Math.max(0, Math.min(Math.floor(((x - PLOT_LEFT) / this.#width()) * this.count), this.count - 1));
  }

  /**
   * @param {number} selected
   * @param {number[]} inView The first and last instruction that the listing shows.
   */
  draw(selected, [first, last]) {
    const surface = this.#surface;
    surface.clear();
    const [width, bottom] = [this.#width(), surface.height - PLOT_MARGIN];
    /** @type {(index: number) => number} */
    const xOf = (index) => PLOT_LEFT + (index / this.count) * width;
    /** @type {(count: number) => number} */
    const yOf = (count) => bottom - (count / this.peak) * (bottom - PLOT_MARGIN);

    surface.ink("faint", 0.1).fillRect(xOf(first), 0, Math.max(2, xOf(last + 1) - xOf(first)), surface.height);
    for (const count of new Set([0, Math.round(this.peak / 2), this.peak])) {
      surface.ink("rule").fillRect(PLOT_LEFT, yOf(count), width, 1);
      surface.label(String(count), PLOT_LEFT - 6, yOf(count), "right");
    }
    for (const { counts, colour } of this.files) {
      const outline = new Path2D();
      for (let x = PLOT_LEFT; x < PLOT_LEFT + width; x++) {
        const column = counts.slice(this.#indexAt(x), this.#indexAt(x + 1) + 1);
        outline.lineTo(x, yOf(column.reduce((most, count) => Math.max(most, count))));
      }
      surface.context.lineWidth = 1.5;
      surface.ink(colour).stroke(outline);
      outline.lineTo(PLOT_LEFT + width, bottom);
      outline.lineTo(PLOT_LEFT, bottom);
      surface.ink(colour, 0.15).fill(outline);
    }
    surface.ink("accent").fillRect(xOf(selected + 0.5) - 0.5, 0, 1.5, surface.height);
  }
}
