// Opens every page that a link leads to in Firefox, and has axe-core judge each, light and dark, on a phone too.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const axe = require('axe-core');
const puppeteer = require('puppeteer-core');

const { SITE, PATHS } = process.env;
const VIEWS = [[1440, 'light'], [1440, 'dark'], [390, 'light']];

async function faultsOf(page) {
    const faults = [];
    await page.evaluate(axe.source);
    await page.evaluate(() => document.querySelectorAll('details').forEach((own) => (own.open = true)));
    for (const [width, theme] of VIEWS) {
        await page.setViewport({ width, height: 900 });
        const violations = await page.evaluate(async (chosen) => {
            document.documentElement.dataset.theme = chosen;
            const { violations: found } = await window.axe.run({ resultTypes: ['violations'] });
            return found.map(({ id, impact, nodes }) => ({ id, impact, where: nodes[0].html.slice(0, 160) }));
        }, theme);
        const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
        faults.push(...serious.map(({ id, where }) => `${id} at ${width} px, ${theme}: ${where}`));
        if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) faults.push(`too wide at ${width} px`);
    }
    return faults;
}

(async () => {
    const executablePath = execFileSync('sh', ['-c', 'command -v firefox-esr'], { encoding: 'utf8' }).trim();
    const browser = await puppeteer.launch({ browser: 'firefox', executablePath });
    try {
        const page = await browser.newPage();
        const [addresses, faults] = [new Map([['/queen', `${SITE}/queen`]]), []];
        page.on('pageerror', (error) => faults.push(error.message));
        await page.goto(`${SITE}/queen`);
        await page.evaluate(() => new Promise((done) => document.addEventListener('refreshed', () => done(), { once: true })));
        await page.click('#pause');
        for (const [path, address] of addresses) {
            await page.goto(address);
            assert.equal(await page.evaluate(() => getComputedStyle(document.body).overflowWrap), 'anywhere', path);
            for (const link of await page.$$eval('a[href]:not(svg a)', (links) => links.map((own) => own.href))) {
                if (!addresses.has(new URL(link).pathname)) addresses.set(new URL(link).pathname, link);
            }
            faults.push(...(await faultsOf(page)).map((fault) => `${path}: ${fault}`));
        }
        assert.deepEqual({ faults, unseen: JSON.parse(PATHS).filter((path) => !addresses.has(path)) }, { faults: [], unseen: [] });
        console.log('The tour is complete.');
    } finally {
        await browser.close();
    }
})();
