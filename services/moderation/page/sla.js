// How the promise of an answer has been kept.

import { button, el, fill } from './dom.js';
import { pressed } from './queue.js';
import { call } from './rpc.js';
import { DAY, HOUR, HOURS, date, now, span } from './time.js';
import { say } from './words.js';

const DAYS = { day: 'numeric', month: 'short' };
const PERIODS = {
  day: { parts: 24, each: HOUR, label: HOURS },
  week: { parts: 7, each: DAY, label: DAYS },
  month: { parts: 30, each: DAY, label: DAYS },
};
const MOST_LABELS = 7;

export class SlaView {
  #period = 'day';
  element = el('article.sla.stack');

  async refresh() {
    const name = this.#period;
    const { parts, each, label } = PERIODS[name];
    // Parts end on this device's hours and midnights.
    const zone = new Date().getTimezoneOffset() * 60_000;
    const endTime = Math.ceil((now() - zone) / each) * each + zone;
    const request = { startTime: endTime - parts * each, endTime, partCount: parts };
    const { report } = await call('GetSlaReport', request);
    if (name !== this.#period) return;

    const tab = (other) =>
      button('', say(other), null, () => this.#show(other), pressed(other === name));
    const legend = ['inTime', 'breaches', 'pending'].map((kind) =>
      el(`span.legend.${kind}`, say(kind)),
    );
    fill(
      this.element,
      el('div.tabs', Object.keys(PERIODS).map(tab)),
      figures(report),
      el(
        'section.card',
        el('h2', say('received')),
        chart(report.parts, label),
        el('div.row.wrap', legend),
      ),
    );
  }

  #show(period) {
    this.#period = period;
    return this.refresh();
  }
}

function figures({ total, open, overdue, dueNextHour, oldestWait }) {
  // Rounded down, so that one breach never shows as 100%.
  const share =
    total.shareInTime === undefined ? '–' : `${Math.floor(total.shareInTime * 1000) / 10}%`;
  const figure = (name, value, isBad) =>
    el(`div.card${isBad ? '.breached' : ''}`, el('dt', say(name)), el('dd', value));
  return el(
    'dl.figures',
    figure('inTime', share),
    figure('breaches', total.breaches, total.breaches > 0),
    figure('median', span(total.median)),
    figure('p95', span(total.p95)),
    figure('openNow', open),
    figure('overdue', overdue, overdue > 0),
    figure('dueSoon', dueNextHour),
    figure('oldest', span(oldestWait)),
  );
}

function chart(parts, label) {
  const tallest = Math.max(1, ...parts.map((part) => part.received));
  const labelEvery = Math.ceil(parts.length / MOST_LABELS);
  const column = ({ startTime, received, answeredInTime, breaches }, index) => {
    const counts = {
      pending: received - answeredInTime - breaches,
      breaches,
      inTime: answeredInTime,
    };
    const bar = ([kind, count]) => {
      const element = el(`div.bar.${kind}`);
      element.style.height = `${(count / tallest) * 85}%`;
      return count > 0 && element;
    };
    const told = Object.entries(counts).map(([kind, count]) => `${say(kind)}: ${count}`);
    const title = [date(startTime, label), ...told].join('\n');
    return el(
      'div.column',
      { role: 'img', title, 'aria-label': title },
      received > 0 && el('span.quiet', received),
      Object.entries(counts).map(bar),
      index % labelEvery === 0 && el('span.tick.quiet', date(startTime, label)),
    );
  };
  return el('div.chart', parts.map(column));
}
