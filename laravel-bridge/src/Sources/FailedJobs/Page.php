<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs;

use JsonSerializable;
use QueenMonitor\Native\Answers\Range;

/** Some failed jobs, newest first. */
final readonly class Page implements JsonSerializable
{
    /**
     * @param list<FailedJob> $jobs
     * @param ?int $next Give it as `before` for older ones.
     * @param bool $isCutShort The search stopped before the page was full.
     * @param int $upTo With it, an action takes no job that failed after this page was read.
     * @param list<string> $misses Why nothing matches, or where the search stopped.
     */
    public function __construct(
        public array $jobs,
        public ?int $next,
        public bool $isCutShort,
        public Tally $tally,
        public int $upTo,
        private ?Range $range,
        public array $misses,
    ) {}

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'jobs' => $this->jobs,
            'matched' => $this->tally->jobs,
            'matched_is_exact' => $this->tally->isWhole,
            'in_doubt' => $this->tally->doubtful->count,
            'notes' => [...$this->tally->doubtful->inWords(), ...$this->misses],
            'range' => $this->range,
            'next' => $this->next === null ? null : (string) $this->next,
            'up_to' => $this->upTo,
        ];
    }
}
