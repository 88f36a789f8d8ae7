@extends('queen-monitor::dashboard.layout', ['title' => 'Actions', 'section' => 'actions'])
@use('QueenMonitor\Wording\ActionWords')

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        <section class="card" id="actions">
            <header><h2>Who did what <small>in the last 90 days, newest first</small></h2></header>
            @if ($listing->actions === [])
                <p class="empty">No action has been taken. Retries, discards, pauses, restarts, cancelled batches and released locks appear here.</p>
            @else
                @component('queen-monitor::dashboard.parts.table', ['texts' => ['What', 'Who', 'State'], 'numbers' => ['How many', 'When']])
                    @foreach ($listing->actions as $action)
                        <tr id="action-{{ $action->id }}">
                            <th scope="row"><a href="{{ $address->to('actions/action', ['id' => $action->id]) }}">{{ ActionWords::name($action) }}</a> <small>{{ $action->subject }}</small></th>
                            <td data-label="Who" class="wide">{{ $action->by }}</td>
                            <td data-label="State">@include('queen-monitor::dashboard.parts.action-state')</td>
                            <td data-label="How many" class="number">{{ ActionWords::count($action) }}</td>
                            <td data-label="When" class="number">@include('queen-monitor::dashboard.parts.time', ['at' => $action->startedAt])</td>
                        </tr>
                    @endforeach
                @endcomponent
            @endif
            @include('queen-monitor::dashboard.parts.older', ['next' => $listing->next])
        </section>
    @endif
@endsection
