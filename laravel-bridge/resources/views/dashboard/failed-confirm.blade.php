@php($action = $address->get('action') === 'discard' ? 'discard' : 'retry')
@extends('queen-monitor::dashboard.layout', ['title' => ucfirst($action).' failed jobs', 'above' => 'confirm', 'parent' => 'Failed jobs', 'section' => 'failed', 'refreshSeconds' => 86400, 'showsFlaws' => true])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        {{-- Kept through a refresh, so that the button confirms the preview that the visitor read. --}}
        <section class="card" id="confirm" data-keep>
            <header><h2>{{ $choice->selection->count === 0 ? "Nothing to {$action}" : $preview->question }}</h2></header>
            @if ($choice->tally->jobs === 0 && $preview->warnings === [])
                <p class="empty">{{ $choice->filter->isEmpty() ? 'There is no failed job.' : "No failed job matches {$choice->filter->inWords()}." }}</p>
            @endif
            @include('queen-monitor::dashboard.parts.preview')
            @if ($choice->selection->count > 0)
                <p class="caveat">
                    {{ $action === 'retry' ? 'They go back on their queues, oldest first.' : 'They are deleted, and cannot be brought back.' }}
                    No other job is taken.
                </p>
                <form class="fields" id="sweep" method="post" action="{{ $address->to("failed/{$action}") }}">
                    @include('queen-monitor::dashboard.parts.form-tokens')
                    <input type="hidden" name="selection" value="{{ $choice->selection }}">
                    <input type="hidden" name="subject" value="{{ $choice->filter->inWords() }}">
                    @if ($action === 'retry')
                        <label class="fit">Jobs a second <input id="per-second" name="per_second" value="{{ $flash['typed']['per_second'] ?? '' }}" inputmode="decimal" pattern="\s*[0-9.,]*[1-9][0-9.,]*\s*" title="A number above 0, such as 50 or 0.5" placeholder="As fast as possible" @isset($flash['field']) aria-invalid="true" aria-describedby="pace-flaw" @endisset></label>
                    @endif
                    <button class="primary">{{ rtrim($preview->question, '?') }}</button>
                    <a class="button" href="{{ $address->up() }}">Back</a>
                    @isset($flash['field']) <p class="flaw" id="pace-flaw">{{ $flash['text'] }}</p> @endisset
                </form>
            @endif
        </section>
    @endif
@endsection
