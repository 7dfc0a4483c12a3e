// The pictures of buffers and of their differences. Each is a canvas, with a legend if its shades need one.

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

const NAN_COLOR = opaque(0, 255, 255);
const shade = x => clamp(Math.round(255 * x), 0, 255);
const srgb = x => x <= .0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - .055;
const fullScale = m => ({byte: 255, short: 65535})[m.sample];
const heatRamp = floor => [0, 1, 2, 3, 4].map(i => `rgb(${new Uint8Array(heatColors.buffer, 4 * Math.round(floor + (255 - floor) * i / 4), 3)})`);

// span returns the range of a channel's finite values in some images. The least and the
// greatest are left out where others remain, as a cleared background would flatten the rest.
function span(images, channel) {
  const between = (above, below) => {
    let low = Infinity, high = -Infinity;
    for (const {samples, channels} of images) {
      for (let i = channel; i < samples.length; i += channels.length) {
        if (samples[i] > above && samples[i] < below) low = Math.min(low, samples[i]), high = Math.max(high, samples[i]);
      }
    }
    return [low, high];
  };
  const whole = between(-Infinity, Infinity), inner = between(...whole);
  return inner[0] < inner[1] ? inner : whole[0] <= whole[1] ? whole : [0, 1];
}

// shading returns the colour of the pixel whose samples start at i, on a scale that the sides share.
function shading(m, sides, {channel, exposure}) {
  const {samples: s, channels, kind} = m, full = fullScale(m);
  if (kind === 'flip') return {color: i => heatColors[s[i]], legend: {ramp: heatRamp(0), low: '0', high: '1'}};
  if (kind === 'id') return {color: i => 0xff000000 | (s[i] && Math.imul(s[i], 0x9e3779b1) >>> 8 | 0x303030)};
  if (channel >= 0 || channels.length === 1) {
    const k = clamp(channel, 0, channels.length - 1), [low, high] = full ? [0, full] : span(sides, k);
    // Floats start above black, which is left for what lies below their span.
    const floor = full ? 0 : .25, grey = i => s[i + k] < low ? 0 : high > low ? shade(floor + (1 - floor) * (s[i + k] - low) / (high - low)) : 128;
    return {color: i => s[i + k] !== s[i + k] ? NAN_COLOR : opaque(grey(i), grey(i), grey(i)), legend: {ramp: [full ? '#000' : '#404040', '#fff'], low: digits(low), high: digits(high)}};
  }
  if (full) return {color: (i, by = full >> 8 ? 8 : 0) => s[i + 3] >> by << 24 | opaque(s[i] >> by, s[i + 1] >> by, s[i + 2] >> by) & 0xffffff};
  // Files list their channels by name, so B may come before R.
  const named = [...'RGB'].map(name => channels.findIndex(c => c.split('.').at(-1).toUpperCase() === name));
  const [r, g, b] = named.includes(-1) ? [0, 1, 2] : named, gain = 2 ** exposure;
  const reach = kind === 'motion' && Math.max(...[0, 1].flatMap(k => span(sides, k)).map(Math.abs)) || 1;
  const level = kind === 'normal' || kind === 'motion' ? x => shade(.5 + .5 * x / reach) : x => shade(srgb(x * gain));
  return {
    color: i => {
      const x = s[i + r], y = s[i + g], z = b < channels.length ? s[i + b] : 0;
      return x !== x || y !== y || z !== z ? NAN_COLOR : opaque(level(x), level(y), level(z));
    },
    legend: kind === 'motion' && {ramp: ['#000080', '#ffff80'], low: digits(-reach), high: digits(reach)},
  };
}

function plainPicture(m, sides, look) {
  const {color, legend} = shading(m, sides, look), n = m.channels.length;
  return {legend, canvas: raster(m, out => { for (let i = 0; i < out.length; i++) out[i] = color(i * n); })};
}

// differencePicture shows each pixel's largest channel difference, over a faint A where there is none.
function differencePicture(a, b, look) {
  const n = a.channels.length, steps = new Float64Array(a.width * a.height), {color} = shading(a, [a, b], look);
  const [first, last] = look.channel < 0 ? [0, n - 1] : [look.channel, look.channel];
  let most = 0, changed = 0;
  for (let i = 0; i < steps.length; i++) {
    for (let k = i * n + first; k <= i * n + last; k++) steps[i] = Math.max(steps[i], Math.abs(change(a.samples[k], b.samples[k])));
    if (steps[i] === 0) continue;
    changed++;
    if (a.kind === 'id' || !Number.isFinite(steps[i])) steps[i] = Infinity;
    else most = Math.max(most, steps[i]);
  }
  const canvas = raster(a, out => steps.forEach((step, i) => {
    if (step) return out[i] = heatColors[step === Infinity ? 255 : Math.round(HEAT_FLOOR + (255 - HEAT_FLOOR) * step / most)];
    const c = color(i * n), grey = ((c & 255) + 2 * (c >> 8 & 255) + (c >> 16 & 255)) * (c >>> 24) >> 12;
    out[i] = opaque(grey, grey, grey);
  }));
  return {canvas, same: !changed, legend: most > 0 && {ramp: heatRamp(HEAT_FLOOR), low: '>0', high: fullScale(a) ? `${most}/${fullScale(a)}` : digits(most)}};
}

