@use('QueenMonitor\Wording\ChainWords')
@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\Figures')
@extends('queen-monitor::dashboard.layout', ['title' => Format::splitClass($jobReport->class ?? $present->waiting->jobs[0]->line->class ?? 'Job')[1], 'above' => $id, 'section' => $address->section()])

@section('content')
    @if ($failed !== null)
        <section class="card" id="among-failed">
            <header>
                <h2>It is among the <a href="{{ $address->to('failed', ['class' => $failed->line->class]) }}">failed jobs</a> <small>{{ $failed->flaw() ?? implode(': ', array_filter([$failed->line->exception, $failed->line->message])) }}</small></h2>
                @includeWhen($mayManage, 'queen-monitor::dashboard.parts.failed-job-actions', ['job' => $failed])
            </header>
        </section>
    @endif
    @include('queen-monitor::dashboard.parts.present', ['hasRun' => ($jobReport->attempts ?? []) !== []])
    @if ($jobReport !== null)
        @if ($worker !== null)
            <dl class="figures" id="running">
                <div><dt>Running for</dt><dd>{{ Figures::seconds($worker->job->runningSeconds) }}</dd><dd>on {{ $worker->job->connection }}:{{ $worker->job->queue }}</dd></div>
                <div><dt>Timeout</dt><dd>{{ $worker->job->timeoutSeconds > 0 ? Figures::seconds($worker->job->timeoutSeconds) : 'none' }}</dd><dd>retry_after {{ Figures::seconds($worker->retryAfter) }}</dd></div>
                <div><dt>Worker</dt><dd>pid {{ $worker->pid }}</dd><dd><a href="{{ $address->to('workers') }}">on {{ $worker->host }}</a></dd></div>
                <div><dt>Resident memory</dt><dd>{{ Format::bytes($worker->residentBytes) }}</dd><dd>at its last report</dd></div>
            </dl>
            @if ($mayManage && $worker->canStop)
                <p class="chips">@include('queen-monitor::dashboard.parts.stop')</p>
            @endif
        @endif
        @if (($tags = $jobReport->tags ?: $worker->job->tags ?? []) !== [])
            <p class="chips" id="job-tags">
                Tagged
                @foreach ($tags as $own)
                    <a class="button" href="{{ $address->to('history', ['tag' => $own]) }}">{{ $own }}</a>
                @endforeach
            </p>
        @endif
        <section class="card" id="attempts">
            <header>
                <h2>{{ Figures::some(count($jobReport->attempts), 'attempt') }} <small>on record, oldest first</small></h2>
                @if ($jobReport->class !== null)
                    <a href="{{ $address->to('jobs/class', ['name' => $jobReport->class]) }}">{{ $jobReport->class }}</a>
                @endif
            </header>
            @if ($jobReport->attemptsCut)
                <p class="caveat">Its oldest attempts are left out. <a href="{{ $address->to('history', ['job' => $id]) }}">The history has them.</a></p>
            @endif
            @if ($jobReport->attempts === [] && $present?->isEmpty() === false)
                <p class="empty">None is on record yet.</p>
            @elseif ($jobReport->attempts === [])
                <p class="empty">Nothing is on record for this job. It may be older than the history, or have been removed. Check the id against <a href="{{ $address->to('failed') }}">the failed jobs</a>.</p>
            @else
                @include('queen-monitor::dashboard.parts.timeline')
            @endif
            @if (($dropped = ChainWords::dropped($jobReport->droppedLinks ?? $failed?->line->laterLinks)) !== null)
                <p class="caveat" id="dropped-links">{{ $dropped }}</p>
            @endif
            @if ($jobReport->batchId !== null)
                <p class="caveat">It is in <a id="its-batch" href="{{ $address->to('batches/batch', ['id' => $jobReport->batchId]) }}">the batch {{ $jobReport->batchId }}</a>.</p>
            @endif
            @foreach ($jobReport->unread as $fault)
                <p class="caveat"><b>Attempts may be missing.</b> {{ $fault }}</p>
            @endforeach
            @includeWhen($jobReport->coverage !== null, 'queen-monitor::dashboard.parts.coverage', ['coverage' => $jobReport->coverage])
        </section>

        @if ($jobReport->children !== [])
            <section class="card" id="children">
                <header>
                    <h2>It dispatched <small>jobs that have run, with the next of its chain; the latest attempt of each</small></h2>
                    @if ($jobReport->childrenCut)
                        <a href="{{ $address->to('history', ['parent' => $id]) }}">All of them</a>
                    @endif
                </header>
                @include('queen-monitor::dashboard.parts.attempt-rows', ['attempts' => $jobReport->children])
            </section>
        @endif
        @if ($jobReport->ancestors !== [])
            <section class="card" id="ancestors">
                <header><h2>It came from <small>the job that dispatched it, and those before that</small></h2></header>
                @include('queen-monitor::dashboard.parts.attempt-rows', ['attempts' => $jobReport->ancestors])
                @if ($jobReport->ancestorsCut)
                    <p class="caveat">These are the nearest {{ count($jobReport->ancestors) }}. <a id="earlier-ancestors" href="{{ $address->job(last($jobReport->ancestors)->jobId) }}">More came before the last of them.</a></p>
                @endif
            </section>
        @endif
    @endif
@endsection
