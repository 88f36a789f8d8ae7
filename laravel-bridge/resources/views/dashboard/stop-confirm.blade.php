@extends('queen-monitor::dashboard.layout', ['title' => 'Stop a job', 'above' => 'confirm', 'section' => 'workers', 'refreshSeconds' => 86400])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        {{-- Kept through a refresh, so that the button confirms the attempt that the visitor read of. --}}
        <section class="card" id="confirm" data-keep>
            <header><h2>{{ $preview->question }}</h2></header>
            @include('queen-monitor::dashboard.parts.preview')
            <form class="fields" id="stop" method="post" action="{{ $address->plain('workers/stop', ['id' => $run->worker->job->jobId]) }}">
                @include('queen-monitor::dashboard.parts.form-tokens')
                <input type="hidden" name="id" value="{{ $run->worker->job->jobId }}">
                <input type="hidden" name="started_us" value="{{ $run->startedUs }}">
                <input type="hidden" name="kill" value="{{ (int) $kills }}">
                <button class="primary">{{ $kills ? 'Stop or kill' : 'Stop' }}</button>
                @unless ($kills) <a class="button" id="or-kill" href="{{ $address->with(['kill' => 1]) }}">If it will not end…</a> @endunless
                <a class="button" href="{{ $address->to('workers') }}">Back</a>
            </form>
        </section>
    @endif
@endsection
