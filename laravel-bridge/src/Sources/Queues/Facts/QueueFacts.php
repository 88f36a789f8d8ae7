<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Facts;

use JsonSerializable;
use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Answers\Sight;

/** What is so of the queues now, with no verdict. Null is unknown. */
final readonly class QueueFacts implements JsonSerializable
{
    /**
     * @param list<QueueFact> $queues
     * @param list<Listing> $listings One for each connection in use.
     * @param list<Fault> $configurationErrors
     * @param ?string $storeError Why the store could not be read. Workers are then unknown.
     * @param list<Fault> $unread What else could not be read.
     * @param list<BatchLine> $batches The unfinished ones.
     * @param array<string, mixed> $locks As `LockFacts` gives them.
     */
    public function __construct(
        public array $queues,
        public array $listings,
        public ?bool $maintenance,
        public array $configurationErrors,
        public ?string $storeError,
        public array $unread,
        public array $batches = [],
        public array $locks = [],
        public ?Sight $sight = null,
    ) {}

    /**
     * @param list<BatchLine>|Fault $batches Or why they could not be read.
     * @param array<string, mixed> $locks As `LockFacts` gives them.
     */
    public function with(array|Fault $batches, array $locks): self
    {
        [$lines, $unread] = is_array($batches) ? [$batches, $this->unread] : [[], [...$this->unread, $batches]];

        return new self(
            $this->queues,
            $this->listings,
            $this->maintenance,
            $this->configurationErrors,
            $this->storeError,
            $unread,
            $lines,
            $locks,
        );
    }

    /** A queue that is also worked out of sight has an unknown number of workers. */
    public function seenAs(?Sight $sight): self
    {
        $unseen = $sight->unseen->queues ?? [];
        $queues = array_map(static fn(QueueFact $queue): QueueFact => array_intersect([
            $queue->queue,
            ...array_column($queue->workedAs, 1),
        ], $unseen) === []
                ? $queue
                : $queue->withUnknownWorkers(), $this->queues);

        return new self(
            $queues,
            $this->listings,
            $this->maintenance,
            $this->configurationErrors,
            $this->storeError,
            $this->unread,
            $this->batches,
            $this->locks,
            $sight,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'queues' => $this->queues,
            'listings' => $this->listings,
            'maintenance' => $this->maintenance,
            'configuration_errors' => $this->configurationErrors,
            'store_error' => $this->storeError,
            'unread' => $this->unread,
            ...array_filter(['batches' => $this->batches, 'locks' => $this->locks, 'sight' => $this->sight]),
        ];
    }
}
