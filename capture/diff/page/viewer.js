// The viewer: modes, the slider, zoom and pan, and the pixel under the pointer.

// A mode shows one picture of the buffer, or two under the slider or apart.
const MODES = [
  {label: 'Slider', sides: 'AB'},
  {label: 'Side by side', sides: 'AB', apart: true},
  {label: 'A', sides: 'A'},
  {label: 'B', sides: 'B'},
  {label: 'Difference', sides: 'D'},
  {label: 'FLIP', sides: 'B', buffer: 'flip'},
];

class Viewer {
  shot = null;
  #objects = [];
  #chosen = MODES[0];
  #chosenBuffer = null;
  #differing = [];
  #channels = '';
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
    view.onpointermove = view.onpointerdown = event => this.#point(within(view, event));
    // A finger leaves as it lifts, before the values are read.
    view.onpointerleave = event => { if (event.pointerType !== 'touch') this.#point(null); };
    $('channel').onchange = $('exposure').oninput = () => this.#refresh();
    view.ondblclick = $('fit').onclick = () => this.fit();
    $('actual').onclick = () => this.actualSize();
    $('stage').addEventListener('wheel', event => {
      if (!this.shot) return;
      event.preventDefault();
      this.zoomBy(2 ** (-event.deltaY / (event.deltaMode ? 8 : 240)), within(view, event));
    }, {passive: false});
    new ResizeObserver(() => this.draw()).observe(view);
    addEventListener('resize', () => this.#point(null));
  }

  // show keeps the zoom from frame to frame. Without a shot it shows the nodes of absent.
  show(shot, {objects, buffers}, ...absent) {
    this.shot = shot;
    this.#differing = buffers.map(b => b.name);
    this.#objects = objects;
    this.#lit = null;
    if (shot && this.#size !== (this.#size = `${shot.width}x${shot.height}`)) {
      this.#camera = null;
      this.#split = .5;
      this.#aim = objects.filter(o => o.bounds).sort((a, b) => b.pixels - a.pixels)[0]?.bounds;
    }
    $('absent').hidden = !!shot;
    fill($('absent'), absent);
    this.#refresh();
  }

  #refresh() {
    this.#listBuffers();
    $('stops').textContent = $('exposure').value;
    this.draw();
    this.#point(this.#pointer);
  }

  // reset makes the next shot open as the first did: fitted, with the slider on its largest change.
  reset() {
    this.#size = '';
    this.#chosenBuffer = null;
    this.show(null, {objects: [], buffers: []});
  }

  chooseBuffer(name) {
    this.#chosenBuffer = name;
    this.#refresh();
  }

