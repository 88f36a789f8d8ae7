// Shows a chart's values under the pointer, or at the slot chosen with the arrow keys.
(() => {
    const GAP = 8;
    let active = null;

    function show(slot) {
        const tip = document.getElementById('tip');
        if (!tip) return;

        active?.removeAttribute('data-active');
        active = slot?.isConnected ? slot : null;
        tip.hidden = active === null;
        if (active === null) return;

        active.setAttribute('data-active', '');
        if (tip.textContent !== active.dataset.tip) tip.textContent = active.dataset.tip;
        const { left, right, top } = active.getBoundingClientRect();
        const fitsRight = right + GAP + tip.offsetWidth < document.documentElement.clientWidth;
        tip.style.left = `${Math.max(GAP, fitsRight ? right + GAP : left - GAP - tip.offsetWidth)}px`;
        tip.style.top = `${top}px`;
    }

    document.addEventListener('pointerover', ({ target }) => show(target.closest('.slot')));
    // A tap on another chart shows its slot first, and only then takes the focus from this one.
    document.addEventListener('focusout', ({ target }) => target.contains(active) && show(null));
    document.addEventListener('refreshed', () => show(active));
    document.addEventListener('scroll', () => show(active), { passive: true });

    document.addEventListener('keydown', (event) => {
        if (event.key === 'Escape') return show(null);
        if (!event.target.matches('.plot')) return;

        const slots = [...event.target.querySelectorAll('.slot')];
        const last = slots.length - 1;
        const at = slots.indexOf(active);
        const next = { ArrowLeft: at < 0 ? last : at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
        if (next === undefined) return;

        event.preventDefault();
        show(slots[Math.max(0, Math.min(last, next))]);
    });
})();
