{{-- A table of `attempts`, each of which leads to its job. --}}
@use('QueenMonitor\Wording\LocalTime')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\ReleaseName')
@component('queen-monitor::dashboard.parts.table', ['texts' => ['Job', 'Outcome', 'Tags', 'Where'], 'numbers' => ['Attempt', 'Runtime', 'Started']])
    @foreach ($attempts as $attempt)
        <tr>
            <th scope="row">
                @include('queen-monitor::dashboard.parts.class-link', ['name' => $attempt->class ?? '(unknown)'])
                @includeWhen($attempt->jobId !== '', 'queen-monitor::dashboard.parts.job-link', ['id' => $attempt->jobId])
            </th>
            <td data-label="Outcome" class="wide said">
                @include('queen-monitor::dashboard.parts.outcome', ['outcome' => $attempt->skipped ? 'skipped' : $attempt->outcome])
                @if ($attempt->cause !== null || $attempt->exception !== null)
                    <small>{{ $attempt->cause === null ? "Met {$attempt->exception}" : ucfirst($attempt->summary) }}{{ $attempt->message === null ? '' : ": {$attempt->message}" }}</small>
                @endif
            </td>
            <td data-label="Tags" class="wide">
                @foreach (array_slice($attempt->tags, 0, 3) as $own)
                    <small><a href="{{ $address->to('history', ['tag' => $own]) }}">{{ $own }}</a></small>
                @endforeach
                @if (count($attempt->tags) > 3) <small>and {{ count($attempt->tags) - 3 }} more</small> @endif
            </td>
            <td data-label="Where" class="wide">{{ $attempt->queue }} <small>{{ $attempt->host }}@if ($attempt->release !== null) · {{ ReleaseName::short($attempt->release) }}@endif</small></td>
            <td data-label="Attempt" class="number">{{ $attempt->attempt }} @if ($attempt->manualRetry)<small>by hand</small>@endif</td>
            <td data-label="Runtime" class="number">{{ Figures::duration($attempt->runtimeMs) }} @if ($attempt->waitMs !== null)<small>waited {{ Figures::duration($attempt->waitMs) }}</small>@endif</td>
            <td data-label="Started" class="number">{{ LocalTime::format($attempt->startedAt, 'H:i:s') }} <small>{{ LocalTime::format($attempt->startedAt, 'D j M') }}</small></td>
        </tr>
    @endforeach
@endcomponent
