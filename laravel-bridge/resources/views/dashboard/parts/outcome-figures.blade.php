{{-- The first three cells of a page's figures. `of` has the counts, and `filters` what they are of. --}}
@use('QueenMonitor\Wording\Figures')
@php($count = fn (string $outcome, int $attempts) => view('queen-monitor::dashboard.parts.figure', ['address' => $address, 'text' => Figures::count($attempts), 'by' => [...$filters, 'outcome' => $outcome]]))
<div>
    <dt>Processed</dt><dd>{{ $count('processed', $of->processed) }}</dd>
    <dd>{{ $count('released', $of->released) }} released @if ($of->skipped > 0) · {{ $count('skipped', $of->skipped) }} of the processed were skipped @endif</dd>
</div>
<div><dt>Failed for good</dt><dd>{{ $count('failed', $of->failed) }}</dd><dd>{{ $count('retried', $of->retried) }} retried</dd></div>
<div><dt>Crashed</dt><dd>{{ $count('crashed', $of->crashed) }}</dd><dd>{{ $count('timed_out', $of->timedOut) }} timed out</dd></div>
