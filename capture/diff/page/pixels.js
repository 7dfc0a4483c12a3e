// A frame's images: unpacking what html_shot.go packed, and reading their values.

const SAMPLES = {byte: Uint8Array, short: Uint16Array, half: Uint16Array, float: Float32Array, uint: Uint32Array};
const HALVES = Float32Array.from({length: 65536}, (_, bits) => {
  const exponent = bits >> 10 & 31, fraction = (bits & 1023) / 1024;
  return (bits >> 15 ? -1 : 1) * (exponent === 31 ? fraction ? NaN : Infinity : exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
});

async function unpack(base64, {streams, left_out: leftOut}) {
  const text = atob(base64), packed = new Uint8Array(text.length), images = {};
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  let start = 0;
  for (const {bytes: size, step, planes} of streams) {
    const stream = new Blob([packed.subarray(start, start += size)]).stream().pipeThrough(new DecompressionStream('deflate'));
    const all = new Uint8Array(await new Response(stream).arrayBuffer());
    let offset = 0, before;
    for (const plane of planes) {
      const {width, height, channels, sample} = plane, depth = channels.length * SAMPLES[sample].BYTES_PER_ELEMENT;
      const bytes = new Uint8Array(Math.ceil(width / step) * Math.ceil(height / step) * depth);
      const from = plane.from_plane ? before : bytes, back = plane.from_plane ? 0 : depth;
      for (let k = 0; k < depth; k++) {
        for (let i = k; i < bytes.length; i += depth) bytes[i] = all[offset++] + (i < back ? 0 : from[i - back]);
      }
      before = bytes;
      const raw = new SAMPLES[sample]((step > 1 ? enlarge(bytes, plane, depth, step) : bytes).buffer);
      images[plane.buffer + plane.side] = {...plane, step, samples: sample === 'half' ? new Float32Array(raw).map(bits => HALVES[bits]) : raw};
    }
  }
  return new Shot(images, leftOut);
}

function enlarge(bytes, {width, height}, depth, step) {
  const out = new Uint8Array(width * height * depth), across = Math.ceil(width / step);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const from = (Math.floor(y / step) * across + Math.floor(x / step)) * depth;
      for (let k = 0; k < depth; k++) out[to++] = bytes[from + k];
    }
  }
  return out;
}

// change is B less A, and 0 where both are the same infinity or both NaN.
const change = (a, b) => a === b || a !== a && b !== b ? 0 : b - a;

// written gives a value in the fewest digits that tell it from the next float32.
function written(x) {
  if (Number.isInteger(x) && Math.abs(x) <= 2 ** 32 || !Number.isFinite(x)) return String(x).replace('Infinity', 'Inf');
  let precision = 1;
  while (precision < 9 && Math.fround(x.toPrecision(precision)) !== Math.fround(x)) precision++;
  return String(Number(x.toPrecision(precision)));
}

// A picture is named by its buffer and then A, B, or D for their difference.
class Shot {
  #pictures = new Map();
  #look = '';
  #mask = {};

  constructor(images, leftOut) {
    const all = Object.values(images);
    Object.assign(this, {images, leftOut, width: Math.max(...all.map(m => m.width)), height: Math.max(...all.map(m => m.height))});
    this.buffers = [...new Set(all.filter(m => m.kind !== 'flip').map(m => m.buffer))];
  }

  sides(buffer) { return [this.images[buffer + 'A'], this.images[buffer + 'B']].filter(Boolean); }

  has(name) {
    if (!name.endsWith('D')) return name in this.images;
    const [a, b] = this.sides(name.slice(0, -1));
    return !!b && a.width === b.width && a.height === b.height && String(a.channels) === String(b.channels);
  }

  // values returns the numbers that a picture shows at a pixel, or null outside it.
  values(name, x, y) {
    if (!this.has(name)) return null;
    if (name.endsWith('D')) {
      const [a, b] = ['A', 'B'].map(side => this.values(name.slice(0, -1) + side, x, y));
      return a && b.map((value, k) => change(a[k], value));
    }
    const m = this.images[name], n = m.channels.length, i = (y * m.width + x) * n;
    if (x < 0 || y < 0 || x >= m.width || y >= m.height) return null;
    return m.kind === 'flip' ? [Number((m.samples[i] / 255).toFixed(2))] : [...m.samples.subarray(i, i + n)];
  }

  // picture returns a canvas and perhaps a legend, or null. The look has a channel, or -1 for all, and an exposure in stops.
  picture(name, look) {
    if (!this.has(name)) return null;
    if (this.#look !== (this.#look = JSON.stringify(look))) this.#pictures.clear();
    const sides = this.sides(name.slice(0, -1));
    if (!this.#pictures.has(name)) this.#pictures.set(name, name.endsWith('D') ? differencePicture(...sides, look) : plainPicture(this.images[name], sides, look));
    return this.#pictures.get(name);
  }

  // mask outlines, and may tint, the pixels where one of some id planes shows an object.
  mask({id, tint}, names) {
    if (this.#mask.id !== id) this.#mask = {id};
    return this.#mask[[names, tint]] ??= raster(this, out => {
      for (const {width, samples: ids} of names.map(name => this.images[name]).filter(Boolean)) {
        for (let i = ids.indexOf(id); i >= 0; i = ids.indexOf(id, i + 1)) {
          const x = i % width, at = (i - x) / width * this.width + x;
          const inside = ids[i - 1] === id && ids[i + 1] === id && ids[i - width] === id && ids[i + width] === id;
          out[at] = Math.max(out[at], !inside ? 0xffffd05c : tint ? 0x48ffd05c : 0);
        }
      }
    });
  }
}

