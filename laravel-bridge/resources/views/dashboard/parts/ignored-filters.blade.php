@foreach ($ignored->warnings() as $warning)
    <div id="ignored-filters">
        @component('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => ''])
            {{ $warning }}
            @if ($ignored->inHistory() !== null) <a href="{{ $ignored->inHistory() }}">Search the history with it</a> @endif
        @endcomponent
    </div>
@endforeach
