<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Jobs have failed for good, timed out or crashed since the last such event. */
final readonly class JobsFailing
{
    /** @param list<array<string, mixed>> $groups As in `queen:failures --json`, each with `new`: its share of `$count`. */
    public function __construct(
        public int $count,
        public array $groups,
    ) {}
}
