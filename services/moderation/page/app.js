// Signing in, the frame, the keyboard, and the stream that keeps every view fresh.

import { CaseView } from './case.js';
import { attempt, button, el, fill, toast } from './dom.js';
import { Queue } from './queue.js';
import { call, session, stream } from './rpc.js';
import { askSanction } from './sanction.js';
import { SlaView } from './sla.js';
import { setServerTime } from './time.js';
import { language, say, switchLanguage } from './words.js';

const RECONNECT_MS = 1000;
// Three of the server's heartbeats. A sleeping phone loses its connection without being told.
const SILENCE_MS = 45000;
/** A burst of events costs one refresh. */
const DEBOUNCE_MS = 250;
const ARROWS = { ArrowLeft: '←', ArrowRight: '→' };

const root = document.getElementById('root');
/** Ends all that the current screen has started. */
let screen = new AbortController();

class Workspace {
  #queue = new Queue(() => this.#claimNext(), askSanction);
  #main = el('main');
  #links = el('nav');
  #status = el('span.badge.offline', { hidden: true }, say('reconnecting'));
  #view;
  #stock;
  #refreshTimer;
  #viewIsStale = false;

  constructor(stock, signal) {
    this.#stock = stock;
    const signOut = button('.plain', say('signOut'), null, () => start(''));
    const who = el('bdi.quiet.who', session.claims.sub);
    const bar = el(
      'header.top',
      brand(),
      this.#links,
      this.#status,
      who,
      languageButton(),
      signOut,
    );
    fill(root, bar, el('div.workspace', this.#queue.element, this.#main));
    window.addEventListener('hashchange', () => this.#route(), { signal });
    this.#route();
    this.#watch(signal);
  }

  /** `claimed` is the case at the new address, if it is already at hand. */
  #route(claimed) {
    const place = location.hash.slice(1);
    const isSla = place === 'sla';
    const link = (href, label, isHere) =>
      el('a', { href, 'aria-current': isHere && 'page' }, say(label));
    fill(this.#links, link('#', 'queue', !isSla), link('#sla', 'promise', isSla));
    root.className = place ? 'has-view' : '';
    this.#queue.choose(place);
    if (isSla) this.#view = new SlaView();
    else this.#view = place ? new CaseView(place, this.#stock) : undefined;
    fill(
      this.#main,
      this.#view?.element ?? el('div.idle.quiet', el('p', say('pick')), el('p', say('keys'))),
    );
    for (const pane of [window, this.#main]) pane.scrollTo(0, 0);
    if (claimed && !claimed.nextPageToken) this.#view.show(claimed);
    else attempt(() => this.#view?.refresh());
  }

  async #claimNext() {
    const { moderationCase } = await call('ClaimNextCase');
    if (!moderationCase) return toast(say('nothingFree'));
    history.pushState(null, '', `#${moderationCase.id}`);
    this.#route(moderationCase);
  }

  async #watch(signal) {
    while (!signal.aborted) {
      const silent = new AbortController();
      const expectMore = () => setTimeout(() => silent.abort(), SILENCE_MS);
      let watchdog = expectMore();
      try {
        let isFirst = true;
        const messages = stream('WatchQueue', {}, AbortSignal.any([signal, silent.signal]));
        for await (const { event, serverTime } of messages) {
          clearTimeout(watchdog);
          watchdog = expectMore();
          setServerTime(serverTime);
          this.#status.hidden = true;
          // Whatever was missed while the stream was down is made up for by reading afresh.
          if (isFirst || event) this.#refreshSoon(event?.caseId, signal);
          isFirst = false;
        }
      } catch {
        this.#status.hidden = false;
      }
      clearTimeout(watchdog);
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    }
  }

  #refreshSoon(caseId, signal) {
    this.#viewIsStale ||= !caseId || !this.#view?.id || this.#view.id === caseId;
    const refresh = () => {
      const view = this.#viewIsStale ? this.#view : undefined;
      [this.#refreshTimer, this.#viewIsStale] = [undefined, false];
      if (!signal.aborted) attempt(() => Promise.all([this.#queue.refresh(), view?.refresh()]));
    };
    if (!this.#refreshTimer) this.#refreshTimer = setTimeout(refresh, caseId ? DEBOUNCE_MS : 0);
  }
}

async function start(token, problem = '') {
  screen.abort();
  screen = new AbortController();
  const { signal } = screen;
  session.keep(token);
  session.onExpired = () => {};
  document.documentElement.lang = language();
  document.title = `Hoshi · ${say('moderation')}`;
  if (!token) return showSignIn(problem);
  const answer = await call('ListStockAnswers').catch((refusal) => refusal);
  if (signal.aborted) return;
  if (answer instanceof Error) return start('', answer.message);
  session.onExpired = (refusal) => start('', refusal.message);
  new Workspace(answer.stockAnswers, signal);
}

function showSignIn(problem) {
  const input = el('input', { type: 'password', id: 'token', required: true, autocomplete: 'off' });
  const onsubmit = (event) => {
    event.preventDefault();
    const token = input.value.trim().replace(/^Bearer\s+/i, '');
    if (/^[\w-]+\.[\w-]+\.[\w-]+$/.test(token)) start(token);
    else showSignIn(say('badToken'));
  };
  const form = el(
    'form.sign-in.card',
    { onsubmit },
    brand(),
    el('label', { for: 'token' }, say('token')),
    input,
    el('code.quiet', say('tokenHint')),
    problem && el('p.problem', { role: 'alert' }, problem),
    el('button.primary', say('signIn')),
    languageButton(),
  );
  fill(root, form);
  input.focus();
}

function brand() {
  return el(
    'div.brand',
    el('img', { src: '/moderation/icon.svg', alt: '' }),
    el('span', say('moderation')),
  );
}

function languageButton() {
  return button('.plain.language', say('otherLanguage'), null, () => {
    switchLanguage();
    return start(session.token);
  });
}

/** A key presses the button that shows it. Keys go by their place, so any layout works. */
function onKey(event) {
  const isTyping = event.target.matches('textarea, select, input:not([type=range])');
  const isChord = event.ctrlKey || event.metaKey;
  if (event.key === 'Escape' && isTyping) event.target.blur();
  let key = ARROWS[event.code] ?? event.code.match(/^(?:Key|Digit)(.)$/)?.[1];
  if (isChord && event.key === 'Enter') key = 'Ctrl+Enter';
  else if (isChord || isTyping || event.altKey) return;
  if (!key || document.querySelector('dialog') || (event.repeat && !ARROWS[event.code])) return;
  const target = root.querySelector(`[data-key="${key}"]`);
  if (!target || target.parentElement.closest('[hidden]')) return;
  event.preventDefault();
  if (target.matches('textarea')) target.focus();
  else target.click();
}

document.addEventListener('keydown', onKey);
start(session.token);
