// Visits every page, and compares what it shows with what the commands print.
const assert = require('node:assert/strict');
const { artisan, focusedId, follow, listedClasses, navigating, refreshed, submit, texts, tour, visit } = require('./browser.cjs');

const { SITE, AWKWARD } = process.env;
const [SHIP, CHARGE] = ['App\\Dashboard\\Ship', 'App\\Dashboard\\Charge'];

async function assertTableMatches(page, ...options) {
    const { classes } = JSON.parse(artisan('queen:jobs', '--json', ...options));
    assert.deepEqual((await listedClasses(page)).sort(), classes.map((line) => line.class).sort());
    for (const line of classes) {
        const row = page.locator('#classes tbody tr', { hasText: line.class });
        const cell = async (label) => (await row.locator(`[data-label="${label}"]`).textContent()).trim();
        for (const label of ['Processed', 'Released', 'Retried', 'Timed out', 'Crashed', 'Failed']) {
            assert.equal(await cell(label), String(line[label.toLowerCase().replace(' ', '_')]), label);
        }
        for (const [label, field] of [['Average', 'avg_ms'], ['p95', 'p95_ms'], ['Longest', 'max_ms']]) {
            const [figure, unit] = (await cell(label)).split(' ');
            assert.ok(Math.abs(figure * { ms: 1, s: 1000 }[unit] - line[field]) <= line[field] * 0.051, label);
        }
        // The time observed has grown since the page was read.
        assert.ok(Number(await cell('Per min')) >= line.per_minute * 0.95);
        assert.ok(Math.abs((await cell('Worker time')).match(/([\d.]+)%/)[1] - line.share * 100) < 0.11);
    }
}

async function overview(page) {
    await page.goto(`${SITE}/queen`);
    assert.deepEqual((await texts(page, '#figures dt + dd')).slice(0, 3), ['12', '2', '0']);
    assert.equal(await page.locator('#chart-throughput .mark.restart').count(), 1);

    await page.locator('.slot[data-tip*="Retried"]').first().hover();
    assert.match(await page.locator('#tip').innerText(), /Retried: [1-4]/);
    await page.locator('.plot').first().press('Home');
    assert.match(await page.locator('#tip').innerText(), /^\d\d:\d\d to \d\d:\d\d\nNothing recorded$/);

    await navigating(page, () => page.getByRole('link', { name: AWKWARD, exact: true }).click());
    assert.deepEqual(await texts(page, '#outlook b'), ['No job is waiting.']);
    await follow(page, 'a:text-is("Its attempts")');
    assert.deepEqual(await texts(page, '[data-label=Processed]'), ['4']);
    await assertTableMatches(page, `--queue=database:${AWKWARD}`);
}

async function jobs(page) {
    await visit(page, 'Jobs');
    await assertTableMatches(page);
    assert.deepEqual(await listedClasses(page), [SHIP, CHARGE]);
    await follow(page, 'thead a:text-is("Failed")');
    await follow(page, '.segments a:text-is("24h")');
    assert.deepEqual(await listedClasses(page), [CHARGE, SHIP]);
    await assertTableMatches(page, '--window=24h');

    await submit(page, '#search', 'dashboard\\CHAR');
    assert.deepEqual(await listedClasses(page), [CHARGE]);
    assert.match(page.url(), /window=24h.*sort=failed/);

    await follow(page, '.class-name');
    assert.equal(await page.locator('.plot').count(), 4);
    assert.deepEqual(await texts(page, '#failures .message'), [AWKWARD]);
}

async function failures(page) {
    await visit(page, 'Failures');
    await page.selectOption('#filter-class', CHARGE);
    for (const [typed, causes] of [['Timeout', 0], ['domainexc', 1]]) {
        await submit(page, '#exception', typed);
        assert.equal(await page.locator('#groups .group').count(), causes);
    }

    await page.setViewportSize({ width: 1280, height: 300 });
    await page.locator('#groups summary').press('Enter');
    await page.fill('#job-id', 'half typed');
    const scrolled = await page.evaluate(() => scrollY);
    await refreshed(page);
    assert.ok(scrolled > 0);
    assert.equal(await page.evaluate(() => scrollY), scrolled);
    assert.equal(await focusedId(page), 'job-id');
    assert.equal(await page.inputValue('#job-id'), 'half typed');
    assert.equal(await page.locator('details[open]').count(), 1);
    await page.setViewportSize({ width: 1280, height: 800 });

    await follow(page, 'a.id');
    assert.deepEqual(await texts(page, '.attempts .badge'), ['Retried', 'Retried', 'Failed']);
    await page.goBack();
    await page.locator('#groups details[open]').waitFor();
}

