{{-- How the last change went. A success gives way at the next refresh, when the page shows what came of it. --}}
<div id="flash" class="stack" role="status" @if (($flash['level'] ?? 'ok') !== 'ok') data-keep @endif>
    @if ($flash !== null && !(isset($flash['field']) && ($showsFlaws ?? false)))
        @include('queen-monitor::dashboard.parts.notice', ['level' => $flash['level'], 'lead' => '', 'text' => $flash['text']])
    @endif
</div>
