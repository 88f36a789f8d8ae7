@use('QueenMonitor\Http\Dashboard\Charts\JobCharts')
@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\CapNotices')
@use('QueenMonitor\Wording\Figures')
@extends('queen-monitor::dashboard.layout', ['title' => Format::splitClass($class)[1], 'above' => $class, 'section' => 'jobs'])

@section('lead')
    @if ($judged !== null)
        <div id="state">
            @include('queen-monitor::dashboard.parts.condition', ['condition' => $judged->condition])
            @if ($first = $judged->findings[0] ?? null)
                <p class="chips">
                    @include('queen-monitor::dashboard.parts.finding-link', ['of' => $first, 'isAtItsPage' => $first->link->page === 'class'])
                    @if ($first->since !== null)
                        <a class="button" href="{{ $address->to('alerts', ['incident' => $first->id]) }}">See the alert</a>
                        <span>opened @include('queen-monitor::dashboard.parts.time', ['at' => $first->since]){{ $first->acknowledged ? ', acknowledged' : '' }}{{ $first->silenced ? ', silenced' : '' }}</span>
                    @endif
                </p>
            @endif
        </div>
    @endif
@endsection

@section('content')
    @if ($outage === null)
        @include('queen-monitor::dashboard.parts.ignored-filters')
        @php($line = $report->classes[0] ?? null)
        @include('queen-monitor::dashboard.parts.caps', ['notices' => CapNotices::ofJobs($report)])
        <p class="chips" id="class-queues">
            @if ($address->get('queue') !== null)
                Only on <b>{{ $address->get('queue') }}</b> <a class="button" href="{{ $address->onQueue(null) }}">Show all queues</a>
            @elseif ($line !== null)
                Runs on
                @foreach (collect($line->queues)->sortByDesc('attempts')->take(12) as $on)
                    <a class="button" href="{{ $address->onQueue($on->connection.':'.$on->queue) }}">{{ $on->connection }}:{{ $on->queue }} <small>{{ Figures::count($on->attempts) }}</small></a>
                @endforeach
                @if (count($line->queues) > 12) and {{ number_format(count($line->queues) - 12) }} more @endif
            @endif
        </p>

        @if ($line === null)
            <section class="card"><p class="empty">No attempt of this class was counted{{ $address->get('queue') === null ? '' : ' on that queue' }} in {{ $when }}. @if ($address->get('queue') !== null)<a href="{{ $address->onQueue(null) }}">See it on all queues</a>, or see @elseif ($address->window() !== '30d' || $address->hasRange())<a href="{{ $address->with(['window' => '30d', 'since' => null, 'until' => null]) }}">See when it last ran</a>, or see @else See @endif <a href="{{ $address->to('jobs') }}">the classes that did run</a>.</p></section>
            @includeWhen($profile->samples > 0, 'queen-monitor::dashboard.parts.profile')
        @else
            @php($charts = new JobCharts($report->charts))
            @php($filters = ['class' => $class, 'queue' => $report->countedUnder ?? $address->get('queue')])
            <dl class="figures" id="figures">
                @include('queen-monitor::dashboard.parts.outcome-figures', ['of' => $line])
                <div><dt>Runtime, p95</dt><dd>@include('queen-monitor::dashboard.parts.runtime-figure', ['ms' => $line->timed ? $line->p95Ms : null])</dd><dd>longest @include('queen-monitor::dashboard.parts.runtime-figure', ['ms' => $line->timed ? $line->maxMs : null])</dd></div>
                <div><dt>Wait, p95</dt><dd>@include('queen-monitor::dashboard.parts.figure', ['text' => Figures::duration($line->waitP95Ms), 'by' => $filters])</dd><dd>longest {{ Figures::duration($line->waitMaxMs) }}</dd></div>
                <div><dt>Worker time</dt><dd>@include('queen-monitor::dashboard.parts.figure', ['text' => Figures::duration($line->workedMs), 'by' => $filters])</dd><dd>of every attempt</dd></div>
                <div><dt>Peak memory</dt><dd>@include('queen-monitor::dashboard.parts.figure', ['text' => Format::bytes($line->peakMemoryBytes), 'by' => $filters])</dd><dd>of any one attempt</dd></div>
            </dl>
            <div class="halves" id="charts">
                @include('queen-monitor::dashboard.parts.chart', ['id' => 'throughput', 'chart' => $charts->throughput()])
                @include('queen-monitor::dashboard.parts.chart', ['id' => 'runtime', 'chart' => $charts->runtime()])
                @include('queen-monitor::dashboard.parts.chart', ['id' => 'wait', 'chart' => $charts->wait()])
                @include('queen-monitor::dashboard.parts.chart', ['id' => 'distribution', 'chart' => $charts->distribution()])
            </div>
            @include('queen-monitor::dashboard.parts.profile')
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
                    <p class="empty">No failure of this class is on record for {{ $when }}{{ $isWhole ? '' : ', but the record is not whole' }}.</p>
                @endforelse
            </section>
        @endif
    @endif
@endsection
