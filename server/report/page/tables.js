// The tables of stalls, loops and kernels.
/* global code, cycleBar, element, grouped, heatColour, listed, percent, styled, swatch */
/* exported stallTable, loopTable, kernelTable */

const MAX_STALLS = 200;

/**
 * The first column takes the width that the others leave.
 * @param {string[]} headings
 * @param {{cells: (Node | string)[][], choose: () => void, index?: number}[]} rows
 */
function table(headings, rows) {
  /** @type {(tag: string, cells: (Node | string)[][]) => HTMLElement} */
  const tableRow = (tag, cells) =>
    element("tr", "", ...cells.map((cell, column) => element(tag, column === 0 ? "wide" : "", ...cell)));
  const body = element("tbody", "");
  for (const { cells, choose, index } of rows) {
    const row = Object.assign(tableRow("td", cells), { onclick: choose, tabIndex: 0 });
    row.onkeydown = (event) => event.key === "Enter" && choose();
    row.dataset.index = String(index);
    body.append(row);
  }
  const head = headings.map((heading) => [heading]);
  return element("table", "", element("thead", "", tableRow("th", head)), body);
}

/**
 * @param {Kernel} kernel
 * @param {Select} select
 */
function stallTable(kernel, select) {
  const worst = kernel.stalling.toSorted((one, other) => kernel.heat(other) - kernel.heat(one)).slice(0, MAX_STALLS);
  const rows = worst.map((index) => {
    const { line, text, stall } = /** @type {Required<Row>} */ (kernel.rows[index]);
    const why = [swatch(kernel.colour(stall.cause)), stall.subject, stall.every_trip ? " · each trip" : ""];
    const heat = { background: heatColour(kernel.heat(index)), padding: "2px 6px", borderRadius: "4px" };
    const cycles = styled(element("span", "", `~${grouped(stall.cycles)}`), heat);
    const cells = [[element("div", "", code(text)), element("div", "aside", ...why)], [String(line)], [cycles]];
    return { cells, index, choose: () => select(index) };
  });
  const title = kernel.stalling.length > MAX_STALLS ? `Worst ${MAX_STALLS} of ${grouped(kernel.stalling.length)}` : "";
  return rows.length ? table([title || "Worst first", "Line", "Cycles"], rows) : element("p", "", "Nothing stalls.");
}

/** @param {Figures} figures */
function cycleCells({ cycles, stall_cycles }) {
  return [[`~${grouped(cycles)}`], [percent(stall_cycles, cycles)]];
}

/** @param {Figures} figures */
function resources({ cycles, busy, live }) {
  const busiest = Object.entries(busy).map(([unit, used]) => `${unit} ${percent(used, cycles)}`);
  return element("div", "aside", [...busiest.slice(0, 1), `${listed(live.registers)} live`].join(" · "));
}

/**
 * @param {Kernel} kernel
 * @param {Select} select
 */
function loopTable(kernel, select) {
  const rows = kernel.data.loops.map((loop, id) => {
    const name = element("div", "", element("code", "", loop.label ?? "loop"));
    const about = element("div", "", name, cycleBar(kernel, loop), resources(loop));
    const cells = [[styled(about, { marginLeft: `${14 * Math.min(loop.depth, 6)}px` })], [String(loop.line)]];
    const index = kernel.loopStart(id);
    return { cells: [...cells, ...cycleCells(loop)], index, choose: () => select(index) };
  });
  const headings = ["Steady state", "Line", "Cycles a trip", "Stalled"];
  return rows.length ? table(headings, rows) : element("p", "", "This kernel has no loops.");
}

/**
 * @param {KernelData[]} kernels
 * @param {(order: number) => void} open
 */
function kernelTable(kernels, open) {
  const rows = kernels.map((kernel, order) => {
    const name = Object.assign(element("div", "", element("code", "", kernel.name || "(unnamed)")), {
      title: kernel.name,
    });
    const cells = [[name, resources(kernel)], [grouped(kernel.listing.length)], ...cycleCells(kernel)];
    return { cells, cycles: kernel.cycles, choose: () => open(order) };
  });
  rows.sort((one, other) => other.cycles - one.cycles);
  return table(["Slowest first", "Instr.", "Cycles", "Stalled"], rows);
}
