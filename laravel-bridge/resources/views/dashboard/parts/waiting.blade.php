@use('QueenMonitor\Actions\Waiting\Move')
@use('QueenMonitor\Sources\Waiting\Sought')
@php($filter = Illuminate\Support\Arr::only($address->given(), Sought::FIELDS))
<section class="card" id="jobs">
    <header>
        <h2>Waiting jobs <small>in the order in which they would run</small></h2>
        @if ($mayManage && $found->jobs !== [])
            <div class="actions">
                @foreach (Move::cases() as $move)
                    @php($states = $sought->states === [] ? $move->usualStates() : array_filter($move->states(), fn ($state) => in_array($state, $sought->states, true)))
                    @if (array_filter($states, fn ($state) => $queue->{$state->value} > 0) !== [])
                        <a class="button" id="{{ $move->value }}-all" href="{{ $address->plain('queue/confirm', ['name' => $queue->name(), 'action' => $move->value, ...$filter, 'all' => '1']) }}">{{ $move->label() }}: {{ $filter === [] ? 'all' : 'all that match' }}…</a>
                    @endif
                @endforeach
            </div>
        @endif
    </header>
    <form class="fields" role="search" autocomplete="off" action="{{ $address->here() }}#jobs">
        @foreach (['class' => 'Class', 'tag' => 'Tag', 'job' => 'UUID'] as $field => $label)
            <label>{{ $label }} <input id="filter-{{ $field }}" name="{{ $field }}" value="{{ $address->get($field) }}" autocapitalize="off" spellcheck="false"></label>
        @endforeach
        <label>State @include('queen-monitor::dashboard.parts.select', ['field' => 'state', 'all' => 'Any', 'options' => ['pending', 'delayed', 'held'], 'chosen' => $address->get('state')])</label>
        <button id="filter">Filter</button>
        @include('queen-monitor::dashboard.parts.kept-query', ['names' => ['name', 'batch', ...$address::TIME]])
    </form>
    @if ($found->jobs !== [])
        @include('queen-monitor::dashboard.parts.waiting-rows', ['runs' => [], 'jobs' => $found->jobs])
    @elseif ($found->gaps === [])
        <p class="empty">{{ $filter === [] ? 'No job waits.' : 'No waiting job matches.' }} {{ $found->hint }}</p>
    @endif
    @if ($page > 1 || $found->hasMore)
        <nav class="paging" aria-label="More jobs">
            @if ($page > 1) <a class="button" id="previous-page" rel="prev" href="{{ $address->with(['page' => $page - 1]) }}#jobs">Previous</a> @endif
            @if ($found->hasMore) <a class="button" id="next-page" rel="next" href="{{ $address->with(['page' => $page + 1]) }}#jobs">Next</a> @endif
        </nav>
    @endif
    @foreach ($found->gaps as $gap)
        <p class="caveat">{{ $gap }}</p>
    @endforeach
</section>
