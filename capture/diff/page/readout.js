// The values under the pointer. They wrap, and the box never shrinks at one width, so that the image holds still.

const HINT = 'Point at a pixel to read it.\nscroll: zoom · drag: pan · ← → frames · 1–6 views · B buffers · X flicks A/B';
let readoutWidth;

function fillReadout(...nodes) {
  const box = $('probe');
  fill(box, nodes);
  if (readoutWidth !== (readoutWidth = box.clientWidth)) box.style.minHeight = '';
  box.style.minHeight = box.offsetHeight + 'px';
}

// showReadout lists a buffer's values at a pixel: of one channel, or of all if that is -1.
function showReadout(shot, buffer, channel, x, y) {
  const value = name => shot.values(name, x, y), [{kind, channels, step, sample}] = shot.sides(buffer);
  const chosen = list => channel < 0 ? list : list.slice(channel, channel + 1);
  const rows = [['A', 'A'], ['B', 'B'], kind !== 'id' && ['B−A', 'D']].filter(row => row && value(buffer + row[1]))
    .map(([label, side]) => ({label, side, cells: chosen(value(buffer + side)).map(written)}));
  const padded = (cell, k) => cell.padStart(Math.max(4, ...rows.map(row => row.cells[k]?.length ?? 0)));
  const ids = ['idA', 'idB'].map(name => value(name)?.[0]).filter(id => id !== undefined);
  const item = (label, text) => el('span', '', el('b', '', label + ' '), text, '  ');
  const swatch = side => sample === 'byte' && side !== 'D' && styled(el('i', 'swatch'), {background: `rgb(${value(buffer + side).slice(0, 3)})`});
  fillReadout(
    el('div', '', item(`${x}, ${y}`), item(buffer, channels.length > 1 && chosen(channels).join(' ')),
      kind !== 'id' && ids.length && item('id', [...new Set(ids)].join(' → ')),
      kind === 'color' && value('flipB') && item('FLIP', value('flipB')[0].toFixed(2)),
      step > 1 && `one pixel of this ${step} × ${step} square`),
    rows.map(({label, side, cells}) => el('div', '', el('b', '', label.padEnd(4)), cells.map((cell, k) => [el('span', '', padded(cell, k)), ' ']), swatch(side))));
}

