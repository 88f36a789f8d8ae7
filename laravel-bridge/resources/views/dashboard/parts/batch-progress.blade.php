<progress max="{{ max(1, $batch->total) }}" value="{{ $batch->processed + $batch->failed }}" aria-label="Jobs that have run">{{ $batch->percent }}%</progress>
