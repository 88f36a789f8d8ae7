@use('QueenMonitor\Http\Dashboard\Freshness')
@use('QueenMonitor\Wording\Figures')
<div id="notices" class="stack">
    @if (array_intersect(['store', 'stale_figures', 'counting_off', 'no_reports', 'unseen_work'], $judgedKinds ?? []) !== [])
        {{-- A finding in the verdict already says why the numbers are in doubt. --}}
    @elseif ($freshness === Freshness::Unavailable)
        @component('queen-monitor::dashboard.parts.notice', ['level' => 'error', 'lead' => 'The numbers are unavailable.'])
            {{ $outage->getMessage() }}
            <p>Jobs keep running, unless their queue is on the same server. <a href="{{ $address->to('health') }}">Health</a> and <code>php artisan queen:doctor</code> check each part; this page keeps trying.</p>
        @endcomponent
    @elseif (!$isCounting)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => 'Counting is off.', 'text' => 'Set QUEEN_JOB_METRICS=true and restart the workers to count attempts.'])
    @elseif ($fleet->stale !== null)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => 'These numbers are out of date.', 'text' => "{$fleet->stale->message} {$fleet->stale->cure}"])
    @elseif ($sight?->unseen !== null)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => "{$sight->unseen->title}.", 'text' => "{$sight->unseen->message} {$sight->unseen->cure}"])
    @elseif ($freshness === Freshness::Stale)
        <div class="notice warning">
            <svg class="icon" aria-hidden="true"><use href="#icon-quiet"/></svg>
            <div>
                <b>These numbers are stale: no worker has reported for {{ Figures::seconds($fleet->lastPublishAgeSeconds) }}.</b>
                Start the workers if they have stopped. If they are running, run <code>php artisan queen:doctor</code> on their host to see why they cannot reach the store.
            </div>
        </div>
    @elseif ($freshness === Freshness::Empty)
        @component('queen-monitor::dashboard.parts.notice', ['level' => 'advice', 'lead' => 'No worker has reported yet.'])
            Start one with <code>php artisan queue:work</code>, or run <code>php artisan queue:restart</code> if yours started before Queen Monitor was installed.
        @endcomponent
    @endif

    @if ($address->hasWindow() && !isset($judgedKinds['store_emptied']) && $sight?->emptied !== null)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => '', 'text' => $sight->emptied])
    @endif

    @if ($address->hasWindow() && !isset($judgedKinds['uncounted_failures']) && $sight?->unseen === null && $sight?->uncountedFailures !== null)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => '', 'text' => $sight->uncountedFailures])
    @endif

    @foreach ($warnings as $warning)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => 'The numbers may be behind.', 'text' => $warning])
    @endforeach

    @if (($fleet->dropped ?? 0) > 0 && $address->hasWindow())
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => Figures::some($fleet->dropped, 'attempt').' went uncounted', 'text' => 'since counting began, past a cap or on a full disk. Health has the details.'])
    @endif

    @if ($address->hasWindow() && $address->hasUnknownWindow())
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'advice', 'lead' => 'Showing the last hour.', 'text' => 'The window must be 1h, 6h, 24h, 7d or 30d.'])
    @endif
    @if ($rangeFault !== null)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => "Showing {$when}.", 'text' => $rangeFault])
    @elseif (($shownRange = $taken->range ?? $period->range) !== null)
        <p class="chips" id="range-shown"><span>Charts and attempts are of the time <b>{{ $shownRange->words }}</b>. States and backlogs are as of now. {{ $taken->rangeNote ?? '' }}</span></p>
    @elseif ($address->hasRange() && !$address->takesRange() && !isset($above))
        <p class="chips" id="range-kept">This page is of the present. The range is kept for the others. <a class="button" href="{{ $address->with(['since' => null, 'until' => null]) }}">Drop the range</a></p>
    @endif
</div>
