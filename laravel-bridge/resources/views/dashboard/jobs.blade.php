@extends('queen-monitor::dashboard.layout', ['title' => 'Jobs', 'section' => 'jobs'])
@use('QueenMonitor\Http\Dashboard\Charts\JobCharts')
@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Http\Dashboard\Outcomes')
@use('QueenMonitor\Wording\CapNotices')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\RateWords')

@section('content')
    @if ($outage === null)
        @include('queen-monitor::dashboard.parts.caps', ['notices' => CapNotices::ofJobs($report)])
        @include('queen-monitor::dashboard.parts.ignored-filters')
        @includeWhen($notable !== [], 'queen-monitor::dashboard.parts.notable-classes')
        <section class="card" id="classes">
            <header>
                <h2>{{ Figures::some($paging->total, 'class', 'classes') }} <small>{{ $when }}</small></h2>
                <form class="filters" role="search" autocomplete="off" action="{{ $address->here() }}">
                    <input type="search" id="search" name="search" value="{{ $search }}" placeholder="Search classes" aria-label="Search classes">
                    @include('queen-monitor::dashboard.parts.select', ['field' => 'queue', 'all' => 'All queues', 'options' => $report->queues, 'chosen' => $address->get('queue')])
                    <button id="filter">Filter</button>
                    @include('queen-monitor::dashboard.parts.kept-query', ['names' => [...$address::TIME, 'sort', 'order']])
                </form>
            </header>

            @foreach ($conditions->states->notes ?? [] as $note)
                <p class="caveat miss">{{ $note }}</p>
            @endforeach
            @if ($report->classes === [] && $address->get('queue') !== null && $report->capped->withoutQueue + $report->capped->withoutClass > 0)
                <p class="empty">Nothing is counted under {{ $address->get('queue') }} in {{ $when }}. Its attempts may be among those past the cap. <a href="{{ $address->with(['queue' => null]) }}">Show all queues</a></p>
            @elseif ($report->classes === [] && $address->get('queue') !== null)
                <p class="empty">No attempt has ended on {{ $address->get('queue') }} in {{ $when }}. Jobs that only wait are not counted here: see <a href="{{ $address->to('queues', ['search' => $address->get('queue')]) }}">its backlog</a>. <a href="{{ $address->with(['queue' => null]) }}">Show all queues</a></p>
            @elseif ($paging->total === 0 && $search !== '')
                <p class="empty">No class matches. Only the names of classes with attempts in {{ $when }} are searched here: <a href="{{ $address->to('history', ['search' => $search]) }}">the history</a> also finds tags, jobs and messages. <a href="{{ $address->with(['search' => null, 'queue' => null]) }}">Clear the filters</a></p>
            @elseif ($paging->total === 0)
                <p class="empty">No attempt was counted in {{ $when }}. {{ $isWhole ? 'Dispatch a job, or pick a longer window.' : 'Some may have run all the same.' }}</p>
            @else
                @component('queen-monitor::dashboard.parts.table', ['isSortable' => true])
                    @slot('head')
                        @foreach ($columns as $column => $label)
                            @php($ascendsNext = $column === $sort ? $descending : $column === 'class')
                            <th @class(['number' => $column !== 'class']) @if ($column === $sort) aria-sort="{{ $descending ? 'descending' : 'ascending' }}" @endif>
                                <a id="sort-{{ $column }}" href="{{ $address->with(['sort' => $column, 'order' => $ascendsNext ? 'asc' : 'desc']) }}">{{ $label }}</a>
                            </th>
                        @endforeach
                        <th>Trend</th>
                        <th>State</th>
                    @endslot
                    @foreach ($paging->rows as $line)
                        @php($filters = ['class' => $line->class, 'queue' => $report->countedUnder ?? $address->get('queue')])
                        <tr id="class-{{ md5($line->class) }}">
                            <th scope="row">@include('queen-monitor::dashboard.parts.class-link', ['name' => $line->class, 'onQueue' => $address->get('queue')])</th>
                            @foreach (Outcomes::counts($line) as $outcome => $count)
                                <td data-label="{{ Outcomes::LABELS[$outcome] }}" @class(['number', 'zero' => $count === 0, 'bad' => $count > 0 && in_array($outcome, ['failed', 'crashed'], true)])>@include('queen-monitor::dashboard.parts.figure', ['text' => Figures::count($count), 'by' => [...$filters, 'outcome' => $outcome]])</td>
                            @endforeach
                            <td data-label="Per min" class="number">{{ Format::rate($line->perMinute) }}</td>
                            @isset($columns['current_per_minute'])
                                <td data-label="Now" class="number">{{ Format::rate($freshness === $freshness::Stale ? null : $line->currentPerMinute) }}</td>
                            @endisset
                            @foreach (['avg_ms' => $line->avgMs, 'p95_ms' => $line->p95Ms, 'max_ms' => $line->maxMs] as $column => $ms)
                                <td data-label="{{ $columns[$column] }}" class="number">@include('queen-monitor::dashboard.parts.runtime-figure', ['ms' => $line->timed ? $ms : null])</td>
                            @endforeach
                            <td data-label="Worker time" class="number">
                                {{ Figures::duration($line->workedMs) }}
                                @if ($line->share !== null)
                                    <small>{{ Format::percent($line->share) }} <svg class="share" aria-hidden="true"><rect width="100%" height="100%"/><rect width="{{ $line->share * 100 }}%" height="100%"/></svg></small>
                                @endif
                            </td>
                            <td data-label="Trend">
                                <svg class="sparkline" viewBox="0 0 100 20" preserveAspectRatio="none" role="img" aria-label="At most {{ Figures::some(max($line->sparkline), 'attempt') }} in a step">
                                    @php($points = JobCharts::sparkline($line->sparkline))
                                    <polygon points="0,20 {{ $points }} 100,20"/><polyline points="{{ $points }}"/>
                                </svg>
                            </td>
                            @php($condition = $conditions->of($line->class))
                            <td data-label="State" data-state="{{ $condition->state }}">@include('queen-monitor::dashboard.parts.badge', ['level' => $condition->level, 'label' => $condition->label, 'isJudged' => true])</td>
                        </tr>
                    @endforeach
                @endcomponent
                @include('queen-monitor::dashboard.parts.paging')
            @endif
        </section>
        <p class="footnote" id="outcomes">
            Each attempt has one outcome. <b>Released</b>: put back without an error. <b>Retried</b>: threw, with tries left.
            <b>Timed out</b>: hit its timeout, with tries left. <b>Crashed</b>: its worker died. <b>Failed</b>: over for good.
            <b>Per min</b>: attempts but for releases, {{ RateWords::span($report) }}.
            @isset($columns['current_per_minute']) <b>Now</b>: the same over the last 5 to 10 minutes. @endisset
            <b>Worker time</b>: of every attempt, released and killed ones too.
        </p>
    @endif
@endsection
