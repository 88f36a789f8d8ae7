<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** Handed back once its message has been tried. */
final readonly class Receipt implements \JsonSerializable
{
    public function __construct(
        public string $route,
        public string $run,
        /** @var list<string> None for a digest of failures. */
        public array $incidents,
        public bool $isEnd,
        public bool $wasSent,
        /** How long the route asked to be left alone. */
        public ?int $retryAfterSeconds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            route: $json['route'],
            run: $json['run'],
            incidents: $json['incidents'],
            isEnd: $json['is_end'],
            wasSent: $json['was_sent'],
            retryAfterSeconds: $json['retry_after_seconds'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'route' => $this->route,
            'run' => $this->run,
            'incidents' => $this->incidents,
            'is_end' => $this->isEnd,
            'was_sent' => $this->wasSent,
            'retry_after_seconds' => $this->retryAfterSeconds,
        ];
    }
}
