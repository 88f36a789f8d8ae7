@use('QueenMonitor\Dashboard\Charts\JobCharts')
@use('QueenMonitor\Dashboard\Format')
@use('QueenMonitor\Text\CapNotices')
@use('QueenMonitor\Text\Figures')
@extends('queen-monitor::dashboard.layout', ['title' => Format::splitClass($class)[1], 'above' => $class, 'section' => 'jobs', 'hasWindow' => true])

@section('content')
    @if ($outage === null)
        @php($line = $report->classes[0] ?? null)
        @include('queen-monitor::dashboard.parts.caps', ['notices' => CapNotices::ofJobs($report)])
        <p class="chips" id="class-queues">
            @if ($address->get('queue') !== null)
                Only on <b>{{ $address->get('queue') }}</b> <a class="button" href="{{ $address->with(['queue' => null]) }}">Show all queues</a>
            @elseif ($line !== null)
                Runs on
                @foreach (collect($line->queues)->sortByDesc('attempts')->take(12) as $on)
                    <a class="button" href="{{ $address->with(['queue' => $on->connection.':'.$on->queue]) }}">{{ $on->connection }}:{{ $on->queue }} <small>{{ Figures::count($on->attempts) }}</small></a>
                @endforeach
                @if (count($line->queues) > 12) and {{ number_format(count($line->queues) - 12) }} more @endif
            @endif
        </p>

        @if ($line === null)
            <section class="card"><p class="empty">No attempt of this class was counted in {{ $address->windowInWords() }}. @if ($address->window() !== '30d')<a href="{{ $address->with(['window' => '30d']) }}">See when it last ran</a>, or see @else See @endif <a href="{{ $address->to('jobs') }}">the classes that did run</a>.</p></section>
        @else
            @php($charts = new JobCharts($report->charts))
            @php($runtime = fn (int|float $ms) => Figures::duration($line->timed ? $ms : null))
            <dl class="figures" id="figures">
                <div><dt>Processed</dt><dd>{{ Figures::count($line->processed) }}</dd><dd>{{ Figures::count($line->released) }} released</dd></div>
                <div><dt>Failed for good</dt><dd>{{ Figures::count($line->failed) }}</dd><dd>{{ Figures::count($line->retried) }} retried</dd></div>
                <div><dt>Crashed</dt><dd>{{ Figures::count($line->crashed) }}</dd><dd>{{ Figures::count($line->timedOut) }} timed out</dd></div>
                @include('queen-monitor::dashboard.parts.pace', ['figures' => $line])
                <div><dt>Runtime, p95</dt><dd>{{ $runtime($line->p95Ms) }}</dd><dd>longest {{ $runtime($line->maxMs) }}</dd></div>
                <div><dt>Wait, p95</dt><dd>{{ Figures::duration($line->waitP95Ms) }}</dd><dd>longest {{ Figures::duration($line->waitMaxMs) }}</dd></div>
                <div><dt>Worker time</dt><dd>{{ Figures::duration($line->workedMs) }}</dd><dd>of every attempt</dd></div>
                <div><dt>Peak memory</dt><dd>{{ Format::bytes($line->peakMemoryBytes) }}</dd><dd>of any one attempt</dd></div>
            </dl>
            <div class="halves" id="charts">
                @include('queen-monitor::dashboard.parts.chart', ['id' => 'throughput', 'chart' => $charts->throughput()])
                @include('queen-monitor::dashboard.parts.chart', ['id' => 'runtime', 'chart' => $charts->runtime()])
                @include('queen-monitor::dashboard.parts.chart', ['id' => 'wait', 'chart' => $charts->wait()])
                @include('queen-monitor::dashboard.parts.chart', ['id' => 'distribution', 'chart' => $charts->distribution()])
            </div>
            <section class="card" id="failures">
                <header>
                    <h2>Recent failures <small>on any queue</small></h2>
                    @if (count($groups) > 10)
                        <a href="{{ $address->to('failures', ['class' => $class]) }}">All {{ count($groups) }} causes</a>
                    @endif
                </header>
                @forelse (array_slice($groups, 0, 10) as $group)
                    @include('queen-monitor::dashboard.parts.failure-group')
                @empty
                    <p class="empty">No failure of this class is on record for {{ $address->windowInWords() }}.</p>
                @endforelse
            </section>
        @endif
    @endif
@endsection
