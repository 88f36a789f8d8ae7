{{-- The range control of a page whose own form has no since and until. --}}
<div class="period">
    <nav class="segments" aria-label="Time window">
        @foreach ($address::WINDOWS as $window => $words)
            <a id="window-{{ $window }}" href="{{ $address->with(['window' => $window, 'since' => null, 'until' => null]) }}" title="The last {{ $words }}" @if ($window === $address->window() && $period->range === null) aria-current="true" @endif>{{ $window }}</a>
        @endforeach
    </nav>
    <details id="period" @if ($rangeFault !== null) open @endif>
        <summary class="button" @if ($period->range !== null) aria-current="true" @endif>Range…</summary>
        <form class="card fields" id="period-form" autocomplete="off" action="{{ $address->here() }}">
            @include('queen-monitor::dashboard.parts.range', ['hasAnyTime' => false])
            <button id="show-range" class="primary">Show</button>
            @include('queen-monitor::dashboard.parts.kept-query', ['names' => array_diff(array_map(strval(...), array_keys($address->given())), [...$address::TIME, 'page'])])
        </form>
    </details>
</div>
