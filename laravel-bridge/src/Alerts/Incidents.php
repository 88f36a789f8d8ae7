<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use QueenMonitor\Actions\Entry;
use QueenMonitor\Native\Answers\AlertChange;
use QueenMonitor\Native\Answers\AlertListing;
use QueenMonitor\Native\Answers\Marked;
use QueenMonitor\Native\Answers\Silenced;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\KnownState;
use QueenMonitor\Native\Requests\MarkOrder;
use QueenMonitor\Native\Requests\SilenceOrder;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;

/**
 * Incidents, silences and marks, for commands and pages. Each change is audited. A fault of the kind `invalid` is a
 * message for whoever typed.
 */
final readonly class Incidents
{
    public function __construct(
        private SharedState $state,
        private Settings $settings,
    ) {}

    /** @throws Unavailable */
    public function listing(Reports $reports, int $historyLimit): AlertListing
    {
        return $this->state->read(
            static fn(KnownState $known): AlertListing => $reports->alerts($known, $historyLimit),
        );
    }

    /** @throws Unavailable */
    public function silence(Reports $reports, SilenceOrder $order): Silenced
    {
        $made = $this->state->change(static fn(KnownState $known): Silenced => $reports->silence($known, $order));
        Entry::ofChange($reports, 'silence', $made->subject, (string) $order->by);

        return $made;
    }

    /** @throws Unavailable */
    public function mark(Reports $reports, MarkOrder $order): Marked
    {
        $made = $this->state->change(static fn(KnownState $known): Marked => $reports->mark($known, $order));
        $mark = $made->mark;
        $subject = "{$mark->summary} in {$mark->class} as " . ($mark->state === 'none' ? 'unmarked' : $mark->state);
        Entry::ofChange(
            $reports,
            'mark',
            $subject . ($mark->note === '' ? '' : ": {$mark->note}"),
            (string) $order->by,
        );

        return $made;
    }

    /**
     * @param 'acknowledge'|'close'|'unsilence' $action
     * @param string $id Of the incident, or of the silence.
     * @return string What follows from it.
     * @throws Unavailable
     */
    public function change(Reports $reports, string $action, string $id, string $by): string
    {
        $made = $this->state->change(fn(KnownState $known): AlertChange => match ($action) {
            'acknowledge' => $reports->acknowledge(
                known: $known,
                id: $id,
                by: $by,
                tellsEnds: $this->settings->bool('alerts.recovery'),
            ),
            'close' => $reports->closeIncident($known, $id, $by),
            'unsilence' => $reports->unsilence($known, $id, $by),
        });
        Entry::ofChange($reports, $action, $made->subject, $by);

        return $made->message;
    }
}
