// The form for a sanction without a complaint.

import { DURATIONS, SANCTIONS } from './decision.js';
import { attempt, el, showForm } from './dom.js';
import { call, requestId } from './rpc.js';
import schema from './schema.js';
import { span } from './time.js';
import { say } from './words.js';

const CATEGORIES = Object.values(schema['.hoshi.v1.ComplaintCategory']).slice(1);
const KINDS = SANCTIONS.filter(({ pointsAtGame }) => !pointsAtGame);

/** Asks whom to sanction and how, and then opens the new case. */
export function askSanction() {
  const input = (name, label, maxlength) =>
    el('input', { name, required: true, maxlength, placeholder: label, 'aria-label': label });
  const select = (name, values, words = say) =>
    el(
      'select',
      { name, 'aria-label': say(name) },
      values.map((value) => el('option', { value }, words(value))),
    );
  const player = input('player', say('playerId'), 128);
  const category = select('category', CATEGORIES);
  const kind = select(
    'kind',
    KINDS.map((one) => one.kind),
  );
  const duration = select('duration', DURATIONS, span);
  const note = input('note', say('reason'), 500);
  const offerDuration = () => {
    const usual = KINDS[kind.selectedIndex].duration;
    [duration.hidden, duration.value] = [!usual, usual];
  };
  kind.addEventListener('change', offerDuration);
  offerDuration();

  // Sending the same form twice is one request, and a changed form is another.
  let id = requestId();
  const send = async () => {
    const { moderationCase } = await call('SanctionPlayer', {
      playerId: player.value.trim(),
      category: category.value,
      sanctions: [{ kind: kind.value, duration: duration.hidden ? null : Number(duration.value) }],
      note: note.value,
      requestId: id,
    });
    dialog.close();
    location.hash = moderationCase.id;
  };
  const fields = [player, category, kind, duration, note];
  const dialog = showForm(say('sanctionPlayer'), fields, () => attempt(send));
  dialog.addEventListener('input', () => (id = requestId()));
}
