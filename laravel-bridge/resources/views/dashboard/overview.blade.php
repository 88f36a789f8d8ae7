@extends('queen-monitor::dashboard.layout', ['title' => 'Overview', 'section' => 'overview', 'hasWindow' => true])
@use('QueenMonitor\Dashboard\Charts\JobCharts')
@use('QueenMonitor\Dashboard\Format')
@use('QueenMonitor\Text\Figures')

@section('lead')
    <section id="verdict" class="card verdict {{ $verdict->level }}" data-judged="unknown-verdict">
        <p>
            <svg class="icon" aria-hidden="true"><use href="#icon-{{ $verdict->level }}"/></svg>
            <span><b>{{ $verdict->headline }}.</b> {{ $verdict->reason }}</span>
        </p>
        @if ($alerts !== [])
            <div id="alerts">
                @foreach ($alerts as $alert)
                    <details class="group" id="alert-{{ $alert['kind'] }}-{{ $alert['since'] }}">
                        <summary>
                            <span class="cause"><span>@include('queen-monitor::dashboard.parts.badge', ['level' => 'error', 'label' => 'Open alert']) <b>{{ $alert['title'] }}</b></span></span>
                            <small class="tally"><span>opened @include('queen-monitor::dashboard.parts.time', ['at' => $alert['since']])</span></small>
                        </summary>
                        <p class="aside lines">{{ $alert['detail'] }}</p>
                    </details>
                @endforeach
            </div>
        @endif
    </section>
@endsection

@section('content')
    @if ($thresholdProblem !== null)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => 'Waits are not being judged.', 'text' => $thresholdProblem])
    @endif

    @if ($outage === null)
        @php($totals = $report->totals)
        <dl class="figures" id="figures">
            <div><dt>Processed</dt><dd>{{ Figures::count($totals->processed) }}</dd><dd>{{ Format::rate($totals->perMinute) }} attempts a minute</dd></div>
            <div><dt>Failed for good</dt><dd>{{ Figures::count($totals->failed) }}</dd><dd>{{ Figures::count($totals->retried) }} retried</dd></div>
            <div><dt>Crashed</dt><dd>{{ Figures::count($totals->crashed) }}</dd><dd>{{ Figures::count($totals->timedOut) }} timed out</dd></div>
            <div><dt>Runtime, p95</dt><dd>{{ Figures::duration($totals->timed ? $totals->p95Ms : null) }}</dd><dd>median {{ Figures::duration($totals->timed ? $totals->p50Ms : null) }}</dd></div>
            <div><dt>Wait, p95</dt><dd>{{ Figures::duration($totals->waitP95Ms) }}</dd><dd>median {{ Figures::duration($totals->waitP50Ms) }}</dd></div>
            <div><dt>Workers now</dt><dd>{{ Figures::count($workers) }}</dd><dd>{{ Figures::count($busy) }} busy, on {{ Format::plural(count($fleet->hosts), 'host') }}</dd></div>
        </dl>
        @php($charts = new JobCharts($report->charts))
        <div class="halves" id="charts">
            @include('queen-monitor::dashboard.parts.chart', ['id' => 'throughput', 'chart' => $charts->throughput()])
            @include('queen-monitor::dashboard.parts.chart', ['id' => 'trouble', 'chart' => $charts->trouble()])
        </div>
    @endif

    @include('queen-monitor::dashboard.parts.queues')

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
