// Heat maps, and games to step through.

const boards = JSON.parse(document.getElementById('boards').textContent);
const tileSide = 40;
const tileImages = boards.tiles.map((stack) => stack.map((name) => `url(data:image/png;base64,${boards.sprites[name]})`).join(', '));
const endings = { won: 'Won.', bomb: 'A bomb went off.', out_of_moves: 'Out of moves.', stuck: 'Stuck.' };

const grid = (kind, cols, cells) => html('div', { class: `board ${kind}`, style: `grid-template-columns: repeat(${cols}, 1fr)` }, cells);

// heatMap takes the level's holes from a frame of any of its games.
function heatMap(map, cols, frame) {
  const cells = map.shares.flat().map((share, i) => {
    if (boards.tiles[frame.cells[i]].length === 0) return html('div', {});
    const ground = share > 0 ? `color-mix(in srgb, #c2410c ${12 + 88 * share}%, var(--card))` : 'var(--page)';
    return html('div', {
      style: `background: ${ground}; color: ${share > 0.6 ? '#fff' : 'inherit'}`,
      title: `row ${Math.floor(i / cols)}, column ${i % cols}: ${percent(share)}`,
    }, share > 0 ? (share < 0.005 ? '<1' : whole(100 * share)) : '');
  });
  return html('figure', {}, html('figcaption', {}, map.name), grid('heat', cols, cells));
}

function gameViewer(level, cols, frames) {
  const last = frames.length - 1;
  const cells = frames[0].cells.map(() => html('div', {}));
  const status = html('p', { class: 'status', 'aria-live': 'polite' });
  const slider = html('input', { type: 'range', min: 0, max: last, 'aria-label': 'Move', input: () => goTo(slider.valueAsNumber) });
  const button = (label, mark, by) => html('button', { 'aria-label': label, click: () => goTo(slider.valueAsNumber + by) }, mark);
  const back = button('Previous move', '←', -1), forward = button('Next move', '→', 1);

  function goTo(move) {
    const frame = frames[move];
    cells.forEach((cell, i) => {
      cell.style.backgroundImage = tileImages[frame.cells[i]];
      cell.classList.toggle('swap', frame.swap.includes(i));
    });
    slider.value = move;
    back.disabled = move === 0;
    forward.disabled = move === last;
    const left = level.goals.map((goal, i) => `${whole(frame.left[i])} ${goal.name}`).join(', ');
    show(status,
      html('strong', {}, `${move === 0 ? 'The deal.' : `After move ${move} of ${level.moves}.`} ${endings[frame.status] ?? ''}`),
      ` Score ${whole(frame.score)}.`, left && frame.status !== 'won' ? ` Left: ${left}.` : '', frame.shuffled ? ' The board was shuffled.' : '');
  }

  goTo(0);
  return html('div', { class: 'game', style: `max-width: ${Math.max(cols, 6) * tileSide + 8}px` },
    grid('pieces', cols, cells), html('div', { class: 'controls' }, back, slider, forward), status);
}
