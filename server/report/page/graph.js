// The control-flow graph as one column of blocks: branches ahead on the right, the ways back on the left.
// Each loop is one stretch of the column, which keeps a graph of thousands of blocks readable.
/* global grouped, heatColour */
/* exported graph */

const BLOCK_WIDTH = 220;
const BLOCK_HEIGHT = 36;
const BLOCK_PITCH = 56;
const EDGE_PITCH = 9;
const MAX_EDGE_TRACKS = 10;
const MAX_NAME = 17;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, String(value)));
  node.append(...children);
  return node;
}

/**
 * Gives each edge a track beside the column, short ones innermost. Edges to one block may share a track.
 * @param {number[][]} edges
 * @param {number} blocks
 */
function routed(edges, blocks) {
  const targets = Array.from({ length: MAX_EDGE_TRACKS }, () => new Int32Array(blocks).fill(-1));
  const byLength = edges.toSorted((one, other) => Math.abs(one[0] - one[1]) - Math.abs(other[0] - other[1]));
  return byLength.map(([from, to]) => {
    const [first, end] = from < to ? [from, to] : [to, from + 1];
    const free = targets.findIndex((track) => track.subarray(first, end).every((it) => it < 0 || it === to));
    const track = free < 0 ? MAX_EDGE_TRACKS - 1 : free;
    targets[track].fill(to, first, end);
    return { from, to, reach: 16 + track * EDGE_PITCH };
  });
}

/** @param {number} block */
function blockTop(block) {
  return 14 + block * BLOCK_PITCH;
}

/**
 * @param {Kernel} kernel
 * @param {Select} select
 */
function blockShapes(kernel, select) {
  const sums = kernel.charts.blocks.map(({ start, end }) => {
    const rows = kernel.rows.slice(start, end);
    const stalled = rows.reduce((sum, row) => sum + (row.stall?.cycles ?? 0), 0);
    return { stalled, cycles: rows.reduce((sum, row) => sum + row.issue, stalled) };
  });
  const worst = sums.reduce((most, { stalled }) => Math.max(most, stalled), 1);
  return kernel.charts.blocks.map(({ start, end }, id) => {
    const [{ label, line }, { stalled, cycles }] = [kernel.rows[start], sums[id]];
    const name = label ?? `line ${line}`;
    const fill = `fill: ${heatColour(0.7 * Math.sqrt(stalled / worst))}`;
    const node = shape(
      "g",
      { class: "block", "data-block": id, transform: `translate(0 ${blockTop(id)})` },
      shape("title", {}, `${name}: lines ${line} to ${kernel.rows[end - 1].line}`),
      shape("rect", { width: BLOCK_WIDTH, height: BLOCK_HEIGHT, rx: 5, style: fill }),
      shape(
        "text",
        { x: 8, y: 14, "font-weight": 600 },
        name.length > MAX_NAME ? `…${name.slice(1 - MAX_NAME)}` : name,
      ),
      shape("text", { x: BLOCK_WIDTH - 8, y: 14, "text-anchor": "end" }, `${grouped(end - start)} instr`),
      shape("text", { x: 8, y: 29 }, `~${grouped(cycles)} cycles${stalled ? `, ${grouped(stalled)} stalled` : ""}`),
    );
    return Object.assign(node, { onclick: () => select(start) });
  });
}

/**
 * @param {Kernel} kernel
 * @param {Select} select
 */
function graph(kernel, select) {
  const { blocks, loops, path } = kernel.charts;
  const edges = blocks.flatMap(({ successors }, from) => successors.map((to) => [from, to]));
  const [ahead, back] = [edges.filter(([from, to]) => to > from + 1), edges.filter(([from, to]) => to <= from)].map(
    (side) => routed(side, blocks.length),
  );
  const [left, right] = [back, ahead].map((side) => side.reduce((most, { reach }) => Math.max(most, reach), 16) + 6);
  const [width, height] = [left + BLOCK_WIDTH + right, blockTop(blocks.length)];
  const marker = { id: "arrow", refX: 6, refY: 4, markerWidth: 8, markerHeight: 8, orient: "auto" };
  const arrow = shape("marker", { ...marker, markerUnits: "userSpaceOnUse" }, shape("path", { d: "M0 .5 7 4 0 7.5z" }));
  const svg = shape("svg", { width, height, viewBox: `${-left} 0 ${width} ${height}` }, arrow);

  loops.forEach(([first, end], id) => {
    const pad = Math.max(2, 9 - 3 * kernel.data.loops[id].depth);
    const tall = blockTop(end - 1) + BLOCK_HEIGHT - blockTop(first) + 2 * pad;
    const box = { x: -pad, y: blockTop(first) - pad, width: BLOCK_WIDTH + 2 * pad, height: tall };
    svg.append(shape("rect", { class: "loop", rx: 8, ...box }));
  });
  const slowest = new Map(path.map((block, step) => [block, path[step + 1]]));
  /** @type {(from: number, to: number, d: string) => void} */
  const edge = (from, to, d) => {
    svg.append(shape("path", { class: `edge ${to <= from ? "back" : slowest.get(from) === to ? "slowest" : ""}`, d }));
  };
  for (const [from, to] of edges.filter(([from, to]) => to === from + 1)) {
    edge(from, to, `M${BLOCK_WIDTH / 2} ${blockTop(from) + BLOCK_HEIGHT}V${blockTop(to)}`);
  }
  for (const { from, to, reach } of [...ahead, ...back]) {
    const [x, sign] = to > from ? [BLOCK_WIDTH, 1] : [0, -1];
    const [r, run] = [5 * sign, (reach - 5) * sign];
    const [y0, y1] = [blockTop(from) + BLOCK_HEIGHT - 9, blockTop(to) + 9];
    edge(from, to, `M${x} ${y0}h${run}q${r} 0 ${r} ${r}V${y1 - r}q0 ${r} ${-r} ${r}H${x}`);
  }
  blockShapes(kernel, select).forEach((block) => svg.append(block));
  return svg;
}
