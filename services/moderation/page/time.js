// Countdowns run on the server's clock, whatever this device's says.

import { el } from './dom.js';
import { language, say } from './words.js';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

let offset = 0;

export function setServerTime(time) {
  offset = time - Date.now();
}

export function now() {
  return Date.now() + offset;
}

/** "1:02:03", or "2:03" under an hour. */
export function clock(ms) {
  const seconds = Math.floor(Math.abs(ms) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const pad = (number) => String(number).padStart(2, '0');
  return `${ms < 0 ? '−' : ''}${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`;
}

/** "2 h 5 min": the two largest units that are not zero. */
export function span(ms) {
  if (ms === undefined) return '–';
  if (ms < 60_000) return `${Math.round(ms / 1000)} ${say('s')}`;
  const counts = { d: ms / DAY, h: (ms % DAY) / HOUR, min: (ms % HOUR) / 60_000 };
  const parts = Object.entries(counts).filter(([, count]) => count >= 1);
  return parts
    .slice(0, 2)
    .map(([unit, count]) => `${Math.floor(count)} ${say(unit)}`)
    .join(' ');
}

export function date(ms, parts = { day: 'numeric', month: 'short', ...HOURS }) {
  return new Date(ms).toLocaleString(language(), parts);
}

export const HOURS = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' };

export function countdown(until) {
  return el('time.countdown', { 'data-until': until }, clock(until - now()));
}

setInterval(() => {
  for (const element of document.querySelectorAll('[data-until]')) {
    element.textContent = clock(element.dataset.until - now());
  }
}, 500);
