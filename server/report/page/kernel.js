// A kernel's data, with the indices that the views share.
/* exported Kernel */

const SERIES = 8;

class Kernel {
  /** @type {Map<string, string>} */
  #colours = new Map([["padding", "padding"]]);
  /**
   * For each producer, the instructions that wait for it.
   * @type {Map<number, number[]>}
   */
  waiters = new Map();
  /**
   * The instructions that stall, in text order.
   * @type {number[]}
   */
  stalling = [];
  worstStall = 1;

  /** @param {KernelData} data */
  constructor(data) {
    this.data = data;
    this.rows = data.listing;
    this.charts = data.charts;
    this.blockOf = new Uint32Array(this.rows.length);
    this.charts.blocks.forEach(({ start, end }, id) => this.blockOf.fill(id, start, end));
    Object.keys(data.stalls).forEach((cause) => this.colour(cause));
    this.rows.forEach(({ stall }, index) => {
      if (stall) {
        this.stalling.push(index);
        this.worstStall = Math.max(this.worstStall, stall.cycles);
      }
      for (const producer of this.producers(index)) {
        const waiters = this.waiters.get(producer) ?? [];
        waiters.push(index);
        this.waiters.set(producer, waiters);
      }
    });
  }

  /**
   * What an instruction waits for, the cause of its stall first.
   * @param {number} index
   */
  producers(index) {
    const { stall, retires = [] } = this.rows[index];
    const cause = stall?.producer ?? null;
    return cause === null ? retires : [cause, ...retires.filter((producer) => producer !== cause)];
  }

  /** @param {string} cause A cause of stalls, or a counter. */
  colour(cause) {
    const colour = this.#colours.get(cause) ?? `series-${(this.#colours.size - 1) % SERIES}`;
    this.#colours.set(cause, colour);
    return colour;
  }

  /**
   * From 0 to 1. The root keeps short stalls visible beside a long one.
   * @param {number} index
   */
  heat(index) {
    return Math.sqrt((this.rows[index].stall?.cycles ?? 0) / this.worstStall);
  }

  /** @param {number} index */
  loopOf(index) {
    return this.charts.blocks[this.blockOf[index]].innermost;
  }

  /** @param {number} loop */
  loopStart(loop) {
    return this.charts.blocks[this.charts.loops[loop][0]].start;
  }

  /**
   * The first instruction on or after a line.
   * @param {number} line
   */
  onLine(line) {
    const index = this.rows.findIndex((row) => row.line >= line);
    return index < 0 ? this.rows.length - 1 : index;
  }
}
