{{-- The page of `PageContext::list()`, which needs no template of its own. --}}
@extends('queen-monitor::dashboard.layout')

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        <section class="card" id="{{ $section }}">
            <header><h2>{{ $table->heading }} <small>{{ $table->remark }}</small></h2></header>
            @if ($table->rows === [])
                <p class="empty">{{ $table->whenEmpty }}</p>
            @else
                @component('queen-monitor::dashboard.parts.table', ['texts' => array_diff(array_keys($table->rows[0]), $table->numbers), 'numbers' => $table->numbers])
                    @foreach ($table->rows as $row)
                        <tr>
                            @foreach ($row as $header => $cell)
                                @if ($loop->first)
                                    <th scope="row">{{ $cell }}</th>
                                @else
                                    <td data-label="{{ $header }}" @class(['number' => in_array($header, $table->numbers, true), 'wide' => $loop->index === 1])>{{ $cell }}</td>
                                @endif
                            @endforeach
                        </tr>
                    @endforeach
                @endcomponent
            @endif
            @include('queen-monitor::dashboard.parts.older', ['next' => $table->next])
        </section>
    @endif
@endsection
