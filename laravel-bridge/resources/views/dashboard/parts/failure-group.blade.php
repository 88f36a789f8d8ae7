@use('QueenMonitor\Http\Dashboard\Format')
@use('QueenMonitor\Wording\Explanation')
@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\ReleaseName')
@use('QueenMonitor\Wording\StoryWords')
<details class="group" id="group-{{ $group->id }}" @if ($group->id === $address->get('group')) open @endif>
    <summary>
        <span class="cause">
            <span data-status="{{ $group->status }}">
                @include('queen-monitor::dashboard.parts.badge', ['label' => ucfirst($group->status), 'level' => ['new' => 'advice', 'known' => 'quiet'][$group->status] ?? 'warning'])
                @includeWhen($group->mark !== null && $group->status !== 'returned', 'queen-monitor::dashboard.parts.badge', ['label' => ucfirst($group->mark->state ?? ''), 'level' => 'ok'])
                <b>{{ $group->cause === 'exception' ? $group->summary : ucfirst($group->summary) }}</b>
            </span>
            @foreach (Explanation::details($group) as $detail)
                @if ($detail->about !== 'place' || $group->place === null)
                    <span class="message">@if ($detail->count !== null)<b>{{ Figures::count($detail->count) }} ×</b> @endif {{ $detail->text }}</span>
                @endif
            @endforeach
            <small>{{ $group->class }}@if ($group->place !== null) · {{ $group->place }}@endif</small>
        </span>
        <span class="tally">
            <b>{{ Figures::some($group->count, 'attempt') }}</b>
            @if ($group->failed > 0)
                <span class="bad">{{ Figures::count($group->failed) }} failed for good</span>
            @endif
            <small>@include('queen-monitor::dashboard.parts.time', ['at' => $group->lastSeen])</small>
        </span>
    </summary>

    <p class="aside">
        First seen @include('queen-monitor::dashboard.parts.time', ['at' => $group->firstSeen])
        @if ($group->firstRelease !== null) in release {{ ReleaseName::short($group->firstRelease) }} @endif
        · {{ Figures::some($group->total, 'attempt') }} since
        @unless (in_array($group->cause, ['lost', 'other'], true)) · <a href="{{ $address->attempts(['group' => $group->id]) }}">Each of these attempts</a> @endunless
        @if ($group->failed > 0 && !in_array($group->cause, ['other', 'out_of_memory', 'fatal'], true)) · <a class="to-failed" href="{{ $address->to('failed', ['class' => $group->class, 'group' => $group->id]) }}">Its failed jobs, to retry or discard</a> @endif
        · <a href="{{ $address->to('jobs/class', ['name' => $group->class]) }}">Charts of this class</a>
    </p>
    @if ($group->origins !== [])
        <p class="aside origins">
            Since then its attempts came from
            @foreach ($group->origins as $own)
                <a href="{{ $address->to('history', ['group' => $group->id, 'origin' => $own->origin]) }}">{{ StoryWords::named($own->origin) }}</a> ({{ Figures::count($own->count) }}){{ $loop->last ? '' : ',' }}
            @endforeach
        </p>
    @endif
    @if ($group->lastEvents !== [])
        <div class="aside">The last events of its newest attempt:<ol class="events">@foreach ($group->lastEvents as $event)<li><code>{{ $event }}</code></li>@endforeach</ol></div>
    @endif
    @if ($group->statusReason !== null || $group->mark !== null)
        <p class="aside status">{{ $group->statusReason }} {{ Explanation::mark($group->mark) }}</p>
    @endif
    @if ($mayManage && !in_array($group->cause, ['lost', 'other'], true))
        <form class="aside mark" id="mark-{{ $group->id }}" method="post" action="{{ $address->to('failures/mark') }}" autocomplete="off">
            @include('queen-monitor::dashboard.parts.form-tokens')
            <input type="hidden" name="group" value="{{ $group->id }}">
            {{-- Enter in the note presses the first button, and must not choose a mark. --}}
            <button disabled hidden></button>
            <input name="note" maxlength="200" placeholder="A note, for whoever finds the mark" aria-label="Note">
            <button name="state" value="fixed" title="You are told if it comes back">Mark as fixed</button>
            <button name="state" value="expected" title="It no longer counts against its class, unless it spikes or the class stops succeeding">Mark as expected</button>
            @if ($group->mark !== null) <button name="state" value="none">Take the mark away</button> @endif
        </form>
    @endif
    @if (count($group->messages) > 1)
        @component('queen-monitor::dashboard.parts.table', ['texts' => ['Message'], 'numbers' => ['Attempts', 'Failed for good', 'First seen', 'Last seen']])
            @foreach ($group->messages as $said)
                <tr>
                    <th scope="row">{{ $said->message }}</th>
                    <td data-label="Attempts" class="number">@include('queen-monitor::dashboard.parts.figure', ['text' => Figures::count($said->count), 'by' => ['group' => $group->id, 'like' => $said->id]])</td>
                    <td data-label="Failed for good" class="number">@include('queen-monitor::dashboard.parts.figure', ['text' => Figures::count($said->failed), 'by' => ['group' => $group->id, 'like' => $said->id, 'outcome' => 'failed']])</td>
                    <td data-label="First seen" class="number">@include('queen-monitor::dashboard.parts.time', ['at' => $said->firstSeen])</td>
                    <td data-label="Last seen" class="number">@include('queen-monitor::dashboard.parts.time', ['at' => $said->lastSeen])</td>
                </tr>
            @endforeach
        @endcomponent
    @endif
    @if ($group->samples !== [])
        @component('queen-monitor::dashboard.parts.table', ['texts' => ['Newest jobs', 'Outcome', 'Queue', 'Host'], 'numbers' => ['Attempt', 'Runtime', 'Memory', 'When']])
            @foreach ($group->samples as $sample)
                <tr>
                    <th scope="row">
                        @if ($sample->jobId === '')
                            No id
                        @else
                            @include('queen-monitor::dashboard.parts.job-link', ['id' => $sample->jobId])
                        @endif
                        @foreach (Explanation::ofSample($sample, $group) as $own)
                            <small>{{ $own }}</small>
                        @endforeach
                    </th>
                    <td data-label="Outcome">@include('queen-monitor::dashboard.parts.outcome', ['outcome' => $sample->outcome])</td>
                    <td data-label="Queue">{{ $sample->queue }}</td>
                    <td data-label="Host">{{ $sample->host }}@if ($sample->release !== null) <small>release {{ ReleaseName::short($sample->release) }}</small>@endif</td>
                    <td data-label="Attempt" class="number">{{ $sample->attempt }}</td>
                    <td data-label="Runtime" class="number">{{ Explanation::runtime($sample->runtimeMs, $group->cause) }}</td>
                    <td data-label="Memory" class="number">{{ Format::bytes($sample->memoryBytes) }}</td>
                    <td data-label="When" class="number">@include('queen-monitor::dashboard.parts.time', ['at' => $sample->at])</td>
                </tr>
            @endforeach
        @endcomponent
    @endif
    @foreach ($group->samples as $sample)
        @if ($sample->stack !== [])
            <div class="aside">Job {{ $sample->jobId }} was last seen in:<ol class="trace">@foreach ($sample->stack as $frame)<li>{{ $frame }}</li>@endforeach</ol></div>
        @endif
    @endforeach
</details>
