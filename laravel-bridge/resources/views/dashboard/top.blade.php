@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Sources\Past\Tops')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\TopWords')
@extends('queen-monitor::dashboard.layout', ['title' => 'Top', 'section' => 'top', 'refreshSeconds' => 30])

@section('content')
    <section class="card" id="choose-top">
        <form class="fields" role="search" autocomplete="off" action="{{ $address->plain('top', []) }}">
            <label>Kind of tag <input id="by" name="by" list="kinds" value="{{ $address->get('by') }}" placeholder="tenant" autocapitalize="off" spellcheck="false"></label>
            <datalist id="kinds">@foreach ($top->kinds ?? [] as $kind)<option value="{{ $kind }}">@endforeach</datalist>
            @foreach (['queue' => 'Queue', 'class' => 'Class'] as $field => $label)
                <label>{{ $label }} <input id="filter-{{ $field }}" name="{{ $field }}" value="{{ $address->get($field) }}" placeholder="Any" autocapitalize="off" spellcheck="false"></label>
            @endforeach
            <button id="filter" class="primary">Show</button>
            @include('queen-monitor::dashboard.parts.kept-query', ['names' => ['limit', ...$address::TIME]])
        </form>
    </section>
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        @php($filters = ['queue' => $address->get('queue'), 'class' => $address->get('class')])
        <section class="card" id="top">
            <header>
                <h2>By {{ $top->by }} <small>{{ $when }}, most worker time first</small></h2>
                <div class="actions">
                    @if ($top->otherAttempts > 0 && $address->get('limit') === null)
                        <a class="button" id="more" href="{{ $address->with(['limit' => 250]) }}">More</a>
                    @endif
                    <a class="button" id="export" href="{{ $address->to('top/export', Illuminate\Support\Arr::only($address->given(), Tops::FIELDS)) }}">Export as CSV</a>
                </div>
            </header>
            @if ($top->rows === [])
                <p class="empty">No attempt with such a tag ended in {{ $when }}.</p>
            @else
                @component('queen-monitor::dashboard.parts.table', ['texts' => [ucfirst($top->by), 'Share'], 'numbers' => ['Worker time', 'Attempts', 'Went wrong', 'Failed', 'Average wait', 'Longest wait', 'Pending now']])
                    @foreach ($top->rows as $row)
                        @php($by = [...$filters, 'tag' => $row->tag])
                        <tr id="value-{{ md5($row->value) }}">
                            <th scope="row"><a href="{{ $address->attempts($by) }}">{{ $row->value }}</a></th>
                            <td class="wide"><progress max="1" value="{{ $row->share }}" aria-label="Share of the worker time"></progress> <small>{{ Format::percent($row->share) }}</small></td>
                            <td data-label="Worker time" class="number">{{ Figures::duration(1000 * $row->workerSeconds) }}</td>
                            <td data-label="Attempts" class="number">@include('queen-monitor::dashboard.parts.figure', ['text' => Figures::count($row->attempts)])</td>
                            <td data-label="Went wrong" class="number">@include('queen-monitor::dashboard.parts.figure', ['text' => Figures::count($row->wentWrong), 'by' => [...$by, 'outcome' => 'retried,failed,timed_out,crashed']])</td>
                            <td data-label="Failed" class="number">@include('queen-monitor::dashboard.parts.figure', ['text' => Figures::count($row->failed), 'by' => [...$by, 'outcome' => 'failed']])</td>
                            <td data-label="Average wait" class="number">{{ Figures::duration($row->waitAvgMs) }}</td>
                            <td data-label="Longest wait" class="number">{{ Figures::duration($row->waitMaxMs) }}</td>
                            <td data-label="Pending now" class="number">@if ($row->pending > 0)<a class="figure" href="{{ $address->plain('history', $by) }}" title="Show these jobs">{{ Figures::count($row->pending) }}</a>@else{{ Figures::count($row->pending) }}@endif</td>
                        </tr>
                    @endforeach
                @endcomponent
                <p class="caveat">{{ TopWords::basis($top) }}</p>
            @endif
            @foreach (array_diff(TopWords::notes($top), [$top->rangeNote]) as $note)
                <p class="caveat">{{ $note }}</p>
            @endforeach
        </section>
    @endif
@endsection
