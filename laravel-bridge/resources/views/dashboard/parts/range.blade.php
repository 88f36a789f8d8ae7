{{-- The fields `since` and `until`, for a form of the class `fields`, with presets and the browser's own date fields. --}}
@php($presets = [
    ...(($hasAnyTime ?? true) ? ['Any time' => [null, null]] : []),
    '15 min' => ['15m', null],
    '1 hour' => ['1h', null],
    '24 hours' => ['24h', null],
    '7 days' => ['7d', null],
    'Today' => ['today', null],
    'Yesterday' => ['yesterday', 'yesterday'],
])
@php($chosen = $address->get('within') === null ? [$address->get('since'), $address->get('until')] : null)
<label>Since <input id="since" name="since" value="{{ $address->get('since') }}" autocapitalize="off" spellcheck="false" placeholder="2h, yesterday 14:00"></label>
<label>Until <input id="until" name="until" value="{{ $address->get('until') }}" autocapitalize="off" spellcheck="false" placeholder="now"></label>
<div class="range">
    <nav class="segments" id="range-presets" aria-label="Time range">
        @foreach ($presets as $label => $preset)
            <a id="range-{{ $loop->index }}" href="{{ $address->with(['since' => $preset[0], 'until' => $preset[1], 'within' => null, 'before' => null]) }}" @if ($preset === $chosen) aria-current="true" @endif>{{ $label }}</a>
        @endforeach
    </nav>
    <details id="range-dates">
        <summary>Pick dates</summary>
        <div>
            @foreach (['since' => 'From', 'until' => 'To'] as $field => $label)
                <label>{{ $label }}, in {{ date_default_timezone_get() }} <input type="datetime-local" id="pick-{{ $field }}" data-fills="{{ $field }}"></label>
            @endforeach
        </div>
    </details>
</div>
