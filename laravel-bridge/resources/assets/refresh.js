// Keeps the page current, and withdraws its judgements whenever it cannot.
(() => {
    /** A page answers within 10 seconds even when a server hangs. */
    const PATIENCE_MS = 15_000;
    let timer;
    let latestRequest = 0;
    let readAt = Date.now();

    const byId = (id) => document.getElementById(id);
    const isPaused = () => byId('pause').getAttribute('aria-pressed') === 'true';
    const intervalMs = () => byId('page').dataset.refreshSeconds * 1000;

    /** `data-judged` names the template that stands in until the next refresh. */
    function withdrawJudgements() {
        for (const judged of document.querySelectorAll('[data-judged]')) {
            judged.replaceWith(byId(judged.dataset.judged).content.firstElementChild.cloneNode(true));
        }
    }

    function reportTrouble(cause) {
        byId('disconnected').hidden = cause === null;
        byId('disconnected-cause').textContent = cause ?? '';
        if (cause !== null) withdrawJudgements();
    }

    async function fetchPage() {
        const options = {
            headers: { 'X-Requested-With': 'XMLHttpRequest', Accept: 'text/html' },
            signal: AbortSignal.timeout(PATIENCE_MS),
        };
        const [response, html] = await fetch(location.href, options)
            .then(async (answer) => [answer, await answer.text()])
            .catch(() => {
                throw new Error('The application does not answer. The figures below are old; it keeps trying.');
            });
        const page = new DOMParser().parseFromString(html, 'text/html');
        if (response.ok && page.querySelector('main[data-live]')) return page;

        const cause = page.getElementById('queen-monitor-cause')?.textContent
            ?? `The application answered with error ${response.status}.`;
        throw new Error(response.status >= 500 || response.status === 429
            ? `${cause} The figures below are old; it keeps trying.`
            : 'You may have been signed out. Reload the page.');
    }

    async function refresh() {
        const request = ++latestRequest;
        // The tab was hidden or paused, or its computer asleep.
        if (Date.now() - readAt > intervalMs() + PATIENCE_MS) withdrawJudgements();
        try {
            const page = await fetchPage();
            if (request !== latestRequest) return;

            const focused = document.activeElement;
            document.querySelectorAll('[data-live]').forEach((old) => morph(old, page.getElementById(old.id)));
            if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
            readAt = Date.now();
            reportTrouble(null);
            document.dispatchEvent(new Event('refreshed'));
        } catch (error) {
            if (request === latestRequest) reportTrouble(error.message);
        }
        schedule();
    }

    function schedule(delayMs = intervalMs()) {
        clearTimeout(timer);
        if (!isPaused() && !document.hidden) timer = setTimeout(refresh, delayMs);
    }

    function setPause(isOn) {
        byId('pause').setAttribute('aria-pressed', String(isOn));
        byId('paused').hidden = !isOn;
        byId('paused-since').textContent = byId('read-at').dataset.time;
    }

    window.addEventListener('pageshow', ({ persisted }) => {
        setPause(tab.recall('paused') !== '');
        schedule(persisted ? 0 : intervalMs());
    });
    document.addEventListener('visibilitychange', () => schedule(0));
    document.addEventListener('click', ({ target }) => {
        if (!target.closest('#pause')) return;

        setPause(!isPaused());
        tab.remember('paused', isPaused() ? 'yes' : '');
        latestRequest++;
        schedule(0);
    });
})();
