// What the tours share. BrowserTest.php starts each in an application whose workers are running.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { chromium } = require('playwright-core');

const { SITE, PHP } = process.env;

const artisan = (...words) => execFileSync(PHP, ['artisan', ...words], { encoding: 'utf8' });
const texts = async (page, selector) => (await page.locator(selector).allTextContents()).map((text) => text.trim().replace(/\s+/g, ' '));
const listedClasses = (page) => texts(page, '#classes .class-name');
const focusedId = (page) => page.evaluate(() => document.activeElement.id);
const refreshed = (page) => page.evaluate(() => new Promise((done) => document.addEventListener('refreshed', () => done(), { once: true })));
const navigating = (page, action) => Promise.all([page.waitForEvent('load'), action()]);
const follow = (page, selector) => navigating(page, () => page.locator(selector).first().click());

/** An entry of the menu, and then one of its tabs. */
async function visit(page, name, tab = null) {
    await follow(page, `#pages a:has-text("${name}")`);
    if (tab !== null) await follow(page, `#tabs a:text-is("${tab}")`);
}

async function submit(page, field, text) {
    await page.fill(field, text);
    await navigating(page, () => page.press(field, 'Enter'));
}

/** A leg fails on any error of the page, and on any request outside the site. The last legs may break the network. */
async function tour(legs, legsWithErrors = []) {
    const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
    const browser = await chromium.launch({ executablePath });
    try {
        const page = await browser.newPage({ colorScheme: 'light', hasTouch: true });
        const errors = [];
        page.setDefaultTimeout(90_000);
        page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
        page.on('pageerror', (error) => errors.push(error.message));
        page.on('request', (request) => request.url().startsWith(SITE) || errors.push(request.url()));

        for (const leg of legs) {
            await leg(page);
            assert.deepEqual(errors, [], leg.name);
        }
        for (const leg of legsWithErrors) await leg(page);
        console.log('The tour is complete.');
    } finally {
        await browser.close();
    }
}

module.exports = { artisan, focusedId, follow, listedClasses, navigating, refreshed, submit, texts, tour, visit };
