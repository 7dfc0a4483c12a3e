// Arguments: a folder, the number of seeds for each model, then models. Writes pairs of
// models into the folder, and prints as JSON what was done to each pair.
import fs from 'node:fs';
import path from 'node:path';
import { Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, KHRLightsPunctual } from '@gltf-transform/extensions';
import { cloneDocument, compactPrimitive, dedup, prune, unweld, weld } from '@gltf-transform/functions';
import { pack } from 'gltfpack';
import sharp from 'sharp';

const [folder, seeds, ...models] = process.argv.slice(2);
const quiet = new Logger(Logger.Verbosity.ERROR);
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).setLogger(quiet);

let state = 1;
const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
const pick = (list) => list[Math.floor(random() * list.length)];
const shuffled = (list) => list.map((v) => [random(), v]).sort((a, b) => a[0] - b[0]).map(([, v]) => v);

const parts = (doc) => doc.getRoot().listNodes().filter((n) => n.getMesh());
const rigid = (doc) => parts(doc).filter((n) => !n.getSkin() && !n.listParents().some((p) => p.propertyType === 'AnimationChannel'));
const primitives = (node) => node.getMesh().listPrimitives();
const materials = (doc) => [...new Set(parts(doc).flatMap(primitives).map((p) => p.getMaterial()))].filter(Boolean);
const wearers = (doc, test) => parts(doc).filter((n) => primitives(n).some((p) => p.getMaterial() && test(p.getMaterial())));
const sun = (doc) => doc.getRoot().listNodes().find((n) => n.getName() === 'sunlamp');
const repaint = async (texture, change) =>
  texture.setImage(await change(sharp(texture.getImage())).png().toBuffer()).setMimeType('image/png').setURI('');

function family(node) {
  const all = [];
  node.traverse((n) => all.push(n));
  return all;
}

// nudge moves a node by a share of its mesh's size.
function nudge(node, share) {
  const positions = primitives(node)[0].getAttribute('POSITION');
  const low = positions.getMin([]);
  const size = Math.hypot(...positions.getMax([]).map((v, i) => (v - low[i]) * node.getScale()[i]));
  node.setTranslation(node.getTranslation().map((v) => v + pick([-1, 1]) * size * share * (0.5 + random())));
}

// prepare gives a model small textures, a light, and names that tell its parts apart.
async function prepare(doc) {
  const root = doc.setLogger(quiet).getRoot();
  for (const texture of root.listTextures()) await repaint(texture, (image) => image.resize(32, 32, { fit: 'fill' }));
  root.listNodes().forEach((n, i) => n.setName(`part${i}x`));
  root.listMaterials().forEach((m, i) => m.setName(`paint${i}x`));
  const light = doc.createExtension(KHRLightsPunctual).createLight('sunlamp').setType('directional').setIntensity(2);
  root.listScenes()[0].addChild(doc.createNode('sunlamp').setRotation([-0.36, 0.48, 0, 0.8]).setExtension('KHR_lights_punctual', light));
  return doc;
}

// An edit returns the things that a true headline may name, or nothing if the model has none to edit.
const on = (choose, edit) => async (doc) => {
  const chosen = pick(choose(doc));
  return chosen && edit(chosen, doc);
};
const onPart = (edit) => on(rigid, (node) => (edit(node), family(node)));
const onMaterial = (edit) => on(materials, (m, doc) => (edit(m), [m, ...wearers(doc, (w) => w === m)]));
const onLight = (edit) => (doc) => (edit(sun(doc).getExtension('KHR_lights_punctual'), sun(doc)), [sun(doc)]);
const onTexture = (change) => on((doc) => materials(doc).map((m) => m.getBaseColorTexture()).filter(Boolean), async (texture, doc) => {
  await repaint(texture, change);
  const uses = (m) => texture.listParents().includes(m);
  return [...materials(doc).filter(uses), ...wearers(doc, uses)];
});
const onMesh = (edit) => on(parts, (node, doc) => {
  primitives(node).forEach((p) => edit(p));
  return parts(doc).filter((n) => n.getMesh() === node.getMesh());
});
const far = (v) => (v > 0.5 ? 0.1 + 0.2 * random() : 0.7 + 0.3 * random());

const edits = {
  move: onPart((n) => nudge(n, 0.2)),
  turn: onPart((n) => n.setRotation(pick([[0.6, 0, 0, 0.8], [0, 0.28, 0, 0.96], [0, 0, 0.6, 0.8]]))),
  scale: onPart((n) => n.setScale(n.getScale().map((v) => v * pick([0.5, 0.7, 1.5])))),
  recolour: onMaterial((m) => m.setBaseColorFactor(m.getBaseColorFactor().map((v, i) => (i < 3 ? far(v) : v)))),
  roughness: onMaterial((m) => m.setRoughnessFactor(far(m.getRoughnessFactor()))),
  metallic: onMaterial((m) => m.setMetallicFactor(far(m.getMetallicFactor()))),
  emissive: onMaterial((m) => m.setEmissiveFactor(m.getEmissiveFactor().map(far))),
  resize: onTexture((image) => image.resize(4, 4)),
  repaint: onTexture((image) => image.negate({ alpha: false })),
  decimate: onMesh((p) => {
    const all = p.getIndices()?.getArray() ?? Uint32Array.from({ length: p.getAttribute('POSITION').getCount() }, (_, i) => i);
    const kept = all.slice(0, 3 * Math.ceil(all.length / 6));
    compactPrimitive(p.setIndices(p.getAttribute('POSITION').clone().setType('SCALAR').setArray(kept)));
  }),
  remove: on((doc) => (parts(doc).length > 1 ? rigid(doc).filter((n) => !n.listChildren().length) : []), (node) => {
    const name = node.getName();
    node.dispose();
    return [{ getName: () => name }];
  }),
  add: on(rigid, (node, doc) => {
    const copy = doc.createNode('newcomer').setMesh(node.getMesh()).setMatrix(node.getMatrix());
    (node.getParentNode() ?? doc.getRoot().listScenes()[0]).addChild(copy);
    nudge(copy, 0.4);
    return [copy];
  }),
  dim: onLight((light) => light.setIntensity(pick([0.2, 0.7, 5]))),
  tint: onLight((light) => light.setColor([1, 0.5 * random(), 0.5 * random()])),
};

