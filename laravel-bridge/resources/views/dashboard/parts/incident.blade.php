{{-- `$now` is the same finding as the judge has it now, if it still does. --}}
@php($now = $current[$incident->id] ?? null)
<li id="incident-{{ $incident->id }}">
    <span>@include('queen-monitor::dashboard.parts.severity', ['severity' => $incident->severity])</span>
    <div class="cause">
        <b>{{ ($now ?? $incident)->title }}</b>
        <small class="state">
            Opened @include('queen-monitor::dashboard.parts.time', ['at' => $incident->since])
            @if ($incident->acknowledgedAt !== null)
                · acknowledged @if ($incident->acknowledgedBy !== null) by {{ $incident->acknowledgedBy }} @endif @include('queen-monitor::dashboard.parts.time', ['at' => $incident->acknowledgedAt])
            @endif
            @if ($incident->silenced) · silenced @endif
            @if ($now?->measured === false) · <b>cannot be measured now</b> @endif
        </small>
        <div class="explanation">
            @if ($now === null)
                <p><b>It is no longer found.</b> The next check ends it.</p>
            @else
                @include('queen-monitor::dashboard.parts.explanation', ['of' => $now])
            @endif
            @include('queen-monitor::dashboard.parts.log')
            <div class="actions">
                @include('queen-monitor::dashboard.parts.finding-link', ['of' => $now ?? $incident])
                @if ($mayManage && $now !== null)
                    @if ($incident->acknowledgedAt === null)
                        @include('queen-monitor::dashboard.parts.action', ['change' => 'acknowledge', 'id' => $incident->id, 'label' => 'Acknowledge'])
                    @endif
                    @unless ($incident->silenced)
                        <a class="button silence" href="{{ $address->to('alerts', ['kind' => $incident->kind, 'class' => $incident->class, 'queue' => $incident->class === null && $incident->queue !== null ? "{$incident->connection}:{$incident->queue}" : null]) }}#silences">Silence…</a>
                    @endunless
                    @if ($now->closable)
                        @include('queen-monitor::dashboard.parts.action', ['change' => 'close', 'id' => $incident->id, 'label' => 'Close', 'question' => 'Close this incident, though no recovery was measured?'])
                    @endif
                @endif
            </div>
        </div>
    </div>
</li>
