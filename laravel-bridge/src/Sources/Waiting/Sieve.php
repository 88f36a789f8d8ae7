<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use QueenMonitor\Native\Answers\WaitingLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\JobFilter;
use QueenMonitor\Native\Unavailable;

/** The extension's one sieve. To make another ends this one. */
final readonly class Sieve
{
    /**
     * @param ?string $selection The name of one that was saved.
     * @throws Unavailable
     */
    public function __construct(
        public Reports $reports,
        JobFilter $filter,
        ?string $selection = null,
    ) {
        $reports->beginSifting(filter: $filter, selection: $selection);
    }

    /**
     * @param 'match'|'choose'|'chosen' $sifting
     * @return list<int> Their places in the lot.
     * @throws Unavailable
     */
    public function sift(Lot $lot, string $sifting): array
    {
        return (
            \queen_monitor_sift($lot->payloads, $sifting) ?? throw new Unavailable(
                'unavailable',
                'The extension broke the search off.',
            )
        );
    }

    /**
     * @return list<WaitingLine>
     * @throws Unavailable
     */
    public function describe(Lot $lot): array
    {
        return $lot->payloads === [] ? [] : $this->reports->waitingJobs(payloads: $lot->payloads)->lines;
    }
}
