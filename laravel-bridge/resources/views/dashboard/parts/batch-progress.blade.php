@if ($batch->percent === null)
    <small>How many ran is unknown</small>
@else
    <progress max="{{ max(1, $batch->total) }}" value="{{ $batch->processed + $batch->failed }}" aria-label="Jobs that have run">{{ $batch->percent }}%</progress> <small>{{ $batch->percent }}%{{ $words }}</small>
@endif
