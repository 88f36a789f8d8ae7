@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\StoryWords')
@php($sampled = collect($report->workers)->filter(fn ($worker) => $worker->stack !== [] || $worker->story !== null)->sortByDesc('job.runningSeconds'))
@if ($sampled->isNotEmpty())
    <section class="card" id="stacks">
        <header><h2>Where the jobs are <small>longest first{{ $sampled->count() > 20 ? '; queen:workers has the other '.number_format($sampled->count() - 20) : '' }}</small></h2></header>
        @foreach ($sampled->take(20) as $worker)
            <details class="group" id="stack-{{ md5(serialize([$worker->host, $worker->pid])) }}">
                <summary>
                    <span class="cause">
                        <b>{{ $worker->job->class }}</b>
                        @if ($worker->stack !== [])
                            <span class="message">{{ $worker->call === null ? "Last seen at {$worker->stack[0]}" : "It has been {$worker->call->inWords}" }}</span>
                        @endif
                        @foreach (StoryWords::latest($worker->story, 1) as $event)
                            <small>Last event: {{ $event->summary }}</small>
                        @endforeach
                    </span>
                    <span class="tally"><b>{{ Figures::seconds($worker->job->runningSeconds) }}</b> <small>pid {{ $worker->pid }} on {{ $worker->host }}</small></span>
                </summary>
                <ol class="aside trace">@foreach ($worker->stack as $frame)<li>{{ $frame }}</li>@endforeach</ol>
                @if ($worker->story !== null)
                    <div class="aside">@include('queen-monitor::dashboard.parts.waterfall', ['story' => $worker->story, 'runtimeMs' => 1000 * $worker->job->runningSeconds])</div>
                @endif
                @if ($mayManage && $worker->canStop)
                    <p class="caveat">@include('queen-monitor::dashboard.parts.stop')</p>
                @endif
            </details>
        @endforeach
    </section>
@endif
