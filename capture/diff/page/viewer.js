// The viewer: modes, the slider, zoom and pan, and the pixel under the pointer.

// A mode shows one picture, or two under the slider or apart.
const MODES = [
  {label: 'Slider', pictures: ['colorA', 'colorB']},
  {label: 'Side by side', pictures: ['colorA', 'colorB'], apart: true},
  {label: 'A', pictures: ['colorA']},
  {label: 'B', pictures: ['colorB']},
  {label: 'Heat map', pictures: ['heat']},
  {label: 'FLIP', pictures: ['flip']},
  {label: 'Ids', pictures: ['idA', 'idB']},
];
const TAGS = {colorA: 'A', colorB: 'B', idA: 'A ids', idB: 'B ids', heat: 'Largest channel difference', flip: 'FLIP error'};
const HINT = 'scroll: zoom · drag: pan · ← → frames (shift: those with images) · 1–7 views · X flicks A/B';

class Viewer {
  shot = null;
  #objects = [];
  #chosen = MODES[0];
  #split = .5;
  // The bounds that the slider halves in a fitted image, until it is moved.
  #aim = null;
  // The image point at a pane's centre, and the zoom; null fits the image.
  #camera = null;
  #size = '';
  #pointer = null;
  #lit = null;

  // onHover gets the id of the object under the pointer, or null.
  constructor(onHover) {
    this.onHover = onHover;
    fill($('modes'), MODES.map((mode, i) => mode.button = Object.assign(el('button', '', mode.label), {onclick: () => this.choose(i)})));
    const view = $('view'), split = $('split');
    onDrag(view, (event, last) => this.#pan(event.clientX - last.clientX, event.clientY - last.clientY));
    onDrag(split, event => this.#slide(within(view, event).x / view.clientWidth));
    split.onkeydown = event => {
      const step = {ArrowLeft: -.02, ArrowRight: .02, Home: -1, End: 1}[event.key];
      if (!step) return;
      event.preventDefault();
      this.#slide(this.#split + step);
    };
    view.onpointermove = event => this.#point(within(view, event));
    view.onpointerleave = () => this.#point(null);
    view.ondblclick = $('fit').onclick = () => this.fit();
    $('actual').onclick = () => this.actualSize();
    $('stage').addEventListener('wheel', event => {
      if (!this.shot) return;
      event.preventDefault();
      this.zoomBy(2 ** (-event.deltaY / (event.deltaMode ? 8 : 240)), within(view, event));
    }, {passive: false});
    new ResizeObserver(() => this.draw()).observe(view);
  }

  // show keeps the zoom from frame to frame. Without a shot it shows the nodes of absent.
  show(shot, objects, ...absent) {
    this.shot = shot;
    this.#objects = objects;
    this.#lit = null;
    if (shot && this.#size !== (this.#size = `${shot.width}x${shot.height}`)) {
      this.#camera = null;
      this.#split = .5;
      this.#aim = objects.filter(o => o.bounds).sort((a, b) => b.pixels - a.pixels)[0]?.bounds;
    }
    $('absent').hidden = !!shot;
    fill($('absent'), absent);
    this.draw();
    this.#point(this.#pointer);
  }

  // reset makes the next shot open as the first did: fitted, with the slider on its largest change.
  reset() {
    this.#size = '';
    this.show(null, []);
  }

  choose(i) {
    if (this.#offers(MODES[i])) this.#chosen = MODES[i];
    this.draw();
  }

  swap() { this.choose(this.#chosen === MODES[2] ? 3 : 2); }
  fit() { this.#look(null); }
  actualSize() { if (this.shot) this.#look({...this.#eye(), zoom: 1 / devicePixelRatio}); }

  light(id, tint) {
    const lit = id === null ? null : {id, tint, bounds: this.#objects.find(o => o.id === id)?.bounds};
    if (lit?.id === this.#lit?.id && lit?.tint === this.#lit?.tint) return;
    this.#lit = lit;
    this.draw();
  }

  // frame fills most of a pane with a rectangle of the image.
  frame([x, y, width, height]) {
    const box = this.#box();
    this.#slide(.5);
    this.#look({x: x + width / 2, y: y + height / 2, zoom: Math.min(.7 * box.width / width, .7 * box.height / height, 64)});
  }

  // zoomBy holds the image still at a point of the canvas, or else at a pane's centre.
  zoomBy(factor, at) {
    if (!this.shot) return;
    const eye = this.#eye(), box = this.#box(), zoom = clamp(eye.zoom * factor, 1 / 32, 160), shift = 1 / eye.zoom - 1 / zoom;
    const dx = at ? at.x % box.width - box.width / 2 : 0, dy = at ? at.y - box.height / 2 : 0;
    this.#look({x: eye.x + dx * shift, y: eye.y + dy * shift, zoom});
  }

  #pan(dx, dy) {
    if (!this.shot || !dx && !dy) return;
    const {x, y, zoom} = this.#eye();
    this.#look({x: clamp(x - dx / zoom, 0, this.shot.width), y: clamp(y - dy / zoom, 0, this.shot.height), zoom});
  }

  #look(camera) {
    this.#camera = camera;
    this.draw();
    if (this.#pointer) this.#point(this.#pointer);
  }

  #slide(split) {
    this.#aim = null;
    this.#split = clamp(split, 0, 1);
    this.draw();
  }

  #aimSlider() {
    if (!this.shot || !this.#aim || this.#camera) return;
    const [left, , width] = this.#aim, {x, zoom} = this.#eye();
    this.#split = clamp(.5 + (left + width / 2 - x) * zoom / this.#box().width, .02, .98);
  }

  #offers(mode) { return mode.pictures.some(name => this.shot?.has(name)); }
  #mode() { return [this.#chosen, ...MODES].find(mode => this.#offers(mode)); }

  #box() {
    const {width, height} = $('view').getBoundingClientRect();
    return {width: width / (this.#mode()?.apart ? 2 : 1), height};
  }

  #eye() {
    const {width, height} = this.shot, box = this.#box();
    const fit = Math.min(box.width / width, box.height / height), actual = 1 / devicePixelRatio;
    // A slight enlargement would only double some rows and columns.
    return this.#camera ?? {x: width / 2, y: height / 2, zoom: fit > actual && fit < 1.3 * actual ? actual : fit};
  }

  #panes() {
    const {pictures, apart} = this.#mode(), {width, height} = this.#box(), {x, y, zoom} = this.#eye();
    const edges = apart ? [0, width, 2 * width] : pictures.length > 1 ? [0, Math.round(this.#split * width), width] : [0, width];
    return pictures.map((name, i) => ({
      name, zoom, left: edges[i] + (apart ? 2 * i : 0), right: edges[i + 1],
      x: Math.round((apart ? edges[i] : 0) + width / 2 - x * zoom), y: Math.round(height / 2 - y * zoom),
    }));
  }

  draw() {
    this.#aimSlider();
    const {g, height} = prepare($('view')), mode = this.#mode(), panes = mode ? this.#panes() : [];
    for (const pane of panes) paintPane(g, height, this.shot, pane, this.#lit);
    MODES.forEach((m, i) => Object.assign(m.button, {
      disabled: !this.#offers(m), ariaPressed: m === mode,
      title: this.#offers(m) ? `${m.label} (${i + 1})` : 'This file has no such image of this frame',
    }));
    $('fit').disabled = $('actual').disabled = !mode;
    $('zoom').textContent = mode ? Math.round(panes[0].zoom * devicePixelRatio * 100) + '%' : '';
    ['tag-left', 'tag-right'].forEach((id, i) => {
      const name = panes[i]?.name;
      fill($(id), name && TAGS[name] + (this.shot.has(name) ? '' : ': no image'));
    });
    Object.assign($('split'), {hidden: panes.length < 2 || !!mode.apart, ariaValueNow: Math.round(this.#split * 100)});
    $('split').style.left = this.#split * 100 + '%';
    this.#drawLegend(panes[0]?.name);
  }

  #drawLegend(name) {
    $('legend').hidden = name !== 'heat' && name !== 'flip';
    if ($('legend').hidden) return;
    const floor = name === 'heat' ? HEAT_FLOOR : 0;
    const stops = [0, 1, 2, 3, 4].map(i => `rgb(${new Uint8Array(heatColors.buffer, 4 * Math.round(floor + (255 - floor) * i / 4), 3)})`);
    $('ramp').style.background = `linear-gradient(90deg, ${stops})`;
    $('legend-min').textContent = name === 'heat' ? '>0' : '0';
    $('legend-max').textContent = name === 'heat' ? `${this.shot.largestStep}/255` : '1';
  }

  #point(at) {
    this.#pointer = at;
    const pane = at && this.shot && this.#panes().findLast((p, i) => !i || at.x >= p.left);
    const x = pane && Math.floor((at.x - pane.x) / pane.zoom), y = pane && Math.floor((at.y - pane.y) / pane.zoom);
    if (!pane || x < 0 || y < 0 || x >= this.shot.width || y >= this.shot.height) {
      fill($('probe'), HINT);
      this.onHover(null);
      return;
    }
    const value = name => this.shot.values(name, x, y), item = (...parts) => el('span', '', parts);
    const row = (values, width) => values.map(v => String(v).padStart(width)).join(' ');
    const change = value('heat'), ids = ['idA', 'idB'].map(name => value(name)?.[0]);
    fill($('probe'), item(el('b', '', `${x}, ${y}`.padEnd(10))),
      ['A', 'B'].map(side => {
        const rgba = value('color' + side);
        return rgba && item(el('b', '', side + ' '), styled(el('i', 'swatch'), {background: `rgb(${rgba.slice(0, 3)})`}), row(rgba, 3));
      }),
      change && item(el('b', '', 'B−A '), row(change, 4)),
      value('flip') && item(el('b', '', 'FLIP '), value('flip')[0].toFixed(2)),
      ids.some(id => id !== undefined) && item(el('b', '', 'id '), [...new Set(ids)].map(id => id ?? '–').join(' → ')));
    this.onHover(this.#objectAt(x, y, pane.name.endsWith('A') ? ids : ids.toReversed(), change?.some(Boolean)));
  }

  // objectAt prefers an object that differs. One that writes no id, as a blended
  // one does, is found by the bounds of its changed pixels.
  #objectAt(x, y, ids, changed) {
    const holds = ({bounds: b}) => b && x >= b[0] && y >= b[1] && x < b[0] + b[2] && y < b[1] + b[3];
    return ids.find(id => id && this.#objects.some(o => o.id === id)) ?? (changed ? this.#objects.findLast(holds)?.id : null) ?? null;
  }
}

