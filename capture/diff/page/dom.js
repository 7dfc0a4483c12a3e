// The scripts of this folder are joined into one module, in the order that html.go gives.

const $ = id => document.getElementById(id);

// el makes an element. Strings among its children become text, never markup.
function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  fill(node, children);
  return node;
}

// fill replaces a node's children, and skips those that are false, null or empty.
const fill = (node, ...children) => node.replaceChildren(...children.flat(Infinity).filter(Boolean));

const styled = (node, style) => (Object.assign(node.style, style), node);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const count = n => n.toLocaleString('en-US');
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;
const digits = x => String(Number(x.toPrecision(3)));
const words = verdict => verdict.replace('_', ' ');
const tone = name => getComputedStyle(document.documentElement).getPropertyValue('--' + name);

// prepare clears a canvas, sized to its box, and returns a context that draws in CSS pixels.
function prepare(canvas) {
  const {width, height} = canvas.getBoundingClientRect();
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const g = canvas.getContext('2d');
  g.scale(devicePixelRatio, devicePixelRatio);
  return {g, width, height};
}

// within returns where an event is, in CSS pixels from a node's top left.
function within(node, event) {
  const box = node.getBoundingClientRect();
  return {x: event.clientX - box.left, y: event.clientY - box.top};
}

// onDrag calls move with each event from a press to its release, and the event before it.
function onDrag(node, move) {
  let last;
  node.addEventListener('pointerdown', event => {
    if (event.button) return;
    node.setPointerCapture(event.pointerId);
    move(event, last = event);
  });
  node.addEventListener('pointermove', event => {
    if (!last) return;
    move(event, last);
    last = event;
  });
  for (const end of ['pointerup', 'pointercancel']) node.addEventListener(end, () => last = null);
}

