@use('QueenMonitor\Dashboard\Format')
@use('QueenMonitor\Text\Figures')
@use('QueenMonitor\Text\ReleaseName')
@extends('queen-monitor::dashboard.layout', ['title' => Format::splitClass($class ?? 'Job')[1], 'above' => $id, 'section' => 'failures'])

@section('content')
    @if ($outage === null)
        @if ($worker !== null)
            <dl class="figures" id="running">
                <div><dt>Running for</dt><dd>{{ Figures::seconds($worker->job->runningSeconds) }}</dd><dd>on {{ $worker->job->connection }}:{{ $worker->job->queue }}</dd></div>
                <div><dt>Timeout</dt><dd>{{ $worker->job->timeoutSeconds > 0 ? Figures::seconds($worker->job->timeoutSeconds) : 'none' }}</dd><dd>retry_after {{ Figures::seconds($worker->retryAfter) }}</dd></div>
                <div><dt>Worker</dt><dd>pid {{ $worker->pid }}</dd><dd><a href="{{ $address->to('workers') }}">on {{ $worker->host }}</a></dd></div>
                <div><dt>Resident memory</dt><dd>{{ Format::bytes($worker->residentBytes) }}</dd><dd>at its last report</dd></div>
            </dl>
        @endif
        <section class="card" id="story">
            <header>
                <h2>{{ Format::plural(count($story->attempts), 'attempt') }} <small>on record, oldest first</small></h2>
                @if ($class !== null)
                    <a href="{{ $address->to('jobs/class', ['name' => $class]) }}">{{ $class }}</a>
                @endif
            </header>
            @if ($story->attempts === [])
                <p class="empty">Nothing is on record for this job. A job that succeeds at its first attempt leaves no record, and old records make way for new ones. Check the id against <code>php artisan queue:failed</code>.</p>
            @else
                <ol class="attempts">
                    @foreach ($story->attempts as $attempt)
                        <li>
                            <span class="ordinal" title="Attempt {{ $attempt->attempt }}">{{ $attempt->attempt }}</span>
                            <div class="cause">
                                <p>
                                    @include('queen-monitor::dashboard.parts.outcome', ['outcome' => $attempt->outcome])
                                    @if ($attempt->cause !== null)
                                        <b>{{ $attempt->cause === 'exception' ? $attempt->summary : ucfirst($attempt->summary) }}</b>
                                    @endif
                                </p>
                                @if ($attempt->message !== null)
                                    <p>{{ $attempt->message }}</p>
                                @endif
                                @if ($attempt->overran)
                                    <p class="bad">It ran past retry_after, so another worker may have taken the job meanwhile.</p>
                                @endif
                                <small>
                                    Started {{ Format::moment($attempt->startedAt)->format('D j M, H:i:s') }} on {{ $attempt->host }}
                                    @if ($attempt->runtimeMs !== null) · ran {{ Figures::duration($attempt->runtimeMs) }} @endif
                                    @if ($attempt->release !== null) · release {{ ReleaseName::short($attempt->release) }} @endif
                                    @if ($attempt->place !== null) · {{ $attempt->place }} @endif
                                </small>
                            </div>
                        </li>
                    @endforeach
                </ol>
            @endif
        </section>
    @endif
@endsection
