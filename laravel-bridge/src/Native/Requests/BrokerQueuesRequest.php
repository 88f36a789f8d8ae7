<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\BrokerQueues> */
final readonly class BrokerQueuesRequest extends Request
{
    public function __construct(
        /** @var array<array-key, mixed> */
        public array $broker,
        public string $consumerGroup,
    ) {}

    public function name(): string
    {
        return 'broker_queues';
    }

    public function needs(): Needs
    {
        return Needs::Broker;
    }

    public function answer(string $text): Answers\BrokerQueues
    {
        return Answers\BrokerQueues::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'broker' => (object) $this->broker,
            'consumer_group' => $this->consumerGroup,
        ];
    }
}
