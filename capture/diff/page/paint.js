// Drawing one pane of the viewer. A pane shows a picture between left and right,
// with the image's top left at x, y and zoom CSS pixels to an image pixel.

const GRID_ZOOM = 12, VALUES_ZOOM = 56;

const checker = raster({width: 16, height: 16}, out => out.forEach((_, i) => {
  out[i] = (i >> 3 ^ i >> 7) & 1 ? opaque(58, 58, 58) : opaque(42, 42, 42);
}));

function paintPane(g, height, shot, pane, lit) {
  const picture = pane.picture.canvas, {x, y, zoom} = pane;
  if (!height) return;
  g.save();
  g.beginPath();
  g.rect(pane.left, 0, pane.right - pane.left, height);
  g.clip();
  g.imageSmoothingEnabled = zoom * devicePixelRatio < 1;
  g.imageSmoothingQuality = 'high';
  g.fillStyle = g.createPattern(checker, 'repeat');
  g.fillRect(x, y, picture.width * zoom, picture.height * zoom);
  g.drawImage(picture, x, y, picture.width * zoom, picture.height * zoom);
  // Close up, the outline would hide the pixels that it marks.
  if (lit?.id && zoom < GRID_ZOOM) {
    const side = pane.name !== 'flipB' && pane.name.match(/[AB]$/);
    g.drawImage(shot.mask(lit, side ? ['id' + side] : ['idA', 'idB']), x, y, shot.width * zoom, shot.height * zoom);
  }
  if (lit?.bounds) {
    const [bx, by, width, tall] = lit.bounds.map(n => n * zoom);
    g.strokeStyle = tone('accent');
    g.setLineDash([5, 4]);
    g.strokeRect(x + bx - 2.5, y + by - 2.5, width + 5, tall + 5);
  }
  if (zoom >= GRID_ZOOM) paintCells(g, height, shot, pane, picture);
  g.restore();
}

// paintCells rules the visible pixels and, where they fit, writes their values.
function paintCells(g, height, shot, {name, left, right, x, y, zoom}, picture) {
  const x0 = Math.max(0, Math.floor((left - x) / zoom)), x1 = Math.min(picture.width, Math.ceil((right - x) / zoom));
  const y0 = Math.max(0, Math.floor(-y / zoom)), y1 = Math.min(picture.height, Math.ceil((height - y) / zoom));
  g.fillStyle = '#8884';
  for (let i = x0; i < x1; i++) g.fillRect(Math.round(x + i * zoom), y + y0 * zoom, 1, (y1 - y0) * zoom);
  for (let j = y0; j < y1; j++) g.fillRect(x + x0 * zoom, Math.round(y + j * zoom), (x1 - x0) * zoom, 1);
  if (zoom < VALUES_ZOOM) return;
  const size = Math.min(zoom / 5.2, 16);
  Object.assign(g, {font: `${size}px monospace`, textAlign: 'center', textBaseline: 'middle', strokeStyle: '#000', lineWidth: 3, lineJoin: 'round'});
  g.setLineDash([]);
  for (let j = y0; j < y1; j++) {
    for (let i = x0; i < x1; i++) {
      shot.values(name, i, j).slice(0, 4).map(v => Number.isInteger(v) ? v : digits(v)).forEach((value, k, all) => {
        const at = [x + (i + .5) * zoom, y + (j + .5) * zoom + (k - (all.length - 1) / 2) * size * 1.1, zoom - 4];
        g.fillStyle = all.length > 1 ? ['#ff9d94', '#8ef0a8', '#9cc4ff', '#fff'][k] : '#fff';
        g.strokeText(value, ...at);
        g.fillText(value, ...at);
      });
    }
  }
}

