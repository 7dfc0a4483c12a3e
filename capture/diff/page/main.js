// Which case and frame are shown, and the keys that change that.

const data = JSON.parse($('data').textContent);
const viewer = new Viewer(id => light(id, true));
const timeline = new Timeline(index => index !== frameIndex && showFrame(index));
let caseIndex = -1, frameIndex = -1, request = 0;

const current = () => data.cases[caseIndex];
const frames = () => current()?.frames ?? [];
const hasImages = frame => current().shots[frame.frame]?.streams.length > 0;
const firstIndex = () => Math.max(0, frames().findIndex(f => f.frame === current().report?.first_divergent_frame));
const worstIndex = () => frames().reduce((best, f, i, all) => mostChanged(f) > mostChanged(all[best]) ? i : best, firstIndex());

// allFrames puts the frames that a case's report leaves out among those that it lists.
const allFrames = ({report, same}) => [...report?.frames ?? [],
  ...same.map(frame => ({frame, verdict: report ? 'identical' : 'not_compared', findings: [], objects: [], buffers: []}))].sort((a, b) => a.frame - b.frame)
  .map(f => ({...f, name: report?.images?.[f.frame]}));

// Under the pointer an object is only outlined, so that its colours can still be judged.
function light(id, fromImage) {
  viewer.light(id, !fromImage);
  lightRow(id, fromImage);
}

function showCase(index, frameNumber) {
  caseIndex = index;
  request++;
  $('stage').ariaBusy = false;
  viewer.reset();
  showHeader(current());
  [...$('cases').children].forEach((button, i) => button.ariaCurrent = i === index);
  current().frames ??= allFrames(current());
  const {report} = current(), total = frames().length, differing = report?.frames.length;
  $('frame').hidden = !total;
  $('frames').hidden = total < 2;
  if (!total) return remember();
  const shown = frames().filter(hasImages).length;
  fill($('tally'), report ? `${count(differing)} of ${plural(total, 'frame')} ${differing === 1 ? 'differs' : 'differ'}` : plural(total, 'frame'),
    shown < total && `; this file has the images of ${count(shown)}`);
  const asked = frames().findIndex(f => f.frame === frameNumber);
  showFrame(asked < 0 ? firstIndex() : asked);
}

async function showFrame(index) {
  const frame = frames()[index];
  if (!frame) return;
  frameIndex = index;
  const {shots, omitted} = current(), shot = shots[frame.frame], mine = ++request;
  $('previous').disabled = index === 0;
  $('next').disabled = index === frames().length - 1;
  timeline.show(frames(), index, hasImages);
  showDetails(frame, omitted[frame.frame], {onHover: light, onPick: o => o.bounds && viewer.frame(o.bounds)});
  remember();
  $('stage').ariaBusy = true;
  // Frames that a drag or a held key passes over are not decoded.
  await new Promise(resolve => setTimeout(resolve));
  if (mine !== request) return;
  const pixels = hasImages(frame) ? await unpack($(`pixels-${caseIndex}-${frame.frame}`).textContent, shot) : null;
  if (mine !== request) return;
  viewer.show(pixels, frame, !pixels && absence(frame, shot));
  $('stage').ariaBusy = false;
}

// absence says why a frame has no images, and offers the nearest that has.
function absence(frame, shot) {
  const why = !shot ? 'They were left out to keep this file small.'
    : shot.error ? 'They could not be read: ' + shot.error : 'Neither side has a readable image of it.';
  const distance = f => Math.abs(f.frame - frame.frame);
  const [near] = frames().filter(hasImages).sort((a, b) => distance(a) - distance(b));
  return [el('h2', '', `No images for frame ${frame.frame}`), el('p', '', why),
    near && Object.assign(el('button', '', `Go to frame ${near.frame}, the nearest with images`), {onclick: () => showFrame(frames().indexOf(near))})];
}

function step(direction, needImages) {
  let index = frameIndex + direction;
  while (needImages && frames()[index] && !hasImages(frames()[index])) index += direction;
  showFrame(index);
}

