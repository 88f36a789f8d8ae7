@extends('queen-monitor::dashboard.layout', ['title' => 'Overview', 'section' => 'overview'])
@use('QueenMonitor\Http\Dashboard\Charts\JobCharts')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\CapNotices')

@section('lead')
    @includeWhen($isGone, 'queen-monitor::dashboard.parts.gone')
    <section id="verdict" class="card verdict {{ $judgement->level }}" data-judged="unknown-verdict">
        @include('queen-monitor::dashboard.parts.verdict')
        @foreach ($findings->rows as $finding)
            @include('queen-monitor::dashboard.parts.finding', ['isOpen' => $finding->id === $asked])
        @endforeach
        @if ($isListing)
            <div class="more"><a href="{{ $address->with(['kind' => null, 'findings_page' => null]) }}">Show only the worst</a></div>
        @elseif ($others !== [])
            @php($notices = count(array_keys(array_column($others, 'severity'), 'notice')))
            <div class="more"><a id="all-findings" href="{{ $address->with(['kind' => 'all']) }}">{{ implode(' and ', array_filter([count($others) > $notices ? Figures::some(count($others) - $notices, 'more incident') : null, $notices > 0 ? Figures::some($notices, 'notice') : null])) }}</a></div>
        @endif
        @include('queen-monitor::dashboard.parts.paging', ['paging' => $findings])
    </section>
@endsection

@section('content')
    <div class="glance" id="glance">
        @include('queen-monitor::dashboard.parts.queues', ['isBrief' => true])
        @if ($outage === null)
            @php($charts = new JobCharts($report->charts))
            <div class="halves" id="charts">
                @include('queen-monitor::dashboard.parts.chart', ['id' => 'throughput', 'chart' => $charts->throughput()])
                @include('queen-monitor::dashboard.parts.chart', ['id' => 'trouble', 'chart' => $charts->trouble()])
            </div>
        @endif
    </div>

    @if ($outage === null)
        @php($totals = $report->totals)
        @php($filters = [])
        @php($seesWorkers = $fleet->stale === null && $sight?->unseen === null && ($isCounting || $fleet->hosts !== []))
        @include('queen-monitor::dashboard.parts.caps', ['notices' => CapNotices::ofJobs($report)])
        <dl class="figures" id="figures">
            @include('queen-monitor::dashboard.parts.outcome-figures', ['of' => $totals])
            <div><dt>Runtime, p95</dt><dd>@include('queen-monitor::dashboard.parts.runtime-figure', ['ms' => $totals->timed ? $totals->p95Ms : null])</dd><dd>median {{ Figures::duration($totals->timed ? $totals->p50Ms : null) }}</dd></div>
            <div><dt>Wait, p95</dt><dd>@include('queen-monitor::dashboard.parts.figure', ['text' => Figures::duration($totals->waitP95Ms), 'by' => $filters])</dd><dd>median {{ Figures::duration($totals->waitP50Ms) }}</dd></div>
            <div><dt>Worker time</dt><dd>@include('queen-monitor::dashboard.parts.figure', ['text' => Figures::duration($totals->workedMs), 'by' => $filters])</dd><dd>of every attempt</dd></div>
            <div id="workers-now">
                <dt>Workers now</dt>
                @if ($seesWorkers)
                    @php($paused = array_sum(array_column($fleet->hosts, 'paused')))
                    <dd>{{ Figures::count(array_sum(array_column($fleet->hosts, 'workers'))) }}</dd>
                    <dd>{{ Figures::count(array_sum(array_column($fleet->hosts, 'busy'))) }} busy, {{ $paused > 0 ? Figures::count($paused).' paused, ' : '' }}on {{ Figures::some(count($fleet->hosts), 'host') }}</dd>
                @else
                    <dd>{{ Figures::UNKNOWN }}</dd><dd>they cannot be seen</dd>
                @endif
            </div>
        </dl>
    @endif

    @if ($groups !== [])
        <section class="card" id="failures">
            <header>
                <h2>Failures <small>{{ $when }}, new causes first</small></h2>
                <a href="{{ $address->to('failures') }}">All failures</a>
            </header>
            @foreach ($groups as $group)
                @include('queen-monitor::dashboard.parts.failure-group')
            @endforeach
        </section>
    @endif
@endsection
