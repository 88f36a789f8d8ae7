@extends('queen-monitor::dashboard.layout', ['title' => 'History', 'section' => 'history', 'refreshSeconds' => 30])
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Http\Dashboard\Outcomes')
@use('QueenMonitor\Wording\HistoryNotices')

@section('content')
    @php($narrowing = ['job' => 'Job', 'parent' => 'Dispatched by', 'origin' => 'Origin', 'trace' => 'Request or trace', 'batch' => 'Batch', 'tag' => 'Tag', 'class' => 'Class', 'queue' => 'Queue', 'message' => 'Message', 'host' => 'Host', 'release' => 'Release', 'group' => 'Failure group', 'like' => 'Message id', 'within' => 'In the last', 'ran_twice' => 'Ran twice'])
    <section class="card" id="search-history">
        <form class="fields" role="search" autocomplete="off" action="{{ $address->here() }}">
            <label class="whole">Search
                <input type="search" id="search" name="search" value="{{ $address->get('search') }}" autocapitalize="off" spellcheck="false" placeholder="A job's UUID, a tag such as order:4711, a class, a request's id, or words of a message">
            </label>
            <label>Outcome
                <select name="outcome" id="filter-outcome">
                    <option value="">Any</option>
                    @php($outcomes = ['retried,failed,timed_out,crashed' => 'Went wrong', ...Outcomes::LABELS, 'skipped' => 'Skipped'])
                    @foreach ($outcomes + array_fill_keys((array) $address->get('outcome'), $address->get('outcome')) as $value => $label)
                        <option value="{{ $value }}" @selected((string) $value === $address->get('outcome'))>{{ $label }}</option>
                    @endforeach
                </select>
            </label>
            @include('queen-monitor::dashboard.parts.range')
            <label>Slower than <input id="slower-than" name="slower_than" value="{{ $address->get('slower_than') }}" placeholder="500ms, 2s"></label>
            <button id="filter" class="primary">Search</button>
            @include('queen-monitor::dashboard.parts.kept-query', ['names' => array_keys($narrowing)])
        </form>
    </section>
    @include('queen-monitor::dashboard.parts.narrowed', ['labels' => $narrowing])

    @if ($fault !== null)
        @include('queen-monitor::dashboard.parts.notice', ['level' => $fault->kind === 'invalid' ? 'warning' : 'error', 'lead' => $fault->kind === 'invalid' ? 'Nothing was searched.' : 'The history cannot be read.', 'text' => $fault->getMessage()])
    @else
        @include('queen-monitor::dashboard.parts.ignored-filters')
        @include('queen-monitor::dashboard.parts.present', ['hasRun' => $report->attempts !== []])
        <section class="card" id="attempts">
            <header>
                <h2>
                    {{ Figures::some(count($report->attempts), 'attempt') }}
                    <small>
                        newest first{{ $report->next === null ? '' : ', with more to look at' }}
                        · <span id="range">{{ $report->range->words }}</span>
                    </small>
                </h2>
                @if ($report->takenAs !== null)
                    <nav class="segments" id="taken-as" aria-label="What the search is taken for">
                        @foreach (['job', 'tag', 'class', 'trace', 'message'] as $reading)
                            <a href="{{ $address->with(['as' => $reading, 'before' => null]) }}" @if ($reading === $report->takenAs) aria-current="true" @endif>{{ ucfirst($reading) }}</a>
                        @endforeach
                    </nav>
                @endif
            </header>
            @foreach ($report->notes as $note)
                <p class="caveat miss">{{ $note }}</p>
            @endforeach
            @if ($report->attempts === [])
                <p class="empty">{{ HistoryNotices::none($report) }}{{ $present === null ? ' A job that still waits or runs is found by its UUID, class or tag alone.' : '' }}</p>
            @else
                @include('queen-monitor::dashboard.parts.attempt-rows', ['attempts' => $report->attempts])
            @endif
            @include('queen-monitor::dashboard.parts.older', ['next' => $report->next, 'remark' => HistoryNotices::bound($report)])
            @if ($report->lookedAheadTo !== null)
                <p class="caveat">{{ HistoryNotices::boundAhead($report) }}</p>
            @endif
            @include('queen-monitor::dashboard.parts.coverage', ['coverage' => $report->coverage])
        </section>
    @endif
@endsection
