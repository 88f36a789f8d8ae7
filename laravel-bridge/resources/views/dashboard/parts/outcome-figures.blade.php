{{-- The first four cells of a page's figures. `of` has the counts, and `filters` what they are of. --}}
@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\RateWords')
@php($count = fn (string $outcome, int $attempts) => view('queen-monitor::dashboard.parts.figure', ['address' => $address, 'text' => Figures::count($attempts), 'by' => [...$filters, 'outcome' => $outcome]]))
<div>
    <dt>Processed</dt><dd>{{ $count('processed', $of->processed) }}</dd>
    <dd>{{ $count('released', $of->released) }} released @if ($of->skipped > 0) · {{ $count('skipped', $of->skipped) }} of the processed were skipped @endif</dd>
</div>
<div><dt>Failed for good</dt><dd>{{ $count('failed', $of->failed) }}</dd><dd>{{ $count('retried', $of->retried) }} retried</dd></div>
<div><dt>Crashed</dt><dd>{{ $count('crashed', $of->crashed) }}</dd><dd>{{ $count('timed_out', $of->timedOut) }} timed out</dd></div>
<div id="pace">
    @if ($of->currentPerMinute === null)
        <dt>Attempts a minute</dt><dd>{{ Format::rate($of->perMinute) }}</dd><dd>{{ RateWords::span($report) }}</dd>
    @else
        <dt>Attempts a minute, now</dt><dd>{{ Format::rate($freshness === $freshness::Stale ? null : $of->currentPerMinute) }}</dd><dd>{{ Format::rate($of->perMinute) }} {{ RateWords::span($report) }}</dd>
    @endif
</div>
