@use('QueenMonitor\Wording\ChainWords')
@extends('queen-monitor::dashboard.layout', ['title' => 'Failed jobs', 'section' => 'failed', 'refreshSeconds' => 30])

@section('content')
    <section class="card" id="filter-failed">
        <form class="fields" role="search" autocomplete="off" action="{{ $address->here() }}">
            <label>Class <input id="class" name="class" value="{{ $address->get('class') }}" autocapitalize="off" spellcheck="false" placeholder="SendInvoice"></label>
            <label class="long">Message <input type="search" id="message" name="message" value="{{ $address->get('message') }}" autocapitalize="off" spellcheck="false" placeholder="A part of it, or the exception's class"></label>
            <label class="short">Queue <input id="queue" name="queue" value="{{ $address->get('queue') }}" autocapitalize="off" spellcheck="false" placeholder="redis:mail"></label>
            @include('queen-monitor::dashboard.parts.range')
            <button id="filter" class="primary">Filter</button>
            @include('queen-monitor::dashboard.parts.kept-query', ['names' => ['group', 'batch']])
        </form>
    </section>
    @include('queen-monitor::dashboard.parts.narrowed', ['labels' => ['group' => 'Failure group', 'batch' => 'Batch']])
    @include('queen-monitor::dashboard.parts.fault')
    @inject('managed', 'QueenMonitor\Sources\Queues\ManagedQueues')
    @foreach ($managed->failedJobsNotices() as $notice)
        <p class="caveat bad">{{ $notice }}</p>
    @endforeach

    @if ($fault === null)
        @include('queen-monitor::dashboard.parts.ignored-filters')
        <form class="card" id="failed" data-holds-ticks method="post" action="{{ $address->to('failed/retry') }}">
            @include('queen-monitor::dashboard.parts.form-tokens')
            <input type="hidden" name="up_to" value="{{ $page->upTo }}">
            <header>
                <h2>{{ $page->jobs === [] ? 'Failed jobs' : $page->tally->inWords() }} <small>newest first</small></h2>
                @if ($mayManage && $page->jobs !== [])
                    <div class="actions">
                        <button id="retry-chosen">Retry ticked</button>
                        <button id="discard-chosen" formaction="{{ $address->to('failed/discard') }}" data-confirm="Discard the ticked jobs for good?">Discard ticked</button>
                        <a class="button" id="retry-all" href="{{ $address->to('failed/confirm') }}">Retry all{{ $filter->isEmpty() ? '' : ' that match' }}…</a>
                        <a class="button" id="discard-all" href="{{ $address->to('failed/confirm', ['action' => 'discard']) }}">Discard all{{ $filter->isEmpty() ? '' : ' that match' }}…</a>
                    </div>
                @endif
            </header>
            @if ($filter->range !== null)
                <p class="caveat" id="range">Failed {{ $filter->range->words }}.</p>
            @endif
            @foreach ($page->tally->doubtful->inWords() as $doubt)
                <p class="caveat bad">{{ $doubt }}</p>
            @endforeach
            @if ($page->jobs === [])
                <p class="empty">{{ $page->next !== null ? 'None of those that were searched matches.' : ($filter->isEmpty() ? $managed->noFailedJob() : 'No failed job '.($page->tally->doubtful->count > 0 ? 'is sure to match' : 'matches')." {$filter->inWords()}.") }}</p>
            @else
                @component('queen-monitor::dashboard.parts.table')
                    @slot('head')
                        @if ($mayManage)<th class="tick"><input type="checkbox" id="tick-all" aria-label="Tick all on this page"></th>@endif
                        <th>Job</th><th>Why</th><th>Queue</th><th class="number">Failed</th>
                        @if ($mayManage)<th><span class="unseen">Actions</span></th>@endif
                    @endslot
                    @foreach ($page->jobs as $job)
                        <tr id="failed-{{ $job->row->position }}">
                            @if ($mayManage)<td class="tick"><input type="checkbox" name="ids[]" value="{{ $job->row->id }}" aria-label="Tick {{ $job->row->id }}"></td>@endif
                            <th scope="row">
                                @include('queen-monitor::dashboard.parts.class-link', ['name' => $job->line->class])
                                @include('queen-monitor::dashboard.parts.job-link', ['id' => $job->line->jobId ?: $job->row->id])
                            </th>
                            <td data-label="Why" class="wide said">
                                @if ($job->line->group !== null)
                                    <a href="{{ $address->to('failures', ['class' => $job->line->class, 'group' => $job->line->group, 'window' => '30d']) }}" title="Its failure group">{{ $job->line->exception }}</a>
                                @else
                                    {{ $job->line->exception }}
                                @endif
                                <small>{{ $job->line->message }}</small>
                                @if ($job->line->laterLinks > 0) <small>{{ ChainWords::dropped($job->line->laterLinks) }}</small> @endif
                                @if ($job->flaw() !== null) <small class="bad">{{ $job->flaw() }}</small> @endif
                            </td>
                            <td data-label="Queue">{{ $job->queue }} <small>{{ $job->row->connection }}</small></td>
                            <td data-label="Failed" class="number">@include('queen-monitor::dashboard.parts.time', ['at' => $job->line->failedAt]) @unless ($job->line->isTimeSure) <small>Its zone is in doubt</small> @endunless</td>
                            @if ($mayManage)
                                <td class="number wide">
                                    <a href="{{ $address->to('failed/arguments', ['id' => $job->row->id]) }}">Arguments</a>
                                    <button name="only" value="{{ $job->row->id }}" @disabled($job->flaw() !== null)>Retry</button>
                                    <button name="only" value="{{ $job->row->id }}" formaction="{{ $address->to('failed/discard') }}" data-confirm="Discard this job for good?">Discard</button>
                                </td>
                            @endif
                        </tr>
                    @endforeach
                @endcomponent
            @endif
            @foreach ($page->misses as $miss)
                <p class="caveat miss">{{ $miss }}</p>
            @endforeach
            <p class="caveat while-ticked">This list stays as it is while jobs are ticked.</p>
            @include('queen-monitor::dashboard.parts.older', ['next' => $page->next, 'remark' => $page->isCutShort ? 'The search stopped before the oldest job.' : null])
            @unless ($mayManage)
                <p class="caveat">To retry, discard or see arguments here, you need the Gate <code>manageQueenDashboard</code>. In a terminal: <code>php artisan queen:retry</code></p>
            @endunless
        </form>
    @endif
@endsection
