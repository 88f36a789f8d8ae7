@extends('queen-monitor::dashboard.layout', ['title' => 'Overview', 'section' => 'overview'])
@use('QueenMonitor\Http\Dashboard\Charts\JobCharts')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\CapNotices')

@section('lead')
    @includeWhen($isGone, 'queen-monitor::dashboard.parts.gone')
    <section id="verdict" class="card verdict {{ $judgement->level }}" data-judged="unknown-verdict">
        @include('queen-monitor::dashboard.parts.verdict')
        @if ($isOneKind)
            <div class="more">Findings of one kind. <a href="{{ $address->with(['kind' => null, 'findings_page' => null]) }}">Show every kind</a></div>
        @endif
        @foreach ($findings->rows as $finding)
            @include('queen-monitor::dashboard.parts.finding', ['isOpen' => $loop->first && ($finding->severity !== 'notice' || $isOneKind)])
            @isset($leftOut[$finding->id])
                <div class="more"><a href="{{ $address->with(['kind' => $finding->kind]) }}">{{ number_format($leftOut[$finding->id]) }} more of this kind</a></div>
            @endisset
        @endforeach
        @include('queen-monitor::dashboard.parts.paging', ['paging' => $findings])
    </section>
@endsection

@section('content')
    @include('queen-monitor::dashboard.parts.queues')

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
        @php($charts = new JobCharts($report->charts))
        <div class="halves" id="charts">
            @include('queen-monitor::dashboard.parts.chart', ['id' => 'throughput', 'chart' => $charts->throughput()])
            @include('queen-monitor::dashboard.parts.chart', ['id' => 'trouble', 'chart' => $charts->trouble()])
        </div>
    @endif

    @if ($groups !== [])
        <section class="card" id="failures">
            <header>
                <h2>Most frequent failures <small>{{ $address->windowInWords() }}</small></h2>
                <a href="{{ $address->to('failures') }}">All failures</a>
            </header>
            @foreach ($groups as $group)
                @include('queen-monitor::dashboard.parts.failure-group')
            @endforeach
        </section>
    @endif
@endsection
