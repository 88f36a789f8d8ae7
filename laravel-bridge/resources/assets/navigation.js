// Keeps the reader's place when a link or a form loads the page anew.
(() => {
    /** The control that sorts, filters or turns a page has the focus again once that is done. */
    function rememberFocus(control, destination) {
        const staysHere = new URL(destination, location.href).pathname === location.pathname;
        tab.remember('focus', staysHere ? control?.id ?? '' : '');
        tab.remember('turned', staysHere ? control?.closest('.paging')?.closest('.card')?.id ?? '' : '');
    }

    /** A list that was turned is read from its top. */
    function restoreFocus() {
        const [control, list] = ['focus', 'turned'].map((name) => document.getElementById(tab.recall(name) || null));
        ['focus', 'turned'].forEach((name) => tab.remember(name, ''));
        control?.focus({ preventScroll: list !== null });
        if (list?.getBoundingClientRect().top > innerHeight / 2) list.scrollIntoView();
    }

    /** Each entry of the browser's history knows what was open in it. */
    function rememberOpen() {
        const open = Object.fromEntries([...document.querySelectorAll('details[id]')].map((own) => [own.id, own.open]));
        history.replaceState({ ...history.state, open }, '');
    }

    function restoreOpen() {
        for (const [id, isOpen] of Object.entries(history.state?.open ?? {})) {
            document.getElementById(id)?.toggleAttribute('open', isOpen);
        }
    }

    /** On a phone the headings are a strip that scrolls sideways. */
    function revealSort() {
        const heading = document.querySelector('[aria-sort]');
        if (!heading) return;

        const strip = heading.parentElement;
        const offset = heading.getBoundingClientRect().left - strip.getBoundingClientRect().left;
        strip.scrollLeft += offset - (strip.clientWidth - heading.offsetWidth) / 2;
    }

    document.addEventListener('click', ({ target }) => {
        const link = target.closest('a[href]');
        if (!link) return;

        rememberFocus(link, link.href);
        rememberOpen();
    });

    document.addEventListener('submit', (event) => {
        const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
        if (question && !confirm(question)) return event.preventDefault();

        rememberFocus(document.activeElement, event.target.getAttribute('action'));
    });

    document.addEventListener('change', ({ target }) => {
        if (target.id === 'tick-all') target.form.querySelectorAll('tbody .tick input').forEach((box) => (box.checked = target.checked));
    });

    // Before the browser restores the scroll position, which depends on what is open.
    document.addEventListener('DOMContentLoaded', restoreOpen);

    window.addEventListener('pageshow', ({ persisted }) => {
        // Back may bring the page out of memory, with the filter that was typed to leave it.
        if (persisted) document.querySelectorAll('form[role=search]').forEach((form) => form.reset());
        restoreFocus();
        revealSort();
    });
})();
