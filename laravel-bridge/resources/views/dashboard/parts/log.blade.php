@use('QueenMonitor\Wording\LocalTime')
@if ($incident->log !== [])
    <ul class="log">
        @foreach ($incident->log as $note)
            <li><time>{{ LocalTime::format($note->at, 'D j M, H:i') }}</time> {{ $note->text }}</li>
        @endforeach
    </ul>
@endif
