// The list of cases.

import { button, el, fill } from './dom.js';
import { call, session } from './rpc.js';
import { countdown } from './time.js';
import { say } from './words.js';

const STATES = ['CASE_STATE_OPEN', 'CASE_STATE_AWAITING_REPORTER', 'CASE_STATE_RESOLVED'];
const PAGE = 50;

export class Queue {
  #state = STATES[0];
  #pages = 1;
  #cases = [];
  #hasMore = false;
  #chosen;
  #loads = 0;
  #tabs = el('div.tabs');
  #list = el('ul.cases');

  constructor(claimNext, askSanction) {
    const next = button('.primary.next', say('next'), 'N', claimNext);
    const step = (key, by) => button('', '', key, () => this.#step(by), { hidden: true });
    const sanction = button('', say('sanctionPlayer'), 'P', askSanction);
    const steps = [step('J', 1), step('K', -1)];
    this.element = el('aside.queue', next, sanction, this.#tabs, this.#list, steps);
  }

  async refresh() {
    const load = ++this.#loads;
    const cases = [];
    let pageToken = '';
    for (let page = 0; page === 0 || (pageToken && page < this.#pages); page++) {
      const answer = await call('ListCases', { state: this.#state, pageSize: PAGE, pageToken });
      cases.push(...answer.moderationCases);
      pageToken = answer.nextPageToken;
    }
    if (load !== this.#loads) return;
    [this.#cases, this.#hasMore] = [cases, pageToken !== ''];
    if (this.#state === STATES[0]) {
      const count = cases.length ? `(${cases.length}${this.#hasMore ? '+' : ''}) ` : '';
      document.title = `${count}Hoshi · ${say('moderation')}`;
    }
    this.#render();
  }

  choose(id) {
    this.#chosen = id;
    this.#render();
  }

  #step(by) {
    const next = this.#cases[this.#cases.findIndex(({ id }) => id === this.#chosen) + by];
    if (next) location.hash = next.id;
  }

  #show(state, pages) {
    [this.#state, this.#pages] = [state, pages];
    return this.refresh();
  }

  #render() {
    const tab = (state) =>
      button('', say(state), null, () => this.#show(state, 1), pressed(state === this.#state));
    const more = button('', say('more'), null, () => this.#show(this.#state, this.#pages + 1));
    fill(this.#tabs, STATES.map(tab));
    fill(
      this.#list,
      this.#cases.map((listed) => el('li', this.#entry(listed))),
      this.#cases.length === 0 && el('li.quiet', say('empty')),
      this.#hasMore && el('li', more),
    );
  }

  #entry(listed) {
    const isOpen = listed.state === STATES[0];
    const holder = listed.holder === session.claims.sub ? say('you') : listed.holder;
    // A list has only the first messages of a very long case.
    const verdict = !listed.nextPageToken && outcome(listed);
    return el(
      `a.${isOpen ? urgency(listed) : ''}`,
      { href: `#${listed.id}`, 'aria-current': listed.id === this.#chosen && 'true' },
      el('strong', title(listed)),
      isOpen ? countdown(listed.dueTime) : el('span.quiet', verdict),
      el('bdi.quiet', listed.accused),
      (holder || listed.forAdmin) && el('bdi.badge', holder || say('forAdmin')),
    );
  }
}

export function title({ appealedSanctionId, category }) {
  return appealedSanctionId ? `${say('appeal')}: ${say(category).toLowerCase()}` : say(category);
}

/** How a case that is not open was last answered. */
export function outcome({ withoutComplaint, appealedSanctionId, messages }) {
  return say(withoutComplaint && !appealedSanctionId ? 'noComplaint' : messages.at(-1).verdict);
}

/** A class, such as "breached". */
export function urgency(listed) {
  return listed.urgency.replace('URGENCY_', '').toLowerCase().replace('unspecified', 'calm');
}

export function pressed(is) {
  return { 'aria-pressed': String(is) };
}
