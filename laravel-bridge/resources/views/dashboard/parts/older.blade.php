{{-- Turns the pages of a list that goes on `before` its last row. --}}
@if ($next !== null || $address->get('before') !== null)
    <nav class="paging" id="page-turner" aria-label="More rows">
        <span>{{ $remark ?? '' }}</span>
        @if ($address->get('before') !== null)
            <a class="button" id="newest" href="{{ $address->with(['before' => null]) }}">Newest</a>
        @endif
        @if ($next !== null)
            <a class="button" id="older" rel="next" href="{{ $address->with(['before' => $next]) }}">{{ ($remark ?? null) === null ? 'Older' : 'Look further back' }}</a>
        @endif
    </nav>
@endif
