@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\Figures')
<div id="pace">
    @if ($figures->currentPerMinute === null)
        <dt>Attempts a minute</dt><dd>{{ Format::rate($figures->perMinute) }}</dd><dd>average over {{ Figures::seconds($report->observedSeconds) }}</dd>
    @else
        <dt>Attempts a minute, now</dt><dd>{{ Format::rate($freshness === $freshness::Stale ? null : $figures->currentPerMinute) }}</dd><dd>{{ Format::rate($figures->perMinute) }} on average over {{ Figures::seconds($report->observedSeconds) }}</dd>
    @endif
</div>
