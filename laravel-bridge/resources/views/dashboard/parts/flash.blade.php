<div id="flash" class="stack" role="status" data-keep>
    @if ($flash !== null)
        @include('queen-monitor::dashboard.parts.notice', ['level' => $flash['level'], 'lead' => '', 'text' => $flash['text']])
    @endif
</div>
