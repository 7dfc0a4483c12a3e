// The words of a report: its header, and a frame's findings, objects and metrics.

const verdictOf = ({status, report, error}) => status || (error || !report ? 'error' : report.verdict);
const badge = verdict => el('span', 'badge ' + verdict, words(verdict));
const pixelCount = n => n > 0 && el('span', 'count', count(n) + ' px');

function showHeader(item) {
  const {name, report, message, accept, error, warnings} = item, note = (kind, label) => text => el('li', kind, el('b', '', label), text);
  $('verdict').className = 'badge ' + verdictOf(item);
  fill($('verdict'), words(verdictOf(item)));
  fill($('summary'), name && el('span', 'dim', name + ': '), message || (report?.summary ?? 'there is no comparison'));
  $('accept').hidden = !accept;
  fill($('command'), accept);
  fill($('copy'), 'Copy');
  $('copy').onclick = () => {
    getSelection().selectAllChildren($('command'));
    // Unlike navigator.clipboard, this works on a CI server's plain HTTP.
    if (document.execCommand('copy')) fill($('copy'), 'Copied');
  };
  fill($('sides'), report?.a && [el('span', '', el('b', '', 'A '), report.a), el('span', '', el('b', '', 'B '), report.b)]);
  fill($('notes'), error && note('error', 'Error')(error), report?.problems.map(note('different', 'Problem')),
    warnings.map(note('within_tolerance', 'Warning')), report?.context.map(note('within_tolerance', 'Context')));
}

function causeLine({side, frame, delta, op, kind}) {
  const where = delta < 0 ? 'from time or settings' : `delta ${delta}, op ${op}`;
  return el('div', 'cause', `${where}${kind ? ` (${kind})` : ''} · frame ${frame} of ${side.toUpperCase()}`);
}

function findingLines({layer, text, cause, pixels}) {
  return el('div', 'finding', el('div', 'top', el('span', '', el('span', 'layer', layer), text), pixelCount(pixels)), cause && causeLine(cause));
}

function objectRow(object, total, {onHover, onPick}) {
  const {id, name, pixels, changes, cause} = object;
  const row = el('div', 'row object',
    el('div', 'top', el('span', 'id', '#' + id), el('b', '', name), pixelCount(pixels)),
    pixels > 0 && styled(el('div', 'share'), {width: clamp(100 * pixels / total, 1, 100) + '%'}),
    changes.length ? changes.map(findingLines) : el('div', 'dim', 'Only its pixels differ.'),
    cause && !changes.some(c => c.cause) && causeLine(cause));
  Object.assign(row, {tabIndex: 0, role: 'button', title: object.bounds ? 'Click to zoom to its changed pixels' : ''});
  row.dataset.id = id;
  row.onpointerenter = row.onfocus = () => onHover(id);
  row.onpointerleave = row.onblur = () => onHover(null);
  row.onclick = () => onPick(object);
  row.onkeydown = event => { if (event.key === 'Enter' || event.key === ' ') row.click(); };
  return row;
}

// Colour is measured in units of full scale, and shown in 8-bit steps.
const inUnit = (buffer, x) => buffer.name === 'id' ? undefined : buffer.name === 'color' ? digits(x * 255) + '/255' : digits(x);
const METRICS = {
  'Changed pixels': b => count(b.changed_pixels),
  'Share of image': b => digits(100 * b.changed_ratio) + '%',
  'Beyond threshold': b => count(b.pixels_beyond_threshold),
  'Mean difference': b => inUnit(b, b.mean),
  'Largest difference': b => inUnit(b, b.max),
  'PSNR': b => b.psnr?.toFixed(1).concat(' dB'),
  'FLIP mean': b => b.flip && digits(b.flip.mean),
  'FLIP max': b => b.flip && digits(b.flip.max),
};

function metricsTable(buffers) {
  return el('table', '',
    el('tr', '', el('th', '', `${buffers[0].width} × ${buffers[0].height}`),
      buffers.map(b => Object.assign(el('th', 'toned ' + b.verdict, b.name), {title: words(b.verdict)}))),
    Object.entries(METRICS).filter(([, cell]) => buffers.some(cell)).map(([label, cell]) =>
      el('tr', '', el('th', '', label), buffers.map(b => el('td', '', cell(b) ?? '–')))));
}

const more = (n, noun) => n > 0 && el('p', 'dim', `${plural(n, 'more ' + noun)} ${n > 1 ? 'are' : 'is'} in the JSON report.`);

function showDetails(frame, omitted, handlers) {
  const {findings, objects, buffers, unexplained_pixels: unexplained} = frame;
  fill($('details'),
    el('div', 'headline', el('h2', '', frame.name ?? 'Frame ' + frame.frame), badge(frame.verdict), frame.layer && el('span', 'dim end', 'first layer: ' + frame.layer)),
    frame.verdict === 'identical' && el('p', 'dim', 'Nothing differs in this frame.'),
    (findings.length || unexplained) && el('h3', '', 'Findings'),
    findings.map(f => el('div', 'row', findingLines(f))),
    more(omitted?.findings, 'finding'),
    unexplained && el('div', 'row', el('div', 'top', el('span', 'toned different', 'Unexplained'), pixelCount(unexplained))),
    objects.length && [el('h3', '', 'Objects'), objects.map(o => objectRow(o, mostChanged(frame), handlers))],
    more(omitted?.objects, 'object'),
    buffers.length && [el('h3', '', 'Metrics'), el('div', 'metrics', metricsTable(buffers))]);
}

// lightRow marks an object's row, and no other.
function lightRow(id, reveal) {
  for (const row of $('details').querySelectorAll('.object')) {
    const lit = row.classList.toggle('lit', row.dataset.id === String(id));
    if (lit && reveal && $('details').scrollHeight > $('details').clientHeight) row.scrollIntoView({block: 'nearest'});
  }
}

