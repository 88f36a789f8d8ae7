@foreach ($notices as $notice)
    @include('queen-monitor::dashboard.parts.notice', ['level' => 'advice', 'lead' => '', 'text' => $notice])
@endforeach
