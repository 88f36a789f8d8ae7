{{-- A figure that leads to the attempts behind it. Attempts counted under (other) cannot be searched for, so they get no link. --}}
@if ($text === '0' || $text === \QueenMonitor\Wording\Figures::UNKNOWN || str_contains(implode(' ', $by), '(other)')){{ $text }}@else<a class="figure" href="{{ $address->attempts($by) }}" title="Show these attempts">{{ $text }}</a>@endif
