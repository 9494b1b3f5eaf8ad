// One case: who holds it, its game, and all that was said.

import { Board } from './board.js';
import { Decision } from './decision.js';
import { askNote, attempt, button, el, fill } from './dom.js';
import { outcome, title, urgency } from './queue.js';
import { call, session } from './rpc.js';
import { clock, countdown, date } from './time.js';
import { say } from './words.js';

export class CaseView {
  #case;
  #loads = 0;
  #board = new Board();
  /** The game, once the moderator has asked for one that the case withholds. */
  #revealed;
  #decision;
  #head = el('header.case-head');
  #players = el('div.players');
  #table = el('div.card', this.#players, this.#board.element);
  #talk = el('div.stack');
  #record = el('div.stack');
  #unmasked = el('p.unmasked');
  #audit = el('ul.lines');

  constructor(id, stock) {
    this.id = id;
    this.#decision = new Decision(stock, () => (location.hash = ''));
    const game = el('div.stack.game', this.#table, this.#record);
    const work = el('div.stack.work', this.#talk, this.#decision.element);
    this.element = el('article.case', { hidden: true }, this.#head, work, game);
  }

  async refresh() {
    const load = ++this.#loads;
    const read = async (pageToken) =>
      (await call('GetCase', { caseId: this.id, pageToken })).moderationCase;
    const whole = await read('');
    while (whole.nextPageToken) {
      const part = await read(whole.nextPageToken);
      for (const list of ['messages', 'complaintMessages', 'sanctions', 'upheldCases'])
        whole[list].push(...part[list]);
      whole.evidence.remarks.push(...part.evidence.remarks);
      whole.nextPageToken = part.nextPageToken;
    }
    if (load === this.#loads) this.show(whole);
  }

  show(shown) {
    this.#case = shown;
    const isMine = shown.holder === session.claims.sub;
    const game = shown.evidence.gameWithheld ? this.#revealed : shown.evidence;
    this.#table.hidden = shown.withoutComplaint;
    this.#board.element.hidden = !game;
    if (game && !shown.withoutComplaint) this.#board.update(game);
    this.#decision.update(shown);
    this.#decision.element.hidden = !isMine;
    fill(this.#head, this.#heading(), el('div.row.wrap.claim', this.#claim(isMine)));
    fill(this.#players, game ? this.#sides(game) : this.#withheld());
    fill(this.#talk, this.#messages());
    fill(this.#record, this.#sanctions(), this.#history(), this.#forAdmins());
    this.element.hidden = false;
  }

  async #act(method, request) {
    await call(method, { caseId: this.id, ...request });
    await this.refresh();
  }

  /** A button that asks for a reason first. */
  #noted(label, action) {
    return button('', say(label), null, async () => {
      const note = await askNote(say(label));
      if (note) await action(note);
    });
  }

  #heading() {
    const shown = this.#case;
    const isOpen = shown.state === 'CASE_STATE_OPEN';
    const isLate = shown.urgency === 'URGENCY_BREACHED';
    return [
      el('a.back', { href: '#' }, say('back')),
      el(
        'div.title',
        el('h1', title(shown), ' · ', el('bdi', shown.accused)),
        el(
          'p.quiet',
          `${say('filed')} ${date(shown.createTime)}`,
          shown.forAdmin && ` · ${say('forAdmin')}`,
        ),
      ),
      isOpen
        ? el(
            `div.due.${urgency(shown)}`,
            countdown(shown.dueTime),
            el('p.quiet', say(isLate ? 'late' : 'left')),
          )
        : el('span.badge', outcome(shown)),
    ];
  }

  #claim(isMine) {
    const { holder, claimEndTime, state, urgency: alarm } = this.#case;
    if (isMine) {
      return [
        el('span.quiet', `${say('yours')} `, countdown(claimEndTime)),
        button('', say('renew'), 'C', () => this.#act('RenewClaim')),
        button('', say('release'), 'X', () => this.#act('ReleaseCase')),
        this.#noted('toAdmin', (note) => this.#act('ReleaseCase', { toAdmin: true, note })),
      ];
    }
    const mayTakeOver = isAdmin() && ['URGENCY_ESCALATED', 'URGENCY_BREACHED'].includes(alarm);
    const mayClaim = state !== 'CASE_STATE_RESOLVED' && (!holder || mayTakeOver);
    return [
      holder &&
        el('span.quiet', `${say('heldBy')} `, el('bdi', holder), ' · ', countdown(claimEndTime)),
      mayClaim && button('.primary', say('claim'), 'C', () => this.#act('ClaimCase')),
    ];
  }

  #withheld() {
    const reveal = this.#noted('reveal', async (note) => {
      this.#revealed = (await call('RevealGame', { caseId: this.id, note })).evidence;
      this.show(this.#case);
    });
    return [el('p.quiet.withheld', say('withheld')), reveal];
  }

  #sides(evidence) {
    const { accused, reporterPseudonym } = this.#case;
    const side = (color) => {
      const name =
        evidence.accusedColor === `COLOR_${color.toUpperCase()}` ? accused : reporterPseudonym;
      return el(`bdi.side.${color}`, name);
    };
    const facts = [
      evidence.result || say('unfinished'),
      `${say('komi')} ${evidence.komi}`,
      evidence.rated && say('rated'),
    ];
    return [side('black'), side('white'), el('span.quiet', facts.filter(Boolean).join(' · '))];
  }

  #messages() {
    const { accused, reporterPseudonym, messages, complaintMessages, evidence } = this.#case;
    const isAppeal = this.#case.appealedSanctionId !== '';
    const thread = (list, player, kind) =>
      list.map(({ fromModerator, verdict, createTime, text }) =>
        fromModerator
          ? bubble('answer', say('moderator'), `${say(verdict)} · ${date(createTime)}`, text)
          : bubble(kind, player, date(createTime), text),
      );
    const remark = ({ byAccused, afterword, elapsed, text }) => {
      const when = afterword ? say('afterword') : !evidence.gameWithheld && clock(elapsed);
      return bubble(
        byAccused ? 'accused' : 'reporter',
        byAccused ? accused : reporterPseudonym,
        when,
        text,
      );
    };
    const appeal = isAppeal && section('appeal', thread(messages, accused, 'accused'));
    const first = isAppeal ? complaintMessages : messages;
    if (this.#case.withoutComplaint) {
      const [{ createTime, text }] = first;
      return [appeal, section('grounds', bubble('', say('moderator'), date(createTime), text))];
    }
    return [
      appeal,
      section('complaint', thread(first, reporterPseudonym, 'reporter')),
      section(
        'said',
        evidence.remarks.length ? evidence.remarks.map(remark) : el('p.quiet', say('nothingSaid')),
      ),
    ];
  }

  #sanctions() {
    const line = ({ id, kind, state, endTime }) => {
      const isActive = state === 'SANCTION_STATE_ACTIVE';
      const facts = [
        say(state),
        isActive && endTime && `${say('until')} ${date(endTime)}`,
        id === this.#case.appealedSanctionId && say('appealed'),
      ];
      const lift = this.#noted('lift', (note) =>
        this.#act('LiftSanction', { sanctionId: id, note }),
      );
      const about = el(
        'span',
        say(kind),
        el('span.quiet', ` ${facts.filter(Boolean).join(' · ')}`),
      );
      return el('li', about, isActive && lift);
    };
    const { sanctions } = this.#case;
    return sanctions.length > 0 && section('sanctions', el('ul.lines', sanctions.map(line)));
  }

  #history() {
    const kind = (one) =>
      el(one.state === 'SANCTION_STATE_LIFTED' ? 's.badge' : 'span.badge', say(one.kind));
    const line = ({ caseId, category, resolveTime, sanctions }) =>
      el(
        'li',
        el('a', { href: `#${caseId}` }, `${say(category)}, ${date(resolveTime)}`),
        sanctions.map(kind),
      );
    const { upheldCases } = this.#case;
    return section(
      'history',
      upheldCases.length ? el('ul.lines', upheldCases.map(line)) : el('p.quiet', say('noHistory')),
    );
  }

  #forAdmins() {
    if (!isAdmin()) return null;
    const unmask = this.#noted('unmask', async (note) => {
      const { reporter, gameId } = await call('UnmaskReporter', { caseId: this.id, note });
      fill(this.#unmasked, el('bdi', reporter), ` · ${gameId}`);
      await this.#readAudit();
    });
    attempt(() => this.#readAudit());
    const reporter = !this.#case.withoutComplaint && el('div.row.wrap', unmask, this.#unmasked);
    return section('audit', this.#audit, reporter);
  }

  async #readAudit() {
    const { events } = await call('ListAuditEvents', { caseId: this.id, pageSize: 200 });
    const line = ({ kind, createTime, moderator, note }) =>
      el(
        'li',
        el('bdi', [say(kind), moderator, note].filter(Boolean).join(' · ')),
        el('span.quiet', date(createTime)),
      );
    fill(this.#audit, events.map(line));
  }
}

function isAdmin() {
  return session.claims.role === 'admin';
}

function section(heading, ...content) {
  return el('section.card', el('h2', say(heading)), content);
}

function bubble(kind, author, when, text) {
  return el(
    `div.message.${kind}`,
    el('p.quiet', el('bdi', author), when && ` · ${when}`),
    el('p.text', text),
  );
}
