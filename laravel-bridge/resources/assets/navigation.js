// Keeps the reader's place when a link or a form loads the page anew.
(() => {
    /** The control that sorts, filters or turns a page has the focus again once that is done. */
    function rememberFocus(control, destination) {
        const staysHere = new URL(destination, location.href).pathname === location.pathname;
        tab.remember('focus', staysHere ? control?.id ?? '' : '');
    }

    function restoreFocus() {
        const id = tab.recall('focus');
        tab.remember('focus', '');
        if (id !== '') document.getElementById(id)?.focus();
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
        if (link) rememberFocus(link, link.href);
    });

    document.addEventListener('submit', (event) => {
        const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
        if (question && !confirm(question)) return event.preventDefault();

        rememberFocus(document.activeElement, event.target.getAttribute('action'));
    });

    document.addEventListener('change', ({ target }) => {
        if (target.id === 'tick-all') target.form.querySelectorAll('tbody .tick input').forEach((box) => (box.checked = target.checked));
    });

    window.addEventListener('pageshow', ({ persisted }) => {
        // Back may bring the page out of memory, with the filter that was typed to leave it.
        if (persisted) document.querySelectorAll('form[role=search]').forEach((form) => form.reset());
        restoreFocus();
        revealSort();
    });
})();
