@extends('queen-monitor::dashboard.layout', ['title' => 'Release locks', 'above' => 'confirm', 'parent' => 'Locks', 'section' => 'locks', 'refreshSeconds' => 86400])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        {{-- Kept through a refresh, so that the button confirms the preview that the visitor read. --}}
        <section class="card" id="confirm" data-keep>
            <header><h2>{{ $choice->locks === [] ? 'No lock is known to be left behind' : Illuminate\Support\Str::before($preview->question, '?').'?' }}</h2></header>
            @include('queen-monitor::dashboard.parts.preview')
            @if ($choice->locks !== [])
                <form class="fields" id="release" method="post" action="{{ $address->to('locks/release') }}">
                    @include('queen-monitor::dashboard.parts.form-tokens')
                    <input type="hidden" name="id" value="{{ implode(',', $choice->ids()) }}">
                    <input type="hidden" name="accept_risk" value="{{ implode(',', $choice->ids('unsure')) }}">
                    <button class="primary">{{ $choice->ids('unsure') === [] ? 'Release' : 'Release at that risk' }}</button>
                    <a class="button" href="{{ $address->to('locks') }}">Back</a>
                </form>
            @endif
        </section>
    @endif
@endsection
