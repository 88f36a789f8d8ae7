@use('QueenMonitor\Http\Dashboard\Format')
@extends('queen-monitor::dashboard.layout', ['title' => Format::splitClass($job->line->class ?? 'Arguments')[1], 'above' => $address->get('id'), 'parent' => 'Failed jobs', 'section' => 'failed', 'refreshSeconds' => 86400])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        <section class="card" id="arguments">
            <header>
                <h2>Arguments <small>read from its payload just now, with secrets hidden</small></h2>
                @include('queen-monitor::dashboard.parts.failed-job-actions')
            </header>
            @include('queen-monitor::dashboard.parts.arguments')
            <p class="caveat">It failed on {{ $job->row->connection }}:{{ $job->queue }} @include('queen-monitor::dashboard.parts.time', ['at' => $job->line->failedAt]) with {{ implode(': ', array_filter([$job->line->exception, $job->line->message])) }}</p>
        </section>
    @endif
@endsection
