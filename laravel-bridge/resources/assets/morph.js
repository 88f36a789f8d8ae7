// Makes an element like a fresh copy by changing only what differs, so that focus, scroll, typing and open rows stay.
const morph = (() => {
    /** Attributes that the reader sets, not the server. */
    const READERS_OWN = new Set(['open', 'data-active']);

    const idOf = (node) => (node.nodeName === 'OPTION' ? node.value : node.getAttribute?.('id') ?? null);
    const hasOwnChoice = (select) => select.selectedIndex !== Math.max(0, [...select.options].findIndex((option) => option.defaultSelected));
    const isSame = (old, fresh) => old.nodeName === fresh.nodeName && idOf(old) === idOf(fresh);

    function update(old, fresh) {
        if (old.nodeType !== Node.ELEMENT_NODE) {
            if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
            return;
        }
        // New rows would push ticked ones off the page.
        const isInUse = old.matches('select:focus, [data-holds-ticks]:has(tbody :checked)') || (old.matches('select') && hasOwnChoice(old));
        if (isInUse || old.hasAttribute('data-keep') || old.matches('input:not([type=hidden])')) return;

        for (const name of old.getAttributeNames()) {
            if (!fresh.hasAttribute(name) && !READERS_OWN.has(name)) old.removeAttribute(name);
        }
        for (const { name, value } of fresh.attributes) {
            if (old.getAttribute(name) !== value && !READERS_OWN.has(name)) old.setAttribute(name, value);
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

    return update;
})();
