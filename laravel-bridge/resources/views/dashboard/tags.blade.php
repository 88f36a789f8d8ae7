@extends('queen-monitor::dashboard.layout', ['title' => 'Tags', 'section' => 'tags'])
@use('QueenMonitor\Wording\Figures')

@section('content')

    @include('queen-monitor::dashboard.parts.ignored-filters')
    @unless ($isTagging)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => 'Tagging is off.', 'text' => 'Set QUEEN_TAGS=true and restart the workers to record tagged jobs.'])
    @endunless

    @if ($outage === null)
        <section class="card" id="monitored">
            <header>
                <h2>{{ Figures::some(count($monitored), 'monitored tag') }}</h2>
                <form class="filters" method="post" action="{{ $address->to('tags', ['shown' => $tag]) }}">
                    @include('queen-monitor::dashboard.parts.form-tokens')
                    <input id="new-tag" name="tag" value="{{ $flash['typed']['tag'] ?? '' }}" required autocomplete="off" autocapitalize="off" spellcheck="false" placeholder="App\Models\User:42" aria-label="Tag to monitor">
                    <button class="primary">Monitor</button>
                </form>
            </header>
            @if ($monitored === [])
                <p class="empty">Add a tag to list the jobs that carry it. A job is tagged by its <code>tags()</code> method, or else with each Eloquent model that it holds, as <code>App\Models\User:42</code>.</p>
            @else
                <ul class="tags">
                    @foreach ($monitored as $each)
                        <li id="tag-{{ md5($each) }}">
                            <a href="{{ $address->to('tags', ['tag' => $each]) }}" @if ($each === $tag) aria-current="true" @endif>{{ $each }}</a>
                            <form method="post" action="{{ $address->to('tags/remove', ['tag' => $each, 'shown' => $tag]) }}" data-confirm="Stop monitoring {{ $each }} and delete its list of jobs?">
                                @include('queen-monitor::dashboard.parts.form-tokens')
                                <button aria-label="Stop monitoring {{ $each }}" title="Stop monitoring">×</button>
                            </form>
                        </li>
                    @endforeach
                </ul>
            @endif
        </section>

        @if ($tag !== null)
            <section class="card" id="tagged">
                <header><h2>{{ $tag }} @if ($tagged !== null)<small>jobs running now, and the newest {{ $tagged->limit }} attempts, kept for {{ Figures::seconds($retentionSeconds) }}</small>@endif</h2><a href="{{ $address->to('history', ['tag' => $tag]) }}">All its attempts</a></header>
                @foreach ($notes as $note)
                    <p class="caveat miss">{{ $note }}</p>
                @endforeach
                @if ($tagged === null)
                    <p class="empty">This tag is not monitored. The history keeps every tag all the same.</p>
                @elseif ($jobs === [] && $running === [])
                    <p class="empty">No job is recorded under this tag. Jobs are listed from the time that it was added, and the case of its key must match.</p>
                @else
                    @component('queen-monitor::dashboard.parts.table', ['texts' => ['Job', 'Outcome', 'Queue'], 'numbers' => ['Attempts', 'Runtime', 'Ended']])
                        @foreach ($running as $job)
                            <tr id="running-{{ md5($job->jobId) }}-{{ $job->attempt }}">
                                <th scope="row">
                                    @include('queen-monitor::dashboard.parts.class-link', ['name' => $job->class])
                                    @includeWhen($job->jobId !== '', 'queen-monitor::dashboard.parts.job-link', ['id' => $job->jobId])
                                </th>
                                <td data-label="Outcome" class="wide">@include('queen-monitor::dashboard.parts.outcome', ['outcome' => null])</td>
                                <td data-label="Queue">{{ $job->queue }}</td>
                                <td data-label="Attempts" class="number">{{ Figures::count($job->attempt) }}</td>
                                <td data-label="Runtime" class="number">{{ Figures::seconds($job->runningSeconds) }} so far</td>
                                <td data-label="Ended" class="number">{{ Figures::UNKNOWN }}</td>
                            </tr>
                        @endforeach
                        @foreach ($jobs as $job)
                            <tr id="tagged-{{ md5(serialize($job)) }}">
                                <th scope="row">
                                    @include('queen-monitor::dashboard.parts.class-link', ['name' => $job->text('class') ?? '(unknown)'])
                                    @includeWhen(filled($job->text('job_id')), 'queen-monitor::dashboard.parts.job-link', ['id' => $job->text('job_id')])
                                </th>
                                <td data-label="Outcome" class="wide">
                                    @include('queen-monitor::dashboard.parts.outcome', ['outcome' => $job->outcome()])
                                    <small>{{ $job->cause() }}</small>
                                </td>
                                <td data-label="Queue">{{ $job->text('queue') ?? Figures::UNKNOWN }}</td>
                                <td data-label="Attempts" class="number">{{ Figures::count($job->number('attempts')) }}</td>
                                <td data-label="Runtime" class="number">{{ Figures::duration($job->runtimeMs()) }}</td>
                                <td data-label="Ended" class="number">@includeWhen($job->endedAt() !== null, 'queen-monitor::dashboard.parts.time', ['at' => $job->endedAt()])</td>
                            </tr>
                        @endforeach
                    @endcomponent
                @endif
            </section>
        @endif
    @endif
@endsection
