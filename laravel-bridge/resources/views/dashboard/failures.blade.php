@extends('queen-monitor::dashboard.layout', ['title' => 'Failures', 'section' => 'failures'])
@use('QueenMonitor\Wording\Figures')

@section('content')
    @if ($outage === null)
        @include('queen-monitor::dashboard.parts.caps', ['notices' => $caps])
        <section class="card" id="groups">
            <header>
                <h2>{{ Figures::some($paging->total, 'cause') }} <small>{{ $when }}</small></h2>
                <form class="filters" role="search" autocomplete="off" action="{{ $address->here() }}">
                    <input type="search" id="exception" name="exception" value="{{ $search }}" placeholder="Exception, message or class" aria-label="Exception, message or class">
                    @include('queen-monitor::dashboard.parts.select', ['field' => 'class', 'all' => 'All classes', 'options' => $classes, 'chosen' => $class])
                    <button id="filter">Filter</button>
                    @include('queen-monitor::dashboard.parts.kept-query', ['names' => [...$address::TIME]])
                </form>
            </header>
            @forelse ($paging->rows as $group)
                @include('queen-monitor::dashboard.parts.failure-group')
            @empty
                @if ($search !== '' || $class !== null)
                    <p class="empty">{{ $searchNotices === [] ? 'No failure matches.' : 'Nothing that could be searched matches.' }} <a href="{{ $address->with(['exception' => null, 'class' => null]) }}">Clear the filters</a></p>
                @else
                    <p class="empty">@if ($isWhole)No failure was recorded in {{ $when }}. {{ $sight?->countedSince }}@else What went wrong in {{ $when }} is not known here. <a href="{{ $address->to('failed') }}">See Laravel's failed jobs</a>@endif</p>
                @endif
            @endforelse
            @foreach ($searchNotices as $notice)
                <p class="caveat search-notice">{{ $notice }}</p>
            @endforeach
            @include('queen-monitor::dashboard.parts.paging')
        </section>

        @if ($crashers !== [])
            <section class="card" id="crashers">
                <header><h2>Jobs under which more than one worker died</h2></header>
                @component('queen-monitor::dashboard.parts.table', ['texts' => ['Job', 'Causes', 'State'], 'numbers' => ['Crashes', 'Last']])
                    @foreach ($crashers as $job)
                        <tr id="crasher-{{ md5($job->jobId) }}">
                            <th scope="row">
                                @include('queen-monitor::dashboard.parts.job-link', ['id' => $job->jobId])
                                <small>{{ $job->class }}</small>
                            </th>
                            <td data-label="Causes">{{ ucfirst($job->summary) }}</td>
                            <td data-label="State">@include('queen-monitor::dashboard.parts.badge', $job->unfinished ? ['level' => 'error', 'label' => 'Unfinished'] : ['level' => 'quiet', 'label' => 'Ended'])</td>
                            <td data-label="Crashes" class="number">{{ Figures::count($job->crashes) }}</td>
                            <td data-label="Last" class="number">@include('queen-monitor::dashboard.parts.time', ['at' => $job->lastSeen])</td>
                        </tr>
                    @endforeach
                @endcomponent
            </section>
        @endif

        <section class="card" id="lookup">
            <header>
                <h2>One job's attempts <small>by the UUID that queue:failed shows</small></h2>
                <form class="filters" action="{{ $address->to('failures/job') }}">
                    <input id="job-id" name="id" required placeholder="Job UUID" aria-label="Job UUID">
                    <button>Look up</button>
                    @include('queen-monitor::dashboard.parts.kept-query', ['names' => [...$address::TIME, 'class', 'exception', 'page']])
                </form>
            </header>
        </section>
    @endif
@endsection
