// Keeps the views in step with the chosen kernel and the selected instruction.
/* global acquireVsCodeApi, byId, element, graph, grouped, Kernel, kernelTable, Listing, loopTable, NOTABLE_CYCLES,
   Pressure, showDetails, showSummary, stallTable, Timeline */

/** @type {FileData[]} */
const files = JSON.parse(byId("data").textContent).files;
const kernels = files.flatMap((file) => file.kernels.map((data) => ({ file, data })));
const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;
const chooser = /** @type {HTMLSelectElement} */ (byId("kernel"));
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const tabs = [...document.querySelectorAll("nav button")].map((tab) => /** @type {HTMLButtonElement} */ (tab));

/** The page for one kernel. A new one takes over all the handlers. */
class Page {
  selected = 0;
  tab = "";
  #isDue = false;

  /**
   * @param {number} order
   * @param {string} tab
   * @param {number} [line] What to select, in place of the worst stall.
   */
  constructor(order, tab, line) {
    const { file, data } = kernels[order];
    chooser.selectedIndex = order;
    byId("place").textContent = `${file.target} · ${file.path}:${data.line}`;
    byId("caveats")
      .querySelectorAll("p")
      .forEach((caveat, index) => (caveat.hidden = files[index] !== file || !caveat.textContent));

    const kernel = (this.kernel = new Kernel(data));
    showSummary(kernel);
    this.listing = new Listing(kernel, this.choose, this.redraw);
    this.timeline = new Timeline(kernel, this.choose, this.redraw);
    this.pressure = new Pressure(kernel, this.choose);
    this.showTab(tab);
    const worst = kernel.stalling.find((index) => kernel.heat(index) === 1) ?? 0;
    this.select(line === undefined ? worst : kernel.onLine(line));
  }

  redraw = () => {
    if (!this.#isDue) {
      this.#isDue = true;
      requestAnimationFrame(() => {
        this.#isDue = false;
        this.listing.draw(this.selected);
        this.timeline.draw(this.selected);
        this.pressure.draw(this.selected, this.listing.inView());
      });
    }
  };

  /**
   * A click, which takes the editor to that line too.
   * @type {Select}
   */
  choose = (index) => {
    this.select(index);
    editor?.postMessage({ line: this.kernel.rows[index].line });
  };

  /** @param {number} index */
  select(index) {
    this.selected = Math.max(0, Math.min(index, this.kernel.rows.length - 1));
    this.listing.reveal(this.selected);
    this.timeline.reveal(this.selected);
    showDetails(this.kernel, this.selected, this.choose);
    this.#markInTab();
    this.redraw();
  }

  /** @param {string} name */
  showTab(name) {
    const all = kernels.map(({ data }) => data);
    /** @type {Record<string, () => Element>} */
    const contents = {
      Stalls: () => stallTable(this.kernel, this.choose),
      Loops: () => loopTable(this.kernel, this.choose),
      Graph: () => graph(this.kernel, this.choose),
      Kernels: () => kernelTable(all, (order) => (page = new Page(order, name))),
    };
    this.tab = name;
    tabs.forEach((tab) => tab.setAttribute("aria-selected", String(tab.value === name)));
    byId("tab").replaceChildren(contents[name]());
    this.#markInTab();
  }

  #markInTab() {
    const [tab, { kernel, selected }] = [byId("tab"), this];
    const marked = tab.querySelector(`[data-index="${selected}"], [data-block="${kernel.blockOf[selected]}"]`);
    tab.querySelector(".selected")?.classList.remove("selected");
    if (marked) {
      marked.classList.add("selected");
      const [inner, outer] = [marked.getBoundingClientRect(), tab.getBoundingClientRect()];
      if (inner.top < outer.top || inner.bottom > outer.bottom) {
        tab.scrollTop += inner.top - outer.top - outer.height / 2;
      }
    }
    editor?.setState({ kernel: kernel.data.name, line: kernel.rows[selected].line, tab: this.tab });
  }

  /**
   * Selects the nearest of these instructions, going round at the ends.
   * @param {number[]} indices In text order.
   * @param {number} step 1 for the next, -1 for the previous, 0 to stay if the selected one is among them.
   */
  #goToNext(indices, step) {
    const from = this.selected + step;
    const next =
      step < 0
        ? (indices.findLast((it) => it <= from) ?? indices.at(-1))
        : (indices.find((it) => it >= from) ?? indices[0]);
    this.select(next ?? this.selected);
  }

  /** @param {number} step */
  goToStall(step) {
    const { rows, stalling } = this.kernel;
    const notable = stalling.filter((index) => (rows[index].stall?.cycles ?? 0) >= NOTABLE_CYCLES);
    this.#goToNext(notable.length > 0 ? notable : stalling, step);
  }

  /**
   * @param {string} query
   * @param {number} step
   */
  search(query, step) {
    byId("matches").textContent = "";
    if (/^:\d+$/.test(query)) {
      this.select(this.kernel.onLine(Number(query.slice(1))));
    } else if (query) {
      /** @type {(row: Row) => boolean} */
      const matches = ({ label = "", text }) => `${label} ${text}`.toLowerCase().includes(query.toLowerCase());
      const found = this.kernel.rows.flatMap((row, index) => (matches(row) ? [index] : []));
      this.#goToNext(found, step);
      byId("matches").textContent = `${grouped(found.indexOf(this.selected) + 1)} of ${grouped(found.length)}`;
    }
  }
}

/** @type {Page | undefined} */
let page;

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  page?.redraw();
}

function followTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => setTheme(editor ? !document.body.className.includes("light") : system.matches);
  system.onchange = follow;
  new MutationObserver(follow).observe(document.body, { attributeFilter: ["class"] });
  byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");
  follow();
}

function listen() {
  chooser.onchange = () => (page = new Page(chooser.selectedIndex, page?.tab ?? "Stalls"));
  tabs.forEach((tab) => (tab.onclick = () => page?.showTab(tab.value)));
  searchBox.oninput = () => page?.search(searchBox.value.trim(), 0);
  searchBox.onkeydown = ({ key, shiftKey }) => {
    if (key === "Enter") {
      page?.search(searchBox.value.trim(), shiftKey ? -1 : 1);
    }
  };
  /** @type {Record<string, ((page: Page) => void) | undefined>} */
  const keys = {
    ArrowDown: (page) => page.select(page.selected + 1),
    ArrowUp: (page) => page.select(page.selected - 1),
    n: (page) => page.goToStall(1),
    p: (page) => page.goToStall(-1),
    "/": () => searchBox.select(),
  };
  document.onkeydown = (event) => {
    const act = keys[event.key];
    const isTyping = event.target === searchBox || event.target === chooser;
    if (page && act && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      act(page);
    }
  };
  new ResizeObserver(() => page?.redraw()).observe(document.body);
}

followTheme();
if (kernels.length === 0) {
  document.body.replaceChildren(element("p", "", "There are no instructions to estimate."));
} else {
  listen();
  // The editor loads the page afresh after each edit.
  const place = editor?.getState();
  const order = kernels.findIndex(({ data }) => data.name === place?.kernel);
  page = new Page(Math.max(order, 0), place?.tab ?? "Stalls", order < 0 ? undefined : place?.line);
}
