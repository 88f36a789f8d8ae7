<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Facts;

use JsonSerializable;
use QueenMonitor\Native\Answers\Sight;
use QueenMonitor\Native\Requests\Fault;
use QueenMonitor\Native\Requests\Listing;

/** What is so of the queues now, with no verdict. Null is unknown. */
final readonly class QueueFacts implements JsonSerializable
{
    /**
     * @param list<QueueFact> $queues
     * @param list<Listing> $listings One for each connection in use.
     * @param list<Fault> $configurationErrors
     * @param ?string $storeError Why the store could not be read. Workers are then unknown.
     * @param list<Fault> $unread What else could not be read.
     */
    public function __construct(
        public array $queues,
        public array $listings,
        public ?bool $maintenance,
        public array $configurationErrors,
        public ?string $storeError,
        public array $unread,
    ) {}

    /** A queue that is also worked out of sight has an unknown number of workers. */
    public function seenAs(?Sight $sight): self
    {
        $unseen = $sight->unseen->queues ?? [];
        $queues = [];
        foreach ($this->queues as $queue) {
            $isSeen = array_intersect([$queue->queue, ...array_column($queue->workedAs, 1)], $unseen) === [];
            $queues[] = $isSeen ? $queue : $queue->withUnknownWorkers();
        }

        return new self(
            $queues,
            $this->listings,
            $this->maintenance,
            $this->configurationErrors,
            $this->storeError,
            $this->unread,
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
        ];
    }
}
