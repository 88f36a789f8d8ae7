{{-- How the last change went, and why the page has nothing to show, if so. --}}
@include('queen-monitor::dashboard.parts.flash')
@includeWhen($fault !== null, 'queen-monitor::dashboard.parts.notice', ['level' => $fault?->kind === 'invalid' ? 'warning' : 'error', 'lead' => '', 'text' => $fault?->getMessage()])
