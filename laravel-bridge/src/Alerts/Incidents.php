<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use QueenMonitor\Native\Answers\AlertListing;
use QueenMonitor\Native\Answers\Silence;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;

/** Incidents and silences, for commands and pages. A fault of the kind `invalid` is a message for whoever typed. */
final readonly class Incidents
{
    public function __construct(
        private StateCopies $copies,
    ) {}

    /** @throws Unavailable */
    public function listing(Reports $reports, int $historyLimit = 200): AlertListing
    {
        return $this->state()->read($reports->alerts(...), ['history_limit' => max(0, $historyLimit)]);
    }

    /**
     * @param string $for Such as `2h` or `30 minutes`.
     * @throws Unavailable
     */
    public function silence(
        Reports $reports,
        ?string $kind,
        ?string $queue,
        ?string $class,
        string $for,
        string $reason,
        ?string $by,
    ): Silence {
        $order = ['kind' => $kind, 'queue' => $queue, 'class' => $class, 'duration' => $for, 'reason' => $reason];

        return $this->state()->change($reports->silence(...), [...$order, 'by' => $by])->silence;
    }

    /** @throws Unavailable */
    public function unsilence(Reports $reports, string $id): void
    {
        $this->state()->change($reports->unsilence(...), ['id' => $id]);
    }

    /** @throws Unavailable */
    public function acknowledge(Reports $reports, string $id, ?string $by): void
    {
        $this->state()->change($reports->acknowledge(...), ['id' => $id, 'by' => $by]);
    }

    /**
     * Ends an incident as no longer checked. If its cause is still there, the next check opens it again.
     *
     * @throws Unavailable
     */
    public function forget(Reports $reports, string $id): void
    {
        $this->state()->change($reports->closeIncident(...), ['id' => $id]);
    }

    private function state(): SharedState
    {
        return new SharedState($this->copies);
    }
}
