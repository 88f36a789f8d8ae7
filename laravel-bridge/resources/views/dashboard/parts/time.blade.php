@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\LocalTime')
<time datetime="{{ LocalTime::of($at)->toIso8601String() }}" title="{{ LocalTime::of($at)->format('D j M Y, H:i:s T') }}">{{ Format::ago($at) }}</time>
