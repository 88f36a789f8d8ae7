@if ($paging->pages > 1)
    {{-- A second list's links leave the first on its page. --}}
    @php($turn = fn (int $page) => $address->with(['page' => $address->get('page'), $paging->parameter => $page]))
    <nav class="paging" id="{{ $paging->parameter }}-turner" aria-label="More rows">
        <span>{{ number_format($paging->offset + 1) }} to {{ number_format($paging->offset + count($paging->rows)) }} @unless ($hidesTotal ?? false) of {{ number_format($paging->total) }} @endunless</span>
        @if ($paging->page > 1)
            <a class="button" id="previous-{{ $paging->parameter }}" rel="prev" href="{{ $turn($paging->page - 1) }}">Previous</a>
        @endif
        @if ($paging->page < $paging->pages)
            <a class="button" id="next-{{ $paging->parameter }}" rel="next" href="{{ $turn($paging->page + 1) }}">Next</a>
        @endif
    </nav>
@endif
