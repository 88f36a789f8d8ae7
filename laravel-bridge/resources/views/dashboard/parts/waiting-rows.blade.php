{{-- The jobs that run (`runs`) and that wait (`jobs`). --}}
@use('QueenMonitor\Actions\Waiting\Move')
@use('QueenMonitor\Sources\Waiting\WaitingWords')
@component('queen-monitor::dashboard.parts.table')
    @slot('head') <th>Job</th><th>State</th><th>Tags</th><th><span class="unseen">Actions</span></th> @endslot
    @foreach ($runs as $run)
        @php($job = $run->worker->job)
        <tr id="run-{{ md5($job->jobId.$run->startedUs) }}">
            <th scope="row"><a href="{{ $address->job($job->jobId) }}">{{ $job->class }}</a> <small>{{ $job->jobId }}</small></th>
            <td data-label="State" class="wide said"><b>Running</b> <small>on {{ $job->connection }}:{{ $job->queue }}, {{ WaitingWords::running($run) }}</small></td>
            <td data-label="Tags" class="wide said">{{ implode(' ', $job->tags) }}</td>
            <td class="number">@include('queen-monitor::dashboard.parts.stop', ['worker' => $run->worker])</td>
        </tr>
    @endforeach
    @foreach ($jobs as $job)
        @php($name = "{$job->target->connection}:{$job->target->queue}")
        <tr id="waiting-{{ md5($job->line->jobId.($job->line->flaw === null ? '' : $loop->index)) }}">
            <th scope="row">
                @if ($job->line->flaw === null)
                    <a href="{{ $address->job($job->line->jobId) }}">{{ $job->line->class }}</a> <small>{{ $job->line->jobId }}</small>
                @else
                    {{ $job->line->class }} <small class="bad">{{ $job->line->flaw }} No action takes it.</small>
                @endif
            </th>
            <td data-label="State" class="wide said"><b>{{ ucfirst($job->state->value) }}</b> <small>on {{ $name }}, {{ WaitingWords::where($job) }}</small></td>
            <td data-label="Tags" class="wide said">{{ implode(' ', $job->line->tags) }}</td>
            <td class="number">
                @if ($mayManage && $job->line->flaw === null)
                    <div class="actions">
                        <a class="button" href="{{ $address->plain('queue/arguments', ['name' => $name, 'id' => $job->line->jobId]) }}">Arguments</a>
                        @foreach (array_filter(Move::cases(), fn ($move) => in_array($job->state, $move->usualStates(), true)) as $move)
                            <a class="button" href="{{ $address->plain('queue/confirm', ['name' => $name, 'action' => $move->value, 'job' => $job->line->jobId]) }}">{{ $move->label() }}…</a>
                        @endforeach
                    </div>
                @endif
            </td>
        </tr>
    @endforeach
@endcomponent
