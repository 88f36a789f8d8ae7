@use('QueenMonitor\Http\Dashboard\Format')
@extends('queen-monitor::dashboard.layout', ['title' => Format::splitClass($job->line->class ?? 'Arguments')[1], 'above' => $address->get('id'), 'section' => 'queues', 'refreshSeconds' => 86400])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        <section class="card" id="arguments">
            <header><h2>Arguments <small>read from its payload just now, with secrets hidden</small></h2></header>
            @include('queen-monitor::dashboard.parts.arguments')
            @include('queen-monitor::dashboard.parts.waiting-rows', ['runs' => [], 'jobs' => [$job]])
        </section>
    @endif
@endsection
