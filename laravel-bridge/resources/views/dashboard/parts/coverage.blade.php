@use('QueenMonitor\Wording\HistoryNotices')
@foreach (HistoryNotices::leftOut($coverage) as $notice)
    <p class="caveat">{{ $notice }}</p>
@endforeach
<p class="caveat">{{ HistoryNotices::covered($coverage) }}</p>
