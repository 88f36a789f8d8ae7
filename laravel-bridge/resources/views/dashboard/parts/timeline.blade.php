@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\LocalTime')
@use('QueenMonitor\Wording\Explanation')
@use('QueenMonitor\Wording\ProfileWords')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\ReleaseName')
@use('QueenMonitor\Wording\StoryWords')
@php($origin = $jobReport->attempts[0]->origin ?? null)
@php($when = fn (string $at) => LocalTime::format($at, 'D j M, H:i:s'))
<div>
    @if ($jobReport->dispatchedAt !== null || $jobReport->parentId !== null || $origin?->name !== null)
        <p class="between">
            Dispatched @if ($jobReport->dispatchedAt !== null) {{ $when($jobReport->dispatchedAt) }} @endif
            @if ($jobReport->parentId !== null) by <a href="{{ $address->job($jobReport->parentId) }}">{{ $jobReport->ancestors[0]->class ?? "job {$jobReport->parentId}" }}</a>
            @elseif ($origin?->name !== null) by <a href="{{ $address->to('history', ['origin' => $origin->name]) }}">{{ StoryWords::named($origin->name) }}</a> @endif
            @foreach (array_filter(['request' => $origin?->requestId, 'trace' => $origin?->traceId]) as $kind => $id)
                · {{ $kind }} <a href="{{ $address->to('history', ['trace' => $id]) }}"><code>{{ $id }}</code></a>
            @endforeach
        </p>
    @endif
    <ol class="attempts">
        @foreach ($jobReport->attempts as $at => $attempt)
            @php($before = $jobReport->attempts[$at - 1] ?? null)
            @php($pause = $before === null ? null : LocalTime::of($before->startedAt)->diffInSeconds(LocalTime::of($attempt->startedAt)) - intdiv((int) $before->runtimeMs, 1000))
            <li>
                <span class="ordinal" title="Attempt {{ $attempt->attempt }}">{{ $attempt->attempt }}</span>
                <div class="cause">
                    @if ($attempt->manualRetry && $attempt->retryOf !== null && $before?->jobId !== $attempt->jobId)
                        <small><b>Retried by hand</b> as Horizon's copy <code>{{ $attempt->jobId }}</code></small>
                    @elseif ($attempt->manualRetry)
                        <small><b>Retried by hand</b> @if ($attempt->retriedAt !== null) {{ $when($attempt->retriedAt) }} @endif</small>
                    @endif
                    @if ($attempt->waitMs !== null || $pause >= 1)
                        <small>{{ ucfirst(implode(', and ', array_filter([$pause >= 1 ? 'began '.Figures::seconds((int) $pause).' after the one before' : null, $attempt->waitMs === null ? null : 'waited '.Figures::duration($attempt->waitMs).' for a worker']))) }}</small>
                    @endif
                    <p>
                        @include('queen-monitor::dashboard.parts.outcome', ['outcome' => $attempt->skipped ? 'skipped' : $attempt->outcome])
                        @if ($attempt->cause !== null)
                            <b>{{ $attempt->cause === 'exception' ? $attempt->summary : ucfirst($attempt->summary) }}</b>
                        @elseif ($attempt->skipped)
                            Its handle() never ran: a middleware passed it over, its batch was cancelled, or its model is gone.
                        @endif
                    </p>
                    @if ($attempt->cause !== null || $attempt->outcome === null)
                        <p>{{ $attempt->cause === 'lost' ? Explanation::LOST : $attempt->explanation ?? $attempt->message }}</p>
                        @if (Explanation::wasInterrupted($attempt) && $attempt->frames !== [])
                            <p>Last seen in <code>{{ $attempt->frames[0] }}</code></p>
                        @endif
                        @include('queen-monitor::dashboard.parts.frames', ['frames' => $attempt->frames, 'key' => "frames-{$at}"])
                    @endif
                    @if ($attempt->reported !== null)
                        <p>It met <b>{{ $attempt->reported->exception }}</b>{{ $attempt->reported->message === null ? '' : ": {$attempt->reported->message}" }} <small>{{ $attempt->reported->place }}</small></p>
                        @include('queen-monitor::dashboard.parts.frames', ['frames' => $attempt->reported->frames, 'key' => "reported-frames-{$at}"])
                    @endif
                    @includeWhen($attempt->story !== null, 'queen-monitor::dashboard.parts.waterfall', ['story' => $attempt->story, 'runtimeMs' => $attempt->runtimeMs])
                    @if ($attempt->repeatedQuery !== null)
                        <p>One query ran {{ number_format($attempt->repeatedQuery->times) }} times{{ $attempt->repeatedQuery->totalUs === null ? '' : ', in '.Figures::duration($attempt->repeatedQuery->totalUs / 1000) }}: <code>{{ $attempt->repeatedQuery->shape }}</code></p>
                    @endif
                    @if ($attempt->overran)
                        <p class="bad">It ran past retry_after, so another worker may have taken the job meanwhile.</p>
                    @endif
                    <small>
                        Started {{ $when($attempt->startedAt) }} on {{ $attempt->host }}
                        @if ($attempt->queue !== null) · {{ $attempt->connection }}:{{ $attempt->queue }} @endif
                        @if ($attempt->runtimeMs !== null) · ran {{ Explanation::runtime($attempt->runtimeMs, $attempt->cause) }} @endif
                        @if ($attempt->memoryBytes !== null) · {{ Format::bytes($attempt->memoryBytes) }} @endif
                        @foreach (ProfileWords::used($attempt) as $used) · {{ $used }} @endforeach
                        @if ($attempt->release !== null) · release {{ ReleaseName::short($attempt->release) }} @endif
                        @if ($attempt->cause !== null && $attempt->place !== null) · {{ $attempt->place }} @endif
                        @if ($attempt->group !== null && $attempt->cause !== 'lost') · <a href="{{ $address->to('history', ['group' => $attempt->group]) }}">Others like it</a> @endif
                    </small>
                </div>
            </li>
        @endforeach
    </ol>
</div>
