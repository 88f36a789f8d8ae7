@extends('queen-monitor::dashboard.layout', ['title' => 'Workers', 'section' => 'workers'])
@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\CapNotices')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\ProfileWords')
@use('QueenMonitor\Wording\ReleaseName')
@use('QueenMonitor\Wording\WorkerWords')

@section('content')
    @if ($outage === null)
        @php($outdated = count(array_filter(array_column($report->workers, 'isOutdated'))))
        @if ($outdated > 0)
            @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => Figures::some($outdated, 'worker still runs', 'workers still run').' an older release than '.ReleaseName::short($report->release).'.', 'text' => $mayManage ? 'If the deploy is over, press Restart all.' : 'If the deploy is over, run php artisan queue:restart.'])
        @endif
        @include('queen-monitor::dashboard.parts.caps', ['notices' => CapNotices::ofWorkers($report)])
        @foreach ($report->silentHosts as $host)
            @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => 'A host is silent.', 'text' => WorkerWords::silence($host)])
        @endforeach
        @foreach (array_slice(WorkerWords::inTrouble($report->workers), 0, 3) as $worker)
            @include('queen-monitor::dashboard.parts.condition', ['condition' => $worker->condition])
        @endforeach
        <section class="card" id="workers">
            <header>
                <h2>{{ $paging->total === 0 ? 'Workers' : Figures::some($paging->total, 'worker') }} <small>as of each host's last report</small></h2>
                <div class="actions">
                    @includeWhen($mayManage, 'queen-monitor::dashboard.parts.change', ['formId' => 'restart', 'to' => $address->to('workers/restart'), 'fields' => [], 'label' => 'Restart all', 'question' => 'Stop every worker after its job? Their supervisor must start them again.'])
                </div>
            </header>
            @if ($paging->total === 0 && ($fleet->stale !== null || $sight?->unseen !== null || !$isCounting))
                <p class="empty">No report of a worker can be seen. Some may be running all the same.</p>
            @elseif ($paging->total === 0)
                <p class="empty">No worker is reporting. Start one with <code>php artisan queue:work</code>.</p>
            @else
                @component('queen-monitor::dashboard.parts.table')
                    @slot('head') <th>Worker</th>@if ($report->release !== null)<th>Release</th>@endif<th>Queues</th><th>Running</th><th class="number">For</th><th class="number" title="The whole process, resident, also during a job">Memory</th><th class="number" title="What PHP held after the last job, which --memory limits">Between jobs</th><th class="number">Attempts</th><th class="number" title="With the share of it spent in jobs, between jobs, idle and paused">Uptime</th> @endslot
                    @foreach ($paging->rows as $worker)
                        @php($job = $worker->job)
                        <tr id="worker-{{ md5(serialize([$worker->host, $worker->pid, $worker->startedAt])) }}">
                            <th scope="row">{{ $worker->host }} <small>pid {{ $worker->pid }}@if (!in_array($worker->name, ['', 'default'], true)) · {{ $worker->name }}@endif</small></th>
                            @if ($report->release !== null)
                                <td data-label="Release" class="wide" title="{{ $worker->release }}">
                                    {{ ReleaseName::short($worker->release) }}
                                    @if ($worker->isOutdated)
                                        <small>@include('queen-monitor::dashboard.parts.badge', ['level' => 'warning', 'label' => 'Old release'])</small>
                                    @endif
                                </td>
                            @endif
                            <td data-label="Queues" class="wide">{{ implode(', ', $worker->queues) }} <small>{{ $worker->connection }}</small></td>
                            <td data-label="Running" class="double">
                                @if ($worker->condition->state !== 'working')
                                    @include('queen-monitor::dashboard.parts.badge', ['level' => $worker->condition->level, 'label' => $worker->condition->label])
                                @endif
                                @if ($job !== null)
                                    @include('queen-monitor::dashboard.parts.class-link', ['name' => $job->class])
                                    <small><a href="{{ $address->to('failures/job', ['id' => $job->jobId]) }}">attempt {{ $job->attempt }}</a> on {{ $job->queue }}</small>
                                    @if ($worker->call !== null)
                                        <small>in <a href="#stacks">{{ Format::splitClass($worker->call->function)[1] }}</a></small>
                                    @endif
                                @endif
                            </td>
                            <td data-label="For" class="number">
                                {{ Figures::seconds($job->runningSeconds ?? null) }}
                                @if ($job?->isPastRetryAfter)
                                    <small class="bad">past retry_after</small>
                                @endif
                            </td>
                            <td data-label="Memory" class="number">
                                {{ Format::bytes($worker->residentBytes) }}
                            </td>
                            <td data-label="Between jobs" class="number">
                                {{ Format::bytes($worker->memoryBytes) }}
                                @if ($worker->memoryLimitMb > 0)
                                    <small>of {{ Format::bytes($worker->memoryLimitMb * 1024 * 1024) }}</small>
                                @endif
                                @if ($worker->leak !== null && ProfileWords::leakingClass($worker->leak) === null)
                                    <small class="bad">{{ ProfileWords::leak($worker->leak) }}</small>
                                @elseif ($worker->leak !== null)
                                    <small><a class="bad" href="{{ $address->to('jobs/class', ['name' => $worker->leak->class]) }}">{{ Format::splitClass($worker->leak->class)[1] }} leaks</a></small>
                                @endif
                            </td>
                            <td data-label="Attempts" class="number"><a class="figure" href="{{ $address->to('history', ['host' => $worker->host, 'since' => $worker->startedAt]) }}" title="Its host's attempts since it started">{{ Figures::count($worker->attempts) }}</a></td>
                            <td data-label="Uptime" class="number">
                                {{ Figures::seconds($worker->uptimeSeconds) }}
                                @foreach (array_diff(WorkerWords::shares($worker->time), ['0%', Figures::UNKNOWN]) as $activity => $share)
                                    <small>{{ $share }} {{ $activity === 'Between' ? 'between jobs' : strtolower($activity) }}</small>
                                @endforeach
                            </td>
                        </tr>
                    @endforeach
                @endcomponent
                @include('queen-monitor::dashboard.parts.paging')
            @endif
        </section>

        @include('queen-monitor::dashboard.parts.stacks')
        @include('queen-monitor::dashboard.parts.stops')

        @if ($report->hosts !== [])
            <section class="card" id="hosts">
                <header><h2>{{ Figures::some(count($report->hosts), 'host') }}</h2></header>
                @component('queen-monitor::dashboard.parts.table', ['texts' => ['Host'], 'numbers' => ['Workers', 'Busy', 'Last report', 'Clock']])
                    @foreach ($report->hosts as $host)
                        @php($skew = $host->clockSkewSeconds)
                        <tr>
                            <th scope="row"><a href="{{ $address->to('history', ['host' => $host->host]) }}" title="Its attempts">{{ $host->host }}</a></th>
                            <td data-label="Workers" class="number">{{ Figures::count($host->workers) }}</td>
                            <td data-label="Busy" class="number">{{ Figures::count($host->busy) }}</td>
                            <td data-label="Last report" class="number">{{ Figures::seconds($host->heartbeatAgeSeconds) }} ago</td>
                            <td data-label="Clock" class="number">{{ abs($skew) < 3 ? 'in step' : Figures::seconds(abs($skew)).($skew > 0 ? ' ahead' : ' behind') }}</td>
                        </tr>
                    @endforeach
                @endcomponent
            </section>
        @endif

        @if ($supervisorProblem !== null)
            @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => 'The supervisors cannot be read.', 'text' => $supervisorProblem])
        @endif
        @foreach ($instances as $instance)
            @include('queen-monitor::dashboard.parts.supervisor')
        @endforeach
    @endif
@endsection