async function history(page) {
    const rows = () => page.locator('#attempts tbody tr').count();
    await visit(page, 'Overview');
    await follow(page, '#figures dt + dd a >> nth=0');
    assert.equal(await rows(), 12);

    await visit(page, 'History');
    await submit(page, '#search', AWKWARD);
    assert.deepEqual([await rows(), await texts(page, '#taken-as [aria-current]')], [6, ['Message']]);
    await page.selectOption('#filter-outcome', 'failed');
    await submit(page, '#since', '2h');
    assert.equal(await rows(), 2);

    await page.click('#range-dates summary');
    await page.fill('#pick-since', '2025-12-30T14:00');
    await page.fill('#pick-until', '2025-12-30T15:00');
    await follow(page, '#filter');
    assert.deepEqual([await rows(), await texts(page, '#range')], [0, ['from 2025-12-30 14:00:00 to 2025-12-30 15:00:59 UTC']]);
    await follow(page, '#range-presets a:text-is("1 hour")');
    assert.equal(await rows(), 2);

    await follow(page, 'a.id');
    assert.deepEqual(await texts(page, '.attempts .badge'), ['Retried', 'Retried', 'Failed']);
    await follow(page, '.attempts a:text-is("Others like it") >> nth=0');
    assert.equal(await rows(), 6);
}

async function tags(page) {
    await visit(page, 'Jobs', 'Tags');
    await submit(page, '#new-tag', ` ${AWKWARD} `);
    assert.deepEqual(await texts(page, '.tags a'), [AWKWARD]);

    // The list fills by the page's own refresh.
    for (let tries = 0; (await page.locator('#tagged tbody tr').count()) === 0; tries++) {
        assert.ok(tries < 20, 'No tagged job was listed.');
        artisan('ship', AWKWARD);
        await refreshed(page);
    }
    assert.equal((await texts(page, '#tagged .class-name'))[0], SHIP);
    assert.equal((await texts(page, '#tagged [data-label=Queue]'))[0], 'default');
    await follow(page, '#tagged a.id');
    await follow(page, '.above a:text-is("Tags")');

    page.once('dialog', (dialog) => dialog.accept());
    await follow(page, '.tags button');
    assert.deepEqual(await texts(page, '#monitored h2'), ['0 monitored tags']);
}

async function silences(page) {
    await visit(page, 'Alerts');
    await page.selectOption('[name=kind]', 'failures');
    await page.fill('[name=class]', 'App/Dashboard/Charge');
    await page.fill('[name=reason]', AWKWARD);
    await refreshed(page);
    await follow(page, '#new-silence button');
    const [{ kind, class: name, reason }] = JSON.parse(artisan('queen:silence', '--json')).silences;
    assert.deepEqual([kind, name, reason], ['failures', CHARGE, AWKWARD]);
    assert.ok((await texts(page, '#silences tbody th'))[0].startsWith(AWKWARD));
}

async function workersAndHealth(page) {
    await visit(page, 'Workers');
    await page.locator('#workers tbody tr', { hasText: 'attempt 1 on slow' }).getByText(SHIP).waitFor();
    assert.equal(await page.locator('#workers tbody tr').count(), 2);

    await visit(page, 'Health');
    assert.ok((await page.locator('.findings li').count()) > 0);
    assert.ok((await texts(page, '#settings dt')).includes('QUEEN_JOB_METRICS'));
}

async function failedJobs(page) {
    const listed = () => page.locator('#failed tbody tr').count();
    await visit(page, 'Failures', 'Failed jobs');
    await submit(page, '#message', AWKWARD);
    assert.equal(await listed(), 2);

    await page.check('#tick-all');
    assert.equal(await page.locator('#failed tbody input:checked').count(), 2);
    // A refresh that would push the ticked jobs off the page.
    const other = (await page.content()).replaceAll('<tr id="failed-', '<tr id="failed-9');
    await page.route(page.url(), (route) => route.fulfill({ contentType: 'text/html', body: other }), { times: 1 });
    await page.click('#pause');
    await Promise.all([refreshed(page), page.click('#pause')]);
    assert.equal(await page.locator('#failed tbody input:checked').count(), 2);
    page.once('dialog', (dialog) => dialog.dismiss());
    await page.click('#discard-chosen');
    await page.uncheck('#failed tbody input >> nth=0');
    page.once('dialog', (dialog) => dialog.accept());
    await follow(page, '#discard-chosen');
    assert.deepEqual([await texts(page, '#flash'), await listed(), await page.inputValue('#message')], [['Discarded 1 job.'], 1, AWKWARD]);

    await follow(page, '#retry-all');
    await submit(page, '#per-second', '1.2.3');
    assert.equal(await page.locator('#sweep #pace-flaw').count(), 1);
    await submit(page, '#per-second', '0.5');
    await page.locator('#action .badge:text-is("Done")').waitFor();
    assert.deepEqual(JSON.parse(artisan('queen:audit', '--json')).actions.map(({ action, done }) => [action, done]), [['retry', 1], ['discard', 1], ['silence', 1]]);
}

async function phoneAndThemes(page) {
    await page.setViewportSize({ width: 360, height: 740 });
    for (const name of ['Overview', 'Queues', 'Queues/Batches', 'Failures', 'Jobs', 'Jobs/Tags', 'History', 'Workers', 'Alerts', 'Alerts/Actions', 'Health']) {
        await visit(page, ...name.split('/'));
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
        assert.equal(await page.locator('main img').count(), 0);
    }

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.click('#theme');
    await visit(page, 'Jobs');
    assert.notEqual(await background(), light);
}

tour([overview, jobs, failures, history, tags, silences, workersAndHealth, failedJobs, phoneAndThemes]);
