// A frame's images: unpacking what html_shot.go packed, and the pictures made from them.

async function unpack(base64, planes) {
  const text = atob(base64), packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const all = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
  const images = {};
  let offset = 0;
  for (const {name, width, height, depth, base} of planes) {
    const bytes = new Uint8Array(all, offset, width * height * depth);
    const from = base ? images[base].bytes : bytes, back = base ? 0 : depth;
    for (let i = back; i < bytes.length; i++) bytes[i] += from[i - back];
    images[name] = {width, height, bytes, words: depth === 4 ? new Uint32Array(all, offset, width * height) : null};
    offset += bytes.length;
  }
  return new Shot(images);
}

// HEAT runs from black through purple and orange to pale yellow, rising in lightness.
const HEAT = [[0, 0, 4], [80, 18, 123], [183, 55, 121], [252, 137, 97], [252, 253, 191]];
const opaque = (r, g, b) => (255 << 24 | b << 16 | g << 8 | r) >>> 0;
const heatColors = Uint32Array.from({length: 256}, (_, i) => {
  const at = i / 255 * (HEAT.length - 1), low = Math.min(Math.floor(at), HEAT.length - 2);
  return opaque(...HEAT[low].map((c, k) => c + (HEAT[low + 1][k] - c) * (at - low)));
});
// The difference map starts this far up the ramp, so that one step shows.
const HEAT_FLOOR = 80;

// raster makes a canvas whose pixels, as little-endian RGBA words, write sets.
function raster({width, height}, write) {
  const data = new ImageData(width, height), canvas = new OffscreenCanvas(width, height);
  write(new Uint32Array(data.data.buffer));
  canvas.getContext('2d').putImageData(data, 0, 0);
  return canvas;
}

class Shot {
  #pictures = new Map();
  #mask = {};

  constructor(images) {
    this.images = images;
    this.width = Math.max(...Object.values(images).map(m => m.width));
    this.height = Math.max(...Object.values(images).map(m => m.height));
  }

  // has says whether picture can make one by this name: a plane's, or "heat".
  has(name) {
    const {colorA: a, colorB: b} = this.images;
    return name === 'heat' ? !!a && !!b && a.width === b.width && a.height === b.height : name in this.images;
  }

  // values returns the numbers that a picture shows at a pixel, or null outside it.
  values(name, x, y) {
    if (!this.has(name)) return null;
    if (name === 'heat') {
      const a = this.values('colorA', x, y);
      return a && this.values('colorB', x, y).map((b, k) => b - a[k]);
    }
    const m = this.images[name], i = y * m.width + x;
    if (x < 0 || y < 0 || x >= m.width || y >= m.height) return null;
    if (name === 'flip') return [Number((m.bytes[i] / 255).toFixed(2))];
    return name.startsWith('id') ? [m.words[i]] : [...m.bytes.subarray(4 * i, 4 * i + 4)];
  }

  picture(name) {
    if (!this.has(name)) return null;
    if (!this.#pictures.has(name)) this.#pictures.set(name, name === 'heat' ? this.#heat() : this.#plain(name));
    return this.#pictures.get(name);
  }

  #plain(name) {
    const m = this.images[name];
    return raster(m, out => {
      if (name === 'flip') m.bytes.forEach((e, i) => out[i] = heatColors[e]);
      else if (name.startsWith('id')) m.words.forEach((id, i) => out[i] = 0xff000000 | (id && Math.imul(id, 0x9e3779b1) >>> 8 | 0x303030));
      else out.set(m.words);
    });
  }

  // heat shows each pixel's largest channel difference, over a faint A where there is none.
  #heat() {
    const {colorA: a, colorB: b} = this.images, steps = new Uint8Array(a.words.length);
    let most = 0;
    for (let i = 0; i < steps.length; i++) {
      if (a.words[i] === b.words[i]) continue;
      for (let k = 4 * i; k < 4 * i + 4; k++) steps[i] = Math.max(steps[i], Math.abs(a.bytes[k] - b.bytes[k]));
      most = Math.max(most, steps[i]);
    }
    this.largestStep = most;
    return raster(a, out => steps.forEach((step, i) => {
      const grey = (a.bytes[4 * i] + 2 * a.bytes[4 * i + 1] + a.bytes[4 * i + 2]) * a.bytes[4 * i + 3] >> 12;
      out[i] = step ? heatColors[Math.round(HEAT_FLOOR + (255 - HEAT_FLOOR) * step / most)] : opaque(grey, grey, grey);
    }));
  }

  // mask outlines, and may tint, the pixels where one of some id planes shows an object.
  mask({id, tint}, names) {
    if (this.#mask.id !== id) this.#mask = {id};
    return this.#mask[[names, tint]] ??= raster(this, out => {
      for (const {width, words} of names.map(name => this.images[name]).filter(Boolean)) {
        for (let i = words.indexOf(id); i >= 0; i = words.indexOf(id, i + 1)) {
          const x = i % width, at = (i - x) / width * this.width + x;
          const inside = words[i - 1] === id && words[i + 1] === id && words[i - width] === id && words[i + width] === id;
          out[at] = Math.max(out[at], !inside ? 0xffffd05c : tint ? 0x48ffd05c : 0);
        }
      }
    });
  }
}

