@php($onQueue = $of->queue === null ? null : "{$of->connection}:{$of->queue}")
{{-- The first step of a cure for failures is this button. --}}
@php($isOffered = $of->link->page === 'failures' && !($hasEnded ?? false))
@if ($of->link->page !== 'overview' && !($isAtItsPage ?? false) && !$isOffered)
    <a class="button" href="{{ $address->follow($of->link, $of->since, ($hasEnded ?? false) ? null : $of->id, ($hasEnded ?? false) ? $of->endedAt : null) }}">{{ match ($of->link->page) {
        'workers' => 'See the workers',
        'class' => 'See the class',
        'job' => 'See the job',
        'failures' => 'See the failures',
        'alerts' => 'See the alerts',
        'health' => 'See all checks',
        'batch' => 'See the batch',
        'batches' => 'See the batches',
        'locks' => 'See the locks',
        default => 'See more',
    } }}</a>
@endif
@if ($hasEnded ?? false)
    <a class="button its-range" href="{{ $address->during($onQueue === null ? '' : 'queue', ['name' => $onQueue], $of->since, $of->endedAt ?? $of->since) }}">{{ $onQueue === null ? 'See that time' : 'See the queue then' }}</a>
@elseif ($onQueue !== null)
    <a class="button" href="{{ $address->to('queue', ['name' => $onQueue]) }}">See the queue</a>
@endif
