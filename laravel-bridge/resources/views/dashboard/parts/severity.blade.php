@include('queen-monitor::dashboard.parts.badge', [
    'label' => ucfirst($severity),
    'level' => ['critical' => 'error', 'notice' => 'advice'][$severity] ?? 'warning',
])
