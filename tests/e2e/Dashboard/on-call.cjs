// Follows an incident as the person on call would, under the sub-folder of a proxy.
const assert = require('node:assert/strict');
const { artisan, focusedId, follow, listedClasses, navigating, refreshed, submit, texts, tour, visit } = require('./browser.cjs');

const { SITE } = process.env;
const [SHIP, CHARGE] = ['App\\Dashboard\\Ship', 'App\\Dashboard\\Charge'];

const text = async (page, selector) => (await texts(page, selector)).join(' ');
const query = (page) => Object.fromEntries(new URL(page.url()).searchParams);
const queueRow = (name, connection) => `#queues tbody tr:has(a:text-is("${name}")):has(.muted:text-is("${connection}"))`;

async function fromTheVerdictToTheQueue(page) {
    await page.goto(`${SITE}/queen`);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).display), 'grid');
    assert.match(await text(page, '#verdict > p'), /^Needs attention/);

    await follow(page, `${queueRow('forgotten', 'database')} a`);
    assert.match(await text(page, '#classes .empty'), /^No attempt has ended on database:forgotten/);

    await visit(page, 'Overview');
    await follow(page, `${queueRow('default', 'second')} a`);
    assert.deepEqual(await texts(page, '[data-label=Processed]'), ['4']);
}

async function sortingAndGoingBack(page) {
    await visit(page, 'Jobs');
    await navigating(page, () => page.press('#sort-failed', 'Enter'));
    await page.waitForFunction(() => document.activeElement.id === 'sort-failed');

    await page.selectOption('#filter-queue', 'default');
    await submit(page, '#search', 'App/Dashboard/Charge');
    assert.deepEqual(await listedClasses(page), [CHARGE]);
    const list = query(page);
    await follow(page, '.class-name');
    await follow(page, '.above a');
    assert.deepEqual(query(page), list);

    await page.selectOption('#filter-queue', '');
    await submit(page, '#search', 'ship');
    await page.goBack();
    await refreshed(page);
    assert.deepEqual(await listedClasses(page), [CHARGE]);
    assert.deepEqual([await page.inputValue('#search'), await page.inputValue('#filter-queue')], [list.search, 'default']);
}

async function pausing(page) {
    await page.click('#pause');
    await follow(page, '.segments a:text-is("24h")');
    await page.locator('#pause[aria-pressed=true]').waitFor();
    assert.match(await page.locator('#paused').innerText(), /\d\d:\d\d:\d\d/);
    assert.equal(await focusedId(page), 'window-24h');
    await Promise.all([refreshed(page), page.click('#pause')]);
    assert.ok(await page.locator('#paused').isHidden());
    await follow(page, '.segments a:text-is("1h")');
}

async function searchingFailures(page) {
    await visit(page, 'Failures');
    for (const typed of ['older message', 'App/Dashboard/Charge']) {
        await submit(page, '#exception', typed);
        assert.equal(await page.locator('.group').count(), 1, typed);
    }
    await page.click('.group summary');
    const [id] = await texts(page, 'a.id');
    await follow(page, 'a.id');
    await follow(page, '.above a');
    assert.equal(await page.inputValue('#exception'), 'App/Dashboard/Charge');

    await submit(page, '#job-id', ` ${id} `);
    assert.deepEqual(await texts(page, '.attempts .badge'), ['Failed']);
}

async function onAPhone(page) {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.goto(`${SITE}/queen/jobs?sort=max_ms`);
    await page.waitForFunction(() => {
        const { left, right } = document.querySelector('[aria-sort]').getBoundingClientRect();
        return left >= 0 && right <= innerWidth;
    });

    await page.goto(`${SITE}/queen/jobs/class?name=${encodeURIComponent(SHIP)}`);
    for (const [chart, shown] of [['throughput', /Processed: \d/], ['runtime', /Median: \d/]]) {
        await page.locator(`#chart-${chart} .slot:not([data-tip*="Nothing"])`).first().tap();
        assert.ok(await page.locator('#tip').isVisible(), chart);
        assert.match(await page.locator('#tip').innerText(), shown);
    }
}

async function losingTheConnection(page) {
    await visit(page, 'Overview');
    await page.context().setOffline(true);
    await page.locator('#disconnected').waitFor();
    assert.match(await text(page, '#verdict'), /^Unknown/);
    assert.deepEqual([...new Set(await texts(page, '#queues .badge'))], ['Unknown']);

    await page.context().setOffline(false);
    await page.locator('#disconnected').waitFor({ state: 'hidden' });
    assert.match(await text(page, '#verdict'), /^Needs attention/);
    assert.ok((await texts(page, '#queues .badge')).includes('No worker'));
}

tour(
    [fromTheVerdictToTheQueue, sortingAndGoingBack, pausing, searchingFailures, onAPhone],
    [losingTheConnection],
);