function stepCase(direction) {
  const buttons = $('cases').children;
  let index = caseIndex + direction;
  while (buttons[index]?.hidden) index += direction;
  buttons[index]?.click();
  buttons[index]?.scrollIntoView({block: 'nearest'});
}

// remember puts the view in the address, so that it can be linked to. Browsers limit how often.
let remembering;
function remember() {
  clearTimeout(remembering);
  remembering = setTimeout(() => {
    const place = new URLSearchParams();
    if (data.suite) place.set('case', current().name);
    if (frames().length) place.set('frame', frames()[frameIndex].frame);
    history.replaceState(null, '', '#' + place);
  }, 300);
}

// recall shows what the address names, or else the first case with the worst verdict.
function recall() {
  const place = new URLSearchParams(location.hash.slice(1));
  const index = [c => c.name === place.get('case'), ...VERDICTS.map(v => c => verdictOf(c) === v)]
    .map(test => data.cases.findIndex(test)).find(i => i >= 0);
  showCase(index, parseInt(place.get('frame')));
}

const VERDICTS = ['failed', 'different', 'error', 'updated', 'within_tolerance', 'passed', 'identical'];

function showSuite() {
  $('suite').hidden = false;
  fill($('suite-title'), data.title);
  const tally = VERDICTS.map(v => [data.cases.filter(c => verdictOf(c) === v).length, v]).filter(([n]) => n);
  const warned = data.cases.filter(c => c.warnings.length).length;
  fill($('suite-counts'), plural(data.cases.length, 'case'),
    tally.map(([n, v], i) => [i ? ', ' : ': ', el('span', 'toned ' + v, v === 'error' ? plural(n, v) : `${count(n)} ${words(v)}`)]),
    warned > 0 && `; ${count(warned)} with warnings`);
  fill($('cases'), data.cases.map((c, i) => Object.assign(
    el('button', verdictOf(c), c.name, ' ', el('small', 'toned', words(verdictOf(c)),
      c.warnings.length > 0 && [', ', el('span', 'toned within_tolerance', plural(c.warnings.length, 'warning'))])), {onclick: () => showCase(i)})));
  $('filter').oninput = () => {
    for (const button of $('cases').children) button.hidden = !button.textContent.toLowerCase().includes($('filter').value.toLowerCase());
  };
}

const KEYS = {
  ArrowLeft: event => step(-1, event.shiftKey),
  ArrowRight: event => step(1, event.shiftKey),
  Home: () => showFrame(firstIndex()),
  End: () => showFrame(frames().length - 1),
  w: () => showFrame(worstIndex()),
  j: () => stepCase(1),
  k: () => stepCase(-1),
  x: () => viewer.swap(),
  b: event => viewer.stepBuffer(event.shiftKey ? -1 : 1),
  7: () => viewer.chooseBuffer('id'),
  f: () => viewer.fit(),
  0: () => viewer.actualSize(),
  '+': () => viewer.zoomBy(2),
  '=': () => viewer.zoomBy(2),
  '-': () => viewer.zoomBy(.5),
  ...Object.fromEntries(MODES.map((_, i) => [i + 1, () => viewer.choose(i)])),
};

addEventListener('keydown', event => {
  const act = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!act || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.target.matches?.('input, select')) return;
  event.preventDefault();
  act(event);
});
// A control that the pointer used gives the keys back to the page. One reached by Tab keeps them.
$('split').addEventListener('mousedown', event => {
  event.preventDefault();
  document.activeElement.blur();
});
$('exposure').addEventListener('pointerup', () => $('exposure').blur());
$('channel').addEventListener('pointerdown', () => $('channel').addEventListener('change', () => $('channel').blur(), {once: true}));
$('previous').onclick = KEYS.ArrowLeft;
$('next').onclick = KEYS.ArrowRight;
$('first').onclick = KEYS.Home;
$('worst').onclick = KEYS.w;

if (data.suite) showSuite();
document.querySelector('main').hidden = !data.cases.length;
if (data.cases.length) {
  addEventListener('hashchange', recall);
  recall();
}
