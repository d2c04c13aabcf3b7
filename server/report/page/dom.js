// Elements, colours and canvases. Text from the report only ever becomes text nodes.
/* exported element, styled, byId, grouped, percent, swatch, heatColour, code, Surface */

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) {
    node.className = className;
  }
  node.append(...children);
  return node;
}

/**
 * @param {HTMLElement} node
 * @param {Partial<CSSStyleDeclaration>} style
 */
function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const grouped = new Intl.NumberFormat("en-US").format;

/**
 * @param {number} part
 * @param {number} whole
 */
function percent(part, whole) {
  return `${Math.min(100, Math.round((100 * part) / Math.max(whole, 1)))}%`;
}

/** @param {string} colour The name of a colour in the style sheet. */
function swatch(colour) {
  return styled(element("i", "swatch"), { background: `var(--${colour})` });
}

/** @param {number} heat From 0 to 1. */
function heatColour(heat) {
  return `color-mix(in srgb, var(--heat) ${Math.round(heat * 62)}%, var(--panel))`;
}

/** Guards and flags, a mnemonic, and the rest. */
const STATEMENT = /^((?:\s*(?:@\S+|\([^)]*\)|\S+ = ))*\s*)([A-Za-z][\w.]*)?(.*)$/s;
const OPERAND =
  /(\b(?:[vsa]|h?[rc]|U?[RP]|u?[rp]|ttmp)(?:\d+(?:\.[xyzwlh])?\b|\[[\d:]+\]))|\b(0x[\da-f]+|\d+(?:\.\d+)?)\b/g;

/**
 * An instruction, roughly coloured.
 * @param {string} text
 */
function code(text) {
  const [, prefix, mnemonic = "", rest] = STATEMENT.exec(text.replaceAll("\t", " ")) ?? ["", text, "", ""];
  const node = element("code", "", prefix, element("span", "mnemonic", mnemonic));
  let end = 0;
  for (const match of rest.matchAll(OPERAND)) {
    node.append(rest.slice(end, match.index), element("span", match[1] ? "register" : "number", match[0]));
    end = match.index + match[0].length;
  }
  node.append(rest.slice(end));
  return node;
}

/** A canvas that fills its parent, drawn in CSS pixels. */
class Surface {
  width = 0;
  height = 0;
  /** @type {Map<string, string>} */
  #colours = new Map();

  /** @param {Element | null} canvas */
  constructor(canvas) {
    this.canvas = /** @type {HTMLCanvasElement} */ (canvas);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  }

  clear() {
    ({ clientWidth: this.width, clientHeight: this.height } = this.canvas);
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.font = "11px system-ui, sans-serif";
    this.context.textBaseline = "middle";
    this.#colours.clear();
  }

  /**
   * @param {string} colour The name of a colour in the style sheet.
   * @param {number} opacity
   */
  ink(colour, opacity = 1) {
    const value = this.#colours.get(colour) ?? getComputedStyle(this.canvas).getPropertyValue(`--${colour}`);
    this.#colours.set(colour, value);
    this.context.fillStyle = this.context.strokeStyle = value;
    this.context.globalAlpha = opacity;
    return this.context;
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {CanvasTextAlign} align
   */
  label(text, x, y, align, colour = "faint") {
    this.context.textAlign = align;
    this.ink(colour).fillText(text, x, y);
  }

  /** @param {(event: MouseEvent) => Node[] | undefined} describe What is under the pointer. */
  explains(describe) {
    const tooltip = byId("tooltip");
    this.canvas.onmouseleave = () => (tooltip.hidden = true);
    this.canvas.onmousemove = (event) => {
      const content = describe(event);
      tooltip.hidden = !content;
      tooltip.replaceChildren(...(content ?? []));
      styled(tooltip, { left: "0", top: `${event.clientY + 18}px` });
      tooltip.style.left = `${Math.max(0, Math.min(event.clientX, innerWidth - tooltip.offsetWidth - 24))}px`;
    };
  }
}
