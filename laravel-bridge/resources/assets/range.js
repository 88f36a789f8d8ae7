// A date field writes into the text field beside it, which alone is sent: so the address always holds what was asked.
document.addEventListener('input', ({ target }) => {
    if (target.dataset?.fills) document.getElementById(target.dataset.fills).value = target.value.replace('T', ' ');
});
