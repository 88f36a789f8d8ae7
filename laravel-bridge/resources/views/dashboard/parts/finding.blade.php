{{-- A sentence and its next step. The rest is behind them. --}}
@use('QueenMonitor\Http\Dashboard\Steps\Buttons')
@use('QueenMonitor\Http\Dashboard\Steps\Step')
@php($step = Step::allOf($finding->cure, new Buttons($address, $mayManage))[0] ?? null)
<div class="finding" id="finding-{{ $finding->id }}" data-kind="{{ $finding->kind }}">
    <details class="group" id="about-{{ $finding->id }}" @if ($isOpen) open @endif>
        <summary>
            <span class="cause">
                <span>@include('queen-monitor::dashboard.parts.severity', ['severity' => $finding->severity]) <b>{{ $finding->title }}</b></span>
                <span class="gist">{{ $finding->gist }}</span>
            </span>
            <small class="tally">
                @if ($finding->since !== null)
                    <span>alert opened @include('queen-monitor::dashboard.parts.time', ['at' => $finding->since])</span>
                @endif
                <span>{{ implode(', ', array_keys(array_filter(['cannot be measured now' => !$finding->measured, 'acknowledged' => $finding->acknowledged, 'silenced' => $finding->silenced]))) }}</span>
            </small>
        </summary>
        <div class="explanation">
            @include('queen-monitor::dashboard.parts.explanation', ['of' => $finding])
            <div class="actions">
                @include('queen-monitor::dashboard.parts.finding-link', ['of' => $finding])
                @if ($finding->since !== null && !($isOnAlerts ?? false))
                    <a class="button" href="{{ $address->to('alerts', ['incident' => $finding->id]) }}">See the alert</a>
                @endif
            </div>
        </div>
    </details>
    @if ($step !== null)
        <div class="step next">@include('queen-monitor::dashboard.parts.step')</div>
    @endif
</div>
