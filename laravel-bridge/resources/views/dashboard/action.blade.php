@use('QueenMonitor\Wording\ActionWords')
@extends('queen-monitor::dashboard.layout', ['title' => $fault === null ? ActionWords::name($action) : 'Action', 'above' => $address->get('id'), 'section' => 'actions', 'refreshSeconds' => ($action->state ?? '') === 'running' ? 2 : 30])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        <section class="card" id="action">
            <header>
                <h2>
                    @include('queen-monitor::dashboard.parts.action-state')
                    @if ($action->matched !== null)
                        <progress max="{{ max(1, $action->matched) }}" value="{{ $action->done + $action->skipped }}" aria-label="Progress"></progress>
                    @endif
                    <span id="count">{{ ActionWords::count($action) }}</span>
                </h2>
                <div class="actions">
                    @includeWhen($mayManage && $action->state === 'running', 'queen-monitor::dashboard.parts.change', ['formId' => 'stop', 'to' => $address->to('actions/stop'), 'fields' => ['id' => $action->id], 'label' => 'Stop'])
                    @if (in_array($action->action, ['retry', 'discard'], true))
                        <a class="button" href="{{ $address->to('failed') }}">Failed jobs</a>
                    @endif
                </div>
            </header>
            <p class="caveat"><b>{{ ucfirst($action->subject) }}.</b> Started @include('queen-monitor::dashboard.parts.time', ['at' => $action->startedAt]) by {{ $action->by }}.</p>
            @if ($action->state === 'interrupted')
                <p class="caveat bad">{{ $action->doneIsExact ? 'Its process was ended before it had finished.' : 'Its process has fallen silent, and its host has not told how far it got.' }} The rest are as they were, so it can be started again.</p>
            @endif
            @foreach ($action->notes as $note)
                <p class="caveat">{{ $note }}</p>
            @endforeach
        </section>
    @endif
@endsection
