@include('queen-monitor::dashboard.parts.badge', [
    'label' => $outcome === null ? 'Running' : (\QueenMonitor\Http\Dashboard\Outcomes::LABELS[$outcome] ?? ucfirst($outcome)),
    'level' => match ($outcome) {
        'processed' => 'ok',
        'retried', 'timed_out' => 'warning',
        'failed', 'crashed' => 'error',
        default => 'quiet',
    },
])
