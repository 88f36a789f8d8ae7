@extends('queen-monitor::dashboard.layout', ['title' => 'Tags', 'section' => 'tags'])
@use('QueenMonitor\Dashboard\Format')
@use('QueenMonitor\Text\Figures')

@section('content')
    <div id="flash" class="stack" role="status" data-keep>
        @if ($flash !== null)
            @include('queen-monitor::dashboard.parts.notice', ['level' => $flash['level'], 'lead' => '', 'text' => $flash['text']])
        @endif
    </div>

    @unless ($isTagging)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => 'Tagging is off.', 'text' => 'Set QUEEN_TAGS=true and restart the workers to record tagged jobs.'])
    @endunless

    @if ($outage === null)
        <section class="card" id="monitored">
            <header>
                <h2>{{ Format::plural(count($monitored), 'monitored tag') }}</h2>
                <form class="filters" method="post" action="{{ $address->to('tags') }}">
                    @csrf
                    <input id="new-tag" name="tag" value="{{ $flash['typed'] ?? '' }}" required autocomplete="off" autocapitalize="off" spellcheck="false" placeholder="App\Models\User:42" aria-label="Tag to monitor">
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
                            <form method="post" action="{{ $address->to('tags/remove', ['tag' => $each]) }}" data-confirm="Stop monitoring {{ $each }} and delete its list of jobs?">
                                @csrf
                                <button aria-label="Stop monitoring {{ $each }}" title="Stop monitoring">×</button>
                            </form>
                        </li>
                    @endforeach
                </ul>
            @endif
        </section>

        @if ($tag !== null)
            <section class="card" id="tagged">
                <header><h2>{{ $tag }} <small>newest jobs, kept for {{ Figures::seconds($retentionMinutes * 60) }}</small></h2></header>
                @if (!$isMonitored)
                    <p class="empty">This tag is not monitored. Add it above to record its jobs from now on.</p>
                @elseif ($jobs === [])
                    <p class="empty">No job with this tag has ended lately. Jobs are listed from the time that the tag was added, and its spelling must match exactly.</p>
                @else
                    <div class="scroll">
                        <table>
                            <thead>
                                <tr><th>Class</th><th>Outcome</th><th>Queue</th><th class="number">Attempts</th><th class="number">Runtime</th><th class="number">Ended</th></tr>
                            </thead>
                            <tbody>
                                @foreach ($jobs as $job)
                                    <tr id="tagged-{{ md5(serialize($job)) }}">
                                        <th scope="row">@include('queen-monitor::dashboard.parts.class-link', ['name' => $job->text('class') ?? '(unknown)'])</th>
                                        <td data-label="Outcome">
                                            @include('queen-monitor::dashboard.parts.outcome', ['outcome' => $job->outcome()])
                                            @if ($job->text('job_id') && ($job->outcome() !== 'processed' || $job->number('attempts') > 1))
                                                <a href="{{ $address->to('failures/job', ['id' => $job->text('job_id')]) }}">History</a>
                                            @endif
                                        </td>
                                        <td data-label="Queue">{{ $job->text('queue') ?? Figures::UNKNOWN }}</td>
                                        <td data-label="Attempts" class="number">{{ Figures::count($job->number('attempts')) }}</td>
                                        <td data-label="Runtime" class="number">{{ Figures::duration($job->runtimeMs()) }}</td>
                                        <td data-label="Ended" class="number">@includeWhen($job->endedAt() !== null, 'queen-monitor::dashboard.parts.time', ['at' => $job->endedAt()])</td>
                                    </tr>
                                @endforeach
                            </tbody>
                        </table>
                    </div>
                @endif
            </section>
        @endif
    @endif
@endsection
