<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;

/** What only the application can find out. */
readonly class Gathered implements \JsonSerializable
{
    public function __construct(
        /** @var list<MeasuredQueue> */
        public array $queues,
        /** @var list<Listing> */
        public array $listings = [],
        public ?bool $maintenance = null,
        /** @var list<Fault> */
        public array $configurationErrors = [],
        public ?string $storeError = null,
        /** @var list<Fault> */
        public array $unread = [],
        /** @var list<Answers\BatchLine> Those that are watched, or else those that are asked about. */
        public array $batches = [],
        public ?BatchFacts $batchSearch = null,
        public ?NotableLocks $locks = null,
        public ?Answers\Sight $sight = null,
        /** @var list<QueueSample> A few pending jobs of each of the longest backlogs. */
        public array $glances = [],
        /** @var ?list<ScheduledJob> Only a check is given it: a web request does not load the schedule. */
        public ?array $schedule = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            queues: array_map(MeasuredQueue::from(...), $json['queues']),
            listings: array_map(Listing::from(...), $json['listings'] ?? []),
            maintenance: $json['maintenance'] ?? null,
            configurationErrors: array_map(Fault::from(...), $json['configuration_errors'] ?? []),
            storeError: $json['store_error'] ?? null,
            unread: array_map(Fault::from(...), $json['unread'] ?? []),
            batches: array_map(Answers\BatchLine::from(...), $json['batches'] ?? []),
            batchSearch: isset($json['batch_search']) ? BatchFacts::from($json['batch_search']) : null,
            locks: isset($json['locks']) ? NotableLocks::from($json['locks']) : null,
            sight: isset($json['sight']) ? Answers\Sight::from($json['sight']) : null,
            glances: array_map(QueueSample::from(...), $json['glances'] ?? []),
            schedule: isset($json['schedule']) ? array_map(ScheduledJob::from(...), $json['schedule']) : null,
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
            'batches' => $this->batches,
            ...(in_array($this->batchSearch, [null, []], true) ? [] : ['batch_search' => $this->batchSearch]),
            ...(in_array($this->locks, [null, []], true) ? [] : ['locks' => $this->locks]),
            'sight' => $this->sight,
            'glances' => $this->glances,
            'schedule' => $this->schedule,
        ];
    }
}
