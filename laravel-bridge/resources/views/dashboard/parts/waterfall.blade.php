@use('QueenMonitor\Wording\Figures')
@use('QueenMonitor\Wording\StoryWords')
@php($bars = StoryWords::bars($story, $runtimeMs))
<div class="story">
    @foreach ($story->notes as $note) <small>{{ $note }}</small> @endforeach
    @if ($story->events !== [])
        <ol class="waterfall" aria-label="Its events, oldest first">
            @foreach ($story->events as $place => $event)
                <li data-kind="{{ $event->kind }}" data-state="{{ $event->state }}">
                    <span class="when">+{{ Figures::duration($event->atMs) }}</span>
                    <span class="what">
                        @if ($event->jobId === null) {{ $event->summary }} @else <a href="{{ $address->job($event->jobId) }}">{{ $event->summary }}</a> @endif
                    </span>
                    <svg aria-hidden="true"><rect x="{{ $bars[$place][0] }}%" width="{{ $bars[$place][1] }}%" height="100%" rx="2"/></svg>
                    <span class="took">{{ $event->durationMs === null ? '' : Figures::duration($event->durationMs) }}</span>
                </li>
            @endforeach
        </ol>
    @endif
</div>
