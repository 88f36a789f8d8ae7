@use('QueenMonitor\Dashboard\Format')
@use('QueenMonitor\Text\Figures')
@extends('queen-monitor::dashboard.layout', ['title' => Format::splitClass($story->class ?? 'Job')[1], 'above' => $id, 'section' => $address->section()])

@section('content')
    @if ($failed !== null)
        <section class="card" id="among-failed">
            <header>
                <h2>It is among the <a href="{{ $address->to('failed', ['class' => $failed->line->class]) }}">failed jobs</a> <small>{{ $failed->flaw() ?? implode(': ', array_filter([$failed->line->exception, $failed->line->message])) }}</small></h2>
                @includeWhen($mayManage, 'queen-monitor::dashboard.parts.failed-job-actions', ['job' => $failed])
            </header>
        </section>
    @endif
    @if ($story !== null)
        @if ($worker !== null)
            <dl class="figures" id="running">
                <div><dt>Running for</dt><dd>{{ Figures::seconds($worker->job->runningSeconds) }}</dd><dd>on {{ $worker->job->connection }}:{{ $worker->job->queue }}</dd></div>
                <div><dt>Timeout</dt><dd>{{ $worker->job->timeoutSeconds > 0 ? Figures::seconds($worker->job->timeoutSeconds) : 'none' }}</dd><dd>retry_after {{ Figures::seconds($worker->retryAfter) }}</dd></div>
                <div><dt>Worker</dt><dd>pid {{ $worker->pid }}</dd><dd><a href="{{ $address->to('workers') }}">on {{ $worker->host }}</a></dd></div>
                <div><dt>Resident memory</dt><dd>{{ Format::bytes($worker->residentBytes) }}</dd><dd>at its last report</dd></div>
            </dl>
        @endif
        @if ($story->tags !== [])
            <p class="chips" id="job-tags">
                Tagged
                @foreach ($story->tags as $own)
                    <a class="button" href="{{ $address->to('history', ['tag' => $own]) }}">{{ $own }}</a>
                @endforeach
            </p>
        @endif
        <section class="card" id="story">
            <header>
                <h2>{{ Figures::some(count($story->attempts), 'attempt') }} <small>on record, oldest first</small></h2>
                @if ($story->class !== null)
                    <a href="{{ $address->to('jobs/class', ['name' => $story->class]) }}">{{ $story->class }}</a>
                @endif
            </header>
            @if ($story->attemptsCut)
                <p class="caveat">Its oldest attempts are left out. <a href="{{ $address->to('history', ['job' => $id]) }}">The history has them.</a></p>
            @endif
            @if ($story->attempts === [])
                <p class="empty">Nothing is on record for this job. It may still be waiting, or be older than the history. Check the id against <code>php artisan queue:failed</code>.</p>
            @else
                @include('queen-monitor::dashboard.parts.timeline')
            @endif
            @foreach ($story->unread as $fault)
                <p class="caveat"><b>Attempts may be missing.</b> {{ $fault }}</p>
            @endforeach
            @includeWhen($story->coverage !== null, 'queen-monitor::dashboard.parts.coverage', ['coverage' => $story->coverage])
        </section>

        @if ($story->children !== [])
            <section class="card" id="children">
                <header>
                    <h2>It dispatched <small>jobs that have run, with the next of its chain; the latest attempt of each</small></h2>
                    @if ($story->childrenCut)
                        <a href="{{ $address->to('history', ['parent' => $id]) }}">All of them</a>
                    @endif
                </header>
                @include('queen-monitor::dashboard.parts.attempt-rows', ['attempts' => $story->children])
            </section>
        @endif
        @if ($story->ancestors !== [])
            <section class="card" id="ancestors">
                <header><h2>It came from <small>the job that dispatched it, and those before that</small></h2></header>
                @include('queen-monitor::dashboard.parts.attempt-rows', ['attempts' => $story->ancestors])
            </section>
        @endif
    @endif
@endsection
