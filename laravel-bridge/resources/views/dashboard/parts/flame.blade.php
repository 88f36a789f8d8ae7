@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\Figures')
@php([$row, $isUnfolded] = [22, $address->get('frames') === 'all'])
<section class="card" id="flame">
    <header>
        <h2>Flame graph <small>callers above, wider is longer; click to zoom</small></h2>
        <form class="filters" role="search" autocomplete="off" action="{{ $address->here() }}#flame">
            @if ($flame->isZoomed)
                <a class="button" id="zoom-out" href="{{ $address->with(['zoom' => null]) }}#flame">Zoom out</a>
            @endif
            <a class="button" id="fold" href="{{ $address->with(['frames' => $isUnfolded ? null : 'all', 'zoom' => null]) }}#flame">{{ $isUnfolded ? 'Fold' : 'Show' }} framework frames</a>
            <input type="search" id="find" name="find" value="{{ $address->get('find') }}" placeholder="Function or file" aria-label="Find a function or a file">
            <button id="search-flame">Find</button>
            @include('queen-monitor::dashboard.parts.kept-query', ['names' => ['name', ...$address::TIME, 'queue', 'frames', 'zoom']])
        </form>
    </header>
    <div class="flame">
        <svg width="100%" height="{{ (max(array_column($flame->boxes, 'depth')) + 1) * $row }}" role="group" aria-label="Flame graph">
            @foreach ($flame->boxes as $box)
                <a href="{{ $address->with(['zoom' => $box->id ?: null]) }}#flame" @class(['own' => $box->isOwn, 'native' => $box->file === null && $box->depth > 0 && !str_starts_with($box->function, '('), 'found' => $box->isFound])>
                    <title>{{ $box->function }}&#10;{{ Format::percent($box->share) }}, {{ Figures::some($box->samples, 'sample') }}@if ($box->file !== null)&#10;{{ $box->file }}@endif</title>
                    <svg x="{{ round($box->left * 100, 3) }}%" y="{{ $box->depth * $row }}" width="{{ round($box->width * 100, 3) }}%" height="{{ $row }}">
                        <rect width="100%" height="100%" rx="3"/>
                        @if ($box->width >= 0.02)<text x="6" y="15">{{ Format::splitClass($box->function)[1] }}</text>@endif
                    </svg>
                </a>
            @endforeach
        </svg>
    </div>
    <p class="caveat">
        @if ($flame->foundShare !== null)<b>“{{ trim($address->get('find')) }}” is in {{ Format::percent($flame->foundShare) }} of the samples{{ $isUnfolded ? '' : ', folded frames included' }}.</b>@endif
        Violet is your code, grey a package's, and amber PHP's own.
    </p>
</section>
