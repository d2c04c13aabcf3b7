// The cards at the top, and the details of the selected instruction.
/* global byId, code, element, grouped, percent, styled, swatch */
/* exported showSummary, showDetails, cycleBar, listed */

/** More related instructions than this are counted, not listed. */
const MAX_JUMPS = 12;

/**
 * Where the cycles go: a name, its colour and its cycles.
 * @param {Kernel} kernel
 * @param {Figures} figures
 * @returns {[string, string, number][]}
 */
function shares(kernel, { cycles, stall_cycles, stalls }) {
  /** @type {[string, string, number][]} */
  const stalled = Object.entries(stalls).map(([cause, part]) => [cause, kernel.colour(cause), part]);
  return [["issue", "work", cycles - stall_cycles], ...stalled];
}

/**
 * @param {Kernel} kernel
 * @param {Figures} figures
 */
function cycleBar(kernel, figures) {
  const parts = shares(kernel, figures).map(([name, colour, cycles]) => {
    const part = styled(element("span", ""), { flexGrow: String(cycles), background: `var(--${colour})` });
    return Object.assign(part, { title: `${name}: ~${grouped(cycles)} cycles` });
  });
  return element("div", "bar", ...parts);
}

/** @param {Record<string, number>} registers */
function listed(registers) {
  const used = Object.entries(registers).filter(([, count], index) => index === 0 || count > 0);
  return used.map(([name, count]) => `${count} ${name}`).join(", ");
}

/** @param {Kernel} kernel */
function showSummary(kernel) {
  const { cycles, stall_cycles, busy, live, allocated } = kernel.data;
  /** @type {(figure: string, caption: string) => HTMLElement} */
  const card = (figure, caption) => element("div", "card", element("b", "", figure), element("span", "aside", caption));
  const cards = [
    card(`~${grouped(cycles)}`, `cycles, ${grouped(kernel.rows.length)} instructions`),
    card(percent(stall_cycles, cycles), "stalled"),
  ];
  for (const [unit, used] of Object.entries(busy).slice(0, 1)) {
    cards.push(card(`${unit} ${percent(used, cycles)}`, "busiest unit"));
  }
  cards.push(card(listed(live.registers), `live at most, of ${listed(allocated.registers)} named`));
  if (allocated.occupancy && live.occupancy) {
    const { waves, max_waves, unit } = allocated.occupancy;
    const packed = live.occupancy.waves > waves ? `; ${live.occupancy.waves} if renumbered` : "";
    cards.push(card(`${waves} of ${max_waves}`, `${unit} by registers${packed}`));
  }
  const legend = shares(kernel, kernel.data).map(([name, colour, part]) =>
    element("span", "", swatch(colour), `${name} ${grouped(part)}`),
  );
  cards.push(element("div", "card wide", cycleBar(kernel, kernel.data), element("div", "legend", ...legend)));
  byId("summary").replaceChildren(...cards);
}

/**
 * @param {Kernel} kernel
 * @param {number} index
 * @param {Select} select
 */
function showDetails(kernel, index, select) {
  const { line, text, unit, issue, padding, latency, stall, notes = [] } = kernel.rows[index];
  const live = Object.entries(kernel.charts.live).map(([name, counts]) => [name, counts[index]]);
  const facts = [
    `line ${line}`,
    unit,
    `issue ${issue}${padding ? ` (${padding} padding)` : ""}`,
    ...(latency > issue ? [`latency ~${grouped(latency)}`] : []),
    `${listed(Object.fromEntries(live))} live`,
  ];
  const parts = [element("p", "", code(text)), element("p", "aside", facts.join(" · "))];
  if (stall) {
    const firstTrip = kernel.loopOf(index) === null ? "" : " on the first trip";
    const headline = element("b", "", `Stalls ~${grouped(stall.cycles)} cycle${stall.cycles === 1 ? "" : "s"}`);
    const rest = `${stall.every_trip ? " on each trip" : firstTrip}: ${stall.subject}`;
    parts.push(element("p", "", swatch(kernel.colour(stall.cause)), headline, rest));
  }
  const shown = notes.filter((note) => note.kind !== "waits");
  parts.push(...shown.map((note) => element("p", `note ${note.kind}`, note.text)));

  /** @type {(other: number) => HTMLElement} */
  const jump = (other) => {
    const row = kernel.rows[other];
    const button = element("button", "jump", element("span", "aside", `${row.line} `), code(row.text));
    return Object.assign(button, { onclick: () => select(other) });
  };
  const related = { "Waits for": kernel.producers(index), "Awaited by": kernel.waiters.get(index) ?? [] };
  for (const [caption, others] of Object.entries(related).filter(([, others]) => others.length > 0)) {
    const more = others.length > MAX_JUMPS ? [element("div", "aside", `and ${others.length - MAX_JUMPS} more`)] : [];
    parts.push(element("div", "aside", caption), ...others.slice(0, MAX_JUMPS).map(jump), ...more);
  }
  byId("details").replaceChildren(...parts);
}
