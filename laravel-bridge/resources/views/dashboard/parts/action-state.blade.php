@include('queen-monitor::dashboard.parts.badge', match ($action->state) {
    'done' => $action->skipped === 0 ? ['level' => 'ok', 'label' => 'Done'] : ['level' => 'warning', 'label' => 'Done in part'],
    'running' => ['level' => 'advice', 'label' => 'Running'],
    'stopped' => ['level' => 'quiet', 'label' => 'Stopped'],
    default => ['level' => 'error', 'label' => ucfirst($action->state)],
})
