@if ($paging->pages > 1)
    <nav class="paging" id="paging" aria-label="More rows">
        <span>{{ number_format($paging->offset + 1) }} to {{ number_format($paging->offset + count($paging->rows)) }} of {{ number_format($paging->total) }}</span>
        @if ($paging->page > 1)
            <a class="button" id="previous" rel="prev" href="{{ $address->with(['page' => $paging->page - 1]) }}">Previous</a>
        @endif
        @if ($paging->page < $paging->pages)
            <a class="button" id="next" rel="next" href="{{ $address->with(['page' => $paging->page + 1]) }}">Next</a>
        @endif
    </nav>
@endif
