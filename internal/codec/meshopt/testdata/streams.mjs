// Prints seeded streams from the makers' encoder, each with what their decoder makes of it.
// The argument lists the counts of elements. streams.json is the output for "18 few".
import { MeshoptEncoder as encoder } from 'meshoptimizer/encoder';
import { MeshoptDecoder as decoder } from 'meshoptimizer/decoder';

await Promise.all([encoder.ready, decoder.ready]);
const counts = process.argv[2].split(',').map(Number);
const some = (list) => (process.argv[3] === 'few' ? list.slice(-1) : list);

let seed = 1;
const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
const below = (n) => Math.floor(random() * n);
const bytes = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
const base64 = (array) => Buffer.from(array).toString('base64');

const cases = [];
function add(Mode, Filter, Count, Stride, data) {
  const want = new Uint8Array(Count * Stride);
  decoder.decodeGltfBuffer(want, Count, Stride, data, Mode, Filter);
  cases.push(JSON.stringify({ Mode, Filter, Count, Stride, Data: base64(data), Want: base64(want) }));
}

function attributes(filter, count, stride, source, version = 1) {
  add('ATTRIBUTES', filter, count, stride, encoder.encodeVertexBufferLevel(source, count, stride, 3, version));
}

// Each kind of channel suits another of the encoder's modes.
const channels = [
  (i) => (i * 199 + below(9)) % 65536 | ((i * 301) << 16),
  () => below(64) << 13,
  (i) => (i + below(3)) & 255 | (below(7) << 8) | ((below(9) ? 0 : below(256)) << 16),
  () => below(2 ** 16) * 65536 + below(2 ** 16),
  () => 7,
  (i) => (i & 32 ? 0 : below(2)) | ((i & 16 ? below(256) : below(3)) << 8),
];

function unitVectors(count, width) {
  const out = new Float32Array(4 * count);
  for (let i = 0; i < count; i++) {
    const v = Array.from({ length: width }, () => (below(8) ? 2 * random() - 1 : 1e-9));
    out.set([...v.map((c) => c / Math.hypot(...v)), below(2) ? 1 : -1].slice(0, 4), 4 * i);
  }
  return out;
}

// A grid, with jumps to far and recent vertices, and a second mesh that starts again from 0.
function indexList(count, range) {
  const list = new Uint32Array(3 * count);
  for (let t = 0; t < count; t++) {
    const v = t >> 1;
    list.set(below(9) ? (t & 1 ? [v + 1, v + 8, v + 9] : [v, v + 8, v + 1]) : [below(range), v + below(9), below(range)], 3 * t);
  }
  const ordered = list.slice(0, 3 * (count >> 2)).map((index) => index % 2 ** 16);
  if (ordered.length) encoder.reorderMesh(ordered, true, true);
  list.set(ordered);
  list.set(ordered, ordered.length);
  return list;
}

for (const count of counts) {
  for (const stride of some([4, 8, 12, 36, 64, 256, 24])) {
    const first = below(channels.length), n = stride / 4;
    const source = Uint32Array.from({ length: count * n }, (_, k) => channels[(first + (k % n)) % channels.length](Math.floor(k / n)));
    for (const version of [0, 1]) attributes('NONE', count, stride, bytes(source), version);
  }
  for (const [stride, precisions] of [[4, [2, 5, 8]], [8, [4, 9, 15, 16, 12]]]) {
    for (const bits of some(precisions)) {
      const colors = Float32Array.from({ length: 4 * count }, random);
      attributes('OCTAHEDRAL', count, stride, encoder.encodeFilterOct(unitVectors(count, 3), count, stride, bits));
      attributes('COLOR', count, stride, encoder.encodeFilterColor(colors, count, stride, bits));
      if (stride === 8) attributes('QUATERNION', count, 8, encoder.encodeFilterQuat(unitVectors(count, 4), count, 8, bits));
    }
  }
  for (const mode of some(['SharedVector', 'SharedComponent', 'Clamped', 'Separate'])) {
    const floats = Float32Array.from({ length: 3 * count }, () => (2 * random() - 1) * 2 ** (below(60) - 30));
    attributes('EXPONENTIAL', count, 12, encoder.encodeFilterExp(floats, count, 12, 8 + below(16), mode));
  }
  for (const [stride, List, range] of [[2, Uint16Array, 2 ** 16], [4, Uint32Array, 2 ** 29]]) {
    const list = bytes(List.from(indexList(count, range)));
    add('TRIANGLES', 'NONE', 3 * count, stride, encoder.encodeIndexBuffer(list, 3 * count, stride));
    add('INDICES', 'NONE', 3 * count, stride, encoder.encodeIndexSequence(list, 3 * count, stride));
  }
}
console.log(`[\n${cases.join(',\n')}\n]`);
