@use('QueenMonitor\Text\Figures')
<section class="card" id="queues">
    <header><h2>Queues <small>now</small></h2></header>
    @if ($queues === [])
        <p class="empty">No queue is known yet. One appears here once a worker serves it or it has a wait threshold.</p>
    @else
        <div class="scroll">
            <table>
                <thead>
                    <tr><th>Queue</th><th>State</th><th class="number">Pending</th><th class="number">Delayed</th><th class="number">Running</th><th class="number">Oldest wait</th><th class="number">Workers</th></tr>
                </thead>
                <tbody>
                    @foreach ($queues as $state)
                        @php($row = $state->row)
                        <tr id="queue-{{ md5(serialize([$row['connection'], $row['queue'], $row['consumer_group']])) }}">
                            <th scope="row">
                                <a href="{{ $address->to('jobs', ['queue' => $row['connection'].':'.$row['queue']]) }}">{{ $row['queue'] }}</a>
                                <span class="muted">{{ $row['connection'] }}@if ($row['consumer_group'] !== null) · group {{ $row['consumer_group'] }}@endif</span>
                                @if ($row['error'] !== null)
                                    <small class="bad">{{ $row['error'] }}</small>
                                @endif
                            </th>
                            <td data-label="State">@include('queen-monitor::dashboard.parts.badge', ['level' => $state->level, 'label' => $state->label, 'isJudged' => true])</td>
                            <td data-label="Pending" class="number">{{ Figures::count($row['pending']) }}</td>
                            <td data-label="Delayed" class="number">{{ Figures::count($row['delayed']) }}</td>
                            <td data-label="Running" class="number">{{ Figures::count($row['running']) }}</td>
                            <td data-label="Oldest wait" class="number">{{ Figures::seconds($row['oldest_wait_seconds']) }}</td>
                            <td data-label="Workers" class="number">{{ Figures::count($row['workers']) }}</td>
                        </tr>
                    @endforeach
                </tbody>
            </table>
        </div>
    @endif
</section>
