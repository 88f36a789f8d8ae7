@use('QueenMonitor\Dashboard\Format')
@use('QueenMonitor\Failures\Explanation')
@use('QueenMonitor\Text\Figures')
@use('QueenMonitor\Text\ReleaseName')
<details class="group" id="group-{{ $group->id }}">
    <summary>
        <span class="cause">
            <b>{{ $group->cause === 'exception' ? $group->summary : ucfirst($group->summary) }}</b>
            @if (Explanation::of($group) !== null)
                <span class="message">{{ Explanation::of($group) }}</span>
            @endif
            <small>{{ $group->class }}@if ($group->place !== null) · {{ $group->place }}@endif</small>
        </span>
        <span class="tally">
            <b>{{ Format::plural($group->count, 'attempt') }}</b>
            @if ($group->failed > 0)
                <span class="bad">{{ Figures::count($group->failed) }} failed for good</span>
            @endif
            <small>@include('queen-monitor::dashboard.parts.time', ['at' => $group->lastSeen])</small>
        </span>
    </summary>

    <p class="aside">
        First seen @include('queen-monitor::dashboard.parts.time', ['at' => $group->firstSeen])
        · {{ Format::plural($group->total, 'attempt') }} since
        · <a href="{{ $address->to('jobs/class', ['name' => $group->class]) }}">Charts of this class</a>
    </p>
    @if ($group->samples !== [])
        <div class="scroll">
            <table>
                <thead>
                    <tr><th>Newest jobs</th><th>Outcome</th><th>Queue</th><th>Host</th><th class="number">Attempt</th><th class="number">Runtime</th><th class="number">Memory</th><th class="number">When</th></tr>
                </thead>
                <tbody>
                    @foreach ($group->samples as $sample)
                        <tr>
                            <th scope="row">
                                @if ($sample->jobId === '')
                                    No id
                                @else
                                    @include('queen-monitor::dashboard.parts.job-link', ['id' => $sample->jobId])
                                @endif
                                @if ($sample->message !== null && $sample->message !== $group->message)
                                    <small>{{ $sample->message }}</small>
                                @endif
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
                </tbody>
            </table>
        </div>
    @endif
</details>
