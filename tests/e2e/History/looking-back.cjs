// Follows an ended incident to its range, zooms by dragging, and opens a moment by a click.
const assert = require('node:assert/strict');
const { follow, navigating, submit, texts, tour, visit } = require('../Dashboard/browser.cjs');

const asked = (page, name) => new URL(page.url()).searchParams.get(name);

async function centre(page, slot) {
    await slot.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await slot.boundingBox();

    return [x + width / 2, y + height / 2];
}

async function anIncidentLeadsToItsRange(page) {
    await page.goto(`${process.env.SITE}/queen/alerts`);
    await page.click('#history summary');
    await follow(page, '#history .its-range');
    assert.match((await texts(page, '#range-shown'))[0], /from \d{4}-.* UTC|since \d{4}-/);
    assert.ok((await page.locator('#chart-pending .plot .band').count()) > 0);
}

async function aDragZoomsAndTheRangeFollows(page) {
    await page.goto(`${process.env.SITE}/queen/queues`);
    const slots = page.locator('#chart-pending .slot');
    const [first, last] = [slots.nth((await slots.count()) - 10), slots.last()];
    const range = [await first.getAttribute('data-since'), await last.getAttribute('data-until')];
    await page.mouse.move(...(await centre(page, first)));
    await page.mouse.down();
    await page.mouse.move(...(await centre(page, last)), { steps: 4 });
    await navigating(page, () => page.mouse.up());
    assert.equal(await page.locator('#chart-pending .slot').count(), 10);

    for (const [name, tab] of [['Workers'], ['History'], ['Jobs', 'Top'], ['Queues']]) {
        await visit(page, name, tab ?? null);
        assert.deepEqual([asked(page, 'since'), asked(page, 'until')], range, name);
    }
}

async function aClickOpensTheMoment(page) {
    const deepest = page.locator('#chart-pending .slot[data-tip*="Measured: 30"]');
    const point = await centre(page, deepest);
    await navigating(page, () => page.mouse.click(...point));
    assert.match((await texts(page, 'h1'))[0], /^At \d{4}-/);
    assert.deepEqual(await texts(page, '#queues-then [data-label=Pending]'), ['30']);
}

async function aTypedRangeAndAReplay(page) {
    await page.goto(`${process.env.SITE}/queen/queue?name=database:default`);
    await page.click('#period > summary');
    await submit(page, '#since', '20 min ago');
    await submit(page, '#wait', '5m');
    assert.equal(asked(page, 'since'), '20 min ago');
    assert.deepEqual(await texts(page, '#replay h2'), ['1 worker would have kept every wait on database:default under 5 min.']);

    await follow(page, '#window-24h');
    assert.equal(asked(page, 'since'), null);
}

tour([anIncidentLeadsToItsRange, aDragZoomsAndTheRangeFollows, aClickOpensTheMoment, aTypedRangeAndAReplay]);
