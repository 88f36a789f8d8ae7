@use('QueenMonitor\Wording\BacklogWords')
@use('QueenMonitor\Sources\Queues\ManagedQueues')
@use('QueenMonitor\Sources\Queues\Pauses')
@use('QueenMonitor\Wording\Figures')
@extends('queen-monitor::dashboard.layout', ['title' => $fault === null ? $queue->name() : $address->get('name'), 'above' => 'queue', 'section' => 'queues', 'refreshSeconds' => 10])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        @include('queen-monitor::dashboard.parts.condition', ['condition' => $report->condition])
        <section class="card verdict {{ $report->level }}" id="outlook" data-judged="unknown-verdict">
            <p>
                <svg class="icon" aria-hidden="true"><use href="#icon-{{ $report->level }}"/></svg>
                <span><b>{{ $report->outlook }}</b> {{ $report->staffing }}</span>
            </p>
        </section>
        <dl class="figures" id="flow">
            <div><dt>Pending</dt><dd>{{ Figures::count($report->pending) }}</dd><dd>{{ $report->pending > 0 && $report->oldestWaitSeconds !== null ? 'the oldest for '.Figures::seconds($report->oldestWaitSeconds) : '' }}</dd></div>
            <div><dt>Arriving</dt><dd>{{ Figures::count($report->inPerMinute) }}</dd><dd>a minute</dd></div>
            <div><dt>Finished</dt><dd>{{ Figures::count($report->outPerMinute) }}</dd><dd>a minute, by <a href="{{ $address->to('workers') }}">{{ $report->workers === null ? 'its workers' : Figures::some($report->workers, 'worker') }}</a></dd></div>
            <div><dt>Delayed</dt><dd>{{ Figures::count($report->delayed) }}</dd><dd>and {{ Figures::count($report->reserved) }} reserved by workers @if ($queue->held > 0) · <a id="held" href="{{ $address->with(['state' => 'held']) }}#jobs">{{ Figures::count($queue->held) }} held</a> @endif</dd></div>
        </dl>
        <section class="card" id="waiting">
            <header>
                <h2>What it holds <small>by class</small></h2>
                <div class="actions">
                    <a class="button" href="{{ $address->to('jobs', ['queue' => $queue->name()]) }}">Its attempts</a>
                    <a class="button" href="{{ $address->to('failed', ['queue' => $queue->name()]) }}">Its failed jobs</a>
                    @if ($mayManage && $queue->paused === true)
                        @include('queen-monitor::dashboard.parts.change', ['formId' => 'resume', 'to' => $address->to('queue/resume', ['name' => $queue->name()]), 'fields' => ['name' => $queue->name()], 'label' => $queue->isPausedWithAll() ? 'Resume all queues' : 'Resume', 'question' => $queue->isPausedWithAll() ? 'All queues were paused together. Resume them all?' : null])
                    @elseif ($mayManage && Pauses::areObeyed() && !app(ManagedQueues::class)->includes($queue->connection))
                        @include('queen-monitor::dashboard.parts.change', ['formId' => 'pause-queue', 'to' => $address->to('queue/pause', ['name' => $queue->name()]), 'fields' => ['name' => $queue->name()], 'label' => 'Pause', 'question' => "Pause {$queue->name()} until someone resumes it?"])
                    @endif
                </div>
            </header>
            @if (BacklogWords::byClass($report) !== [])
                @component('queen-monitor::dashboard.parts.table', ['texts' => ['Class', 'Share of the pending'], 'numbers' => ['Pending', 'Delayed', 'Reserved']])
                    @foreach (BacklogWords::byClass($report) as $class => $jobs)
                        <tr id="class-{{ md5($class) }}">
                            <th scope="row">@include('queen-monitor::dashboard.parts.class-link', ['name' => (string) $class, 'onQueue' => $queue->name()])</th>
                            <td class="wide"><progress max="{{ max(1, $report->pending) }}" value="{{ $jobs[0] }}" aria-label="Share of the pending"></progress></td>
                            @foreach (['Pending', 'Delayed', 'Reserved'] as $column => $label)
                                <td data-label="{{ $label }}" @class(['number', 'zero' => $jobs[$column] === 0])>{{ Figures::count($jobs[$column]) }}</td>
                            @endforeach
                        </tr>
                    @endforeach
                @endcomponent
            @elseif ($report->lookedInto)
                <p class="empty">{{ $queue->held > 0 ? 'All its jobs are held.' : 'It holds no job.' }}</p>
            @endif
            @include('queen-monitor::dashboard.parts.tenants', ['backlog' => $report, 'link' => fn (string $tag) => $address->with(['tag' => $tag]).'#jobs'])
            @if (BacklogWords::caveat($report) !== null)
                <p class="caveat">{{ BacklogWords::caveat($report) }}</p>
            @endif
            @if ($report->staffing !== null || $flaw !== null)
                <form class="fields" id="target" action="{{ $address->here() }}">
                    @include('queen-monitor::dashboard.parts.kept-query', ['names' => ['name', ...$address::TIME]])
                    <label class="fit">How many workers would drain it in <input id="within" name="within" value="{{ $address->get('within') }}" placeholder="10m" @if ($flaw !== null) aria-invalid="true" aria-describedby="within-flaw" @endif></label>
                    <button>Work it out</button>
                    @if ($flaw !== null) <p class="flaw" id="within-flaw">{{ $flaw }}</p> @endif
                </form>
            @endif
        </section>
        @include('queen-monitor::dashboard.parts.over-time')
        @includeWhen($replay !== null, 'queen-monitor::dashboard.parts.replay')
        @include('queen-monitor::dashboard.parts.waiting')
    @endif
@endsection
