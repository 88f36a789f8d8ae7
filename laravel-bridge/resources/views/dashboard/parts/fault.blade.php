{{-- Why the page has nothing to show, if so. --}}
@includeWhen($fault !== null, 'queen-monitor::dashboard.parts.notice', ['level' => $fault?->kind === 'invalid' ? 'warning' : 'error', 'lead' => '', 'text' => $fault?->getMessage()])
