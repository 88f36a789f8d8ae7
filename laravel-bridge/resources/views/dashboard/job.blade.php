@use('QueenMonitor\Dashboard\Format')
@use('QueenMonitor\Text\Figures')
@extends('queen-monitor::dashboard.layout', ['title' => Format::splitClass($story->class ?? 'Job')[1], 'above' => $id, 'section' => 'failures'])

@section('content')
    @if ($outage === null)
        <section class="card" id="story">
            <header>
                <h2>{{ Format::plural(count($story->attempts), 'attempt') }} <small>on record, oldest first</small></h2>
                @if ($story->class !== null)
                    <a href="{{ $address->to('jobs/class', ['name' => $story->class]) }}">{{ $story->class }}</a>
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
