@use('QueenMonitor\Dashboard\Words')
<time datetime="{{ Words::moment($at)->toIso8601String() }}" title="{{ Words::moment($at)->format('D j M Y, H:i:s T') }}">{{ Words::ago($at) }}</time>
