@extends('queen-monitor::dashboard.layout', ['title' => 'Locks', 'section' => 'locks', 'refreshSeconds' => 10])
@use('QueenMonitor\Sources\Locks\LockSnapshot')
@use('QueenMonitor\Wording\Figures')

@section('content')
    @include('queen-monitor::dashboard.parts.fault')
    @if ($fault === null)
        <section class="card" id="locks">
            <header>
                <h2>{{ Figures::some($paging->total, 'lock') }} <small>of unique and non-overlapping jobs, those left behind first</small></h2>
                @if ($mayManage && $left > 1)
                    <a class="button" id="release-left" href="{{ $address->to('locks/confirm', ['id' => 'left']) }}">Release all {{ number_format($left) }} left behind</a>
                @endif
            </header>
            @if ($paging->total === 0)
                <p class="empty">No job holds a lock.</p>
            @else
                @component('queen-monitor::dashboard.parts.table')
                    @slot('head') <th>Lock</th><th>Keeps it from</th><th>State</th><th class="number">Expires in</th><th><span class="unseen">Actions</span></th> @endslot
                    @foreach ($paging->rows as $lock)
                        <tr id="lock-{{ $lock->id }}">
                            <th scope="row">@includeWhen($lock->class !== null, 'queen-monitor::dashboard.parts.class-link', ['name' => $lock->class]) <small>{{ $lock->name }}</small></th>
                            <td data-label="Keeps it from">{{ $lock->isUnique ? 'Being dispatched' : 'Running' }}</td>
                            <td data-label="State" class="wide said">@include('queen-monitor::dashboard.parts.badge', LockSnapshot::BADGES[$lock->state]) <small>{{ $lock->reason }}</small></td>
                            <td data-label="Expires in" class="number">{{ $lock->expiresInSeconds === null ? 'never' : Figures::seconds($lock->expiresInSeconds) }}</td>
                            <td class="number">
                                @includeWhen($mayManage && $lock->state === 'left', 'queen-monitor::dashboard.parts.change', ['formId' => "release-{$lock->id}", 'to' => $address->to('locks/release'), 'fields' => ['id' => $lock->id], 'label' => 'Release', 'question' => 'Release this lock?'])
                                @if ($mayManage && $lock->state === 'unsure')
                                    <a class="button" href="{{ $address->to('locks/confirm', ['id' => $lock->id]) }}">Release…</a>
                                @endif
                            </td>
                        </tr>
                    @endforeach
                @endcomponent
                @include('queen-monitor::dashboard.parts.paging')
            @endif
            @unless ($isWhole) <p class="caveat">{{ LockSnapshot::CUT }}</p> @endunless
        </section>
    @endif
@endsection
