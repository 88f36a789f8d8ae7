@php($drawn = $chart->drawnLabels())
<section class="card chart" id="chart-{{ $id }}">
    <header>
        <h2>{{ $chart->title }} <small>{{ $chart->unit }}</small></h2>
        @if ((count($chart->labels) > 1 || isset($moments)) && $drawn !== [])
            <ul class="legend">
                @foreach ($drawn as $series => $label)
                    <li>
                        @if ($chart->isLines)
                            <svg width="22" height="12" aria-hidden="true"><path class="line {{ $series }}" d="M0 6h22"/></svg>
                        @else
                            <svg width="12" height="12" aria-hidden="true"><rect class="bar {{ $series }}" width="12" height="12" rx="2"/></svg>
                        @endif
                        {{ $label }}
                    </li>
                @endforeach
                @foreach (array_unique(array_map(fn ($mark) => $mark->kind(), $chart->xAxis->marks)) as $kind)
                    <li class="{{ $kind }}"><svg width="10" height="12" aria-hidden="true"><path class="flag" d="{{ $kind === 'release' ? 'M5 1l5 5-5 5-5-5z' : 'M0 2h10l-5 8z' }}"/></svg> {{ $kind === 'release' ? 'New release' : 'queue:restart' }}</li>
                @endforeach
                @if ($chart->xAxis->incidents !== [])
                    <li><svg width="12" height="12" aria-hidden="true"><rect class="band" width="12" height="12" rx="2"/></svg> Incident</li>
                @endif
            </ul>
        @endif
    </header>

    @if ($drawn === [])
        <p class="empty">None was recorded in {{ $when }}.</p>
    @else
        <div class="plot" @isset($moments) data-moment="{{ $address->to('queues/moment', ['name' => $address->get('name')]) }}" @endisset tabindex="0" role="group" aria-label="{{ $chart->title }}, {{ $chart->unit }}. The arrow keys read out its values.{{ isset($moments) ? ' Enter opens that moment.' : '' }}">
            <svg width="100%" height="100%" aria-hidden="true">
                @foreach ($chart->xAxis->incidents as $band)
                    <rect class="band" x="{{ $band['x'] }}%" width="{{ $band['width'] }}%" height="100%"/>
                @endforeach
                @foreach ($chart->yAxis->ticks() as $tick)
                    <line class="grid" x2="100%" y1="{{ $tick['y'] }}%" y2="{{ $tick['y'] }}%"/>
                    <text x="-8" y="{{ $tick['y'] }}%" dy="4" text-anchor="end">{{ $tick['label'] }}</text>
                @endforeach
                @foreach ($chart->xAxis->ticks as $tick)
                    <svg x="{{ $tick['x'] }}%" y="100%" @class(['minor' => $loop->even])>
                        <line class="grid" y2="5"/><text y="19" text-anchor="middle">{{ $tick['label'] }}</text>
                    </svg>
                @endforeach

                @if ($chart->isLines)
                    <svg viewBox="0 0 100 100" preserveAspectRatio="none">
                        @foreach ($chart->paths() as $series => $path)
                            <path class="line {{ $series }}" d="{{ $path }}"/>
                        @endforeach
                    </svg>
                    @foreach ($chart->points() as $point)
                        <circle class="point {{ $point['series'] }}" cx="{{ $point['x'] }}%" cy="{{ $point['y'] }}%" r="{{ count($chart->xAxis->names) > 30 ? 1.5 : 2.5 }}"/>
                    @endforeach
                @else
                    @foreach ($chart->bars() as $bar)
                        <rect class="bar {{ $bar['series'] }}" x="{{ $bar['x'] }}%" y="{{ $bar['y'] }}%" width="{{ $bar['width'] }}%" height="{{ $bar['height'] }}%"/>
                    @endforeach
                @endif

                @foreach ($chart->xAxis->marks as $mark)
                    <svg class="mark {{ $mark->kind() }}" x="{{ $mark->x }}%"><line y2="100%"/><path class="flag" d="{{ $mark->release === null ? 'M-5-8h10l-5 8z' : 'M0-10l5 5-5 5-5-5z' }}"/></svg>
                @endforeach
                @foreach ($chart->xAxis->namedMarks() as $mark)
                    <text class="release" x="{{ $mark->x }}%" dx="5" y="-14" text-anchor="end">{{ Illuminate\Support\Str::limit($mark->release, 11, '…') }}</text>
                @endforeach

                @foreach ($chart->xAxis->names as $slot => $name)
                    <rect class="slot" x="{{ $chart->xAxis->x($slot) }}%" width="{{ round($chart->xAxis->width(), 3) }}%" height="100%" data-tip="{{ $chart->describe($slot) }}" @if ($ends = $chart->xAxis->rangeOf($slot)) data-since="{{ $ends[0] }}" data-until="{{ $ends[1] }}" @endif @isset($moments[$slot]) data-at="{{ QueenMonitor\Wording\LocalTime::format($moments[$slot]) }}" @endisset/>
                @endforeach
            </svg>
        </div>
    @endif
</section>