// harmless changes nothing that is drawn. Each is applied or not by chance.
const harmless = {
  'empty node': (doc) => pick([doc.getRoot().listScenes()[0], ...parts(doc)]).addChild(doc.createNode('socket')),
  'empty parent': (doc) => {
    const scene = doc.getRoot().listScenes()[0];
    const group = doc.createNode('group');
    for (const child of scene.listChildren()) group.addChild(child);
    scene.addChild(group);
  },
  'rename node': (doc) => pick(parts(doc)).setName('renamedpart'),
  'rename material': (doc) => pick(materials(doc))?.setName('renamedpaint'),
  'copy material': (doc) => {
    const p = pick(parts(doc).flatMap(primitives));
    p.setMaterial(p.getMaterial()?.clone() ?? null);
  },
  dedup: (doc) => doc.transform(dedup()),
};

// reorder shuffles the file's nodes, materials and meshes, and mends what refers to them.
function reorder(json) {
  const shuffle = (key) => {
    const order = shuffled([...(json[key] ?? []).keys()]);
    if (order.length) json[key] = order.map((i) => json[key][i]);
    return (holder, field) => {
      const old = holder[field];
      if (old !== undefined) holder[field] = Array.isArray(old) ? old.map((i) => order.indexOf(i)) : order.indexOf(old);
    };
  };
  const [node, material, mesh] = ['nodes', 'materials', 'meshes'].map(shuffle);
  for (const n of json.nodes) node(n, 'children'), mesh(n, 'mesh');
  for (const s of json.scenes) node(s, 'nodes');
  for (const s of json.skins ?? []) node(s, 'joints'), node(s, 'skeleton');
  for (const c of (json.animations ?? []).flatMap((a) => a.channels)) node(c.target, 'node');
  for (const p of json.meshes.flatMap((m) => m.primitives)) material(p, 'material');
}

async function write(doc, name, shuffle) {
  const { json, resources } = await io.writeJSON(doc);
  for (const file of [...json.buffers, ...(json.images ?? [])]) {
    file.uri = `data:${file.mimeType ?? 'application/octet-stream'};base64,${Buffer.from(resources[file.uri]).toString('base64')}`;
  }
  if (shuffle) reorder(json);
  fs.writeFileSync(`${folder}/${name}.gltf`, JSON.stringify(json));
  return `${folder}/${name}.gltf`;
}

// packed keeps names, without which there is none to find in a headline.
async function packed(file, ...flags) {
  const out = `${file}${flags.join('')}.glb`;
  await pack(['-i', file, '-o', out, '-kn', '-km', ...flags], { read: (p) => fs.readFileSync(p), write: (p, data) => fs.writeFileSync(p, data) });
  return out;
}

const pairs = [];
for (const [m, model] of models.entries()) {
  const base = await prepare(await io.read(model));
  const stem = path.parse(model).name;
  const copy = () => cloneDocument(base).setLogger(quiet);
  const a = await write(base, stem);
  const packedA = await packed(a);
  const kinds = ['', '', ...Object.keys(edits)];
  for (let seed = 0; seed < seeds; seed++) {
    state = Math.imul(1000 * m + seed + 1, 2654435761);
    const doc = copy();
    const edit = kinds[seed % kinds.length];
    const things = edit ? await edits[edit](doc) : [];
    if (!things) continue;
    const names = things.map((t) => t.getName());
    const mixed = Object.keys(harmless).filter(() => random() < 0.4);
    for (const name of mixed) await harmless[name](doc);
    // After a dedup, another material may stand for the edited one; its wearers still name it.
    names.push(...things.map((t) => t.getName()));
    const tool = pick(['', '', '', '', 'gltf-transform', 'gltfpack']);
    if (tool === 'gltf-transform') await doc.transform(weld(), dedup(), prune({ keepAttributes: true, keepSolidTextures: true }));
    const shuffle = random() < 0.7;
    if (shuffle) mixed.push('reorder');
    const b = await write(doc, `${stem}-${seed}`, shuffle);
    const files = tool === 'gltfpack' ? { a: packedA, b: await packed(b) } : { a, b };
    pairs.push({ label: `${stem} ${seed}`, ...files, edit, names: [...new Set(names)], harmless: tool ? [...mixed, tool] : mixed });
  }
  const names = parts(base).map((n) => n.getName());
  pairs.push({ label: `${stem} gltfpack -si`, a, b: await packed(a, '-noq', '-si', '0.2', '-sa'), edit: 'decimate', names });
  pairs.push({ label: `${stem} unweld`, a, b: await write(await copy().transform(unweld()), `${stem}-unweld`), harmless: ['unweld'] });
}
console.log(JSON.stringify(pairs));
