@use('QueenMonitor\Sources\Batches\Batches')
@use('QueenMonitor\Wording\Figures')
@extends('queen-monitor::dashboard.layout', ['title' => ($batch->name ?? '') === '' ? 'Batch' : $batch->name, 'above' => $address->get('id'), 'section' => 'batches'])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        <div id="stall">@include('queen-monitor::dashboard.parts.condition', ['condition' => $batch->condition])</div>
        <dl class="figures" id="counts">
            <div><dt>{{ $batch->percent === null && $batch->skipped === null ? 'Counted as done' : 'Processed' }}</dt><dd>{{ Figures::count($batch->processed) }}</dd><dd>of {{ Figures::some($batch->total, 'job') }}{{ $batch->skipped > 0 ? ', and '.Figures::count($batch->skipped).' skipped' : '' }}</dd></div>
            <div><dt>Not run</dt><dd>{{ Figures::count($batch->pending) }}</dd><dd>dispatched to <a href="{{ $address->to('queue', ['name' => "{$batch->connection}:{$batch->queue}"]) }}">{{ $batch->connection }}:{{ $batch->queue }}</a></dd></div>
            <div><dt>Failed</dt><dd @class(['bad' => $batch->failed > 0])>{{ Figures::count($batch->failed) }}</dd><dd>and not made good since</dd></div>
            <div><dt>Time left</dt><dd>{{ Figures::seconds($batch->secondsLeft) }}</dd><dd>created @include('queen-monitor::dashboard.parts.time', ['at' => $batch->createdAt])</dd></div>
        </dl>
        <section class="card" id="batch">
            <header>
                <h2>@include('queen-monitor::dashboard.parts.badge', ['level' => $batch->condition->level, 'label' => $batch->condition->label]) @include('queen-monitor::dashboard.parts.batch-progress', ['words' => ' have run'])</h2>
                <div class="actions">
                    <a class="button" id="batch-attempts" href="{{ $address->to('history', ['batch' => $batch->id]) }}">Its attempts</a>
                    @if ($mayManage && $causes !== [] && Batches::isOpen($batch))
                        <a class="button" id="retry-batch" href="{{ $address->to('failed/confirm', ['batch' => $batch->id]) }}">Retry its failed jobs…</a>
                    @endif
                    @if ($mayManage && Batches::isOpen($batch))
                        @include('queen-monitor::dashboard.parts.change', ['formId' => 'cancel-batch', 'to' => $address->to('batches/cancel'), 'fields' => ['id' => $batch->id], 'label' => 'Cancel', 'question' => 'Cancel this batch? That cannot be undone'.($batch->failed > 0 ? ', and its failed jobs can then not be retried from here.' : '.')])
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
                <p class="caveat">{{ Figures::some($others, 'failed job is', 'failed jobs are') }} not listed: no longer among the failed, not known to the batch, or past what this page reads.</p>
            @endif
            @if ($batch->state === 'cancelled')
                <p class="caveat">It was cancelled @include('queen-monitor::dashboard.parts.time', ['at' => $batch->endedAt]). A job that checks for that ends at once, even if it is retried.</p>
            @endif
        </section>
    @endif
@endsection
