@use('QueenMonitor\Wording\BacklogWords')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\LocalTime')
@extends('queen-monitor::dashboard.layout', ['title' => $fault === null ? "At {$moment->time->words}" : 'A past moment', 'above' => $address->get('name') ?? 'all queues', 'section' => 'queues', 'refreshSeconds' => 60])

@section('content')
    <section class="card" id="choose-moment">
        <form class="fields" role="search" autocomplete="off" action="{{ $address->here() }}">
            <label class="fit">What waited at <input id="at" name="at" value="{{ $address->get('at') }}" required autocapitalize="off" spellcheck="false"></label>
            <button id="show-moment" class="primary">Show</button>
            @foreach ($fault === null ? ['A minute earlier' => -60, 'A minute later' => 60] : [] as $label => $seconds)
                <a class="button" id="move{{ $seconds }}" href="{{ $address->with(['at' => LocalTime::format(min(time(), $moment->time->second + $seconds))]) }}">{{ $label }}</a>
            @endforeach
            @if ($address->get('name') !== null)
                <a class="button" href="{{ $address->with(['name' => null]) }}">All queues</a>
            @endif
            @include('queen-monitor::dashboard.parts.kept-query', ['names' => ['name', ...$address::TIME]])
        </form>
    </section>
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        @include('queen-monitor::dashboard.parts.caps', ['notices' => $moment->notes()])
        @php($queues = $moment->report->queues)
        <section class="card" id="queues-then">
            <header><h2>{{ Figures::some(count($queues), 'queue') }} <small>as they stood then, the deepest {{ count($queues) > 50 ? '50' : 'first' }}</small></h2></header>
            @component('queen-monitor::dashboard.parts.table', ['texts' => ['Queue', 'State then'], 'numbers' => ['Pending', 'Delayed', 'Running', 'Oldest wait', 'Workers']])
                @foreach (array_slice($queues, 0, 50) as $then)
                    @php($own = $then->backlog)
                    <tr>
                        <th scope="row"><a href="{{ $address->to('queue', ['name' => "{$own->connection}:{$own->queue}"]) }}">{{ $own->queue }}</a> <span class="muted">{{ $own->connection }}</span> @foreach ($then->notes as $note) <small>{{ $note }}</small> @endforeach</th>
                        <td data-label="State then" class="double">@include('queen-monitor::dashboard.parts.badge', ['level' => $own->level, 'label' => $own->condition->label])</td>
                        <td data-label="Pending" class="number">{{ Figures::count($own->pending) }}</td>
                        <td data-label="Delayed" class="number">{{ Figures::count($own->delayed) }}</td>
                        <td data-label="Running" class="number">{{ Figures::count($own->reserved) }}</td>
                        <td data-label="Oldest wait" class="number">{{ Figures::seconds($own->oldestWaitSeconds) }}</td>
                        <td data-label="Workers" class="number">{{ Figures::count($own->workers) }}</td>
                    </tr>
                @endforeach
            @endcomponent
            @if (in_array('attempts', array_column($queues, 'source'), true))
                <p class="caveat">{{ BacklogWords::FROM_ATTEMPTS }}</p>
            @endif
        </section>
        @foreach (array_slice(array_filter(array_column($queues, 'backlog'), fn ($own) => $own->pending > 0), 0, 5) as $own)
            @php($name = "{$own->connection}:{$own->queue}")
            <section class="card" id="waited-{{ md5($name) }}">
                <header><h2>What waited on {{ $name }} <small>{{ $own->outlook }}</small></h2></header>
                @component('queen-monitor::dashboard.parts.table', ['texts' => ['Class', 'Share of the pending'], 'numbers' => ['Pending']])
                    @foreach ($own->classes as $share)
                        <tr>
                            <th scope="row">@include('queen-monitor::dashboard.parts.class-link', ['name' => $share->class, 'onQueue' => $name])</th>
                            <td class="wide"><progress max="{{ $own->pending }}" value="{{ $share->jobs }}" aria-label="Share of the pending"></progress></td>
                            <td data-label="Pending" class="number">{{ Figures::count($share->jobs) }}</td>
                        </tr>
                    @endforeach
                @endcomponent
                @include('queen-monitor::dashboard.parts.tenants', ['backlog' => $own, 'link' => fn (string $tag) => $address->to('history', ['tag' => $tag, 'queue' => $name, 'since' => LocalTime::format($moment->time->second)])])
            </section>
        @endforeach
        @php($workers = collect($moment->report->workers->workers)->filter(fn ($own) => $address->get('name') === null || $own->connection === $queues[0]->backlog->connection && in_array($queues[0]->backlog->queue, $own->queues, true))->sortByDesc('job.runningSeconds'))
        <section class="card" id="workers-then">
            <header><h2>{{ Figures::some(count($workers), 'worker') }} <small>on record then, {{ count($workers) > 100 ? 'the 100' : 'those' }} longest in a job first</small></h2></header>
            @component('queen-monitor::dashboard.parts.table', ['texts' => ['Worker', 'Queues', 'Running'], 'numbers' => ['For']])
                @foreach ($workers->take(100) as $worker)
                    <tr>
                        <th scope="row">{{ $worker->host }} <small>pid {{ $worker->pid }}</small></th>
                        <td data-label="Queues" class="wide">{{ implode(', ', $worker->queues) }} <small>{{ $worker->connection }}</small></td>
                        <td data-label="Running" class="double">
                            @if ($worker->job === null)
                                <span class="muted">No job</span>
                            @else
                                @include('queen-monitor::dashboard.parts.class-link', ['name' => $worker->job->class, 'onQueue' => null])
                                @if ($worker->job->jobId !== '') <small><a href="{{ $address->job($worker->job->jobId) }}">attempt {{ $worker->job->attempt }}</a> on {{ $worker->job->queue }}</small> @endif
                            @endif
                        </td>
                        <td data-label="For" class="number">{{ Figures::seconds($worker->job?->runningSeconds) }}</td>
                    </tr>
                @endforeach
            @endcomponent
        </section>
    @endif
@endsection
