<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Events;

/** Raised in the process that acted, once it has ended. */
final readonly class ActionTaken
{
    /**
     * @param string $action retry, discard, pause, resume, restart, cancel_batch or release_lock
     * @param string $subject What it was done to, in words.
     * @param int $count How many jobs, or else 1. It is 0 if nothing could be done.
     * @param string $state done, stopped or failed
     * @param ?string $id Of its entry in the audit list. Null if the store could not take it.
     */
    public function __construct(
        public string $action,
        public string $by,
        public string $subject,
        public int $count,
        public string $state,
        public ?string $id,
    ) {}
}
