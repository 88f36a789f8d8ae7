@if ($mayManage && $worker->canStop)
    <a class="button stop" href="{{ $address->plain('workers/confirm', ['id' => $worker->job->jobId]) }}">Stop…</a>
@endif
