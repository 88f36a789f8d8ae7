<p>
    <svg class="icon" aria-hidden="true"><use href="#icon-{{ $judgement->level }}"/></svg>
    <span><b>{{ $judgement->headline }}.</b> {{ $judgement->reason }}</span>
    @if ($linksToFindings ?? false)
        <a href="{{ $address->to('') }}">Overview</a>
    @endif
</p>
