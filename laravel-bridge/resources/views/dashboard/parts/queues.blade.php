{{-- In brief it has the first few, and fewer columns. --}}
@use('QueenMonitor\Wording\CapNotices')
@use('QueenMonitor\Wording\Figures')
<section class="card" id="queues">
    <header>
        <h2>{{ Figures::some($paging->total, 'queue') }} <small>{{ $isBrief && $search !== '' ? "with {$search}" : 'now, those in trouble first' }}</small></h2>
        @if ($isBrief)
            <a id="all-queues" href="{{ $address->to('queues', ['search' => $search ?: null]) }}">All queues</a>
        @elseif ($paging->pages > 1 || $search !== '')
            <form class="filters" role="search" autocomplete="off" action="{{ $address->here() }}#queues">
                <input type="search" id="search" name="search" value="{{ $search }}" placeholder="Name or state" aria-label="Search queues by name or state">
                <button id="filter">Filter</button>
                @if ($search !== '')
                    <a class="button" href="{{ $address->with(['search' => null]) }}">All {{ number_format(count($judgement->queues)) }}</a>
                @endif
                @include('queen-monitor::dashboard.parts.kept-query', ['names' => [...$address::TIME]])
            </form>
        @endif
    </header>
    @foreach ($judgement->findings as $finding)
        @if ($finding->kind === 'incomplete_list' || ($finding->kind === 'unread' && $finding->subject === 'queues'))
            <p class="caveat"><b>{{ $finding->title }}.</b> {{ $finding->message }}</p>
        @endif
    @endforeach
    @foreach ($fleet === null ? [] : CapNotices::ofQueues($fleet) as $notice)
        <p class="caveat">{{ $notice }}</p>
    @endforeach
    @if ($paging->total === 0)
        <p class="empty">{{ $search === '' ? 'No queue was found. One appears here once it holds a job or a worker serves it.' : 'No queue matches.' }}</p>
    @else
        @component('queen-monitor::dashboard.parts.table', ['texts' => ['Queue', 'State'], 'numbers' => $isBrief ? ['Pending', 'Oldest wait', 'Workers'] : ['Pending', 'Delayed', 'Running', 'Oldest wait', 'Threshold', 'Workers']])
            @foreach (array_slice($paging->rows, 0, $isBrief ? 8 : null) as $queue)
                <tr id="queue-{{ md5(serialize([$queue->connection, $queue->queue, $queue->consumerGroup])) }}">
                    <th scope="row">
                        <a href="{{ $address->to('queue', ['name' => $queue->connection.':'.$queue->queue]) }}">{{ $queue->queue }}</a>
                        <span class="muted">{{ $queue->connection }}@if ($queue->consumerGroup !== null) · group {{ $queue->consumerGroup }}@endif</span>
                        @if ($queue->condition->cause !== null && !$isBrief)
                            <small @class(['bad' => $queue->error !== null]) data-cause="{{ $queue->condition->cause }}">{{ explode("\n", $queue->condition->message)[0] }}</small>
                        @endif
                    </th>
                    <td data-label="State" class="double">@include('queen-monitor::dashboard.parts.badge', ['level' => $queue->level, 'label' => $queue->label, 'isJudged' => true])</td>
                    <td data-label="Pending" class="number">{{ Figures::count($queue->pending) }}@if ($queue->held > 0) <small>and {{ Figures::count($queue->held) }} held</small>@endif</td>
                    @unless ($isBrief)
                        <td data-label="Delayed" class="number">{{ Figures::count($queue->delayed) }}</td>
                        <td data-label="Running" class="number">{{ Figures::count($queue->running) }}</td>
                    @endunless
                    <td data-label="Oldest wait" class="number">{{ Figures::seconds($queue->oldestWaitSeconds) }}</td>
                    @unless ($isBrief)
                        <td data-label="Threshold" class="number muted">{{ Figures::seconds($queue->threshold) }}</td>
                    @endunless
                    <td data-label="Workers" class="number">{{ Figures::count($queue->workers) }}</td>
                </tr>
            @endforeach
        @endcomponent
        @includeUnless($isBrief, 'queen-monitor::dashboard.parts.paging')
    @endif
</section>
