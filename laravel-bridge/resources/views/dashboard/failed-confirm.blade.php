@php($action = $address->get('action') === 'discard' ? 'discard' : 'retry')
@extends('queen-monitor::dashboard.layout', ['title' => ucfirst($action).' failed jobs', 'above' => 'confirm', 'parent' => 'Failed jobs', 'section' => 'failures', 'refreshSeconds' => 86400])

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        <section class="card" id="confirm">
            <header><h2>{{ $tally->inWords() }} <small>{{ $filter->inWords() }}</small></h2></header>
            @if ($tally->jobs === 0 && $tally->isWhole)
                <p class="empty">No failed job matches.</p>
            @else
                <div class="scroll">
                    <table>
                        <thead><tr><th>Class</th><th class="number">Jobs</th></tr></thead>
                        <tbody>
                            @foreach ($tally->classes() as $row)
                                <tr><th scope="row">@include('queen-monitor::dashboard.parts.class-link', ['name' => $row['class']])</th><td data-label="Jobs" class="number">{{ number_format($row['jobs']) }}</td></tr>
                            @endforeach
                        </tbody>
                    </table>
                </div>
                <p class="caveat">
                    {{ $action === 'retry' ? 'They go back on their queues, oldest first.' : 'They are deleted, and cannot be brought back.' }}
                    No job that fails from now on is taken.
                    @unless ($tally->isWhole) The count stopped early. Every job that matches is taken, counted or not. @endunless
                </p>
                <form class="fields" id="sweep" method="post" action="{{ $address->to("failed/{$action}") }}">
                    @csrf
                    @foreach ([...$filter->fields, 'ids' => implode(',', $filter->ids), 'all' => '1', 'up_to' => $upTo, 'matched' => $tally->isWhole ? $tally->jobs : ''] as $field => $value)
                        <input type="hidden" name="{{ $field }}" value="{{ $value }}">
                    @endforeach
                    @if ($action === 'retry')
                        <label class="fit">Jobs a second <input id="per-second" name="per_second" inputmode="decimal" pattern="\s*[0-9.,]*[1-9][0-9.,]*\s*" title="A number above 0, such as 50 or 0.5" placeholder="As fast as possible"></label>
                    @endif
                    <button class="primary">{{ ucfirst($action) }} {{ lcfirst($tally->inWords()) }}</button>
                    <a class="button" href="{{ $address->up() }}">Back</a>
                </form>
            @endif
        </section>
    @endif
@endsection
