// Arguments: a folder, then models. Writes each optimised form of model i to FOLDER/i/FORM.glb.
import fs from 'node:fs';
import { pack } from 'gltfpack';
import { program, programReady } from '@gltf-transform/cli';

const [folder, ...models] = process.argv.slice(2);
const files = { read: (path) => fs.readFileSync(path), write: (path, data) => fs.writeFileSync(path, data) };

await programReady;
for (const [i, model] of models.entries()) {
  fs.mkdirSync(`${folder}/${i}`);
  // Each tool has one kind of compression that it cannot read.
  const source = fs.readFileSync(model);
  if (!source.includes('KHR_draco_mesh_compression')) {
    for (const flags of [[], ['-c'], ['-cc'], ['-cz']]) {
      await pack(['-i', model, '-o', `${folder}/${i}/gltfpack${flags}.glb`, ...flags], files);
    }
  }
  if (!source.includes('KHR_meshopt_compression')) {
    await program.exec(['optimize', model, `${folder}/${i}/optimize.glb`]);
  }
}
