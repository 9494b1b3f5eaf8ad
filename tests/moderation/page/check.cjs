// Drives the moderators' page from sign-in to answer. Run it with scripts/check-page.

const assert = require('node:assert/strict');
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const { chromium } = require('playwright-core');

const { Club } = require('./club.cjs');

const MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>bold</b> &amp;';
const DESKTOP = { viewport: { width: 1280, height: 900 }, locale: 'en-GB' };
const PHONE = {
  viewport: { width: 390, height: 844 },
  locale: 'ru-RU',
  isMobile: true,
  hasTouch: true,
};

const screenshots = process.argv[2];
const faults = [];

async function open(browser, club, device) {
  const page = await browser.newPage(device);
  page.on('pageerror', (error) => faults.push(error));
  page.on(
    'console',
    (message) =>
      /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    'request',
    (request) => new URL(request.url()).host === club.address || faults.push(request.url()),
  );
  await page.goto(club.page);
  return page;
}

async function signIn(page, token) {
  await page.fill('#token', token);
  await page.keyboard.press('Enter');
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

function sees(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

/** Checks that nothing is too wide for the screen, and takes a picture if asked to. */
async function look(page, name) {
  const { width } = page.viewportSize();
  assert.ok(
    (await page.evaluate(() => document.documentElement.scrollWidth)) <= width,
    `${name} is too wide`,
  );
  if (screenshots)
    await page.screenshot({ path: join(screenshots, `${name}.png`), fullPage: true });
}

async function answerMarkupByKeys(page, club, complaintId) {
  await press(page, 'n');
  await sees(page, '.due.breached');
  assert.deepEqual(await page.locator('.text').allTextContents(), [MARKUP, MARKUP, MARKUP]);
  assert.equal(await page.locator('main img, main script, main b').count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  const inject = () => (document.body.innerHTML = '<b>markup</b>');
  await assert.rejects(page.evaluate(inject), /TrustedHTML/, 'the policy should forbid markup');
  faults.splice(0, faults.length, ...faults.filter((fault) => !/TrustedHTML/.test(fault)));

  await sees(page, '.withheld', 'The game is hidden');
  assert.equal(await page.locator('.stone').count(), 0);
  assert.equal(await page.locator('.replay').isVisible(), false);
  await look(page, 'withheld');
  await page.click('button:has-text("Show the game")');
  await page.fill('dialog input', 'To see what happened');
  await press(page, 'Enter');
  await page.locator('input[type=range]').fill('4');
  assert.equal(await page.locator('.stone.white').count(), 2);
  await press(page, 'ArrowRight');
  await sees(page, 'output', '5 / 24 · J2');
  assert.equal(await page.locator('.stone.white').count(), 1, 'the captured stone should be gone');

  await press(page, 'u', 'w', 't');
  await page.keyboard.type('Sorry <i>about</i> that');
  await club.call('midori', 'ComplaintService/AddToComplaint', {
    complaintId,
    text: 'One more thing',
  });
  await sees(page, '.text', 'One more thing');
  await press(page, 'Control+Enter');
  await sees(page, '#toast', 'The answer is sent');
  const { complaint } = await club.call('midori', 'ComplaintService/GetComplaint', { complaintId });
  assert.equal(complaint.answer.verdict, 'VERDICT_UPHELD');
  assert.match(complaint.answer.text, /^Thank you for telling us.*\n\nSorry <i>about<\/i> that$/);
}

async function sanctionByKeys(page, club) {
  await press(page, 'n');
  await sees(page, '.lines', 'Warning');
  assert.doesNotMatch(await page.content(), /sakura/i, 'the reporter should not be on the page');
  await press(page, 'u', 'm', 'r');
  await sees(page, '.cases .badge', 'You');
  await page.locator('#toast:empty').waitFor({ state: 'attached' });
  await look(page, 'case');
  await page.selectOption('select', { label: '3 d' });
  await press(page, 'Control+Enter');
  await sees(page, '.idle');
  const { sanctions } = await club.call('tengu', 'SanctionService/ListSanctions', {});
  const kinds = sanctions.map(({ kind }) => kind.replace('SANCTION_KIND_', '')).sort();
  assert.deepEqual(kinds, ['AFTERWORD_REMOVAL', 'MUTE', 'WARNING']);
  const mute = sanctions.find(({ endTime }) => endTime);
  assert.equal(mute.endTime - mute.createTime, 3 * 86_400_000);
  return mute.id;
}

async function hearAppealOnPhone(page, club) {
  await signIn(page, club.token('root', 'admin'));
  await sees(page, '.cases a', 'Апелляция');
  await look(page, 'phone-queue');
  await page.tap('.cases a:has-text("Апелляция")');
  await page.tap('.claim button.primary');
  await page.tap('button:has-text("Раскрыть заявителя")');
  await page.fill('dialog input', 'Угрозы');
  await press(page, 'Enter');
  await sees(page, '.unmasked', 'sakura');
  await sees(page, '.lines li', 'Заявитель раскрыт · root · Угрозы');
  await page.tap('button:has-text("Показать партию")');
  await page.fill('dialog input', 'Проверка');
  await press(page, 'Enter');
  await sees(page, '.side.black', 'tengu');
  await sees(page, '.lines li', 'Партия показана · root · Проверка');
  await page.tap('.choices button:has-text("Отклонить")');
  await look(page, 'phone-case');
  await page.tap('.decision button.primary');
  await sees(page, '#toast', 'Ответ отправлен');
  await page.tap('nav a:has-text("Сроки")');
  await sees(page, '.figures', '66.6%');
  await look(page, 'phone-sla');
}

async function sanctionWithoutComplaint(page, club) {
  await press(page, 'p');
  await page.fill('[name=player]', 'ann');
  await page.selectOption('[name=category]', { label: 'Sandbagging' });
  await page.fill('[name=note]', 'Resigned twenty won games');
  await press(page, 'Enter');
  await sees(page, '#toast.bad');
  await page.fill('[name=player]', 'oni');
  await page.selectOption('[name=kind]', { label: 'Suspension' });
  await look(page, 'sanction-form');
  await page.click('dialog button.primary');
  await sees(page, '.case-head .badge', 'No complaint');
  await sees(page, '.text', 'Resigned twenty won games');
  assert.equal(await page.locator('.players').isVisible(), false);
  await look(page, 'sanction');
  const [given] = (await club.call('oni', 'SanctionService/ListSanctions', {})).sanctions;
  assert.equal(given.endTime - given.createTime, 7 * 86_400_000);

  await club.call('oni', 'SanctionService/AppealSanction', { sanctionId: given.id, text: 'Lag' });
  await page.click('.cases a:has-text("Appeal: sandbagging")');
  await sees(page, '.message.accused', 'Lag');
  await sees(page, '.text', 'Resigned twenty won games');
}

async function check(browser, club) {
  await club.start('--answer-time', '100ms');
  const late = await club.complain('midori', 'tengu', 'OTHER', MARKUP, {
    chat: [MARKUP],
    afterword: MARKUP,
  });
  const page = await open(browser, club, DESKTOP);
  await signIn(page, club.token('midori'));
  await sees(page, '.problem', 'You may not do that');
  await look(page, 'sign-in');
  await signIn(page, club.token('ann', 'moderator'));
  await sees(page, '.cases a.breached');

  await club.stop();
  await sees(page, '.offline');
  await club.start();
  await club.complain(
    'sakura',
    'tengu',
    'RUDENESS',
    'He mocked me through the endgame, and again after I resigned.',
    {
      chat: ['Sakura, did you learn the rules this morning?', 'Please just play.'],
      afterword: 'Try noughts and crosses next time.',
    },
  );
  await club.complain('kuro', 'kitsune', 'STALLING', 'They used every second of a lost game.');
  await club.complain('aka', 'tanuki', 'ENGINE_USE', 'Every move took exactly four seconds.');
  await sees(page, '.cases a', 'tanuki');

  await answerMarkupByKeys(page, club, late);
  const sanctionId = await sanctionByKeys(page, club);
  await club.call('tengu', 'SanctionService/AppealSanction', {
    sanctionId,
    text: 'Я просто пошутил.',
  });
  await hearAppealOnPhone(await open(browser, club, { ...PHONE, colorScheme: 'dark' }), club);

  await page.click('.cases a:has-text("kitsune")');
  await sees(page, '.side.black', 'kitsune');
  assert.equal(await page.locator('.withheld').count(), 0, 'stalling is about play');
  await sanctionWithoutComplaint(page, club);

  await page.click('nav a:has-text("The promise")');
  await sees(page, '.bar.breaches');
  await look(page, 'sla');
  await page.click('.language');
  await sees(page, 'h2', 'Дела по времени');
  assert.deepEqual(faults, []);
}

async function main() {
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
  ];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  const folder = mkdtempSync(join(tmpdir(), 'hoshi-page-'));
  const club = new Club(folder, await browser.newPage());
  try {
    await check(browser, club);
    console.log('The page works.');
  } finally {
    await browser.close();
    await club.stop();
    rmSync(folder, { recursive: true });
  }
}

main();
