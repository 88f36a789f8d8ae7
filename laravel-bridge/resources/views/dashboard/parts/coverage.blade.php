@use('QueenMonitor\History\Notices')
@foreach (Notices::leftOut($coverage) as $notice)
    <p class="caveat">{{ $notice }}</p>
@endforeach
<p class="caveat">{{ Notices::covered($coverage) }}</p>
