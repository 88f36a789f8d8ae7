@extends('queen-monitor::dashboard.layout', ['title' => $address->get('name'), 'above' => 'confirm', 'section' => 'queues', 'refreshSeconds' => 86400])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        {{-- Kept through a refresh, so that the button confirms the preview that the visitor read. --}}
        <section class="card" id="confirm" data-keep>
            <header><h2>{{ $order === null ? 'There is nothing to do' : $preview->question }}</h2></header>
            @include('queen-monitor::dashboard.parts.preview')
            <form class="fields" id="move" method="post" action="{{ $address->plain('queue/move', ['name' => $address->get('name')]) }}">
                @if ($order !== null)
                    @include('queen-monitor::dashboard.parts.form-tokens')
                    <input type="hidden" name="selection" value="{{ $order }}">
                    <button class="primary">{{ $move->label() }}</button>
                @endif
                <a class="button" href="{{ $address->plain('queue', ['name' => $address->get('name')]) }}">Back</a>
            </form>
        </section>
    @endif
@endsection
