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
    await page.goto(`${page.url()}&within=soon`);
    assert.deepEqual([await page.locator('#flow').count(), await page.locator('#target #within-flaw').count()], [1, 1]);
    await follow(page, 'a:text-is("Its attempts")');
    assert.match(await text(page, '#classes .empty'), /^No attempt has ended on database:forgotten/);

    await visit(page, 'Overview');
    await follow(page, `${queueRow('default', 'second')} a`);
    await follow(page, 'a:text-is("Its attempts")');
    assert.deepEqual(await texts(page, '[data-label=Processed]'), ['4']);
}

async function fromTheFindingToASilence(page) {
    await visit(page, 'Overview');
    await page.click('[data-kind=no_workers] summary');
    await refreshed(page);
    await follow(page, '[data-kind=no_workers] a:text-is("See the workers")');
    assert.match(await text(page, '#related'), /No worker serves database:forgotten.*With it: Long wait/);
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

async function keepingOnesPlace(page) {
    const list = page.url();
    await page.setViewportSize({ width: 1024, height: 720 });
    await page.goto(`${SITE}/queen/jobs?sort=worked_ms`);
    await page.locator('#classes .scroll').evaluate((table) => table.scrollTo(table.scrollWidth, 0));
    const [name, table] = await Promise.all(['#classes tbody th', '#classes'].map((own) => page.locator(own).first().boundingBox()));
    assert.ok(name.x >= table.x);

    // A refresh that would put another option in the place of the chosen one.
    await page.selectOption('#filter-queue', 'default');
    const other = (await page.content()).replace('<option value="default"', '<option value="another">another</option>$&');
    await page.route(page.url(), (route) => route.fulfill({ contentType: 'text/html', body: other }), { times: 1 });
    await refreshed(page);
    assert.equal(await page.inputValue('#filter-queue'), 'default');

    await follow(page, '.class-name');
    await follow(page, '#class-queues a');
    await follow(page, '.above a');
    assert.deepEqual(query(page), { sort: 'worked_ms' });
    await page.setViewportSize({ width: 1280, height: 720 });
    await page.goto(list);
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
    await page.goto(`${SITE}/queen/failed`);
    const [retry, discard] = await Promise.all([0, 1].map((at) => page.locator('#failed tbody button').nth(at).boundingBox()));
    assert.ok(retry.height >= 44 && discard.x - retry.x - retry.width >= 12);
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
    [fromTheVerdictToTheQueue, fromTheFindingToASilence, sortingAndGoingBack, keepingOnesPlace, pausing, searchingFailures, tags, workers, onAPhone],
    [losingTheConnection],
);
