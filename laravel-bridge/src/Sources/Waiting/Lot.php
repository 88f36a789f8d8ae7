<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

/** Jobs that one call has read. */
final readonly class Lot
{
    public const FIRST_SIZE = 20;
    private const MAX_SIZE = 400;
    private const BYTES = 300_000;

    /**
     * @param list<string> $payloads
     * @param list<int> $dueAt Empty for a list of Redis.
     * @param list<int> $ids Of rows.
     * @param int $ahead How many of the same state come before it.
     * @param int $behind How many come after it, in a list of Redis.
     */
    public function __construct(
        public array $payloads,
        public array $dueAt = [],
        public array $ids = [],
        public int $ahead = 0,
        public int $behind = 0,
    ) {}

    /** @param list<int> $places */
    public function only(array $places): self
    {
        $some = array_flip($places);

        return new self(
            array_values(array_intersect_key($this->payloads, $some)),
            array_values(array_intersect_key($this->dueAt, $some)),
            array_values(array_intersect_key($this->ids, $some)),
        );
    }

    /** How many the next call should read, so that it stays short. */
    public function nextSize(): int
    {
        $bytes = max(1, array_sum(array_map(strlen(...), $this->payloads)));

        return max(1, min(self::MAX_SIZE, intdiv(self::BYTES * count($this->payloads), $bytes)));
    }
}
