// Zooms, searches and unfolds a class's flame graph.
const assert = require('node:assert/strict');
const { follow, refreshed, submit, texts, tour } = require('../Dashboard/browser.cjs');

const box = (label) => `.flame a:has(text:text-is("${label}"))`;
const labels = (page) => texts(page, '.flame text');
const width = async (page, label) => (await page.locator(`${box(label)} rect`).boundingBox()).width;

async function flameGraph(page) {
    await page.goto(`${process.env.SITE}/queen/jobs/class?name=App/Jobs/Varied`);
    assert.deepEqual((await labels(page)).slice(0, 2), ['all', 'Varied::handle']);
    assert.ok((await labels(page)).includes('app/<b>&.php'));
    assert.ok((await width(page, 'usleep')) < (await width(page, 'all')) / 2);

    await follow(page, `${box('app/<b>&.php')} rect`);
    await refreshed(page);
    assert.deepEqual(await labels(page), ['all', 'Varied::handle', 'app/<b>&.php', 'usleep']);
    assert.equal(await width(page, 'usleep'), await width(page, 'all'));

    await follow(page, '#zoom-out');
    await submit(page, '#find', ' CURL_exec ');
    assert.deepEqual(await texts(page, '.flame .found text'), ['curl_exec']);
    assert.match((await texts(page, '#flame .caveat'))[0], /^“CURL_exec” is in \d+/);

    assert.ok(!(await labels(page)).includes('CurlHandler::__invoke'));
    await follow(page, '#fold');
    assert.ok((await labels(page)).includes('CurlHandler::__invoke'));
}

tour([flameGraph]);
