// Follows the system's theme until one is chosen. It runs before the first paint, so the other theme never flashes.
(() => {
    const KEY = 'queen-monitor-theme';
    const root = document.documentElement;

    try {
        root.dataset.theme = localStorage.getItem(KEY) ?? 'system';
    } catch {
        root.dataset.theme = 'system';
    }

    document.addEventListener('click', ({ target }) => {
        if (!target.closest('#theme')) return;

        const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
        const shown = root.dataset.theme === 'system' ? system : root.dataset.theme;
        const next = shown === 'dark' ? 'light' : 'dark';
        root.dataset.theme = next === system ? 'system' : next;
        try {
            localStorage.setItem(KEY, root.dataset.theme);
        } catch {
            // Storage is blocked, so the choice lasts for this page only.
        }
    });
})();
