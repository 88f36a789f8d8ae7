// What this tab remembers from one page to the next. Where storage is blocked, it remembers nothing.
const tab = {
    recall(name) {
        try {
            return sessionStorage.getItem(`queen-monitor-${name}`) ?? '';
        } catch {
            return '';
        }
    },

    remember(name, value) {
        try {
            sessionStorage.setItem(`queen-monitor-${name}`, value);
        } catch {
            // The next page starts afresh.
        }
    },
};
