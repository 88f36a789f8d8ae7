@use('QueenMonitor\Http\Dashboard\Format')
<time datetime="{{ Format::moment($at)->toIso8601String() }}" title="{{ Format::moment($at)->format('D j M Y, H:i:s T') }}">{{ Format::ago($at) }}</time>
