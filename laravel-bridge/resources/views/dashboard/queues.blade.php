@extends('queen-monitor::dashboard.layout', ['title' => 'Queues', 'section' => 'queues'])

@section('content')
    @include('queen-monitor::dashboard.parts.queues', ['isBrief' => false])
    @include('queen-monitor::dashboard.parts.over-time')
@endsection
