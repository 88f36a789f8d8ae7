@includeUnless(in_array($address->get('incident'), [null, ...array_column($judged->findings ?? [], 'id'), ...array_column($related, 'id')], true), 'queen-monitor::dashboard.parts.gone')
@if ($related !== [])
    <section class="card verdict {{ in_array('critical', array_column($related, 'severity'), true) ? 'error' : 'warning' }}" id="related" aria-label="Findings that lead here" data-judged="unknown-verdict">
        @foreach (array_slice($related, 0, 3) as $finding)
            @include('queen-monitor::dashboard.parts.finding', ['isOpen' => $loop->first, 'isAtItsPage' => true])
        @endforeach
        @if (count($related) > 3)
            <div class="more"><a href="{{ $address->to('alerts') }}">{{ number_format(count($related) - 3) }} more</a></div>
        @endif
    </section>
@endif
