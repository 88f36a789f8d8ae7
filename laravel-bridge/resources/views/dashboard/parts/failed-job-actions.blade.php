{{-- For the one failed `job`. --}}
<div class="actions">
    @if ($job->flaw() === null)
        @include('queen-monitor::dashboard.parts.change', ['formId' => 'retry-job', 'to' => $address->to('failed/retry'), 'fields' => ['only' => $job->row->id, 'up_to' => $job->row->position], 'label' => 'Retry'])
    @endif
    @include('queen-monitor::dashboard.parts.change', ['formId' => 'discard-job', 'to' => $address->to('failed/discard'), 'fields' => ['only' => $job->row->id, 'up_to' => $job->row->position], 'label' => 'Discard', 'question' => 'Discard this job for good?'])
    @if ($address->section() !== 'failed')
        <a class="button" id="see-arguments" href="{{ $address->to('failed/arguments', ['id' => $job->row->id]) }}">Arguments</a>
    @elseif ($job->line->jobId !== '')
        <a class="button" href="{{ $address->job($job->line->jobId) }}">Timeline</a>
    @endif
</div>
