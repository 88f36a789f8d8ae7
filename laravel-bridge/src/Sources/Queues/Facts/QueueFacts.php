<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Facts;

use Illuminate\Support\Collection;
use JsonSerializable;
use QueenMonitor\Native\Answers\Sight;
use QueenMonitor\Native\Requests\Fault;
use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Native\Unavailable;

/** What is so of the queues now, with no verdict. Null is unknown. */
final readonly class QueueFacts implements JsonSerializable
{
    /**
     * @param list<QueueFact> $queues
     * @param list<Listing> $listings One for each connection in use.
     * @param list<Fault> $configurationErrors
     * @param ?string $storeError Why the store could not be read. Workers are then unknown.
     * @param list<Fault> $unread What else could not be read.
     * @param list<QueueFact> $parked The queues in which held jobs lie. A search for a job needs them, and no one else.
     */
    public function __construct(
        public array $queues,
        public array $listings,
        public ?bool $maintenance,
        public array $configurationErrors,
        public ?string $storeError,
        public array $unread,
        public array $parked = [],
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

        return $this->of($queues);
    }

    /** On the Queen driver, its first consumer group. */
    public function named(string $connection, string $queue): ?QueueFact
    {
        foreach ($this->queues as $own) {
            if ($own->connection === $connection && $own->queue === $queue) {
                return $own;
            }
        }

        return null;
    }

    public function with(QueueFact $queue): self
    {
        return $this->named($queue->connection, $queue->queue) === null ? $this->of([...$this->queues, $queue]) : $this;
    }

    /**
     * Laravel takes any name for a queue, so a mistyped one would pass for an empty one.
     *
     * @throws Unavailable
     */
    public function requireListed(QueueFact $queue): void
    {
        if ($this->named($queue->connection, $queue->queue) !== null) {
            return;
        }
        $nearest = Collection::make($this->queues)
            ->sortBy(static fn(QueueFact $own): array => [
                levenshtein(strtolower($own->queue), strtolower($queue->queue)),
                $own->connection !== $queue->connection,
            ])
            ->map(static fn(QueueFact $own): string => $own->name())
            ->first();

        throw new Unavailable(
            'invalid',
            "There is no such queue: {$queue->name()} holds no job, and no worker or setting names it."
            . ($nearest === null ? '' : " Did you mean {$nearest}?"),
        );
    }

    /** @param list<QueueFact> $queues */
    private function of(array $queues): self
    {
        return new self(
            $queues,
            $this->listings,
            $this->maintenance,
            $this->configurationErrors,
            $this->storeError,
            $this->unread,
            $this->parked,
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
