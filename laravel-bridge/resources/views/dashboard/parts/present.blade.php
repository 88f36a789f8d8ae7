{{-- The matches that run or wait now. If there are none, and none `hasRun`, it says where it looked. --}}
@use('QueenMonitor\Sources\Waiting\WaitingWords')
@if ($present !== null && (!$present->isEmpty() || !$hasRun || $present->waiting->gaps !== []))
    <section class="card" id="now">
        <header><h2>Now <small>running or waiting{{ $present->waiting->hasMore ? "; a queue's page has more" : '' }}</small></h2></header>
        @if ($present->isEmpty())
            @foreach (WaitingWords::nowhere($present) as $sentence)
                <p class="{{ $loop->first ? 'empty' : 'caveat bad' }}">{{ $sentence }}</p>
            @endforeach
        @else
            @include('queen-monitor::dashboard.parts.waiting-rows', ['runs' => $present->running, 'jobs' => $present->waiting->jobs])
        @endif
        @foreach ($present->waiting->gaps as $gap)
            <p class="caveat">{{ $gap }}</p>
        @endforeach
    </section>
@endif
