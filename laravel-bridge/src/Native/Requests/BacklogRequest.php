<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Backlog> */
final readonly class BacklogRequest extends Request
{
    public function __construct(
        /** @var array<array-key, mixed> */
        public array $broker,
        public string $queue,
        public string $consumerGroup,
        /** Requests that name the same one share the broker's list of lags, which covers all its queues. */
        public ?string $survey = null,
    ) {}

    public function name(): string
    {
        return 'backlog';
    }

    public function needs(): Needs
    {
        return Needs::Broker;
    }

    public function answer(string $text): Answers\Backlog
    {
        return Answers\Backlog::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'broker' => (object) $this->broker,
            'queue' => $this->queue,
            'consumer_group' => $this->consumerGroup,
            'survey' => $this->survey,
        ];
    }
}
