// The timeline: a bar for each frame, as tall as its changed pixels.

const mostChanged = frame => Math.max(0, ...frame.buffers.map(b => b.changed_pixels));

class Timeline {
  #frames = [];

  // onPick gets an index among the frames.
  constructor(onPick) {
    const canvas = $('timeline');
    onDrag(canvas, event => onPick(this.#nearest(event)));
    canvas.addEventListener('pointermove', event => {
      const frame = this.#frames[this.#nearest(event)];
      canvas.title = `frame ${frame.frame}: ${words(frame.verdict)}, ${plural(mostChanged(frame), 'pixel')}`;
    });
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  show(frames, index, hasImages) {
    const last = frames.at(-1).frame;
    this.#frames = frames;
    this.low = frames[0].frame;
    this.span = last + 1 - this.low;
    this.current = frames[index];
    this.hasImages = hasImages;
    Object.assign($('timeline'), {ariaValueMin: frames[0].frame, ariaValueMax: last, ariaValueNow: this.current.frame});
    this.#draw();
  }

  #nearest(event) {
    const at = this.low + within($('timeline'), event).x / $('timeline').clientWidth * this.span - .5;
    return this.#frames.reduce((best, f, i, all) => Math.abs(f.frame - at) < Math.abs(all[best].frame - at) ? i : best, 0);
  }

  #draw() {
    const {g, width, height} = prepare($('timeline'));
    if (!this.#frames.length || !width) return;
    const step = width / this.span, bar = step > 5 ? step - 1 : Math.ceil(step), floor = height - 24;
    const left = frame => step > 5 ? (frame - this.low) * step : Math.floor((frame - this.low) * step);
    const most = this.#frames.reduce((n, f) => Math.max(n, mostChanged(f)), 1), accent = tone('accent');
    // Where frames share a column, the worse verdict is on top.
    for (const verdict of ['not_compared', 'identical', 'within_tolerance', 'different']) {
      g.fillStyle = tone(verdict);
      for (const f of this.#frames.filter(f => f.verdict === verdict)) {
        const tall = !f.layer ? 3 : 6 + (floor - 12) * mostChanged(f) / most;
        g.fillRect(left(f.frame), floor - tall, bar, tall);
      }
    }
    g.fillStyle = accent;
    for (const f of this.#frames.filter(this.hasImages)) g.fillRect(left(f.frame) + bar / 2 - clamp(bar, 1, 4) / 2, floor + 2, clamp(bar, 1, 4), 4);

    Object.assign(g, {font: '11px system-ui, sans-serif', textAlign: 'center', fillStyle: tone('dim')});
    const label = frame => {
      const half = g.measureText(frame).width / 2 + 5;
      return {half, x: clamp(left(frame) + bar / 2, half, width - half)};
    };
    const power = 10 ** Math.max(0, Math.floor(Math.log10(60 / step))), tick = power * [1, 2, 5, 10].find(n => n * power * step >= 60);
    const here = label(this.current.frame);
    for (let frame = Math.ceil(this.low / tick) * tick; frame < this.low + this.span; frame += tick) {
      const {x, half} = label(frame);
      if (Math.abs(x - here.x) > half + here.half) g.fillText(frame, x, height - 4);
    }
    g.fillStyle = '#fff';
    g.fillRect(left(this.current.frame) + bar / 2 - 1, 0, 2, height - 15);
    g.fillRect(here.x - here.half, height - 16, 2 * here.half, 16);
    g.fillStyle = '#000';
    g.fillText(this.current.frame, here.x, height - 4);
  }
}