  stepBuffer(direction) {
    const all = this.shot?.buffers;
    if (all) this.chooseBuffer(all.at((all.indexOf(this.#buffer()) + direction) % all.length));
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

  // frame fills most of a pane with a rectangle of the image, and brings the viewer on screen.
  frame([x, y, width, height]) {
    $('stage').scrollIntoView({block: 'nearest'});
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

  // The buffer is the one chosen or, until then, the first that differs.
  #buffer() { return [this.#chosenBuffer, ...this.#differing, this.shot?.buffers[0]].find(name => this.shot?.buffers.includes(name)); }
  #pictures(mode) { return [...mode.sides].map(side => (mode.buffer ?? this.#buffer()) + side); }
  #offers(mode) { return this.#pictures(mode).every(name => this.shot?.has(name)) && (!mode.buffer || this.#buffer() === 'color'); }
  #mode() { return [this.#chosen, ...MODES].find(mode => this.#offers(mode)); }
  #shading() { return {channel: $('channel').selectedIndex - 1, exposure: Number($('exposure').value)}; }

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
    const {apart} = this.#mode(), pictures = this.#pictures(this.#mode()), {width, height} = this.#box(), {x, y, zoom} = this.#eye();
    const edges = apart ? [0, width, 2 * width] : pictures.length > 1 ? [0, Math.round(this.#split * width), width] : [0, width];
    return pictures.map((name, i) => ({
      name, picture: this.shot.picture(name, this.#shading()), zoom, left: edges[i] + (apart ? 2 * i : 0), right: edges[i + 1],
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
    ['tag-left', 'tag-right'].forEach((id, i) => fill($(id), panes[i] && this.#tag(panes[i])));
    Object.assign($('split'), {hidden: panes.length < 2 || !!mode.apart, ariaValueNow: Math.round(this.#split * 100)});
    $('split').style.left = this.#split * 100 + '%';
    this.#drawLegend(panes[0]?.picture.legend);
  }

  #tag({name, picture}) {
    const buffer = name.slice(0, -1), [{step}] = this.shot.sides(buffer);
    const what = buffer === 'flip' ? 'FLIP error' : !name.endsWith('D') ? `${name.at(-1)} ${buffer}` : `${picture.same ? 'No difference' : 'Difference'} in ${buffer}`;
    return what + (step > 1 ? `, reduced 1:${step}` : '');
  }

  #drawLegend(legend) {
    $('legend').hidden = !legend;
    if (!legend) return;
    $('ramp').style.background = `linear-gradient(90deg, ${legend.ramp})`;
    $('legend-min').textContent = legend.low;
    $('legend-max').textContent = legend.high;
  }

  // listBuffers offers the shot's buffers, and the channels of the one shown.
  #listBuffers() {
    const shown = this.#buffer(), [image] = this.shot?.sides(shown) ?? [], focused = $('buffers').contains(document.activeElement);
    fill($('buffers'), this.shot?.buffers.map(name => {
      const differs = this.#differing.includes(name);
      return Object.assign(el('button', differs && 'differs', name),
        {ariaPressed: name === shown, title: differs ? 'This buffer differs' : '', onclick: () => this.chooseBuffer(name)});
    }), this.shot?.leftOut.map(name => Object.assign(el('button', '', name), {disabled: true, title: 'Left out to keep this file small'})));
    if (focused) $('buffers').querySelector('[aria-pressed=true]')?.focus();
    if (!image) return;
    if (this.#channels !== (this.#channels = shown + image.channels)) fill($('channel'), ['All channels', ...image.channels].map(name => el('option', '', name)));
    $('channel').hidden = image.channels.length < 2;
    $('exposing').hidden = image.kind !== 'hdr' || image.channels.length < 2 || $('channel').selectedIndex > 0;
  }

  #point(at) {
    this.#pointer = at;
    const pane = at && this.shot && this.#panes().findLast((p, i) => !i || at.x >= p.left);
    const x = pane && Math.floor((at.x - pane.x) / pane.zoom), y = pane && Math.floor((at.y - pane.y) / pane.zoom);
    if (!pane || x < 0 || y < 0 || x >= this.shot.width || y >= this.shot.height) {
      fillReadout(HINT);
      this.onHover(null);
      return;
    }
    const ids = ['idA', 'idB'].map(name => this.shot.values(name, x, y)?.[0]), changed = this.shot.values(this.#buffer() + 'D', x, y)?.some(d => d !== 0);
    showReadout(this.shot, this.#buffer(), this.#shading().channel, x, y);
    this.onHover(this.#objectAt(x, y, pane.name.endsWith('A') ? ids : ids.toReversed(), changed));
  }

  // objectAt prefers an object that differs. One that writes no id, as a blended
  // one does, is found by the bounds of its changed pixels.
  #objectAt(x, y, ids, changed) {
    const holds = ({bounds: b}) => b && x >= b[0] && y >= b[1] && x < b[0] + b[2] && y < b[1] + b[3];
    return ids.find(id => id && this.#objects.some(o => o.id === id)) ?? (changed ? this.#objects.findLast(holds)?.id : null) ?? null;
  }
}

