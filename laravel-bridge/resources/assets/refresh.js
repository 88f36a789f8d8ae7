// Fetches the page again and changes only what differs, so that focus, scroll, typing and open rows all stay.
(() => {
    const PATIENCE_MS = 30_000;
    /** Attributes that the reader sets, not the server. */
    const READERS_OWN = new Set(['open', 'data-active']);
    let timer;
    let latestRequest = 0;

    const isPaused = () => document.getElementById('pause').getAttribute('aria-pressed') === 'true';
    const idOf = (node) => node.getAttribute?.('id') ?? null;
    const isSame = (old, fresh) => old.nodeName === fresh.nodeName && idOf(old) === idOf(fresh);

    function update(old, fresh) {
        if (old.nodeType !== Node.ELEMENT_NODE) {
            if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
            return;
        }
        const isInUse = old === document.activeElement && old.matches('input, select');
        if (isInUse || old.hasAttribute('data-keep') || old.matches('input:not([type=hidden])')) return;

        for (const name of old.getAttributeNames()) {
            if (!fresh.hasAttribute(name) && !READERS_OWN.has(name)) old.removeAttribute(name);
        }
        for (const { name, value } of fresh.attributes) {
            if (old.getAttribute(name) !== value) old.setAttribute(name, value);
        }
        updateChildren(old, fresh);
    }

    /** Children with an id keep their element when rows change places. */
    function updateChildren(parent, freshParent) {
        const unused = [...parent.childNodes];
        const wanted = [...freshParent.childNodes].map((fresh) => {
            const at = unused.findIndex((old) => isSame(old, fresh));
            if (at < 0) return fresh;
            const [old] = unused.splice(at, 1);
            update(old, fresh);
            return old;
        });
        unused.forEach((old) => old.remove());
        wanted.forEach((node, at) => {
            if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
        });
    }

    function reportTrouble(cause) {
        document.getElementById('disconnected').hidden = cause === null;
        document.getElementById('disconnected-cause').textContent = cause ?? '';
    }

    async function fetchPage() {
        const options = {
            headers: { 'X-Requested-With': 'XMLHttpRequest', Accept: 'text/html' },
            signal: AbortSignal.timeout(PATIENCE_MS),
        };
        const response = await fetch(location.href, options).catch(() => {
            throw new Error('The application does not answer. The figures below are old; it keeps trying.');
        });
        const page = new DOMParser().parseFromString(await response.text(), 'text/html');
        if (response.ok && page.querySelector('main[data-live]')) return page;

        throw new Error(response.status >= 500
            ? `The application answered with error ${response.status}. The figures below are old; it keeps trying.`
            : 'You may have been signed out. Reload the page.');
    }

    async function refresh() {
        const request = ++latestRequest;
        try {
            const page = await fetchPage();
            if (request !== latestRequest) return;

            const focused = document.activeElement;
            document.querySelectorAll('[data-live]').forEach((old) => update(old, page.getElementById(old.id)));
            if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
            reportTrouble(null);
            document.dispatchEvent(new Event('refreshed'));
        } catch (error) {
            if (request === latestRequest) reportTrouble(error.message);
        }
        schedule();
    }

    function schedule(delayMs = document.querySelector('main').dataset.refreshSeconds * 1000) {
        clearTimeout(timer);
        if (!isPaused() && !document.hidden) timer = setTimeout(refresh, delayMs);
    }

    document.addEventListener('DOMContentLoaded', () => {
        schedule();
        document.addEventListener('visibilitychange', () => schedule(0));

        const pause = document.getElementById('pause');
        pause.addEventListener('click', () => {
            pause.setAttribute('aria-pressed', String(!isPaused()));
            latestRequest++;
            schedule(0);
        });
    });

    document.addEventListener('submit', (event) => {
        const question = event.target.dataset.confirm;
        if (question && !confirm(question)) event.preventDefault();
    });
})();
