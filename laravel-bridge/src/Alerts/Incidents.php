<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use QueenMonitor\Native\Answers\AlertListing;
use QueenMonitor\Native\Answers\KeptState;
use QueenMonitor\Native\Answers\Silence;
use QueenMonitor\Native\Answers\Silenced;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\KnownState;
use QueenMonitor\Native\Requests\SilenceOrder;
use QueenMonitor\Native\Unavailable;

/** Incidents and silences, for commands and pages. A fault of the kind `invalid` is a message for whoever typed. */
final readonly class Incidents
{
    public function __construct(
        private SharedState $state,
    ) {}

    /** @throws Unavailable */
    public function listing(Reports $reports, int $historyLimit): AlertListing
    {
        return $this->state->read(
            static fn(KnownState $known): AlertListing => $reports->alerts($known, $historyLimit),
        );
    }

    /** @throws Unavailable */
    public function silence(Reports $reports, SilenceOrder $order): Silence
    {
        return $this->state->change(
            static fn(KnownState $known): Silenced => $reports->silence($known, $order),
        )->silence;
    }

    /** @throws Unavailable */
    public function unsilence(Reports $reports, string $id): void
    {
        $this->state->change(static fn(KnownState $known): KeptState => $reports->unsilence($known, $id));
    }

    /** @throws Unavailable */
    public function acknowledge(Reports $reports, string $id, ?string $by): void
    {
        $this->state->change(static fn(KnownState $known): KeptState => $reports->acknowledge($known, $id, $by));
    }

    /**
     * Ends an incident as no longer checked. If its cause is still there, the next check opens it again.
     *
     * @throws Unavailable
     */
    public function forget(Reports $reports, string $id): void
    {
        $this->state->change(static fn(KnownState $known): KeptState => $reports->closeIncident($known, $id));
    }
}
