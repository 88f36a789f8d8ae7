@extends('queen-monitor::dashboard.layout', ['title' => 'Alerts', 'section' => 'alerts'])
@use('QueenMonitor\Wording\LocalTime')
@use('QueenMonitor\Wording\Figures')

@section('lead')
    <section id="verdict" class="card verdict {{ $judgement->level }}" data-judged="unknown-verdict">
        @include('queen-monitor::dashboard.parts.verdict', ['linksToFindings' => $judgement->findings !== []])
        @foreach ($obstacles as $finding)
            @include('queen-monitor::dashboard.parts.finding', ['isOpen' => $loop->first])
        @endforeach
    </section>
@endsection

@section('content')
    @if ($listing === null)
        @include('queen-monitor::dashboard.parts.notice', ['level' => 'error', 'lead' => 'The history and the silences cannot be read.', 'text' => $outage === null ? $problem : ''])
        @if ($remembered !== [])
            <section class="card" id="open" data-judged="unknown-verdict">
                <header><h2>{{ Figures::some(count($remembered), 'open incident') }} <small>from the copy in the cache</small></h2></header>
                @foreach (array_slice($remembered, 0, 10) as $finding)
                    @include('queen-monitor::dashboard.parts.finding', ['isOpen' => $loop->first, 'isOnAlerts' => true])
                @endforeach
                @if (count($remembered) > 10)
                    <div class="more"><a href="{{ $address->to('', ['kind' => 'all']) }}">{{ number_format(count($remembered) - 10) }} more</a></div>
                @endif
            </section>
        @endif
    @else
        @foreach ($listing->warnings as $warning)
            @include('queen-monitor::dashboard.parts.notice', ['level' => 'warning', 'lead' => 'Part of the record cannot be read.', 'text' => $warning])
        @endforeach

        <section class="card" id="open">
            <header>
                <h2>{{ Figures::some($open->total, 'open incident') }}</h2>
                <span class="muted" id="last-check">
                    @if ($listing->checkedAt === null)
                        No run of queen:check is on record
                    @else
                        queen:check last ran @include('queen-monitor::dashboard.parts.time', ['at' => $listing->checkedAt])
                    @endif
                </span>
            </header>
            @if ($open->total === 0)
                <p class="empty">None was open at the last check.</p>
            @else
                <ul class="findings">
                    @foreach ($open->rows as $incident)
                        @include('queen-monitor::dashboard.parts.incident')
                    @endforeach
                </ul>
                @include('queen-monitor::dashboard.parts.paging', ['paging' => $open])
            @endif
        </section>

        @include('queen-monitor::dashboard.parts.silences')

        <section class="card" id="history">
            <header><h2>Ended <small>in the last 30 days, newest first</small></h2></header>
            @forelse ($history->rows as $incident)
                <details class="group" id="ended-{{ $incident->id }}-{{ $incident->since }}" @if ($incident->id === $address->get('incident')) open @endif>
                    <summary>
                        <span class="cause">
                            <span>@include('queen-monitor::dashboard.parts.badge', $incident->ending === 'recovered' ? ['level' => 'ok', 'label' => 'Recovered'] : ['level' => 'quiet', 'label' => 'No longer checked']) <b>{{ $incident->title }}</b></span>
                        </span>
                        <small class="tally"><span>lasted {{ Figures::seconds(max(0, $incident->endedAt - $incident->since)) }}, ended @include('queen-monitor::dashboard.parts.time', ['at' => $incident->endedAt ?? $incident->since])</span></small>
                    </summary>
                    <div class="explanation">
                        <p class="muted">
                            {{ ucfirst($incident->severity) }}, opened {{ LocalTime::format($incident->since, 'D j M, H:i:s') }}@if ($incident->acknowledgedBy !== null), acknowledged by {{ $incident->acknowledgedBy }}@endif. As last seen:
                        </p>
                        @include('queen-monitor::dashboard.parts.message', ['text' => $incident->message])
                        @include('queen-monitor::dashboard.parts.effects', ['effects' => $incident->effects])
                        @if ($incident->endingReason !== null) <p>{{ $incident->endingReason }}</p> @endif
                        @include('queen-monitor::dashboard.parts.log')
                        <div class="actions">@include('queen-monitor::dashboard.parts.finding-link', ['of' => $incident, 'hasEnded' => true])</div>
                    </div>
                </details>
            @empty
                <p class="empty">No incident has ended in the last 30 days.</p>
            @endforelse
            @include('queen-monitor::dashboard.parts.paging', ['paging' => $history, 'hidesTotal' => $listing->historyIsCut])
        </section>
    @endif
@endsection
