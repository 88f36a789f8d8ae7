// A drag over a chart of time asks for that range, and a click on a queue's chart opens that moment.
(() => {
    /** The slot on which the pointer went down, and the one that it is over. */
    let drag = null;

    function openMoment(slot) {
        const address = slot?.closest('.plot').dataset.moment;
        if (!address || !slot.dataset.at) return;
        const url = new URL(address, location.href);
        url.searchParams.set('at', slot.dataset.at);
        location.assign(url);
    }

    function zoom(slots) {
        const url = new URL(location.href);
        ['window', 'page'].forEach((name) => url.searchParams.delete(name));
        url.searchParams.set('since', slots[0].dataset.since);
        url.searchParams.set('until', slots.at(-1).dataset.until);
        location.assign(url);
    }

    function markDragged() {
        document.querySelectorAll('.slot[data-dragged]').forEach((slot) => slot.removeAttribute('data-dragged'));
        if (!drag?.from?.isConnected) return [];
        const slots = [...drag.from.parentNode.querySelectorAll('.slot')];
        const [first, last] = [drag.from, drag.to].map((slot) => slots.indexOf(slot)).sort((a, b) => a - b);
        const dragged = slots.slice(first, last + 1);
        dragged.forEach((slot) => slot.setAttribute('data-dragged', ''));

        return dragged;
    }

    document.addEventListener('pointerdown', (event) => {
        const slot = event.button === 0 ? event.target.closest('.slot[data-since]') : null;
        // A finger's first tap is for reading the slot's values.
        drag = slot && { from: slot, to: slot, x: event.clientX, opens: event.pointerType !== 'touch' || slot === drag?.tapped };
    });
    document.addEventListener('pointermove', (event) => {
        if (!drag?.from) return;
        const slot = document.elementFromPoint(event.clientX, event.clientY)?.closest('.slot');
        if (slot?.parentNode === drag.from.parentNode) drag.to = slot;
        markDragged();
    });
    document.addEventListener('pointerup', (event) => {
        if (!drag?.from) return;
        const { from, x, opens } = drag;
        const dragged = markDragged();
        drag = null;
        markDragged();
        drag = { tapped: from };
        if (dragged.length > 1 && Math.abs(event.clientX - x) > 6) zoom(dragged);
        else if (opens) openMoment(from);
    });
    document.addEventListener('pointercancel', () => {
        drag = null;
        markDragged();
    });
    document.addEventListener('keydown', ({ key, target }) => {
        if (key === 'Enter' && target.matches('.plot')) openMoment(target.querySelector('.slot[data-active]'));
    });
})();
