@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\ProfileWords')
@use('QueenMonitor\Wording\ReleaseName')
<section class="card" id="stops">
    <header>
        <h2>Why workers stopped <small>{{ $report->stopsCapped ? 'only the newest '.number_format($stops->total).' are kept' : 'the last 7 days' }}</small></h2>
        <small>{{ collect($report->stops)->countBy('reason')->sortDesc()->map(fn (int $count, string $reason) => strtr($reason, '_', ' ').': '.number_format($count))->join(' · ') }}</small>
    </header>
    @if ($stops->total === 0)
        <p class="empty">No stop is on record.</p>
    @else
        @component('queen-monitor::dashboard.parts.table', ['texts' => ['Reason', 'Worker', 'Queues'], 'numbers' => ['Memory', 'Attempts', 'Ran for', 'Stopped']])
            @foreach ($stops->rows as $stop)
                <tr id="stop-{{ md5(serialize([$stop->host, $stop->pid, $stop->stoppedAt])) }}">
                    <th scope="row">
                        <span @class(['bad' => in_array($stop->reason, ['timed_out', 'lost_connection', 'killed', 'fatal_error', 'exited'], true)])>{{ ucfirst($stop->label) }}</span>
                        @if ($stop->jobClass !== null)
                            <small>in <a href="{{ $address->to('jobs/class', ['name' => $stop->jobClass]) }}">{{ $stop->jobClass }}</a></small>
                        @endif
                        @if ($stop->leak !== null && ProfileWords::leakingClass($stop->leak) === null)
                            <small>{{ ucfirst(ProfileWords::leak($stop->leak)) }} had added {{ Format::bytes($stop->leak->bytes) }}</small>
                        @elseif ($stop->leak !== null)
                            <small><a href="{{ $address->to('jobs/class', ['name' => $stop->leak->class]) }}">{{ $stop->leak->class }}</a> had leaked {{ Format::bytes($stop->leak->bytes) }}</small>
                        @endif
                    </th>
                    <td data-label="Worker" class="double">{{ $stop->host }} <small>pid {{ $stop->pid }}@if ($stop->release !== null) · {{ ReleaseName::short($stop->release) }}@endif</small></td>
                    <td data-label="Queues">{{ implode(', ', $stop->queues) }} <small>{{ $stop->connection }}</small></td>
                    <td data-label="Memory" class="number">{{ Format::bytes($stop->memoryBytes) }}</td>
                    <td data-label="Attempts" class="number">{{ Figures::count($stop->attempts) }}</td>
                    <td data-label="Ran for" class="number">{{ Figures::seconds($stop->uptimeSeconds) }}</td>
                    <td data-label="Stopped" class="number">@include('queen-monitor::dashboard.parts.time', ['at' => $stop->stoppedAt])</td>
                </tr>
            @endforeach
        @endcomponent
        @include('queen-monitor::dashboard.parts.paging', ['paging' => $stops])
    @endif
</section>
