<section class="card verdict {{ in_array('critical', array_column($related, 'severity'), true) ? 'error' : 'warning' }}" id="related" aria-label="Open alerts">
    @foreach (array_slice($related, 0, 3) as $incident)
        <details class="group finding" id="related-{{ $incident->id }}" @if ($loop->first) open @endif>
            <summary>
                <span class="cause">
                    <span>@include('queen-monitor::dashboard.parts.severity', ['severity' => $incident->severity]) <b>{{ $incident->title }}</b></span>
                    <span class="gist">{{ $incident->message }}</span>
                </span>
                <small class="tally"><span>alert opened @include('queen-monitor::dashboard.parts.time', ['at' => $incident->since])</span><span>as of the last check</span></small>
            </summary>
            <div class="explanation">
                @include('queen-monitor::dashboard.parts.explanation', ['of' => $incident])
                <div class="actions"><a class="button" href="{{ $address->to('alerts', ['incident' => $incident->id]) }}">See the alert</a></div>
            </div>
        </details>
    @endforeach
    @if (count($related) > 3)
        <div class="more"><a href="{{ $address->to('alerts') }}">{{ number_format(count($related) - 3) }} more</a></div>
    @endif
</section>
