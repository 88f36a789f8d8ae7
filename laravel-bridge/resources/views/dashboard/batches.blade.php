@extends('queen-monitor::dashboard.layout', ['title' => 'Batches', 'section' => 'batches'])
@use('QueenMonitor\Wording\Figures')

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        <section class="card" id="batches">
            <header>
                <h2>Job batches <small>newest first</small></h2>
                <nav class="segments" aria-label="Which batches">
                    @foreach (['All' => null, 'Unfinished' => '1'] as $label => $value)
                        <a href="{{ $address->with(['unfinished' => $value, 'before' => null]) }}" @if ($value === $address->get('unfinished')) aria-current="true" @endif>{{ $label }}</a>
                    @endforeach
                </nav>
            </header>
            @if ($batches === [])
                <p class="empty">{{ match (true) {
                    $address->get('before') !== null => 'There is no older one.',
                    $address->get('unfinished') !== null => 'No batch of the last week is unfinished.',
                    default => 'There is no batch. Those made with Bus::batch() appear here.',
                } }}</p>
            @else
                @component('queen-monitor::dashboard.parts.table', ['texts' => ['Batch', 'State', 'Progress'], 'numbers' => ['Jobs', 'Failed', 'Time left', 'Created']])
                    @foreach ($batches as $batch)
                        <tr id="batch-{{ md5($batch->id) }}">
                            <th scope="row"><a href="{{ $address->to('batches/batch', ['id' => $batch->id]) }}">{{ $batch->name === '' ? $batch->id : $batch->name }}</a> <small>{{ $batch->connection }}:{{ $batch->queue }}</small></th>
                            <td data-label="State">@include('queen-monitor::dashboard.parts.badge', ['level' => $batch->condition->level, 'label' => $batch->condition->label]) @if (!in_array($batch->condition->cause, [null, 'unknown', 'failures'], true)) <small>{{ str_replace('_', ' ', $batch->condition->cause) }}</small> @endif</td>
                            <td data-label="Progress" class="double">@include('queen-monitor::dashboard.parts.batch-progress', ['words' => ''])</td>
                            <td data-label="Jobs" class="number">{{ Figures::count($batch->total) }}</td>
                            <td data-label="Failed" class="number {{ $batch->failed > 0 ? 'bad' : 'zero' }}">{{ Figures::count($batch->failed) }}</td>
                            <td data-label="Time left" class="number">{{ Figures::seconds($batch->secondsLeft) }}</td>
                            <td data-label="Created" class="number">@include('queen-monitor::dashboard.parts.time', ['at' => $batch->createdAt])</td>
                        </tr>
                    @endforeach
                @endcomponent
            @endif
            @include('queen-monitor::dashboard.parts.older')
        </section>
    @endif
@endsection
