// Prints the SHA-256 of all the levels that Binomial's transcoder makes of each
// KTX2 file, as RGBA. The digest lists in this folder are its output with three 0.188.
//
//   node transcode.cjs THREE/examples/jsm/libs/basis FILE...
const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");
const { basename, join } = require("node:path");

const RGBA32 = 13;
const [folder, ...paths] = process.argv.slice(2);
const source = readFileSync(join(folder, "basis_transcoder.js"), "utf8");
const start = new Function("require", "__dirname", source + ";return BASIS")(require, folder);

start({ wasmBinary: readFileSync(join(folder, "basis_transcoder.wasm")) }).then((basis) => {
  basis.initializeBasis();
  for (const path of paths) {
    const file = new basis.KTX2File(new Uint8Array(readFileSync(path)));
    if (!file.isValid() || !file.startTranscoding()) throw new Error(`${path}: refused`);
    const hash = createHash("sha256");
    for (let level = 0; level < file.getLevels(); level++) {
      const pixels = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, RGBA32));
      if (!file.transcodeImage(pixels, level, 0, 0, RGBA32, 0, -1, -1)) throw new Error(`${path}: level ${level} refused`);
      hash.update(pixels);
    }
    console.log(hash.digest("hex"), basename(path));
  }
});
