// Follows an incident as the person on call would, under the sub-folder of a proxy.
const assert = require('node:assert/strict');
const { artisan, focusedId, follow, listedClasses, navigating, refreshed, submit, texts, tour, visit } = require('./browser.cjs');

const { SITE } = process.env;
const [SHIP, CHARGE] = ['App\\Dashboard\\Ship', 'App\\Dashboard\\Charge'];

const text = async (page, selector) => (await texts(page, selector)).join(' ');
const query = (page) => Object.fromEntries(new URL(page.url()).searchParams);
const queueRow = (name, connection) => `#queues tbody tr:has(a:text-is("${name}")):has(th .muted:text-is("${connection}"))`;

async function fromTheVerdictToTheQueue(page) {
    await page.goto(`${SITE}/queen`);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).display), 'grid');
    assert.match(await text(page, '#verdict > p'), /^Needs attention/);

    await follow(page, `${queueRow('forgotten', 'database')} a`);
    assert.match(await text(page, '#outlook'), /^It is not draining: no worker serves it/);
    await follow(page, 'a:text-is("Its attempts")');
    assert.match(await text(page, '#classes .empty'), /^No attempt has ended on database:forgotten/);

    await visit(page, 'Overview');
    await follow(page, `${queueRow('default', 'second')} a`);
    await follow(page, 'a:text-is("Its attempts")');
    assert.deepEqual(await texts(page, '[data-label=Processed]'), ['4']);
}

async function fromTheFindingToASilence(page) {
    await visit(page, 'Overview');
    await page.click('#verdict details[open] summary');
    await refreshed(page);
    assert.equal(await page.locator('#verdict details[open]').count(), 0);

    await page.click('[data-kind=long_wait] summary');
    await follow(page, '[data-kind=long_wait] a:text-is("See the workers")');
    assert.match(await text(page, '#related'), /Long wait on database:forgotten/);
    await follow(page, '#related details[open] a:text-is("See the alert")');
    await follow(page, '.acknowledge button');
    assert.match(await text(page, '#open .state'), /acknowledged by a guest/);

    await follow(page, 'a.silence');
    assert.equal(await page.inputValue('[name=queue]'), 'database:forgotten');
    await submit(page, '[name=reason]', 'A worker is on its way');
    assert.match(await text(page, '#open .state'), /silenced/);
    await follow(page, '.unsilence button');
    assert.deepEqual(JSON.parse(artisan('queen:silence', '--json')).silences, []);
}

async function tags(page) {
    await page.goto(`${SITE}/queen/tags?tag=billing`);
    assert.match((await texts(page, '#tagged tbody tr'))[0], /[0-9a-f-]{36} Failed DomainException/);
    assert.match(await text(page, '#tagged h2'), /newest 100/);

    // One job had a no-break space after its tag, and the other is still running.
    await follow(page, '.tags a:text-is("vip")');
    assert.deepEqual(await texts(page, '#tagged .badge'), ['Running', 'Processed']);
    page.once('dialog', (dialog) => dialog.accept());
    await follow(page, '[aria-label="Stop monitoring spare"]');
    assert.deepEqual(await texts(page, '.tags [aria-current]'), ['vip']);
}

async function workers(page) {
    await visit(page, 'Workers');
    assert.ok(parseInt(await text(page, '#workers [data-label=Memory]')) > 100);
    for (const width of [900, 1280]) {
        await page.setViewportSize({ width, height: 720 });
        const lines = await page.locator('#workers .class-name').evaluate((link) => {
            const name = new Range();
            name.selectNode(link.lastChild);
            return name.getClientRects().length;
        });
        assert.equal(lines, 1, `at ${width} px`);
    }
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
        assert.equal(await page.locator('#groups .group').count(), 1, typed);
    }
    await page.click('#groups summary');
    const [id] = await texts(page, 'a.id');
    await follow(page, 'a.id');
    await follow(page, '.above a');
    assert.equal(await page.inputValue('#exception'), 'App/Dashboard/Charge');

    await submit(page, '#job-id', ` ${id.toUpperCase()} `);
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
    [fromTheVerdictToTheQueue, fromTheFindingToASilence, sortingAndGoingBack, pausing, searchingFailures, tags, workers, onAPhone],
    [losingTheConnection],
);
