<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Supervisor implements \JsonSerializable
{
    public function __construct(
        public string $name,
        public string $connection,
        public string $consumerGroup,
        /** @var list<string> */
        public array $queues,
        public string $balance,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            name: $json['name'],
            connection: $json['connection'],
            consumerGroup: $json['consumer_group'],
            queues: $json['queues'],
            balance: $json['balance'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'name' => $this->name,
            'connection' => $this->connection,
            'consumer_group' => $this->consumerGroup,
            'queues' => $this->queues,
            'balance' => $this->balance,
        ];
    }
}
