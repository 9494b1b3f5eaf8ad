// The game of a case, move by move. The server says what each move captures, so no rule is here.

import { button, el, fill, svg } from './dom.js';
import { say } from './words.js';

const COLUMNS = 'ABCDEFGHJKLMNOPQRSTUVWXYZ';

export class Board {
  #evidence;
  #shown = 0;
  #picture = svg('svg.board', { role: 'img', 'aria-label': say('board') });
  #caption = el('output');
  #slider = el('input', {
    type: 'range',
    min: 0,
    'aria-label': say('move'),
    oninput: () => this.#go(this.#slider.valueAsNumber),
  });

  element = el(
    'div.replay',
    this.#picture,
    el(
      'div.row',
      button('.step', '', '←', () => this.#go(this.#shown - 1), { 'aria-label': say('previous') }),
      this.#slider,
      button('.step', '', '→', () => this.#go(this.#shown + 1), { 'aria-label': say('following') }),
      this.#caption,
    ),
  );

  /** Stays where the moderator has stepped to, or else follows the end of the game. */
  update(evidence) {
    const atEnd = this.#shown >= (this.#evidence?.moves.length ?? 0);
    this.#evidence = evidence;
    this.#slider.max = evidence.moves.length;
    this.#go(atEnd ? Infinity : this.#shown);
  }

  #go(number) {
    const { moves, startingBoard, dead } = this.#evidence;
    this.#shown = Math.max(0, Math.min(number, moves.length));
    const rows = startingBoard.rows.map((row) => [...row]);
    for (const { color, point, captured } of moves.slice(0, this.#shown)) {
      if (point) rows[point.y][point.x] = color === 'COLOR_BLACK' ? 'X' : 'O';
      for (const { x, y } of captured) rows[y][x] = '.';
    }
    const last = moves[this.#shown - 1];
    const where = last?.point ? COLUMNS[last.point.x] + (rows.length - last.point.y) : say('pass');
    this.#slider.value = this.#shown;
    fill(this.#caption, `${this.#shown} / ${moves.length}`, last && ` · ${where}`);
    this.#draw(rows, last?.point, this.#shown === moves.length ? dead : []);
  }

  #draw(rows, last, dead) {
    const [width, height] = [rows[0]?.length ?? 0, rows.length];
    const lines = [
      ...rows.map((_, y) => `M0 ${y}H${width - 1}`),
      ...Array.from({ length: width }, (_, x) => `M${x} 0V${height - 1}`),
    ];
    const stone = (sign, x, y) => {
      const faded = dead.some((point) => point.x === x && point.y === y) ? '.dead' : '';
      const color = sign === 'X' ? 'black' : 'white';
      return sign !== '.' && svg(`circle.stone.${color}${faded}`, { cx: x, cy: y, r: 0.47 });
    };
    this.#picture.setAttribute('viewBox', `-0.75 -0.75 ${width + 0.5} ${height + 0.5}`);
    fill(
      this.#picture,
      svg('path.grid', { d: lines.join('') }),
      stars(width).map((cx) => stars(height).map((cy) => svg('circle.star', { cx, cy, r: 0.09 }))),
      rows.map((row, y) => row.map((sign, x) => stone(sign, x, y))),
      last && svg('circle.last', { cx: last.x, cy: last.y, r: 0.22 }),
    );
  }
}

function stars(lines) {
  if (lines < 9) return [];
  const edge = lines < 13 ? 2 : 3;
  return [edge, lines - 1 - edge, ...(lines > 13 && lines % 2 ? [(lines - 1) / 2] : [])];
}
