{{-- Links to the newest and to older rows, for a list that is paged by the cursor `before`. --}}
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
