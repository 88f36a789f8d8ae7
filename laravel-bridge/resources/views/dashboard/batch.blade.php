@use('QueenMonitor\Alerts\Stalls')
@use('QueenMonitor\Wording\Figures')
@extends('queen-monitor::dashboard.layout', ['title' => ($batch->name ?? '') === '' ? 'Batch' : $batch->name, 'above' => $address->get('id'), 'section' => 'batches'])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        @if ($finding !== null)
            <section class="card" id="stall">@include('queen-monitor::dashboard.parts.finding', ['isOpen' => true, 'isAtItsPage' => true])</section>
        @endif
        <dl class="figures" id="counts">
            <div><dt>Processed</dt><dd>{{ Figures::count($batch->processed) }}</dd><dd>of {{ Figures::some($batch->total, 'job') }}</dd></div>
            <div><dt>Yet to run</dt><dd>{{ Figures::count($batch->pending) }}</dd><dd>on <a href="{{ $address->to('queue', ['name' => "{$batch->connection}:{$batch->queue}"]) }}">{{ $batch->connection }}:{{ $batch->queue }}</a></dd></div>
            <div><dt>Failed</dt><dd @class(['bad' => $batch->failed > 0])>{{ Figures::count($batch->failed) }}</dd><dd>and not made good since</dd></div>
            <div><dt>Time left</dt><dd>{{ Figures::seconds($batch->secondsLeft) }}</dd><dd>created @include('queen-monitor::dashboard.parts.time', ['at' => $batch->createdAt])</dd></div>
        </dl>
        <section class="card" id="batch">
            <header>
                <h2>@include('queen-monitor::dashboard.parts.badge', Stalls::badge($batch, $finding)) @include('queen-monitor::dashboard.parts.batch-progress') <small>{{ $batch->percent }}% have run</small></h2>
                <div class="actions">
                    @if ($mayManage && $causes !== [])
                        <a class="button" id="retry-batch" href="{{ $address->to('failed/confirm', ['batch' => $batch->id]) }}">Retry its failed jobs…</a>
                    @endif
                    @if ($mayManage && in_array($batch->state, ['running', 'failed'], true))
                        @include('queen-monitor::dashboard.parts.change', ['formId' => 'cancel-batch', 'to' => $address->to('batches/cancel'), 'fields' => ['id' => $batch->id], 'label' => 'Cancel', 'question' => 'Cancel this batch? That cannot be undone.'])
                    @endif
                </div>
            </header>
            @if ($causes !== [])
                @component('queen-monitor::dashboard.parts.table', ['tableId' => 'causes', 'texts' => ['Class', 'Why it failed'], 'numbers' => ['Jobs']])
                    @foreach ($causes as $cause)
                        <tr>
                            <th scope="row">@include('queen-monitor::dashboard.parts.class-link', ['name' => $cause['class']])</th>
                            <td data-label="Why it failed" class="wide said">{{ $cause['exception'] }} <small>{{ $cause['message'] }}</small></td>
                            <td data-label="Jobs" class="number"><a href="{{ $address->to('failed', ['batch' => $batch->id, 'class' => $cause['class'], 'group' => $cause['group']]) }}">{{ number_format($cause['jobs']) }}</a></td>
                        </tr>
                    @endforeach
                @endcomponent
            @endif
            @if (($others = $batch->failed - array_sum(array_column($causes, 'jobs'))) > 0)
                <p class="caveat">{{ Figures::some($others, 'failed job is', 'failed jobs are') }} not listed: queued again, discarded, or past what this page reads.</p>
            @endif
            @if ($batch->state === 'cancelled')
                <p class="caveat">It was cancelled @include('queen-monitor::dashboard.parts.time', ['at' => $batch->endedAt]) by a person, or by Laravel at the first failure of a batch without <code>allowFailures()</code>. A job that checks for that ends at once, even if it is retried.</p>
            @endif
        </section>
    @endif
@endsection
