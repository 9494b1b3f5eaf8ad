// The form for a verdict or a question. It outlives updates to its case, and so does its draft.

import { attempt, button, el, fill, toast } from './dom.js';
import { pressed } from './queue.js';
import { call, requestId } from './rpc.js';
import { DAY, HOUR, span } from './time.js';
import { say } from './words.js';

const [UPHELD, QUESTION] = ['VERDICT_UPHELD', 'VERDICT_UNSPECIFIED'];
const VERDICTS = [
  [UPHELD, 'uphold', 'U'],
  ['VERDICT_DISMISSED', 'dismiss', 'D'],
  [QUESTION, 'ask', 'Q'],
];
export const SANCTIONS = [
  { kind: 'SANCTION_KIND_WARNING', key: 'W' },
  { kind: 'SANCTION_KIND_MUTE', key: 'M', duration: DAY },
  { kind: 'SANCTION_KIND_SUSPENSION', key: 'S', duration: 7 * DAY },
  { kind: 'SANCTION_KIND_AFTERWORD_REMOVAL', key: 'R', pointsAtGame: true, needsAfterword: true },
  { kind: 'SANCTION_KIND_ANNULMENT', key: 'A', pointsAtGame: true },
];
export const DURATIONS = [HOUR, DAY, 3 * DAY, 7 * DAY, 30 * DAY, 365 * DAY];

export class Decision {
  #case;
  #stock;
  #onSent;
  #verdict;
  #stockId = '';
  /** Each chosen kind, and its duration if it has one. */
  #sanctions = new Map();
  #requestId = requestId();
  #choices = el('div.choices');
  #text = el('textarea', {
    rows: 2,
    maxlength: 2000,
    'data-key': 'T',
    oninput: () => this.#edited(),
  });
  #send = el('button.primary', { 'data-key': 'Ctrl+Enter' }, say('send'), el('kbd', 'Ctrl ↵'));

  constructor(stock, onSent) {
    [this.#stock, this.#onSent] = [stock, onSent];
    const onsubmit = (event) => {
      event.preventDefault();
      attempt(() => this.#submit());
    };
    this.element = el(
      'form.decision.card',
      { onsubmit },
      this.#choices,
      el('div.row', this.#text, this.#send),
    );
  }

  update(shown) {
    const isSame = JSON.stringify(shown.messages) === JSON.stringify(this.#case?.messages);
    this.#case = shown;
    const hint = `${say(shown.appealedSanctionId ? 'ownWordsAppeal' : 'ownWords')} (T)`;
    this.#text.placeholder = this.#text.ariaLabel = hint;
    if (!isSame) this.#edited();
    this.#render();
  }

  async #submit() {
    const answer = { stockId: this.#stockId, text: this.#text.value };
    const common = { caseId: this.#case.id, requestId: this.#requestId };
    if (this.#verdict === QUESTION) {
      await call('AskReporter', { ...common, question: answer });
    } else {
      const chosen = this.#offered().filter((one) => this.#isChosen(one));
      const sanctions = chosen.map(({ kind }) => ({ kind, duration: this.#sanctions.get(kind) }));
      const messageCount = this.#case.messages.length;
      await call('ResolveCase', {
        ...common,
        verdict: this.#verdict,
        answer,
        sanctions,
        messageCount,
      });
    }
    toast(say('sent'));
    this.#onSent();
  }

  /** Sending the same draft twice is one request, and a changed draft is another. */
  #edited() {
    this.#requestId = requestId();
    this.#send.disabled = !this.#verdict || !(this.#stockId || this.#text.value.trim());
  }

  #choice(selector, label, key, isOn, change, attributes = {}) {
    const act = () => {
      change();
      this.#edited();
      this.#render();
      this.element.scrollIntoView({ block: 'nearest' });
    };
    return button(selector, label, key, act, { ...pressed(isOn), ...attributes });
  }

  #render() {
    const isAppeal = this.#case.appealedSanctionId !== '';
    const verdict = ([value, label, key]) =>
      this.#choice('', say(label), key, value === this.#verdict, () => {
        this.#verdict = value;
        this.#stockId = this.#answers()[0]?.id ?? '';
      });
    const answer = ({ id, text }, index) =>
      this.#choice('.stock', text, String(index + 1), id === this.#stockId, () => {
        this.#stockId = id === this.#stockId ? '' : id;
      });
    const offered = this.#offered();
    const focused =
      this.#choices.contains(document.activeElement) && document.activeElement.dataset.key;
    fill(
      this.#choices,
      el('div.row', VERDICTS.filter(([value]) => !isAppeal || value !== QUESTION).map(verdict)),
      this.#answers().map(answer),
      offered.length > 0 &&
        el(
          'div.row.wrap',
          offered.map((one) => this.#sanction(one)),
        ),
      offered.length > 0 && this.#case.declinesGameRemedies && el('p.quiet', say('declined')),
    );
    if (focused) this.#choices.querySelector(`[data-key="${focused}"]`)?.focus();
  }

  #sanction(sanction) {
    const { kind, key, duration } = sanction;
    const isOn = this.#isChosen(sanction);
    const toggle = () =>
      isOn ? this.#sanctions.delete(kind) : this.#sanctions.set(kind, duration);
    const option = (value) =>
      el('option', { value, selected: value === this.#sanctions.get(kind) }, span(value));
    const onchange = (event) => {
      this.#sanctions.set(kind, Number(event.target.value));
      this.#edited();
    };
    return [
      this.#choice('.sanction', say(kind), key, isOn, toggle, {
        disabled: !this.#isAllowed(sanction),
      }),
      isOn &&
        duration &&
        el('select', { 'aria-label': say('duration'), onchange }, DURATIONS.map(option)),
    ];
  }

  #answers() {
    const isAppeal = this.#case.appealedSanctionId !== '';
    return this.#stock.filter((one) => one.verdict === this.#verdict && one.forAppeal === isAppeal);
  }

  #offered() {
    return this.#verdict === UPHELD && !this.#case.appealedSanctionId ? SANCTIONS : [];
  }

  #isChosen(sanction) {
    return this.#sanctions.has(sanction.kind) && this.#isAllowed(sanction);
  }

  #isAllowed({ pointsAtGame, needsAfterword }) {
    const hasAfterword = this.#case.evidence.remarks.some(
      (said) => said.byAccused && said.afterword,
    );
    return !(pointsAtGame && this.#case.declinesGameRemedies) && (hasAfterword || !needsAfterword);
  }
}
